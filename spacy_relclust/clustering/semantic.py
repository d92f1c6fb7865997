"""Relation types: paraphrases in either order, grouped by a masked language model."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import RelclustError
from .base import Clusterer, State
from .items import Item
from .semantic_graph import MIN_AGREEMENT, find_types, reversed_members, vote
from .semantic_names import name_types
from .semantic_passages import Passage, commonest_by_family, keys_of, representatives
from .semantic_space import Points, Space
from .semantic_vectors import Progress, VectorSource, require_extra
from .signature import SignatureClusterer
from .summary import ORPHAN, Labels, numbered

_PREDICT_BATCH = 5_000


class SemanticClusterer(Clusterer):
    """Groups relations by meaning. Each type's `variants` are the signatures that express it.

    model: a masked language model, by its Hugging Face name or its folder.
    n_clusters: how many types to make. By default the data decide.
    directed: whether head and tail are as given. If not, `flipped_` turns each type's members
        the same way. By default, true if any item's head is its second mention.
    min_agreement: a relation is an orphan if less than this share of its neighbours' neighbours
        are in its type, up to 15% of all. At 0, ambiguous relations join their best type.
    max_encoded: the most distinct relations that the model reads. Any others follow the
        representatives of their signature cluster.
    cache: a folder that keeps the vectors, by text and model.
    progress: called with the number of relations encoded so far, and the number to encode.
    """

    #: Whether the fit took head and tail as given.
    directed_: bool

    def __init__(
        self,
        *,
        model: str | Path = "distilbert/distilbert-base-uncased",
        n_clusters: int | None = None,
        directed: bool | None = None,
        min_agreement: float = MIN_AGREEMENT,
        max_encoded: int = 20_000,
        cache: str | Path | None = None,
        progress: Progress | None = None,
    ) -> None:
        super().__init__(n_clusters=n_clusters)
        if not 0 <= min_agreement <= 1:
            raise RelclustError(f"min_agreement must be from 0 to 1, not {min_agreement}.")
        if max_encoded < 1:
            raise RelclustError(f"max_encoded must be at least 1, not {max_encoded}.")
        require_extra()
        self.model = model
        self.directed = directed
        self.min_agreement = min_agreement
        self.max_encoded = max_encoded
        self.cache = cache
        self.progress = progress

    @property
    def options(self) -> dict[str, Any]:
        """Without those that belong to this process and machine, and change no result."""
        return {k: v for k, v in super().options.items() if k not in ("cache", "progress")}

    def _fit(self, items: list[Item]) -> None:
        has_direction = not all(item.head_first for item in items)
        self.directed_ = has_direction if self.directed is None else self.directed
        keys = keys_of(items, directed=self.directed_)
        self._keys, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
        signed = SignatureClusterer(min_size=2).fit(items)
        # Copies may differ in their annotation. Which of them came first must not matter.
        families = np.full(len(firsts), ORPHAN)
        np.maximum.at(families, copies, signed.labels_)

        chosen = representatives(families, self.max_encoded)
        groups, turned = self._find_types([items[index] for index in firsts[chosen]])
        # A type and a direction make one vote. An orphan's is -1 or -2, so halving gives -1.
        votes = commonest_by_family(families, chosen, 2 * groups + turned)
        votes[chosen] = 2 * groups + turned
        groups, flipped = self._tidied(items, *np.divmod(votes[copies], 2))

        names = name_types(items, signed.signatures_, groups)
        self._set_clusters(items, groups, signed.signatures_, names=names, flipped=flipped)
        self._key_labels = self.labels_[firsts]
        self._point_labels = self._key_labels[chosen]

    def _find_types(self, items: list[Item]) -> tuple[Labels, NDArray[np.bool_]]:
        """Each item's type, and whether its second mention is that type's head."""
        if not items:
            nothing = np.zeros((0, 0), dtype=np.float32)
            self._space, self._points = Space(nothing, nothing), Points(nothing, nothing, False)
            return np.zeros(0, dtype=np.int64), np.zeros(0, dtype=bool)
        encoded = self._encode(items)
        self._space = Space.fit(*encoded)
        self._points = self._space.place(*encoded)
        groups = find_types(self._points, self.n_clusters, self.min_agreement)
        return groups, reversed_members(self._points, groups)

    def _tidied(
        self, items: list[Item], groups: Labels, turned: Labels
    ) -> tuple[Labels, NDArray[np.bool_]]:
        """Drop the types of one member, and have most members of each type keep their direction."""
        _, numbers = numbered(groups.tolist())
        sizes = np.bincount(numbers)[numbers]
        if self.n_clusters is None:
            groups = np.where(sizes > 1, groups, ORPHAN)
        if self.directed_:
            return groups, np.zeros(len(items), dtype=bool)
        flipped = turned == np.array([item.head_first for item in items])
        flipped ^= 2 * np.bincount(numbers, flipped)[numbers] > sizes
        return groups, flipped & (groups != ORPHAN)

    def _predict(self, items: list[Item]) -> Labels:
        labels = np.full(len(items), ORPHAN)
        if not self.clusters_:
            return labels
        keys = keys_of(items, directed=self.directed_)
        fitted = np.isin(keys, self._keys)
        labels[fitted] = self._key_labels[np.searchsorted(self._keys, keys[fitted])]
        new = np.flatnonzero(~fitted)
        new = new[np.argsort(keys[new])]
        for start in range(0, len(new), _PREDICT_BATCH):
            batch = new[start : start + _PREDICT_BATCH]
            queries = self._space.place(*self._encode([items[index] for index in batch]))
            labels[batch] = vote(queries, self._points, self._point_labels, self.min_agreement)
        return labels

    def _encode(
        self, items: Sequence[Item]
    ) -> tuple[NDArray[np.float16], NDArray[np.bool_] | None]:
        vectors = self._source.vectors([Passage.of(item) for item in items])
        return vectors, np.array([item.head_first for item in items]) if self.directed_ else None

    @cached_property
    def _source(self) -> VectorSource:
        cache = None if self.cache is None else Path(self.cache)
        return VectorSource(str(self.model), cache, self.progress)

    def _state(self) -> State:
        return {
            "keys": self._keys,
            "key_labels": self._key_labels,
            "point_labels": self._point_labels,
            **self._space._asdict(),
            **self._points._asdict(),
        }

    def _restore(self, state: State) -> None:
        vars(self).pop("_source", None)
        self._keys, self._key_labels = state["keys"], state["key_labels"]
        self._point_labels = state["point_labels"]
        self._space = Space(*(state[name] for name in Space._fields))
        self._points = Points(*(state[name] for name in Points._fields))
        self.directed_ = self._points.directed
