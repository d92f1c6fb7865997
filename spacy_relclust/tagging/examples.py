"""Sequences to learn from, and the fit of a CRF to the two taggings that decoding allows."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from .batch import Array
from .crf import BEGIN, INSIDE, MENTION, TAGS, Crf, probability, weighted_sum
from .features import Sequences

#: Rarer features are left out.
MIN_COUNT = 2
ITERATIONS = 60
#: Many templates repeat what a common feature says, so its weight is held back more.
RARE, TYPICAL, COMMONNESS = 20, 100, 0.25
#: A factor on the values of the transitions and the prior, which frees their weights.
FREE = 5.0


class Examples:
    """Sequences with their features numbered.

    prior: a CRF to build on. Its log-odds are one more feature, and it becomes part of the result.
    """

    def __init__(self, parts: Sequence[Sequences], prior: Crf | None = None) -> None:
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
        common = counts >= MIN_COUNT
        item = np.concatenate(items)[common[features]]
        order = np.argsort(item, kind="stable")
        self.ids = ids[common]
        #: Positions in `ids`, in order of item, and where each item's share of them starts.
        self.features = (np.cumsum(common, dtype=np.int32) - 1)[features[common[features]][order]]
        self.bounds = np.searchsorted(item[order], np.arange(self.lengths.sum() + 1))

        is_later = np.ones(self.lengths.sum(), np.int32)
        is_later[self.starts] = 0
        columns = 2 * self.features + is_later.repeat(np.diff(self.bounds))
        #: For each sequence, how often each feature goes with B-REL and with I-REL.
        self.states = sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, self.bounds[[*self.starts, -1]]),
            shape=(len(self.lengths), 2 * len(self.ids)),
        )

    def fit(self, rows: Array, related: Array, l2: float) -> tuple[Crf, Array]:
        """A CRF fitted to some of the sequences, and its log-odds for all of them.

        The likelihood is normalised over the two legal taggings, and is then logistic in their
        log-odds. No weight is spent on ruling out taggings that decoding never tries.
        """
        lengths, taught = self.lengths, self.states[rows]
        steps = (np.ones_like(lengths), lengths > 1, np.maximum(lengths - 2, 0))
        whole = np.column_stack((*steps, self.prior_log_odds)).astype(np.float32)
        counts = np.bincount(taught.indices, minlength=taught.shape[1])
        used = np.flatnonzero(counts >= MIN_COUNT)
        scale = (np.maximum(counts[used], RARE) / TYPICAL) ** -COMMONNESS
        inputs = sparse.hstack((taught[:, used], sparse.csr_array(whole[rows])), format="csr")
        found = _logistic_weights(inputs, related, l2 / np.append(scale, [FREE] * 4) ** 2)

        weights = np.zeros(taught.shape[1], np.float32)
        weights[used] = found[:-4]
        transitions = np.zeros((len(TAGS), len(TAGS)), np.float32)
        transitions[[MENTION, BEGIN, INSIDE], [BEGIN, INSIDE, INSIDE]] = found[-4:-1]
        crf = Crf(self.ids, weights.reshape(-1, 2), transitions)
        if self.prior:
            crf = weighted_sum([(1.0, crf), (float(found[-1]), self.prior)], 0.0)
        return crf, self.states @ weights + whole @ found[-4:]


def _logistic_weights(inputs: sparse.csr_array, related: Array, penalties: Array) -> Array:
    """Logistic regression with an L2 penalty of its own for each weight."""
    # In these units every weight bends the loss about as much, so L-BFGS needs few steps.
    unit = (penalties + 0.02 * np.bincount(inputs.indices, inputs.data**2, len(penalties))) ** -0.5

    def loss(point: Array) -> tuple[float, Array]:
        weights = point * unit
        log_odds = (inputs @ weights.astype(np.float32)).astype(np.float64)
        errors = (probability(log_odds) - related).astype(np.float32)
        value = np.logaddexp(0, log_odds).sum() - log_odds @ related + penalties @ weights**2 / 2
        return value, (errors @ inputs + penalties * weights) * unit

    options = {"maxiter": ITERATIONS, "maxcor": 5}
    return minimize(loss, 0 * unit, jac=True, method="L-BFGS-B", options=options).x * unit
