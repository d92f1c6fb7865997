"""Bags of words, and the exact search for all pairs whose cosine reaches a threshold."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

#: Wang et al. chose it so that three quarters of known paraphrases reach it.
THRESHOLD = 0.45
#: Cosines are single precision: one that equals the threshold must not fall just short.
_ROUNDING = 1e-6
_BLOCK_CELLS = 4_000_000
#: A word that this share of bags holds is cheaper to multiply as a dense column.
_COMMON_SHARE = 0.01


def unit_vectors(bags: Sequence[Sequence[str]]) -> csr_array:
    """One row of word counts for each bag, scaled to length 1. Empty bags are alike."""
    bags = [bag or ("",) for bag in bags]
    words = list(chain.from_iterable(bags))
    columns = {word: column for column, word in enumerate(dict.fromkeys(words))}
    vectors = csr_array(
        (
            np.ones(len(words), dtype=np.float32),
            np.fromiter(map(columns.__getitem__, words), dtype=np.int32, count=len(words)),
            np.cumsum([0, *map(len, bags)], dtype=np.int32),
        ),
        shape=(len(bags), len(columns)),
    )
    vectors.sum_duplicates()
    vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
    return vectors


def similar_pairs(queries: csr_array, targets: csr_array, threshold: float) -> Iterator[csr_array]:
    """The cosines that reach the threshold, a few queries at a time: one row for each query.

    Nearly all pairs share a comma or an article, so an inverted index alone would visit them all.
    The few common words go through BLAS instead, and only the rest through the index.
    """
    count = targets.shape[0]
    common = np.bincount(targets.indices, minlength=targets.shape[1]) > count * _COMMON_SHARE + 10
    common_queries, common_targets = queries[:, common], targets[:, common].T.toarray()
    rare_queries, rare_targets = queries[:, ~common], targets[:, ~common].T.tocsr()
    step = max(1, _BLOCK_CELLS // max(1, count))
    for start in range(0, queries.shape[0], step):
        cosines = common_queries[start : start + step].toarray() @ common_targets
        rare = (rare_queries[start : start + step] @ rare_targets).tocoo()
        cosines[rare.row, rare.col] += rare.data
        yield sparse_where(cosines, cosines >= max(threshold - _ROUNDING, _ROUNDING))


def similarity_graph(vectors: csr_array, threshold: float) -> csr_array:
    """All of `similar_pairs` among the vectors, each with itself too."""
    return vstack(list(similar_pairs(vectors, vectors, threshold)), format="csr")


def sparse_where(values: NDArray[np.float32], keep: NDArray[np.bool_]) -> csr_array:
    """The kept cells of a dense matrix. Several times as fast as SciPy's own conversion."""
    rows, columns = values.shape
    cells = np.flatnonzero(keep)
    starts = np.searchsorted(cells, np.arange(rows + 1) * columns).astype(np.int32)
    return csr_array(
        (values.ravel()[cells], cells.astype(np.int32) % columns, starts), values.shape
    )
