"""Internal measures (Wang et al. 2011): how well clusters follow the similarity graph.

A graph is a symmetric sparse matrix of similarities, whose diagonal is ignored.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import block_diag, csr_array, triu

from ..clustering.items import Item
from ..clustering.similarity import THRESHOLD, similarity_graph, unit_vectors
from .cluster_agreement import orphans_apart

NEIGHBOURS = 20
#: Connectivity is a sum over items, so the paper measures it on this many.
SAMPLE_SIZE = 5000


@dataclass(frozen=True, slots=True)
class Cohesion:
    #: How many items were measured.
    sample_size: int
    #: Stein et al.'s form. Higher is better.
    expected_density: float
    #: Wang's form, which depends less on the number of items. Higher is better.
    expected_density_ratio: float
    #: Lower is better. Compare it only between samples of one size.
    connectivity: int


def cohesion(
    labels: ArrayLike, items: Sequence[Item], *, sample_size: int = SAMPLE_SIZE
) -> Cohesion:
    """Measure one or more items, on Wang's graph: cosine of the contexts within a pair of types."""
    members = sorted(zip(items, np.asarray(labels).tolist(), strict=True))
    # Shuffled, so that equally near neighbours are not taken in alphabetical order.
    sample = random.Random(0).sample(members, min(sample_size, len(members)))
    by_kind: dict[object, list[tuple[Item, int]]] = {}
    for item, label in sample:
        by_kind.setdefault(item.kind, []).append((item, label))
    vectors = [unit_vectors([item.words for item, _ in group]) for group in by_kind.values()]
    graph = block_diag([similarity_graph(rows, THRESHOLD) for rows in vectors], format="csr")
    clusters = [label for group in by_kind.values() for _, label in group]
    return Cohesion(len(sample), *expected_density(clusters, graph), connectivity(clusters, graph))


def expected_density(labels: ArrayLike, graph: csr_array) -> tuple[float, float]:
    """Both forms: the mean over items of size^(θi - θ), and of θi / θ."""
    clusters = orphans_apart(labels)
    sizes = np.bincount(clusters)
    edges = triu(graph, k=1).astype(float)
    inside = clusters[edges.row] == clusters[edges.col]
    own = _density(sizes, np.bincount(clusters[edges.row[inside]], edges.data[inside], len(sizes)))
    overall = _density(np.array(len(clusters)), edges.data.sum())
    shares = sizes / len(clusters)
    return float(shares @ sizes ** (own - overall)), float(shares @ own / overall)


def connectivity(labels: ArrayLike, graph: csr_array, *, neighbours: int = NEIGHBOURS) -> int:
    """How many of each item's nearest neighbours in the graph are in another cluster, summed.

    Every miss counts 1, as Wang prints the formula; Handl et al. count 1/j for the jth neighbour.
    """
    clusters, misses = orphans_apart(labels), 0
    for node, cluster in enumerate(clusters):
        row = slice(graph.indptr[node], graph.indptr[node + 1])
        nearest = graph.indices[row][np.argsort(-graph.data[row], kind="stable")]
        misses += int((clusters[nearest[nearest != node][:neighbours]] != cluster).sum())
    return misses


def _density(nodes: NDArray[np.int64], weight: ArrayLike) -> NDArray[np.float64]:
    """θ, where nodes + weight = nodes^θ. A single node has 1, like any graph without edges."""
    return np.where(nodes > 1, np.log(nodes + np.asarray(weight)) / np.log(nodes.clip(2)), 1.0)
