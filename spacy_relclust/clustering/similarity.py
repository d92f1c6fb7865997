"""Bags of words, and the exact search for all pairs whose cosine reaches a threshold."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import ceil

import numpy as np
from scipy.sparse import csr_array, vstack

from .sparse_rows import by_entry, kept_cells, kept_entries

#: Wang et al. chose it so that three quarters of known paraphrases reach it.
THRESHOLD = 0.45
#: The most entries in a sparse matrix, which bounds the memory used.
MAX_ENTRIES = 56_000_000
#: Cosines are single precision: one that equals the threshold must not fall just short.
_ROUNDING = 1e-6
_BLOCK_CELLS = 2_000_000
_STRIP_ROWS = 2500
_COMMON_WORDS = 24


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
    vectors.data /= by_entry(vectors, np.sqrt(vectors.power(2).sum(axis=1)))
    return vectors


def similar_pairs(queries: csr_array, targets: csr_array, threshold: float) -> Iterator[csr_array]:
    """The cosines that reach the threshold, a few queries at a time: one row for each query.

    Nearly all pairs share a comma or an article, so an inverted index alone would visit them all.
    The commonest words go through BLAS instead, and only the rest through the index.
    """
    count, least = targets.shape[0], max(threshold - _ROUNDING, _ROUNDING)
    common = np.zeros(targets.shape[1], dtype=bool)
    common[np.argsort(-np.bincount(targets.indices), kind="stable")[:_COMMON_WORDS]] = True
    common_queries, common_targets = queries[:, common].toarray(), targets[:, common].T.toarray()
    rare_queries, rare_targets = queries[:, ~common], targets[:, ~common].T.tocsr()
    step, columns = max(1, _BLOCK_CELLS // count), np.arange(count)
    for start in range(0, queries.shape[0], step):
        cosines = common_queries[start : start + step] @ common_targets
        rare = rare_queries[start : start + step] @ rare_targets
        cells = by_entry(rare, np.arange(len(cosines)) * count) + rare.indices
        np.add.at(cosines.ravel(), cells, rare.data)
        yield kept_cells(cosines, cosines >= least, columns, count)


def similarity_graph(vectors: csr_array, threshold: float) -> csr_array:
    """The symmetric matrix of `similar_pairs` among one or more vectors, with no diagonal.

    If that would pass `MAX_ENTRIES`, the busiest vectors lose their weakest links. They lose them
    evenly if the vectors are in random order.
    """
    count = vectors.shape[0]
    blocks: list[tuple[int, csr_array]] = []
    limit, total = count, 0

    def trimmed(start: int, block: csr_array) -> tuple[int, csr_array]:
        # A row holds only its links to later rows, so its allowance shrinks with their number.
        return start, _largest(block, ceil(limit * (1 - start / count)))

    for start, block in _later_pairs(vectors, threshold):
        blocks.append(trimmed(start, block))
        total += blocks[-1][1].nnz
        while 2 * total > MAX_ENTRIES and limit > 1:
            limit //= 2
            blocks = [trimmed(*entry) for entry in blocks]
            total = sum(block.nnz for _, block in blocks)
    upper = vstack([block for _, block in blocks], format="csr")
    return upper + upper.T


def _later_pairs(vectors: csr_array, threshold: float) -> Iterator[tuple[int, csr_array]]:
    """The upper triangle, in blocks of rows, each with the number of its first row."""
    count = vectors.shape[0]
    for first in range(0, count, _STRIP_ROWS):
        start = first
        for block in similar_pairs(
            vectors[first : first + _STRIP_ROWS], vectors[first:], threshold
        ):
            rows = start + np.arange(block.shape[0], dtype=np.int32)
            block = csr_array((block.data, block.indices + first, block.indptr), (len(rows), count))
            yield start, kept_entries(block, block.indices > by_entry(block, rows))
            start += len(rows)


def _largest(matrix: csr_array, limit: int) -> csr_array:
    """At most this many entries of each row."""
    crowded = np.flatnonzero(np.diff(matrix.indptr) > limit)
    keep = np.ones(matrix.nnz, dtype=bool)
    for start, end in zip(matrix.indptr[crowded], matrix.indptr[crowded + 1], strict=True):
        keep[start + np.argpartition(-matrix.data[start:end], limit)[limit:]] = False
    return kept_entries(matrix, keep) if len(crowded) else matrix
