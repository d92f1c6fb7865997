"""Row-wise operations on sparse matrices that SciPy lacks or does slowly."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]


def row_max(matrix: csr_array) -> Floats:
    """Of values that are not negative."""
    largest = np.zeros(matrix.shape[0], dtype=np.float32)
    filled = np.diff(matrix.indptr) > 0
    largest[filled] = np.maximum.reduceat(matrix.data, matrix.indptr[:-1][filled])
    return largest


def by_entry(matrix: csr_array, of_row: NDArray[np.generic]) -> NDArray:
    """Each row's value, once for each of its entries."""
    return np.repeat(of_row, np.diff(matrix.indptr), axis=0)


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def kept_entries(matrix: csr_array, keep: NDArray[np.bool_]) -> csr_array:
    entries = np.flatnonzero(keep)
    starts = np.searchsorted(entries, matrix.indptr).astype(np.int32)
    return csr_array((matrix.data[entries], matrix.indices[entries], starts), matrix.shape)


def kept_cells(values: Floats, keep: NDArray[np.bool_], columns: Indices, width: int) -> csr_array:
    """Some cells of a dense matrix whose columns are these columns of a wider one."""
    cells = np.flatnonzero(keep)
    offsets = np.arange(len(values) + 1) * len(columns)
    starts = np.searchsorted(cells, offsets).astype(np.int32)
    found = values.ravel()[cells]
    cells -= np.repeat(offsets[:-1], np.diff(starts))
    return csr_array((found, columns.astype(np.int32)[cells], starts), (len(values), width))
