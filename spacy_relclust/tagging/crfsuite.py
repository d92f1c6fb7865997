"""Fitting a CRF as Wang et al. did, over all taggings, with CRFsuite.

The weights are copied out at once. Its own files are never kept: a damaged one crashes the process.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from .batch import Array
from .crf import BEGIN, INSIDE, MENTION, OUTSIDE, TAGS, Crf
from .examples import ITERATIONS, Examples


class CrfsuiteExamples(Examples):
    """These take no prior."""

    def items(self, rows: Array) -> Iterator[list[Any]]:
        """The sequences as CRFsuite takes them. It mangles some text, so features are numbers."""
        names = np.array([str(number) for number in range(len(self.ids))], dtype=object)
        for row in rows.tolist():
            bounds = self.bounds[self.starts[row] :][: self.lengths[row] + 1]
            between = [names[self.features[a:b]].tolist() for a, b in pairwise(bounds)]
            yield [["mention"], *between, ["mention"]]

    def fit(self, rows: Array, related: Array, l2: float) -> tuple[Crf, Array]:
        from sklearn_crfsuite import CRF

        tags = map(tagging, self.lengths[rows], related)
        trainer = CRF(c2=l2, max_iterations=ITERATIONS, all_possible_transitions=True)
        return self.export(trainer.fit(self.items(rows), tags))

    def export(self, fitted: Any) -> tuple[Crf, Array]:
        state = np.zeros((len(self.ids), len(TAGS)), np.float32)
        for (name, tag), weight in fitted.state_features_.items():
            if name != "mention":  # the same in both taggings
                state[int(name), TAGS.index(tag)] = weight
        transitions = np.zeros((len(TAGS), len(TAGS)), np.float32)
        for (before, after), weight in fitted.transition_features_.items():
            transitions[TAGS.index(before), TAGS.index(after)] = weight
        crf = Crf(self.ids, state[:, [BEGIN, INSIDE]] - state[:, [OUTSIDE]], transitions)
        return crf, self.states @ crf.weights.ravel() + crf.transition_log_odds(self.lengths)


def tagging(length: int, related: bool) -> list[str]:
    between = [BEGIN, *[INSIDE] * (length - 1)] if related else [OUTSIDE] * length
    return [TAGS[tag] for tag in (MENTION, *between, MENTION)]
