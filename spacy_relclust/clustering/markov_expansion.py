"""The costly step of Markov clustering: two steps of flow, that is, the matrix times itself.

Contexts full of common words have thousands of neighbours, and the sparse product of such rows
takes minutes. So each row is split. Its few large entries are multiplied exactly, as a sparse
matrix. Its many small ones go through BLAS, for a block of similar rows at a time. Where a block
passes through too many nodes, a seeded sample of them stands for all. Small graphs need no sample.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .sparse_rows import Floats, Indices, by_entry, kept_entries, row_max, with_values

#: An entry is large from this value, so a row has at most a hundred.
_LARGE = 0.01
#: With no more multiplications than this to do, every entry counts as large.
_CHEAP_PRODUCTS = 30_000_000
_BLOCK_ROWS = 512
#: The most nodes that a block's small entries may reach.
_TARGETS = 3000
#: With fewer rows than this there is time for larger samples and more targets.
_AMPLE_ROWS = 25_000
_ORDER_DIMENSIONS = 12


class Effort(NamedTuple):
    #: How many of the nodes in between are sampled for a block.
    sample: int
    #: How many random projections of the result the sample is made to get exactly right.
    projections: int


class Block(NamedTuple):
    """Some rows of the product: the sum of a sparse matrix and of a few dense columns."""

    rows: Indices
    sparse: csr_array
    dense: Floats
    columns: Indices


def expand(flow: csr_array, counts: Floats, effort: Effort, floor: float) -> Iterator[Block]:
    """Every row of flow x diag(counts) x flow. What is under `floor` of its peak may be missing."""
    # Counted on a sample of the entries, for speed.
    products = np.diff(flow.indptr)[flow.indices[::16]].sum() * 16
    is_large = flow.data >= (_LARGE if products > _CHEAP_PRODUCTS else 0)
    large = kept_entries(flow, is_large)
    large_step = with_values(large, large.data * by_entry(large, counts))
    small = with_values(flow, np.where(is_large, np.float32(0), flow.data))
    del is_large
    # Most rows with few neighbours have peaks that dwarf whatever small entries could bring.
    brought = flow @ (row_max(small) * counts)
    is_broad = brought > floor * row_max(large @ large_step) if brought.any() else brought > 0
    narrow = np.flatnonzero(~is_broad)
    yield Block(
        narrow, flow[narrow] @ large_step, np.zeros((len(narrow), 0), np.float32), narrow[:0]
    )
    if is_broad.any():
        product = _SampledProduct(flow, small, counts, np.flatnonzero(is_broad), effort)
        for rows in product.blocks:
            left = flow[rows]
            yield Block(rows, left @ large_step, *product.of(rows, left))


class _SampledProduct:
    """Estimates rows of flow x diag(counts) x small."""

    def __init__(
        self, flow: csr_array, small: csr_array, counts: Floats, rows: Indices, effort: Effort
    ) -> None:
        self._small, self._counts = small, counts
        self._random = np.random.default_rng(0)
        spare = max(1.0, (_AMPLE_ROWS / len(rows)) ** 0.5)
        self._targets = int(_TARGETS * spare)
        directions = self._random.standard_normal((len(counts), effort.projections), np.float32)
        directions *= np.sqrt(counts)[:, None]
        directions[:, 0] = counts / 30  # a row's total, at about the scale of the others
        self._sketch = small @ directions * counts[:, None]
        self._product_sketch = flow @ self._sketch
        self._lengths = np.linalg.norm(self._sketch[:, 1:], axis=1)
        places = self._product_sketch[:, 1 : _ORDER_DIMENSIONS + 1].astype(float)
        places /= np.linalg.norm(places, axis=1, keepdims=True) + 1e-300
        # An error counts by its share of the row, and by how much flow will pass through the row.
        influence = (counts @ flow * counts) @ flow * counts + 0.1
        self._care = influence / (np.square(self._product_sketch[:, 1:]).sum(axis=1) + 1e-20)
        self._sample = effort.sample * spare * np.sqrt(influence) / np.sqrt(influence[rows]).mean()
        self.blocks = list(_nearby(rows, places[rows]))
        rest = np.setdiff1d(np.arange(len(counts)), rows, assume_unique=True)
        self._order = np.concatenate([*self.blocks, rest])

    def of(self, rows: Indices, left: csr_array) -> tuple[Floats, Indices]:
        """The columns that matter most to these rows, and which they are."""
        use = np.sqrt(with_values(left, left.data**2).T @ self._care[rows])
        between = self._order[(use * self._lengths)[self._order] > 0]
        chances = _chances((use * self._lengths)[between], int(self._sample[rows].mean()))
        # Evenly spaced along an order that keeps like nodes together, so no region is missed.
        drawn = np.diff(np.floor(chances.cumsum() + self._random.random()), prepend=0) > 0
        between, chances = between[drawn], chances[drawn]
        weights = left[:, between].toarray() / chances.astype(np.float32)
        if (chances < 1).any():
            # Regression on the sketch, as in survey calibration, removes most sampling error.
            sketch = self._sketch[between]
            leverage = sketch.T * ((1 - chances) * (use[between] / chances) ** 2)
            error = self._product_sketch[rows] - weights @ sketch
            normal = leverage @ sketch
            normal += np.eye(len(normal)) * normal.trace() * 2e-6
            weights += error @ np.linalg.solve(normal, leverage).astype(np.float32)
        weights *= self._counts[between]
        right = self._small[between]
        reach = np.linalg.norm(weights, axis=0) @ right
        columns = np.flatnonzero(reach)
        if len(columns) > self._targets:
            columns = np.sort(
                columns[np.argpartition(-reach[columns], self._targets)][: self._targets]
            )
        # The columns left out all land in one spare column, which is faster than slicing.
        place = np.full(len(reach), len(columns), dtype=np.int32)
        place[columns] = np.arange(len(columns))
        shape = (len(between), len(columns) + 1)
        right = csr_array((right.data, place.take(right.indices), right.indptr), shape)
        return weights @ right.toarray()[:, :-1], columns


def _chances(importance: Floats, size: int) -> np.ndarray:
    """Probabilities that sum to `size`, in proportion to importance except that none passes 1."""
    if len(importance) <= size:
        return np.ones(len(importance))
    ascending = np.sort(importance).astype(float)
    # With the k most important certain, the others share size - k draws. The right k gives most.
    scale = (np.arange(1, size + 1) / ascending.cumsum()[-size:]).max()
    return np.minimum(1.0, importance * scale, dtype=float)


def _nearby(rows: Indices, places: np.ndarray) -> Iterator[Indices]:
    """Blocks of rows that lie close together: cut the widest axis where variance drops most."""
    if len(rows) <= _BLOCK_ROWS:
        yield rows
        return
    places = places - places.mean(axis=0)
    along = places @ np.linalg.eigh(places.T @ places)[1][:, -1]
    order = np.argsort(along, kind="stable")
    least = max(_BLOCK_ROWS // 3, len(rows) // 50)
    cuts = np.arange(least, len(rows) - least)
    cut = cuts[np.argmax(along[order].cumsum()[cuts - 1] ** 2 / (cuts * (len(rows) - cuts)))]
    for half in order[:cut], order[cut:]:
        yield from _nearby(rows[half], places[half])
