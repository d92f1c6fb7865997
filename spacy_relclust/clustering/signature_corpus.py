"""Items as arrays, with the statistics that are mined from them once."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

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
from .signature_names import name_of
from .signature_settings import SignatureSettings
from .signature_tokens import GAP, Words
from .summary import numbered

#: A longer context has no signature. Mining takes time in proportion to the square of this.
MAX_WORDS = 100
#: Rules are mined down to this strength, so that most changes of threshold only filter them.
_RULE_FLOOR = 0.15


class Given(NamedTuple):
    """For each item: its context, the one to fall back on (or the same), and its kind."""

    own: list[Words]
    fallback: list[Words]
    kinds: Ints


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
    #: How often each word occurs.
    counts: Ints
    #: Commonest first, then shortest, so that the first row with a signature is its best name.
    rows: Rows
    #: How many items have each row as their own.
    weights: Ints
    sequences: Sequences
    rules: DropRules
    rule_floor: float

    @classmethod
    def mine(cls, given: Given, settings: SignatureSettings) -> "Corpus":
        texts, row_kinds, own, fallback = _distinct(given)
        weights = np.bincount(own, minlength=len(texts))
        seen, ids = numbered(chain.from_iterable(texts))
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        counts = np.bincount(ids, np.repeat(weights.astype(float), lengths)).tolist()
        # Fallbacks are not counted, and must not lose their words for that.
        marks = {GAP} if (own != fallback).any() else set()
        # Of two words that always occur together, the earlier is dropped: here the shorter.
        frequent = sorted(
            (-count, len(word), word, number)
            for number, (word, count) in enumerate(zip(seen, counts, strict=True))
            if word and (max(count, 1) >= settings.min_frequency or word in marks)
        )
        renumbered = np.full(len(seen), NONE, dtype=np.int32)
        renumbered[[entry[3] for entry in frequent]] = np.arange(len(frequent))
        vocabulary = [*(entry[2] for entry in frequent), "UNSEEN"]

        contexts = Contexts(renumbered[ids], lengths)
        keys = [keys_of(batch, row_kinds[part], ordered=True) for part, batch in contexts.batched()]
        order = np.lexsort((np.concatenate(keys), lengths, -weights))
        place = np.argsort(order)
        rows = _rows(contexts.take(order), row_kinds[order], place[own], place[fallback])
        weights = weights[order]
        sequences = Sequences.mine(
            rows.contexts, weights, len(vocabulary), settings.max_length, settings.min_frequency
        )
        floor = min(_RULE_FLOOR, settings.drop_threshold)
        rules = _rules(rows.contexts, weights, sequences, floor, settings.rule_sample)
        frequencies = np.array([*(-entry[0] for entry in frequent), 0], dtype=np.int64)
        return cls(
            vocabulary,
            settings.min_frequency == 1,
            frequencies,
            rows,
            weights,
            sequences,
            rules,
            floor,
        )

    def encode(self, given: Given) -> Rows:
        """Further items, in this corpus's vocabulary."""
        texts, row_kinds, own, fallback = _distinct(given)
        unseen = len(self.vocabulary) - 1 if self.keeps_unseen else NONE
        return _rows(Contexts.of(texts, self._ids, unseen), row_kinds, own, fallback)

    def signatures(self, rows: Rows, settings: SignatureSettings, *, ordered: bool) -> Signatures:
        threshold = settings.drop_threshold
        if threshold < self.rule_floor:
            contexts, sample = self.rows.contexts, settings.rule_sample
            self.rules = _rules(contexts, self.weights, self.sequences, threshold, sample)
            self.rule_floor = threshold
        rules = self.rules.above(threshold)
        parts, keys = [], []
        for part, contexts in rows.contexts.batched():
            words = contexts.only(signature_words(contexts, self.sequences, rules))
            empty = (words.lengths == 0) & (contexts.lengths > 0)
            keys.append(np.where(empty, EMPTY, keys_of(words, rows.kinds[part], ordered=ordered)))
            parts.append(words)
        return Signatures(Contexts.joined(parts), rows.kinds, np.concatenate(keys))

    def names(self, contexts: Contexts) -> list[str]:
        words = list(map([*self.vocabulary, ""].__getitem__, contexts.words.tolist()))
        edges = contexts.edges.tolist()
        return [name_of(words[part]) for part in map(slice, edges, edges[1:])]

    def row_names(self, rows: Ints) -> list[str]:
        """Like `names`, but remembered: a change of threshold asks for much the same rows."""
        known = self._row_names
        missing = rows[np.equal(known[rows], None)]  # type: ignore[call-overload]
        known[missing] = self.names(self.rows.contexts.take(missing))
        return known[rows].tolist()

    @cached_property
    def _row_names(self) -> NDArray[np.object_]:
        return np.full(len(self.weights), None)

    @cached_property
    def rarity(self) -> Floats:
        """Each word's inverse frequency, on a log scale."""
        return np.log1p(self.weights.sum() / np.maximum(self.counts, 1))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {"": NONE, **{word: number for number, word in enumerate(self.vocabulary)}}

    def to_state(self) -> dict[str, Any]:
        contexts, kinds, own, fallback = self.rows
        return {
            "vocabulary": self.vocabulary,
            "keeps_unseen": self.keeps_unseen,
            "counts": self.counts,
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
            state["counts"],
            Rows(contexts, state["row_kinds"], state["own"], state["fallback"]),
            state["weights"],
            Sequences(len(state["vocabulary"]), state["extensions"]),
            DropRules(*(state[name] for name in DropRules._fields)),
            state["rule_floor"],
        )


def _distinct(given: Given) -> tuple[list[Words], Ints, Ints, Ints]:
    """The distinct contexts, their kinds, and each item's own and fallback row among them."""
    texts, numbers = numbered(chain(given.own, given.fallback))
    pairs, rows = np.unique(numbers << 32 | np.tile(given.kinds, 2), return_inverse=True)
    texts = [words if len(words) <= MAX_WORDS else ("",) for words in texts]
    own, fallback = np.split(rows, 2)
    return [texts[i] for i in (pairs >> 32).tolist()], pairs & 0xFFFFFFFF, own, fallback


def _rows(contexts: Contexts, kinds: Ints, own: Ints, fallback: Ints) -> Rows:
    """A fallback has no word to spare, so one with a rare word is of no use."""
    whole = contexts.only(contexts.words == NONE).lengths == 0
    return Rows(contexts, kinds, own, np.where(whole[fallback], fallback, own))


def _rules(
    contexts: Contexts, weights: Ints, sequences: Sequences, floor: float, sample: int | None
) -> DropRules:
    if sample is not None and weights.sum() > sample:
        weights = np.diff(np.cumsum(weights) * sample // weights.sum(), prepend=0)
    rows = np.flatnonzero(weights)
    return mine_rules(contexts.take(rows), weights[rows], sequences, floor)
