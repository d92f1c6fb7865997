"""The space in which relations are compared, whichever way round each is worded.

A point has two halves. Swapping its two mentions leaves the symmetric half as it is and negates the
signed half. So the similarity of two relations under the better of their two alignments is
`symmetric · symmetric + |signed · signed|`, at the cost of one comparison.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.extmath import randomized_svd

from .summary import Labels

Floats = NDArray[np.float32]

#: The masks, the mentions, the masks one layer down, and the context: of the encoder's vectors, the
#: slots that trade places when the mentions do, and the weight of the signed half. What two
#: mentions have in common is mostly the topic; how they differ says more of the relation.
VIEWS = ((0, 1, 1.3), (3, 2, 2.0), (4, 5, 1.3), (6, 6, 1.0))
#: Where the direction is known, the prompt that follows it and the tail say more than their twins.
_BACKWARD_WEIGHT = 0.8
_DIMENSIONS = 256
#: The most similarities held at once.
_BLOCK = 4_000_000


class Points(NamedTuple):
    symmetric: Floats
    signed: Floats
    #: If so, each point is already turned head first, and no other alignment is tried.
    directed: bool

    def similarities(self, others: "Points") -> Floats:
        signed = self.signed @ others.signed.T
        return self.symmetric @ others.symmetric.T + (signed if self.directed else abs(signed))

    def take(self, rows: slice | Labels) -> "Points":
        return Points(self.symmetric[rows], self.signed[rows], self.directed)

    def normalized(self) -> "Points":
        norms = _norms(self.symmetric, self.signed)
        return Points(self.symmetric / norms, self.signed / norms, self.directed)


class Space(NamedTuple):
    """Centres the encoder's vectors on the corpus, and keeps their main directions."""

    #: Shaped (half, view, dimension).
    centre: Floats
    #: Shaped (half, view × dimension, direction).
    axes: Floats

    @classmethod
    def fit(cls, vectors: NDArray[np.float16], head_first: NDArray[np.bool_] | None) -> "Space":
        halves = _halves(vectors, head_first)
        centre = halves.mean(axis=1)
        if head_first is None:
            # Each relation stands for both of its directions, whose signed halves cancel.
            centre[1] = 0
        rank = min(_DIMENSIONS, len(vectors), centre[0].size)
        axes = [
            randomized_svd(half, rank, n_iter=2, random_state=0)[2].T
            for half in _standardized(halves, centre)
        ]
        # Half precision halves their share of a saved clusterer.
        return cls(centre, np.stack(axes).astype(np.float16))

    def place(self, vectors: NDArray[np.float16], head_first: NDArray[np.bool_] | None) -> Points:
        """`head_first` is None where the direction is not known."""
        halves = _standardized(_halves(vectors, head_first), self.centre)
        symmetric, signed = halves @ self.axes.astype(np.float32)
        return Points(symmetric, signed, head_first is not None).normalized()


def nearest(queries: Points, points: Points, count: int) -> Labels:
    """Each query's `count` most similar points, best first. Memory is linear in the input."""
    found = np.empty((len(queries.signed), count), dtype=np.int64)
    step = max(1, _BLOCK // len(points.signed))
    for start in range(0, len(found), step):
        rows = slice(start, start + step)
        distances = -queries.take(rows).similarities(points)
        if queries is points:
            np.fill_diagonal(distances[:, start:], np.inf)
        best = np.argpartition(distances, count - 1, axis=1)[:, :count]
        order = np.argsort(np.take_along_axis(distances, best, axis=1), axis=1, kind="stable")
        found[rows] = np.take_along_axis(best, order, axis=1)
    return found


def _halves(vectors: NDArray[np.float16], head_first: NDArray[np.bool_] | None) -> Floats:
    """Shaped (half, passage, view, dimension)."""
    halves = np.empty((2, len(vectors), len(VIEWS), vectors.shape[2]), dtype=np.float32)
    for view, (one, two, weight) in enumerate(VIEWS):
        forward, backward = vectors[:, one].astype(np.float32), vectors[:, two].astype(np.float32)
        if head_first is not None:
            forward[~head_first], backward[~head_first] = (
                backward[~head_first],
                forward[~head_first],
            )
            backward *= _BACKWARD_WEIGHT
        halves[0, :, view], halves[1, :, view] = forward + backward, weight * (forward - backward)
    return halves


def _standardized(halves: Floats, centre: Floats) -> Floats:
    """Centre each view and scale it to unit length, in place. Returns the views side by side."""
    halves -= centre[:, None]
    for view in range(len(VIEWS)):
        halves[:, :, view] /= _norms(*halves[:, :, view])
    return halves.reshape(2, halves.shape[1], -1)


def _norms(symmetric: Floats, signed: Floats) -> Floats:
    squares = np.vecdot(symmetric, symmetric) + np.vecdot(signed, signed)
    return np.sqrt(np.maximum(squares, 1e-12))[:, None]
