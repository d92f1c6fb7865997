"""Judges candidates by all their clues at once, as no short rule can."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack
from sklearn.linear_model import LogisticRegression

from .evidence import Evidence, Fact
from .table import Amounts, ClueTable
from .tokens import Flags, Rows

_FOLDS = 5
_INVERSE_PENALTY = 0.3
#: People name what interests them and pass over the rest, so imagine this many more rejections.
_UNSPOKEN_REJECTIONS = 4
#: The say of an undecided candidate in the model, beside a decided one.
_UNDECIDED_WEIGHT = 0.2


def believe(
    evidence: Evidence, rows: Rows, fact: Fact, table: ClueTable, presumed: Amounts
) -> Amounts:
    """For rows of one pair of types: 1 or 0 where that is known, and else a probability.

    An undecided candidate has the chance `presumed` from its wording, if any. Else it starts from
    the share of decided clusters that got the fact, times the tagger's score, and moves towards
    the decided candidates that it resembles.
    """
    facts = [evidence.facts[row] for row in rows.tolist()]
    truth = np.array([fact in (known or ()) for known in facts], dtype=np.float32)
    decided = np.array([known is not None for known in facts])
    if decided.all():
        return truth
    clusters = evidence.clusters[rows]
    named = len(set(clusters[truth > 0].tolist()))
    others = len(set(clusters[decided & (truth == 0)].tolist()))
    prior = named / (named + others + _UNSPOKEN_REJECTIONS)
    truth, decided = np.maximum(truth, presumed), decided | (presumed > 0)
    target = np.where(decided, truth, prior * evidence.scores[rows])
    weights = np.where(decided, 1, _UNDECIDED_WEIGHT)
    everywhere = np.ones(len(rows), dtype=bool)
    return np.where(decided, truth, _predict(table, target, weights, everywhere)).astype(np.float32)


def second_opinion(
    table: ClueTable, truth: Amounts, weights: Amounts, groups: NDArray[np.intp]
) -> Amounts:
    """Each row's probability, by a model that has seen nothing of the row's group."""
    opinion = truth.copy()
    for fold in range(_FOLDS):
        unseen = groups % _FOLDS == fold
        opinion[unseen] = _predict(table, truth, weights, ~unseen)[unseen]
    return opinion


def _predict(table: ClueTable, target: Amounts, weights: Amounts, seen: Flags) -> Amounts:
    """Logistic regression, in which a target between 0 and 1 is a row of each class."""
    true, false = weights * target * seen, weights * (1 - target) * seen
    if not true.any() or not false.any():
        return np.full(len(target), float(true.any()), dtype=np.float32)
    # As a column, the intercept is held back like any other weight.
    inputs = hstack([table.by_row, csr_array(np.ones((len(target), 1)))], format="csr")
    # Scaling the weights sets the penalty, whose own parameter scikit-learn 1.10 renames.
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(
        vstack([inputs[true > 0], inputs[false > 0]]),
        np.repeat([1, 0], [np.count_nonzero(true), np.count_nonzero(false)]),
        _INVERSE_PENALTY * np.concatenate([true[true > 0], false[false > 0]]),
    )
    return model.predict_proba(inputs)[:, 1].astype(np.float32)
