"""Relation types as Leiden communities of the neighbour graph, at a resolution that fits."""

from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from .semantic_space import Points, nearest
from .summary import ORPHAN, Labels

MIN_AGREEMENT = 0.45
#: In running text relations shade into each other, and agreement alone would orphan a third.
_MOST_ORPHANS = 0.15
_NEIGHBOURS = 30
# Resolutions tried: from 1, where Leiden already merges distinct relations, up to 32.
_RESOLUTION_STEP, _RESOLUTIONS = 2 ** (1 / 3), 16
_ORIENTING_STEPS = 8


def find_types(points: Points, n_clusters: int | None, min_agreement: float) -> Labels:
    """Each point's type, or -1 where less than `min_agreement` of its surroundings share it."""
    size = len(points.signed)
    if size == 1:
        return np.zeros(1, dtype=np.int64)
    links = _links(points, points)
    graph = (links + links.T).tocsr()
    if n_clusters is None:
        groups = _best_partition(points, graph)
    else:
        groups = _partition_into(points, graph, min(n_clusters, size))
    agreement = _agreement(graph, groups)
    needed = np.full(size, min(min_agreement, np.quantile(agreement, _MOST_ORPHANS)))
    if n_clusters is not None:
        # A type that was asked for keeps its better half.
        medians = ndimage.median(agreement, groups, np.arange(groups.max() + 1))
        needed = np.minimum(needed, medians[groups])
    return np.where(agreement >= needed, groups, ORPHAN)


def vote(queries: Points, points: Points, labels: Labels, min_agreement: float) -> Labels:
    """The label that most of each query's neighbours carry, or -1 where too few agree."""
    votes = _links(queries, points) @ _membership(labels - ORPHAN).T
    agreement = votes.max(axis=1).toarray() / votes.sum(axis=1)
    return np.where(agreement >= min_agreement, votes.argmax(axis=1) + ORPHAN, ORPHAN)


def reversed_members(points: Points, groups: Labels) -> NDArray[np.bool_]:
    """Which points to turn round so that each group's signed halves point the same way.

    That way is the group's first principal axis, found for all groups at once by power iteration
    from the order of the text.
    """
    if points.directed:
        return np.zeros(len(groups), dtype=bool)
    groups = groups - ORPHAN
    members = _membership(groups)
    leaning = np.ones(len(groups), dtype=np.float32)
    for _ in range(_ORIENTING_STEPS):
        axes = (members * leaning) @ points.signed
        axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-12)
        leaning = np.vecdot(points.signed, axes[groups])
    return leaning < 0


def _links(queries: Points, points: Points) -> sparse.csr_array:
    """Links to the nearest points, weighted by rank: similarities differ too much by relation."""
    size = len(points.signed)
    width = min(_NEIGHBOURS, max(1, size // 3))
    columns = nearest(queries, points, width)
    weights = np.tile(1 / (width / 6 + np.arange(width)), len(columns))
    starts = np.arange(len(columns) + 1) * width
    return sparse.csr_array((weights, columns.ravel(), starts), shape=(len(columns), size))


def _leiden(graph: sparse.csr_array, step: int) -> Labels:
    from graspologic_native import leiden_csr

    size = graph.shape[0]
    arrays = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data
    _, groups = leiden_csr(*arrays, size, resolution=_RESOLUTION_STEP**step, iterations=3, seed=0)
    return np.unique([groups[node] for node in range(size)], return_inverse=True)[1]


def _best_partition(points: Points, graph: sparse.csr_array) -> Labels:
    partitions = [_leiden(graph, step) for step in range(_RESOLUTIONS)]
    # The silhouette alone rises again where the graph shatters into near-duplicates.
    scores = [
        _silhouette(points, groups) * np.mean(_agreement(graph, groups) >= MIN_AGREEMENT) ** 0.5
        for groups in partitions
    ]
    # Near their peak, the scores differ less by resolution than by Leiden's luck.
    smoothed = np.convolve(np.pad(scores, 2, mode="edge"), [1, 2, 3, 2, 1], mode="valid")
    return partitions[smoothed.argmax()]


def _partition_into(points: Points, graph: sparse.csr_array, n_clusters: int) -> Labels:
    """The first partition that is fine enough, with its most alike groups merged."""
    partitions = (_leiden(graph, step) for step in count())
    groups = next(groups for groups in partitions if groups.max() + 1 >= n_clusters)
    if groups.max() + 1 == n_clusters:
        return groups
    centres = _sums(points, groups).normalized()
    distances = np.maximum(1 - centres.similarities(centres), 0)
    tree = linkage(squareform(distances, checks=False), method="average")
    return cut_tree(tree, n_clusters)[groups, 0]


def _silhouette(points: Points, groups: Labels) -> float:
    """From each group's sum, which gives a point's mean similarity to it without any pairs."""
    sizes, own = np.bincount(groups), (np.arange(len(groups)), groups)
    if len(sizes) == 1:
        return 0.0
    totals = points.similarities(_sums(points, groups))
    inside = 1 - (totals[own] - 1) / np.maximum(sizes[groups] - 1, 1)
    totals[own] = -np.inf
    outside = 1 - (totals / sizes).max(axis=1)
    return float(np.mean((outside - inside) / np.maximum(np.maximum(inside, outside), 1e-6)))


def _sums(points: Points, groups: Labels) -> Points:
    members = _membership(groups)
    signs = np.where(reversed_members(points, groups), -1, 1).astype(np.float32)
    return Points(members @ points.symmetric, (members * signs) @ points.signed, points.directed)


def _agreement(graph: sparse.csr_array, groups: Labels) -> NDArray[np.floating]:
    """The chance that two steps along the links lead from each point into its own group."""
    step = sparse.diags_array(1 / graph.sum(axis=1)) @ graph
    arrivals = step @ (step @ _membership(groups).T)
    return arrivals[np.arange(len(groups)), groups]


def _membership(groups: Labels) -> sparse.csr_array:
    """A row for each group and a column for each point."""
    ones = np.ones(len(groups), dtype=np.float32)
    return sparse.csr_array((ones, (groups, np.arange(len(groups)))))
