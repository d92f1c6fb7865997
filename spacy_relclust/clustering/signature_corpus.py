"""Items as arrays, with the statistics that are mined from them once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from .signature_grouping import EMPTY, Floats, Signatures, keys_of
from .signature_mining import (
    NONE,
    Contexts,
    DropRules,
    Ints,
    Sequences,
    mine_rules,
    signature_words,
)
from .signature_settings import SignatureSettings
from .signature_tokens import Words
from .signature_wording import FALLBACK, GAP, split_wording
from .summary import numbered

#: A longer context has no signature. Mining takes time in proportion to the square of this.
MAX_WORDS = 100
#: Rules are mined down to this strength, so that most changes of threshold only filter them.
_RULE_FLOOR = 0.15


class Rows(NamedTuple):
    """Distinct contexts, and for each item the row of its own and the row to fall back on."""

    contexts: Contexts
    kinds: Ints
    own: Ints
    fallback: Ints


@dataclass
class Corpus:
    #: The frequent words, commonest first. The last one stands for all that were never seen.
    vocabulary: list[str]
    #: Whether unseen words stay in signatures, as they do where no word is too rare to stay.
    keeps_unseen: bool
    #: Commonest first, then shortest, so that the first row with a signature is its best name.
    rows: Rows
    #: How many items have each row.
    weights: Ints
    sequences: Sequences
    rules: DropRules
    rule_floor: float

    @classmethod
    def mine(cls, wordings: Sequence[Words], kinds: Ints, settings: SignatureSettings) -> "Corpus":
        texts, row_kinds, own, fallback = _distinct(wordings, kinds)
        weights = np.bincount(np.concatenate([own, fallback[fallback != own]]))
        seen, ids = numbered(chain.from_iterable(texts))
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        counts = np.bincount(ids, np.repeat(weights, lengths)).tolist()
        # Of two words that always occur together, the earlier is dropped: here the shorter.
        frequent = sorted(
            (-count, len(word), word, number)
            for number, (word, count) in enumerate(zip(seen, counts, strict=True))
            if count >= settings.min_frequency and word
        )
        renumbered = np.full(len(seen), NONE)
        renumbered[[entry[3] for entry in frequent]] = np.arange(len(frequent))
        vocabulary = [*(entry[2] for entry in frequent), GAP * 2]

        contexts = Contexts(renumbered[ids], lengths)
        order = np.lexsort((keys_of(contexts, row_kinds, ordered=True), lengths, -weights))
        place = np.argsort(order)
        rows = Rows(contexts.take(order), row_kinds[order], place[own], place[fallback])
        weights = weights[order]
        sequences = Sequences.mine(
            rows.contexts, weights, len(vocabulary), settings.max_length, settings.min_frequency
        )
        floor = min(_RULE_FLOOR, settings.drop_threshold)
        rules = mine_rules(rows.contexts, weights, sequences, floor)
        return cls(vocabulary, settings.min_frequency == 1, rows, weights, sequences, rules, floor)

    def encode(self, wordings: Sequence[Words], kinds: Ints) -> Rows:
        """Further items, in this corpus's vocabulary."""
        texts, row_kinds, own, fallback = _distinct(wordings, kinds)
        unseen = len(self.vocabulary) - 1 if self.keeps_unseen else NONE
        return Rows(Contexts.of(texts, self._ids, unseen), row_kinds, own, fallback)

    def signatures(self, rows: Rows, drop_threshold: float, *, ordered: bool) -> Signatures:
        if drop_threshold < self.rule_floor:
            self.rules = mine_rules(
                self.rows.contexts, self.weights, self.sequences, drop_threshold
            )
            self.rule_floor = drop_threshold
        kept = signature_words(rows.contexts, self.sequences, self.rules.above(drop_threshold))
        words = rows.contexts.only(kept)
        keys = keys_of(words, rows.kinds, ordered=ordered)
        keys[(words.lengths == 0) & (rows.contexts.lengths > 0)] = EMPTY
        return Signatures(words, rows.kinds, keys)

    @cached_property
    def rarity(self) -> Floats:
        """Each word's inverse frequency, on a log scale."""
        contexts = self.rows.contexts
        weights = self.weights[contexts.owners]
        counts = np.bincount(contexts.words + 1, weights, len(self.vocabulary) + 1)[1:]
        return np.log1p(self.weights.sum() / np.maximum(counts, 1))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {"": NONE, **{word: number for number, word in enumerate(self.vocabulary)}}

    def to_state(self) -> dict[str, Any]:
        contexts, kinds, own, fallback = self.rows
        return {
            "vocabulary": self.vocabulary,
            "keeps_unseen": self.keeps_unseen,
            "words": contexts.words,
            "lengths": contexts.lengths,
            "row_kinds": kinds,
            "own": own,
            "fallback": fallback,
            "weights": self.weights,
            "extensions": self.sequences.extensions,
            **self.rules._asdict(),
            "rule_floor": self.rule_floor,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Corpus":
        contexts = Contexts(state["words"], state["lengths"])
        return cls(
            state["vocabulary"],
            state["keeps_unseen"],
            Rows(contexts, state["row_kinds"], state["own"], state["fallback"]),
            state["weights"],
            Sequences(len(state["vocabulary"]), state["extensions"]),
            DropRules(*(state[name] for name in DropRules._fields)),
            state["rule_floor"],
        )


def _distinct(wordings: Sequence[Words], kinds: Ints) -> tuple[list[Words], Ints, Ints, Ints]:
    """The distinct contexts, their kinds, and each item's own and fallback row among them."""
    texts, numbers = numbered(wordings)
    fallbacks = np.arange(len(texts))
    for number, words in enumerate(texts[:]):
        if FALLBACK in words:
            texts[number], coarser = split_wording(words)
            fallbacks[number] = len(texts)
            texts.append(coarser)
        elif len(words) > MAX_WORDS:
            texts[number] = ("",)  # never a frequent word
    both = np.concatenate([numbers, fallbacks[numbers]])
    if len(texts) > len(fallbacks):
        texts, renumbered = numbered(texts)
        both = renumbered[both]
    both = both << 32 | np.tile(kinds, 2)
    pairs, rows = np.unique(both, return_inverse=True)
    return [texts[i] for i in (pairs >> 32).tolist()], pairs & 0xFFFFFFFF, *np.split(rows, 2)
