"""Every measure of a clustering, in one call."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..clustering.base import ORPHAN
from ..clustering.items import as_items
from ..errors import RelclustError
from .cluster_agreement import Agreement, agreement
from .cluster_cohesion import Cohesion, cohesion
from .cluster_reliability import Reliability, reliability

#: In a reference, marks an item that nobody labelled.
UNKNOWN = ...


@dataclass(frozen=True, slots=True)
class ClusterScores:
    """A group of measures is None where nothing was given to compute it from."""

    items: int
    clusters: int
    orphans: int
    #: How many items the reference gives a relation label, and how many it calls unrelated.
    related: int
    unrelated: int
    #: Over the related and the unrelated.
    reliability: Reliability | None
    #: Over the related alone: unrelated pairs are no class, since they share nothing.
    agreement: Agreement | None
    #: Over all items.
    cohesion: Cohesion | None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def score_clusters(
    labels: ArrayLike,
    reference: Sequence[Hashable] | Mapping[int, Hashable],
    items: Sequence[Any] | None = None,
) -> ClusterScores:
    """Score cluster ids, where -1 is an orphan or a pair that the pipeline dropped.

    `reference[i]` is item i's relation label, None if it is unrelated, and `UNKNOWN` or, in a
    mapping, absent if nobody knows. `items` are what was clustered, in any form that `fit` takes.
    """
    clusters = np.asarray(labels, dtype=np.int64)
    if not isinstance(reference, Mapping):
        _require_length("reference labels", len(reference), len(clusters))
        reference = dict(enumerate(reference))
    if not all(index in range(len(clusters)) for index in reference):
        raise RelclustError(f"The reference's keys must be positions among {len(clusters)} items.")
    known = {index: name for index, name in sorted(reference.items()) if name is not UNKNOWN}
    classes = {index: name for index, name in known.items() if name is not None}
    members = [] if items is None else list(as_items(items))
    if items is not None:
        _require_length("items", len(members), len(clusters))
    related = [index in classes for index in known]
    return ClusterScores(
        items=len(clusters),
        clusters=len(np.unique(clusters[clusters != ORPHAN])),
        orphans=int((clusters == ORPHAN).sum()),
        related=len(classes),
        unrelated=len(known) - len(classes),
        reliability=reliability(clusters[list(known)], related) if known else None,
        agreement=agreement(clusters[list(classes)], list(classes.values())) if classes else None,
        cohesion=cohesion(clusters, members) if members else None,
    )


def _require_length(name: str, length: int, expected: int) -> None:
    if length != expected:
        raise RelclustError(f"There are {expected} cluster ids but {length} {name}; give one each.")
