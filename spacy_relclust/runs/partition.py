"""How a run's relations are clustered. Held as arrays, so that it is replaced in one step."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from ..clustering.summary import ORPHAN as ORPHAN
from .store import Store

if TYPE_CHECKING:
    from ..clustering.base import Clusterer


class StoredCluster(NamedTuple):
    name: str
    size: int
    mentions: int
    types: list[str]
    examples: list[str]


@dataclass(frozen=True)
class Partition:
    """Each array has one entry for each distinct relation, in the order of their keys."""

    #: Changes whenever cluster numbers may have.
    generation: str
    clusters: list[StoredCluster]
    keys: NDArray[np.int64]
    #: A key for the entity types and the context alone.
    contexts: NDArray[np.int64]
    counts: NDArray[np.int64]
    head_first: NDArray[np.bool_]
    labels: NDArray[np.int64]
    flipped: NDArray[np.bool_]
    #: Positions in `signatures`.
    signature_ids: NDArray[np.int64]
    signatures: list[str]

    @classmethod
    def load(cls, store: Store) -> "Partition":
        def numbers(name: str) -> NDArray[np.int64]:
            return np.frombuffer(store.get_blob(name), dtype="<i8")

        return cls(
            store.get("generation"),
            [StoredCluster(*cluster) for cluster in store.get("clusters")],
            *(numbers("keys"), numbers("contexts"), numbers("counts")),
            numbers("head_first").astype(bool),
            numbers("labels"),
            numbers("flipped").astype(bool),
            numbers("signature_ids"),
            store.get("signatures"),
        )

    def index_of(self, key: int) -> int | None:
        index = int(self.keys.searchsorted(key))
        return index if index < len(self.keys) and self.keys[index] == key else None

    def holding(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """The relations whose own key, or whose context's key, is among `keys`."""
        ordered, relations = self._by_any_key
        starts, ends = ordered.searchsorted(keys), ordered.searchsorted(keys, side="right")
        lengths = ends - starts
        return relations[np.repeat(ends - lengths.cumsum(), lengths) + np.arange(lengths.sum())]

    @cached_property
    def _by_any_key(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        keys = np.concatenate([self.keys, self.contexts])
        order = keys.argsort()
        return keys[order], order % max(1, len(self.keys))


def save_numbers(store: Store, **arrays: object) -> None:
    store.put_blobs(**{name: np.asarray(a, dtype="<i8").tobytes() for name, a in arrays.items()})


def save_clusters(store: Store, clusterer: "Clusterer") -> None:
    """Store the results of a clusterer that was fitted on the run's relations, in order."""
    counts = np.frombuffer(store.get_blob("counts"), dtype="<i8")
    mentions = np.bincount(clusterer.labels_ + 1, counts)[1:].astype(int).tolist()
    ids: dict[str, int] = {}
    signature_ids = [ids.setdefault(signature, len(ids)) for signature in clusterer.signatures_]
    save_numbers(
        store, labels=clusterer.labels_, flipped=clusterer.flipped_, signature_ids=signature_ids
    )
    store.put(
        generation=uuid4().hex,
        signatures=list(ids),
        clusters=[
            (c.name, c.size, mentions[c.id], c.types, c.examples) for c in clusterer.clusters_
        ],
    )
