"""How likely each candidate is to hold a fact, where most are undecided."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from .evidence import Evidence, Fact
from .growing import Amounts
from .tokens import Flags, Rows

PESSIMISM = 4
UNDECIDED_WEIGHT = 0.2
STRENGTH = 0.3
REJECTED_WEIGHT = 1.0


def believe(evidence: Evidence, rows: Rows, fact: Fact, table: Flags) -> Amounts:
    """For rows of one pair of types: 1 or 0 where that is known, and else a probability.

    `table` says where each clue holds among the rows.
    """
    facts = [evidence.facts[row] for row in rows.tolist()]
    truth = np.array([fact in (known or ()) for known in facts], dtype=np.float32)
    decided = np.array([known is not None for known in facts])
    if decided.all():
        return truth
    clusters = evidence.clusters[rows]
    named = len(set(clusters[truth > 0].tolist()))
    others = len(set(clusters[decided & (truth == 0)].tolist()))
    prior = named / (named + others + PESSIMISM)
    target = np.where(decided, truth, prior * evidence.scores[rows])
    weights = np.where(decided, 1, UNDECIDED_WEIGHT)
    features = csr_array(np.concatenate([table.T, table.T])).astype(np.float32)
    model = LogisticRegression(C=STRENGTH, solver="liblinear", random_state=0).fit(
        features,
        np.repeat([1, 0], len(rows)),
        np.concatenate([weights * target, weights * (1 - target)]),
    )
    guessed = model.predict_proba(features[: len(rows)])[:, 1]
    return np.where(decided, truth, guessed).astype(np.float32)
