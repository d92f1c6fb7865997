"""Fitting a CRF with CRFsuite, whose weights are copied out at once.

Its own files are never kept: a damaged one crashes the process.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from .batch import Array, ranges
from .crf import BEGIN, INSIDE, MENTION, OUTSIDE, TAGS, Crf, weighted_sum
from .features import Sequences

#: A few examples are few because a person chose them, so they are held back less.
EXAMPLES_PER_L2 = 100
ITERATIONS = 60


class Examples:
    """Sequences to learn from, with their features numbered.

    prior: a CRF to build on. Its log-odds are one more feature, and it becomes part of the result.
    min_count: rarer features are left out.
    """

    def __init__(self, parts: Sequence[Sequences], prior: Crf | None, min_count: int = 2) -> None:
        self.lengths = np.concatenate([part.lengths for part in parts])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.prior = prior
        self.prior_log_odds = np.concatenate(
            [prior.log_odds(part) if prior else np.zeros(len(part.lengths)) for part in parts]
        )
        found, items, offset = [], [], 0
        for part in parts:
            for block in part.blocks:
                found.append(block.ids().T.ravel())
                item = self.starts[offset + block.sequence] + block.item
                items.append(item.astype(np.int32).repeat(len(block.templates)))
            offset += len(part.lengths)
        ids, features, counts = np.unique(
            np.concatenate(found), return_inverse=True, return_counts=True
        )
        common = counts >= min_count
        item = np.concatenate(items)[common[features]]
        order = np.argsort(item, kind="stable")
        self.ids = ids[common]
        #: Positions in `ids`, in order of item, and where each item's share of them starts.
        self.features = (np.cumsum(common, dtype=np.int32) - 1)[features[common[features]][order]]
        self.bounds = np.searchsorted(item[order], np.arange(self.lengths.sum() + 1))

    def items(self, rows: Array) -> Iterator[list[Any]]:
        """The sequences as CRFsuite takes them. It mangles some text, so features are numbers."""
        names = np.array([str(number) for number in range(len(self.ids))], dtype=object)
        for row in rows.tolist():
            bounds = self.bounds[self.starts[row] :][: self.lengths[row] + 1]
            between: list[Any] = [names[self.features[a:b]].tolist() for a, b in pairwise(bounds)]
            if self.prior:
                between[0] = dict.fromkeys(between[0], 1.0) | {"prior": self.prior_log_odds[row]}
            yield [["mention"], *between, ["mention"]]

    def fit(self, rows: Array, related: Array, max_l2: float) -> tuple[Crf, Array]:
        """A CRF fitted to some of the sequences, and its log-odds for all of them."""
        from sklearn_crfsuite import CRF

        tags = map(tagging, self.lengths[rows], related)
        l2 = min(max_l2, 1 + len(rows) / EXAMPLES_PER_L2)
        trainer = CRF(c2=l2, max_iterations=ITERATIONS, all_possible_transitions=True)
        return self.export(trainer.fit(self.items(rows), tags))

    def export(self, fitted: Any) -> tuple[Crf, Array]:
        state = np.zeros((len(self.ids) + 1, len(TAGS)), np.float32)
        for (name, tag), weight in fitted.state_features_.items():
            if name != "mention":  # the same in both taggings
                state[-1 if name == "prior" else int(name), TAGS.index(tag)] = weight
        transitions = np.zeros((len(TAGS), len(TAGS)), np.float32)
        for (before, after), weight in fitted.transition_features_.items():
            transitions[TAGS.index(before), TAGS.index(after)] = weight
        weights = state[:, [BEGIN, INSIDE]] - state[:, [OUTSIDE]]
        crf, trust = Crf(self.ids, weights[:-1], transitions), float(weights[-1, 0])

        sequence, item = ranges(np.zeros_like(self.lengths), self.lengths)
        sizes = np.diff(self.bounds)
        found = weights[self.features, (item > 0).repeat(sizes).astype(np.int8)]
        states = np.bincount(sequence.repeat(sizes), found, len(self.lengths))
        log_odds = states + crf.transition_log_odds(self.lengths) + trust * self.prior_log_odds
        return (
            weighted_sum([(1.0, crf), (trust, self.prior)], 0.0) if self.prior else crf
        ), log_odds


def tagging(length: int, related: bool) -> list[str]:
    between = [BEGIN, *[INSIDE] * (length - 1)] if related else [OUTSIDE] * length
    return [TAGS[tag] for tag in (MENTION, *between, MENTION)]
