"""Markov clustering (van Dongen 2000) of a graph whose nodes each stand for some equal items.

`flow[a, b]` is the chance of stepping from an item of node a to one item of node b. Equal items
keep equal rows and columns through every step, so this loses nothing: only sums over items need
the counts. Loops and pruning follow the `mcl` program's defaults, because they shape its result.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, vstack
from scipy.sparse.csgraph import connected_components

from .markov_expansion import Block, Effort, expand
from .similarity import MAX_ENTRIES
from .sparse_rows import Floats, by_entry, kept_cells, kept_entries, row_max

#: A row keeps its largest 1,100 items, or 1,400 if those hold under 90% of its flow. Where that
#: many for every node would pass `MAX_ENTRIES`, it keeps fewer.
_SELECTED, _RECOVERED, _ENOUGH_FLOW = 1100, 1400, 0.9
#: Where that cut lies is judged from every fourth item.
_STRIDE = 4
#: Rows are ragged in the first round, and smooth afterwards: then a small sample is enough.
_FIRST_ROUND, _LATER_ROUNDS = Effort(1400, 48), Effort(192, 16)
_MAX_ROUNDS = 100


def markov_groups(
    graph: csr_array, counts: NDArray[np.int64], inflation: float
) -> NDArray[np.int32]:
    """Each node's group, from a symmetric matrix of similarities with no diagonal."""
    weights = counts.astype(np.float32)
    flow = _first_step(graph, weights)
    del graph
    peaks = np.zeros_like(weights)
    for number in range(_MAX_ROUNDS):
        # A share of its row's peak that inflation would leave without effect. The fuller the
        # matrix, the more must go.
        floor = np.clip(flow.nnz / 1e8, 1e-4, 0.1) ** (2 / inflation)
        rows, parts = [], []
        for block in expand(flow, weights, _LATER_ROUNDS if number else _FIRST_ROUND, floor / 8):
            rows.append(block.rows)
            parts.append(_inflated(_pruned(block, weights, floor), weights, inflation))
        del flow
        flow = vstack(parts, format="csr")
        del parts
        flow = flow[np.argsort(np.concatenate(rows))]
        earlier_peaks, peaks = peaks, row_max(flow)
        if np.allclose(peaks, earlier_peaks, rtol=1e-4, atol=0):
            break
    return _basins(flow)


def _first_step(graph: csr_array, counts: Floats) -> csr_array:
    """An item's loop weighs as much as its strongest link, which is 1 if it has a duplicate."""
    strongest = row_max(graph)
    flow = graph + diags_array(np.where((counts > 1) | (strongest == 0), 1, strongest))
    flow.data /= by_entry(flow, flow @ counts)
    return flow


def _pruned(block: Block, counts: Floats, floor: float) -> csr_array:
    _, sparse, dense, columns = block
    # Measured before the large entries are added: a broad stream of small ones can outweigh them.
    bar = floor * dense.max(axis=1, initial=0)
    place = np.full(len(counts), -1)
    place[columns] = np.arange(len(columns))
    places = place[sparse.indices]
    inside = places >= 0
    dense[by_entry(sparse, np.arange(len(dense)))[inside], places[inside]] += sparse.data[inside]
    bar = np.maximum(bar, floor / 8 * row_max(sparse))
    bar = np.maximum(bar, _selection_bar(block, counts, ~inside)).clip(1e-20)
    outside = kept_entries(sparse, ~inside & (sparse.data >= by_entry(sparse, bar)))
    return kept_cells(dense, dense >= bar[:, None], columns, len(counts)) + outside.sorted_indices()


def _selection_bar(block: Block, counts: Floats, outside: NDArray[np.bool_]) -> Floats:
    """The value of the last item that each row keeps."""
    _, sparse, dense, columns = block
    scale = min(1.0, MAX_ENTRIES / _RECOVERED / len(counts)) / _STRIDE
    selected, recovered = int(_SELECTED * scale), int(_RECOVERED * scale)
    items = np.repeat(np.arange(len(columns)), counts[columns].clip(0, _RECOVERED).astype(int))
    if len(items) <= recovered * _STRIDE:
        return np.zeros(len(dense), dtype=np.float32)
    values = np.sort(dense.take(items[::_STRIDE], axis=1), axis=1)[:, ::-1]
    held = values[:, :selected].sum(axis=1) * _STRIDE + kept_entries(sparse, outside) @ counts
    return np.where(held < _ENOUGH_FLOW, values[:, recovered], values[:, selected])


def _inflated(flow: csr_array, counts: Floats, inflation: float) -> csr_array:
    flow.data /= by_entry(flow, row_max(flow))  # or a high power would underflow
    flow.data **= inflation
    flow.data /= by_entry(flow, flow @ counts)
    return flow


def _basins(flow: csr_array) -> NDArray[np.int32]:
    """Nodes that keep their own flow attract the rest. A node between two joins the first."""
    flow.sort_indices()
    flow = kept_entries(flow, flow.data >= by_entry(flow, row_max(flow)) / 2)
    is_first = np.arange(flow.nnz) == by_entry(flow, flow.indptr[:-1])
    ties = kept_entries(flow, is_first | by_entry(flow, flow.diagonal() > 0))
    return connected_components(ties, directed=False)[1]
