"""A linear-chain CRF over O, NE, B-REL and I-REL: fitted by CRFsuite, kept as a Thinc model.

Only two taggings of a candidate are legal: NE B-REL I-REL ... NE, and NE O O ... NE. Decoding
is held to those. Their log-odds is a sum of weights, which makes it fast and easy to explain.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from thinc.api import Model

from .batch import Array, ranges
from .features import Sequences

TAGS = ("O", "NE", "B-REL", "I-REL")
OUTSIDE, MENTION, BEGIN, INSIDE = range(4)
NEGLIGIBLE = 0.005


@dataclass(frozen=True)
class Examples:
    """Training sequences. The features lie in order of item, and the items in order of sequence."""

    #: The distinct feature ids, sorted.
    ids: Array
    #: Positions in `ids`, and where each item's share of them starts.
    features: Array
    bounds: Array
    lengths: Array

    @classmethod
    def collect(cls, sequences: Sequence[Sequences], min_count: int) -> "Examples":
        """Features that occur fewer than `min_count` times are left out."""
        found, items, offset = [], [], 0
        for part in sequences:
            starts = offset + np.cumsum(part.lengths) - part.lengths
            offset += int(part.lengths.sum())
            for block in part.blocks:
                found.append(block.ids().T.ravel())
                item = (starts[block.candidate] + block.item).astype(np.int32)
                items.append(item.repeat(len(block.templates)))
        ids, features, counts = np.unique(
            np.concatenate(found), return_inverse=True, return_counts=True
        )
        common = counts >= min_count
        kept = common[features]
        item = np.concatenate(items)[kept]
        order = np.argsort(item, kind="stable")
        return cls(
            ids[common],
            (np.cumsum(common, dtype=np.int32) - 1)[features[kept][order]],
            np.searchsorted(item[order], np.arange(offset + 1)),
            np.concatenate([part.lengths for part in sequences]),
        )


def build_crf(
    ids: Array | None = None, weights: Array | None = None, transitions: Array | None = None
) -> Model[Sequences, Array]:
    """A model from sequences to the log-odds that each is a relation.

    ids: the features, sorted.
    weights: for each feature, its weight for B-REL and for I-REL, less that for O.
    transitions: from each tag to each tag.
    """
    return Model(
        "relation_crf", _forward, params={"W": weights, "T": transitions}, attrs={"ids": ids}
    )


def fit_crf(examples: Examples, rows: Array, related: Array, l2: float) -> Model[Sequences, Array]:
    """Fit to some of the sequences. `related` has an entry for each of `rows`."""
    from sklearn_crfsuite import CRF

    # Numbers for names: CRFsuite mangles a name with a line break, and words stay out of its file.
    names = np.array([str(number) for number in range(len(examples.ids))], dtype=object)
    starts = np.cumsum(examples.lengths) - examples.lengths

    def items() -> Iterator[list[list[str]]]:
        for start, length in zip(starts[rows], examples.lengths[rows], strict=True):
            bounds = examples.bounds[start : start + length + 1]
            between = [names[examples.features[a:b]].tolist() for a, b in pairwise(bounds)]
            yield [["mention"], *between, ["mention"]]

    tags = (
        [TAGS[tag] for tag in _tagging(length, is_related)]
        for length, is_related in zip(examples.lengths[rows], related, strict=True)
    )
    crf = CRF(c2=l2, max_iterations=60, all_possible_transitions=True).fit(items(), tags)
    state = np.zeros((len(names), len(TAGS)), np.float32)
    for (name, tag), weight in crf.state_features_.items():
        if name != "mention":
            state[int(name), TAGS.index(tag)] = weight
    transitions = np.zeros((len(TAGS), len(TAGS)), np.float32)
    for (before, after), weight in crf.transition_features_.items():
        transitions[TAGS.index(before), TAGS.index(after)] = weight
    weights = state[:, [BEGIN, INSIDE]] - state[:, [OUTSIDE]]
    return build_crf(examples.ids, np.ascontiguousarray(weights), transitions)


def rescaled(model: Model[Sequences, Array], slope: float, shift: float) -> Model[Sequences, Array]:
    """The CRF whose log-odds are `slope` times this one's plus `shift`, less negligible weights."""
    weights, transitions = (np.asarray(model.get_param(name)) * np.float32(slope) for name in "WT")
    transitions[MENTION, BEGIN] += shift
    sizes = np.abs(weights).max(axis=1)
    kept = sizes >= min(NEGLIGIBLE, sizes.max())
    return build_crf(model.attrs["ids"][kept], weights[kept], transitions)


def example_log_odds(model: Model[Sequences, Array], examples: Examples) -> Array:
    """The log-odds of every sequence, from a model fitted to some of them."""
    sequence, item = ranges(np.zeros_like(examples.lengths), examples.lengths)
    sizes = np.diff(examples.bounds)
    weights = model.get_param("W")[examples.features, (item > 0).repeat(sizes).astype(np.int8)]
    totals = np.bincount(sequence.repeat(sizes), weights, len(examples.lengths))
    return totals + transition_log_odds(model, examples.lengths)


def feature_weights(model: Model[Sequences, Array], ids: Array, item: Array) -> Array:
    """What each feature adds to the log-odds. `item` has an entry for each column of `ids`."""
    known = model.attrs["ids"]
    position = np.minimum(np.searchsorted(known, ids), len(known) - 1)
    return model.get_param("W").ravel()[2 * position + (item > 0)] * (known[position] == ids)


def transition_log_odds(model: Model[Sequences, Array], lengths: Array) -> Array:
    """What the transitions add to the log-odds of sequences with this many items."""
    table = np.asarray(model.get_param("T"), np.float64)
    longer = table[BEGIN, INSIDE] + (lengths - 2) * table[INSIDE, INSIDE] + table[INSIDE, MENTION]
    related = table[MENTION, BEGIN] + np.where(lengths > 1, longer, table[BEGIN, MENTION])
    around = table[MENTION, OUTSIDE] + table[OUTSIDE, MENTION]
    return related - around - (lengths - 1) * table[OUTSIDE, OUTSIDE]


def _tagging(length: int, related: bool) -> list[int]:
    between = [BEGIN, *[INSIDE] * (length - 1)] if related else [OUTSIDE] * length
    return [MENTION, *between, MENTION]


def _forward(
    model: Model[Sequences, Array], sequences: Sequences, is_train: bool
) -> tuple[Array, Callable[[Any], Any]]:
    total = transition_log_odds(model, sequences.lengths)
    for block in sequences.blocks:
        weights = feature_weights(model, block.ids(), block.item).sum(axis=0, dtype=np.float64)
        total += np.bincount(block.candidate, weights, len(total))
    return total, lambda gradient: None  # CRFsuite does the learning
