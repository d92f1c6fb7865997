"""Markov clustering (van Dongen 2000) of a graph whose nodes may stand for many equal items."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix, eye_array, vstack
from scipy.sparse.csgraph import connected_components
from sparse_dot_topn import sp_matmul_topn


def markov_groups(
    blocks: Iterable[csr_array], counts: NDArray[np.int64], inflation: float
) -> NDArray[np.int64]:
    """Each node's group."""
    weights = counts.astype(np.float32)
    same = eye_array(len(counts), dtype=np.float32, format="csr")
    flow = vstack(
        [sp_matmul_topn(csr_matrix(block), csr_matrix(same), 200) for block in blocks], format="csr"
    )
    flow = csr_array(flow)
    flow.data *= weights[flow.indices]
    for _ in range(30):
        flow.data /= np.repeat(flow.sum(axis=1), np.diff(flow.indptr))
        flow = csr_array(sp_matmul_topn(csr_matrix(flow), csr_matrix(flow), 200, threshold=1e-4))
        size = weights[flow.indices]
        flow.data = (flow.data / size) ** inflation * size
    return connected_components(flow, directed=False)[1]
