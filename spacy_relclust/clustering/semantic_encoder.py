"""One pass of a masked language model over a sentence and a prompt for each direction.

The input is `sentence  first [MASK] second  second [MASK] first  .` Both prompts take the same
positions and cannot attend to each other, so neither direction is favoured, and the sentence and
the closing full stop are paid for once. Each word piece goes through only as many layers as it
needs, and the layers above read it as it was left.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForMaskedLM, AutoTokenizer
from transformers.activations import get_activation

from ..errors import RelclustError
from .semantic_layers import Layer, device
from .semantic_passages import Passage

# The most word pieces kept on each side of the pair, of a mention, and at each end of the context.
_MARGIN, _MENTION, _CONTEXT_END = 20, 12, 20
_BATCH_SIZE = 16
_SENTENCE = 0
#: Those whose layers are built like BERT's.
ARCHITECTURES = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")


class _Input(NamedTuple):
    ids: list[int]
    positions: list[int]
    #: For each word piece, `_SENTENCE` or the number of its prompt.
    parts: list[int]
    #: For each word piece, how many layers it goes through.
    depths: list[int]
    #: The two masks, the two mentions and the context, as ranges of word pieces.
    spans: list[range]


class Encoder:
    def __init__(self, model: str) -> None:
        try:
            loaded = AutoModelForMaskedLM.from_pretrained(model, dtype=torch.float32)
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
        self._device, config = device(), loaded.config
        base = loaded.base_model.to(self._device).eval()
        self._embeddings = base.embeddings
        # ELECTRA's embeddings can be narrower than its layers.
        self._project = getattr(base, "embeddings_project", torch.nn.Identity())
        activation = get_activation(getattr(config, "activation", None) or config.hidden_act)
        layers = next(m for m in base.modules() if isinstance(m, torch.nn.ModuleList))
        self._layers = [Layer(layer, config.num_attention_heads, activation) for layer in layers]
        # RoBERTa and its relatives count positions from past the padding id.
        self._first_position = getattr(self._embeddings, "padding_idx", -1) + 1
        self._stop = self._word_pieces(["."])[0]

    def encode(
        self, passages: Sequence[Passage]
    ) -> Iterator[tuple[list[int], NDArray[np.float16]]]:
        """Batches of positions in `passages`, with their vectors as `VIEWS` lays them out."""
        pieces = zip(*map(self._word_pieces, zip(*passages, strict=True)), strict=True)
        inputs = [self._input(*parts) for parts in pieces]
        lengths = [len(given.ids) for given in inputs]
        order = sorted(range(len(inputs)), key=lengths.__getitem__)
        # With no padding, a vector is the same in any batch.
        for _, group in groupby(order, key=lengths.__getitem__):
            alike = list(group)
            for start in range(0, len(alike), _BATCH_SIZE):
                batch = alike[start : start + _BATCH_SIZE]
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
        # The margins are only background, and only the masks are wanted from the last layer.
        depths = [len(self._layers) - 1] * len(ids)
        for place in chain(range(1, one.start), range(two.stop, length)):
            depths[place] = len(self._layers) // 3
        for mask in masks:
            depths[mask.start] = len(self._layers)
        # The context takes in a piece of each mention, so that it is never empty.
        context = range(one.stop - 1, two.start + 1)
        return _Input(ids, positions, parts, depths, [*masks, one, two, context])

    @torch.inference_mode()
    def _vectors(self, inputs: list[_Input]) -> NDArray[np.float16]:
        """All `inputs` have one length."""
        *columns, spans = zip(*inputs, strict=True)
        ids, positions, parts, depths = torch.tensor(columns, device=self._device)
        reader, read = parts[:, None, :, None], parts[:, None, None, :]
        visible = (reader == read) | (reader == _SENTENCE) | (read == _SENTENCE)
        embedded = self._embeddings(input_ids=ids, position_ids=positions + self._first_position)
        states = self._project(embedded)
        for done, layer in enumerate(self._layers[:-1]):
            layer.update(states, depths > done, visible)
        lower = _means(states, spans)
        self._layers[-1].update(states, depths == len(self._layers), visible)
        masks = _means(states, [own[:2] for own in spans])
        return np.concatenate([masks, lower[:, [2, 3, 0, 1, 4]]], axis=1).astype(np.float16)


def _means(states: torch.Tensor, spans: Sequence[list[range]]) -> NDArray[np.float32]:
    """Shaped (passage, span, dimension). An empty span gives zeros."""
    return np.array(
        [
            [pieces[span].sum(axis=0) / max(len(span), 1) for span in own]
            for pieces, own in zip(states.cpu().numpy(), spans, strict=True)
        ]
    )
