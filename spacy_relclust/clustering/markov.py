"""Clusters of relations whose contexts share many words (Wang et al. 2011, section 4)."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..errors import RelclustError
from .base import ORPHAN, Clusterer, Labels, State
from .items import Item
from .markov_flow import markov_groups
from .similarity import THRESHOLD, similar_pairs, similarity_graph, unit_vectors

PRESET = "wang2011"
_NAME_WORDS = 12

#: A context's words, sorted.
Bag = tuple[str, ...]
Kind = tuple[str | bool, ...]


class MarkovClusterer(Clusterer):
    """Links contexts whose bags of words are alike, and cuts the graph by simulated flow.

    threshold: the least cosine that links two contexts.
    inflation: above 1. Higher values give smaller clusters.
    min_size: the members of a smaller cluster are orphans.
    mix_types: let a cluster hold different pairs of entity types.
    n_clusters: keep only this many of the largest clusters.
    preset: "wang2011" compares the words as they are, and counts duplicates once.
    """

    def __init__(
        self,
        *,
        threshold: float = THRESHOLD,
        inflation: float = 2.0,
        min_size: int = 2,
        mix_types: bool = False,
        n_clusters: int | None = None,
        preset: str | None = None,
    ) -> None:
        super().__init__(n_clusters=n_clusters)
        if not 0 < threshold <= 1:
            raise RelclustError(f"The threshold is a cosine above 0 and up to 1, not {threshold}.")
        if not inflation > 1:
            raise RelclustError(f"Inflation must be above 1, not {inflation}; 2 is usual.")
        if preset not in (None, PRESET):
            raise RelclustError(f"Markov clustering has no preset {preset!r}, only {PRESET!r}.")
        self.threshold = float(threshold)
        self.inflation = float(inflation)
        self.min_size = int(min_size)
        self.mix_types = mix_types
        self.preset = preset

    def _fit(self, items: list[Item]) -> None:
        keys = self._keys(items)
        counts = Counter(keys)
        group_of: dict[tuple[Kind, Bag], int] = {}
        for kind, bags in _by_kind(counts).items():
            found = self._group(bags, np.array([counts[kind, bag] for bag in bags])) + len(group_of)
            group_of.update(zip(((kind, bag) for bag in bags), found.tolist(), strict=True))
        groups = np.array([group_of[key] for key in keys], dtype=np.int64)
        groups[np.bincount(groups)[groups] < self.min_size] = ORPHAN
        self._set_clusters(items, groups, [_shown(self._words(item)) for item in items])
        self._known = dict(zip(keys, self.labels_.tolist(), strict=True))

    def _group(self, bags: Sequence[Bag], counts: Labels) -> Labels:
        """The group of each distinct bag, numbered below the number of bags."""
        vectors, node_of = unit_vectors(bags), np.arange(len(bags))
        if self.preset:
            node_of = connected_components(similarity_graph(vectors, 1.0), directed=False)[1]
            vectors = vectors[np.unique(node_of, return_index=True)[1]]
            counts = np.ones(vectors.shape[0], dtype=np.int64)
        groups = markov_groups(similarity_graph(vectors, self.threshold), counts, self.inflation)
        return groups.astype(np.int64)[node_of]

    def _predict(self, items: list[Item]) -> Labels:
        """An unseen context takes the label of the most similar fitted one, if they would link."""
        keys = self._keys(items)
        unseen: dict[tuple[Kind, Bag], int] = {}
        fitted = _by_kind(self._known)
        for kind, bags in _by_kind(set(keys) - self._known.keys()).items():
            if not (known := fitted.get(kind)):
                continue
            vectors = unit_vectors([*known, *bags])
            blocks = similar_pairs(vectors[len(known) :], vectors[: len(known)], self.threshold)
            nearest = np.concatenate(
                [np.where(np.diff(block.indptr), block.argmax(axis=1), -1) for block in blocks]
            )
            for bag, index in zip(bags, nearest.tolist(), strict=True):
                if index >= 0:
                    unseen[kind, bag] = self._known[kind, known[index]]
        labels = [self._known.get(key, unseen.get(key, ORPHAN)) for key in keys]
        return np.array(labels, dtype=np.int64)

    def _words(self, item: Item) -> tuple[str, ...]:
        return item.words if self.preset else item.wording or item.words

    def _keys(self, items: Sequence[Item]) -> list[tuple[Kind, Bag]]:
        return [
            (() if self.mix_types else item.kind, tuple(sorted(self._words(item))))
            for item in items
        ]

    def _state(self) -> State:
        return {"known": [(*key, label) for key, label in self._known.items()]}

    def _restore(self, state: State) -> None:
        self._known = {(tuple(kind), tuple(bag)): label for kind, bag, label in state["known"]}


def _by_kind(keys: Iterable[tuple[Kind, Bag]]) -> dict[Kind, list[Bag]]:
    """In a random order that does not depend on the order of the input."""
    bags = defaultdict(list)
    for kind, bag in sorted(keys):
        bags[kind].append(bag)
    for alike in bags.values():
        random.Random(0).shuffle(alike)
    return bags


def _shown(words: Sequence[str]) -> str:
    if len(words) > _NAME_WORDS:
        words = [*words[: _NAME_WORDS // 2], "…", *words[-_NAME_WORDS // 2 :]]
    return " ".join(words).replace("\n", "\\n") or "(adjacent)"
