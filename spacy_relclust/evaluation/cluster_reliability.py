"""Plausible reliability (Li et al. 2011): whether a cluster is nearly all true or all false."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..clustering.base import ORPHAN

#: Li's t: the members of a smaller cluster count as orphans.
MIN_SIZE = 5
_EDGES = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True, slots=True)
class ReliabilityBin:
    """The clusters whose reliability is above `low` and at most `high`. The first includes 0.5."""

    low: float
    high: float
    clusters: int
    #: Their members, as a share of all items, orphans included.
    share: float


@dataclass(frozen=True, slots=True)
class Reliability:
    #: The mean over clusters, weighted by size. None if no cluster is large enough.
    average: float | None
    #: The share of all items that are in a cluster.
    coverage: float
    #: The share of all items that are in a cluster whose reliability is above 0.9.
    reliable_share: float
    histogram: tuple[ReliabilityBin, ...]


def reliability(labels: ArrayLike, related: ArrayLike, *, min_size: int = MIN_SIZE) -> Reliability:
    """Score the cluster ids of one or more items, given whether each is a true relation."""
    clusters, truth = np.asarray(labels, dtype=np.int64), np.asarray(related, dtype=bool)
    placed = clusters != ORPHAN
    _, numbers, sizes = np.unique(clusters[placed], return_inverse=True, return_counts=True)
    positives = np.bincount(numbers, truth[placed])
    large = sizes >= min_size
    majorities, sizes = np.maximum(positives, sizes - positives)[large], sizes[large]
    bins = np.digitize(majorities / sizes, _EDGES[1:], right=True)
    histogram = tuple(
        ReliabilityBin(
            low, high, int((bins == number).sum()), float(sizes[bins == number].sum() / len(truth))
        )
        for number, (low, high) in enumerate(pairwise(_EDGES))
    )
    return Reliability(
        average=float(majorities.sum() / sizes.sum()) if len(sizes) else None,
        coverage=float(sizes.sum() / len(truth)),
        reliable_share=histogram[-1].share,
        histogram=histogram,
    )
