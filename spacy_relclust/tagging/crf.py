"""A linear-chain CRF over O, NE, B-REL and I-REL, kept as Thinc arrays.

Only two taggings of a candidate are legal: NE B-REL I-REL ... NE, and NE O O ... NE. Decoding
is held to those. Their log-odds is a sum of weights, which makes it fast and easy to explain.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from thinc.api import Model

from .batch import Array
from .features import Sequences

TAGS = ("O", "NE", "B-REL", "I-REL")
OUTSIDE, MENTION, BEGIN, INSIDE = range(4)
#: Smaller weights are not worth their space.
NEGLIGIBLE = 0.008


class Crf:
    """ids: the features, sorted.
    weights: for each feature, its weight for B-REL and for I-REL, less its weight for O.
    transitions: from each tag to each tag.
    """

    def __init__(self, ids: Array, weights: Array, transitions: Array) -> None:
        self.ids, self.weights, self.transitions = ids, weights, transitions
        # Ids are spread evenly, so their top bits nearly give their position. That is several
        # times as fast as a binary search. The last entry stands for all unknown features.
        bits = len(ids).bit_length() + 2
        self._shift = np.uint64(64 - bits)
        sizes = np.bincount((ids >> self._shift).astype(np.intp), minlength=1 << bits)
        self._guess = (np.cumsum(sizes) - sizes).astype(np.int32)
        self._ids = np.append(ids, ~np.uint64(0))
        self._weights = np.append(weights, np.zeros(2, np.float32))

    def log_odds(self, sequences: Sequences) -> Array:
        """For each sequence, how much likelier REL is than O."""
        total = self.transition_log_odds(sequences.lengths)
        for block in sequences.blocks:
            weights = self.feature_weights(block.ids(), block.item).sum(axis=0, dtype=np.float64)
            total += np.bincount(block.sequence, weights, len(total))
        return total

    def explain(self, sequences: Sequences, number: int) -> dict[str, float]:
        """The parts of one sequence's log-odds."""
        parts = {"base rate": float(self.transition_log_odds(sequences.lengths)[number])}
        for block in sequences.blocks:
            weights = self.feature_weights(block.ids(), block.item) * (block.sequence == number)
            for template, row in np.argwhere(weights).tolist():
                name = block.describe(template, row)
                parts[name] = parts.get(name, 0.0) + float(weights[template, row])
        return parts

    def feature_weights(self, ids: Array, item: Array) -> Array:
        """What each feature adds to the log-odds. `item` has an entry for each column of `ids`."""
        wanted = ids.ravel()
        position = self._guess.take((wanted >> self._shift).view(np.int64))
        found = self._ids.take(position)
        behind = np.flatnonzero(found < wanted)
        while len(behind):
            position[behind] += 1
            found[behind] = self._ids.take(position[behind])
            behind = behind[found[behind] < wanted[behind]]
        weights = self._weights.take(2 * position.reshape(ids.shape) + (item > 0))
        return weights * (found == wanted).reshape(ids.shape)

    def transition_log_odds(self, lengths: Array) -> Array:
        """What the transitions add to the log-odds of sequences with this many items."""
        table = self.transitions.astype(np.float64)
        inside = table[BEGIN, INSIDE] + (lengths - 2) * table[INSIDE, INSIDE]
        ending = np.where(lengths > 1, inside + table[INSIDE, MENTION], table[BEGIN, MENTION])
        outside = table[MENTION, OUTSIDE] + (lengths - 1) * table[OUTSIDE, OUTSIDE]
        return table[MENTION, BEGIN] + ending - outside - table[OUTSIDE, MENTION]

    def to_model(self) -> Model:
        """A Thinc model from sequences to their log-odds."""
        return _thinc_model(self.ids, self.weights, self.transitions)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Crf":
        return cls.from_model(_thinc_model(None, None, None).from_bytes(data))

    @classmethod
    def from_model(cls, model: Model) -> "Crf":
        return cls(model.attrs["ids"], *(np.asarray(model.get_param(name)) for name in "WT"))


def weighted_sum(parts: Sequence[tuple[float, Crf]], shift: float) -> Crf:
    """The one CRF whose log-odds are a weighted sum of several CRFs' log-odds, plus `shift`."""
    ids = np.unique(np.concatenate([crf.ids for _, crf in parts]))
    weights, transitions = np.zeros((len(ids), 2), np.float32), np.zeros((4, 4), np.float32)
    for factor, crf in parts:
        weights[np.searchsorted(ids, crf.ids)] += factor * crf.weights
        transitions += factor * crf.transitions
    transitions[MENTION, BEGIN] += shift
    kept = np.abs(weights).max(axis=1) >= NEGLIGIBLE
    return Crf(ids[kept], weights[kept], transitions)


def probability(log_odds: Array) -> Array:
    return np.exp(-np.logaddexp(0, -log_odds))


def _thinc_model(ids: Array | None, weights: Array | None, transitions: Array | None) -> Model:
    def forward(model: Model, sequences: Sequences, is_train: bool) -> tuple[Array, Callable]:
        return Crf.from_model(model).log_odds(sequences), lambda gradient: None

    params: dict[str, Any] = {"W": weights, "T": transitions}
    return Model("relation_crf", forward, params=params, attrs={"ids": ids})
