"""One pass of a masked language model over a sentence and a prompt for each direction.

The input is `sentence  first [MASK] second  second [MASK] first  .` Both prompts take the same
positions and cannot attend to each other, so neither direction is favoured, and the sentence and
the closing full stop are paid for once.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForMaskedLM, AutoTokenizer

from ..errors import RelclustError
from .semantic_passages import Passage

# The most word pieces kept on each side of the pair, of a mention, and at each end of the context.
_MARGIN, _MENTION, _CONTEXT_END = 20, 12, 20
_BATCH_SIZE = 16
_PADDING, _SENTENCE = -1, 0
#: Those that take our positions and attention mask, and end in a feed-forward block of their own.
ARCHITECTURES = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")


class _Input(NamedTuple):
    ids: list[int]
    positions: list[int]
    #: For each word piece, `_SENTENCE` or the number of its prompt.
    parts: list[int]
    #: The two masks, the two mentions and the context, as ranges of word pieces.
    spans: list[range]


class Encoder:
    def __init__(self, model: str) -> None:
        self._device = torch.accelerator.current_accelerator(True) or torch.device("cpu")
        # bfloat16 is four times as fast on a CPU that has it, and far slower on any other.
        halved = self._device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
        self._dtype = torch.bfloat16 if halved else torch.float32
        try:
            loaded = AutoModelForMaskedLM.from_pretrained(
                model,
                dtype=self._dtype,
                attn_implementation="eager",  # The fastest on inputs this short.
            )
            self._tokenizer = AutoTokenizer.from_pretrained(model)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise RelclustError(
                f"Cannot load {model!r} ({cause}). Give the Hugging Face name or the folder of a "
                "masked language model such as BERT."
            ) from error
        if loaded.config.model_type not in ARCHITECTURES:
            raise RelclustError(
                f"{model!r} is a {loaded.config.model_type} model; give one of these kinds: "
                f"{', '.join(ARCHITECTURES)}."
            )
        self._model = loaded.base_model.to(self._device).eval()
        # RoBERTa and its relatives count positions from past the padding id.
        self._first_position = getattr(self._model.embeddings, "padding_idx", -1) + 1
        self._stop = self._word_pieces(["."])[0]

    def encode(
        self, passages: Sequence[Passage]
    ) -> Iterator[tuple[list[int], NDArray[np.float16]]]:
        """Batches of positions in `passages`, with their vectors as `VIEWS` lays them out."""
        pieces = zip(*map(self._word_pieces, zip(*passages, strict=True)), strict=True)
        inputs = [self._input(*parts) for parts in pieces]
        order = sorted(range(len(inputs)), key=lambda index: len(inputs[index].ids))
        for start in range(0, len(order), _BATCH_SIZE):
            batch = order[start : start + _BATCH_SIZE]
            yield batch, self._vectors([inputs[index] for index in batch])

    def _word_pieces(self, texts: Sequence[str]) -> list[list[int]]:
        spaced = [text and f" {text}" for text in texts]
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self._tokenizer(spaced, **options)["input_ids"]

    def _input(
        self,
        before: list[int],
        first: list[int],
        between: list[int],
        second: list[int],
        after: list[int],
    ) -> _Input:
        tokenizer = self._tokenizer
        first, second = first[:_MENTION], second[:_MENTION]
        if len(between) > 2 * _CONTEXT_END:
            between = between[:_CONTEXT_END] + between[-_CONTEXT_END:]
        if len(after) > _MARGIN:
            after = after[:_MARGIN] + self._stop
        ids = [tokenizer.cls_token_id, *before[-_MARGIN:]]
        one = range(len(ids), len(ids) + len(first))
        two = range(one.stop + len(between), one.stop + len(between) + len(second))
        ids += first + between + second + after
        length = len(ids)
        positions, parts, masks = list(range(length)), [_SENTENCE] * length, []
        for part, (left, right) in enumerate([(first, second), (second, first)], 1):
            masks.append(range(len(ids) + len(left), len(ids) + len(left) + 1))
            prompt = [*left, tokenizer.mask_token_id, *right]
            ids += prompt
            positions += range(length, length + len(prompt))
            parts += [part] * len(prompt)
        ending = [*self._stop, tokenizer.sep_token_id]
        ids += ending
        positions += range(positions[-1] + 1, positions[-1] + 1 + len(ending))
        parts += [_SENTENCE] * len(ending)
        # The context takes in a piece of each mention, so that it is never empty.
        return _Input(ids, positions, parts, [*masks, one, two, range(one.stop - 1, two.start + 1)])

    @torch.inference_mode()
    def _vectors(self, inputs: list[_Input]) -> NDArray[np.float16]:
        width = max(len(given.ids) for given in inputs)

        def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
            filled = [row + [filler] * (width - len(row)) for row in rows]
            return torch.tensor(filled, device=self._device)

        parts = padded([given.parts for given in inputs], _PADDING)
        reader, read = parts[:, None, :, None], parts[:, None, None, :]
        visible = (read != _PADDING) & (
            (reader == read) | (reader == _SENTENCE) | (read == _SENTENCE)
        )
        averages = np.zeros((len(inputs), len(inputs[0].spans), width), dtype=np.float32)
        for row, given in zip(averages, inputs, strict=True):
            for weights, span in zip(row, given.spans, strict=True):
                weights[span.start : span.stop] = 1 / max(len(span), 1)
        # The masks and mentions from the last layer; the masks and context from the one below.
        of_last, of_lower = averages[:, :4], averages[:, [0, 1, 4]]
        with self._finishing_only(torch.tensor(of_last.any(axis=1), device=self._device)):
            layers = self._model(
                input_ids=padded([given.ids for given in inputs], self._tokenizer.pad_token_id),
                position_ids=padded([given.positions for given in inputs], 0)
                + self._first_position,
                attention_mask=(~visible).to(self._dtype) * torch.finfo(self._dtype).min,
                output_hidden_states=True,
            ).hidden_states
        lower, last = (layer.float().cpu().numpy() for layer in layers[-2:])
        return np.concatenate([of_last @ last, of_lower @ lower], axis=1).astype(np.float16)

    @contextmanager
    def _finishing_only(self, wanted: torch.Tensor) -> Iterator[None]:
        """Run the last feed-forward block only on the pieces that are read: a tenth less work."""
        *_, widen, narrow = (m for m in self._model.modules() if isinstance(m, torch.nn.Linear))

        def put_back(_module: object, _inputs: object, rows: torch.Tensor) -> torch.Tensor:
            return rows.new_zeros((*wanted.shape, rows.shape[-1])).index_put_((wanted,), rows)

        with (
            widen.register_forward_pre_hook(lambda _, inputs: inputs[0][wanted]),
            narrow.register_forward_hook(put_back),
        ):
            yield
