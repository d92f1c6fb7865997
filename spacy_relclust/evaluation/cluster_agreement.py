"""External measures: how well clusters agree with reference classes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn import metrics

from ..clustering.summary import ORPHAN, Labels, numbered


@dataclass(frozen=True, slots=True)
class PairCounts:
    """All pairs of items. A positive is a pair in one cluster; a true one also shares its class."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @property
    def rand_index(self) -> float:
        right = self.true_positives + self.true_negatives
        total = right + self.false_positives + self.false_negatives
        return right / total if total else 1.0

    @property
    def precision(self) -> float:
        return self.true_positives / max(1, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        return self.true_positives / max(1, self.true_positives + self.false_negatives)

    @property
    def f1(self) -> float:
        return f_measure(self.precision, self.recall)


@dataclass(frozen=True, slots=True)
class Agreement:
    pairs: PairCounts
    rand_index: float
    adjusted_rand_index: float
    pairwise_precision: float
    pairwise_recall: float
    pairwise_f1: float
    purity: float
    #: In nats.
    mutual_information: float
    normalized_mutual_information: float
    homogeneity: float
    completeness: float
    v_measure: float
    bcubed_precision: float
    bcubed_recall: float
    bcubed_f1: float


def agreement(labels: ArrayLike, classes: Sequence[Hashable]) -> Agreement:
    """Compare the cluster ids of one or more items with their reference classes."""
    clusters = orphans_apart(labels)
    _, truth = numbered(classes)
    table = metrics.cluster.contingency_matrix(truth, clusters, sparse=True).tocoo()
    # scikit-learn counts each pair in both orders.
    (tn, fp), (fn, tp) = (metrics.pair_confusion_matrix(truth, clusters) // 2).tolist()
    pairs = PairCounts(tp, fp, fn, tn)
    overlaps = table.data.astype(float) ** 2 / len(truth)
    precision = float((overlaps / np.bincount(table.col, table.data)[table.col]).sum())
    recall = float((overlaps / np.bincount(table.row, table.data)[table.row]).sum())
    homogeneity, completeness, v_measure = metrics.homogeneity_completeness_v_measure(
        truth, clusters
    )
    return Agreement(
        pairs=pairs,
        rand_index=pairs.rand_index,
        adjusted_rand_index=float(metrics.adjusted_rand_score(truth, clusters)),
        pairwise_precision=pairs.precision,
        pairwise_recall=pairs.recall,
        pairwise_f1=pairs.f1,
        purity=float(table.max(axis=0).sum() / len(truth)),
        mutual_information=float(metrics.mutual_info_score(None, None, contingency=table)),
        # Normalised by the mean of the two entropies, it is the V-measure under another name.
        normalized_mutual_information=float(v_measure),
        homogeneity=float(homogeneity),
        completeness=float(completeness),
        v_measure=float(v_measure),
        bcubed_precision=precision,
        bcubed_recall=recall,
        bcubed_f1=f_measure(precision, recall),
    )


def orphans_apart(labels: ArrayLike) -> Labels:
    """The same clusters numbered from 0, with each orphan as a cluster of its own."""
    clusters = np.array(labels, dtype=np.int64)
    orphans = np.flatnonzero(clusters == ORPHAN)
    clusters[orphans] = ORPHAN - orphans
    return np.unique(clusters, return_inverse=True)[1]


def f_measure(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
