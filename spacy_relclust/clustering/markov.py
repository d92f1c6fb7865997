"""Clusters of relations whose contexts share many words (Wang et al. 2011, section 4)."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from spacy.lang.en.stop_words import STOP_WORDS

from ..errors import RelclustError
from .base import ORPHAN, Clusterer, Labels, State
from .items import Item
from .markov_flow import markov_groups
from .signature_names import name_of
from .signature_tokens import Words
from .signature_wording import FIRST, GAP, SECOND
from .similarity import THRESHOLD, similar_pairs, similarity_graph, unit_vectors

PRESET = "wang2011"
_NAME_WORDS = 12
#: Cut to this length, "founded", "founder" and "founding" are one word.
_STEM_LETTERS = 5

#: A context's words, sorted.
Bag = tuple[str, ...]
Kind = tuple[str | bool, ...]
Key = tuple[Kind, Bag]


class MarkovClusterer(Clusterer):
    """Links contexts whose bags of words are alike, and cuts the graph by simulated flow.

    A relation is compared by the content words of its wording, a bare context by all its tokens.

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
        if min_size < 1:
            raise RelclustError(f"A cluster's least size must be at least 1, not {min_size}.")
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
        group_of: dict[Key, int] = {}
        typical: dict[Key, float] = {}
        for kind, bags in _by_kind(counts).items():
            alike = [(kind, bag) for bag in bags]
            vectors, weights = unit_vectors(bags), np.array([counts[key] for key in alike])
            found = self._group(vectors, weights)
            typical.update(zip(alike, _typicality(vectors, weights, found).tolist(), strict=True))
            group_of.update(zip(alike, (found + len(group_of)).tolist(), strict=True))
        groups = np.array([group_of[key] for key in keys], dtype=np.int64)
        groups[np.bincount(groups)[groups] < self.min_size] = ORPHAN
        signatures = list(map(cache(_shown), map(self._words, items)))
        # The commonest spelling of the most typical bag names a cluster.
        spellings = Counter(zip(keys, signatures, strict=True))
        names = [""] * len(group_of)
        for key, name in sorted(spellings, key=lambda e: (typical[e[0]], spellings[e], e[1])):
            names[group_of[key]] = name
        self._set_clusters(items, groups, signatures, names=names)
        self._known = dict(zip(keys, self.labels_.tolist(), strict=True))

    def _group(self, vectors: csr_array, counts: Labels) -> Labels:
        """The group of each distinct bag, numbered below the number of bags."""
        node_of = np.arange(len(counts))
        if self.preset:
            node_of = connected_components(similarity_graph(vectors, 1.0), directed=False)[1]
            vectors = vectors[np.unique(node_of, return_index=True)[1]]
            counts = np.ones(vectors.shape[0], dtype=np.int64)
        groups = markov_groups(similarity_graph(vectors, self.threshold), counts, self.inflation)
        return groups.astype(np.int64)[node_of]

    def _predict(self, items: list[Item]) -> Labels:
        """An unseen context takes the label of the most similar fitted one, if they would link."""
        keys = self._keys(items)
        unseen: dict[Key, int] = {}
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

    def _words(self, item: Item) -> Words:
        return item.words if self.preset else item.phrase

    def _keys(self, items: Sequence[Item]) -> list[Key]:
        @cache
        def key(kind: Kind, words: Words, is_wording: bool) -> Key:
            bag = _content(words) if is_wording and not self.preset else words
            return () if self.mix_types else kind, tuple(sorted(bag))

        return [key(item.kind, self._words(item), bool(item.wording)) for item in items]

    def _state(self) -> State:
        return {"known": [(*key, label) for key, label in self._known.items()]}

    def _restore(self, state: State) -> None:
        self._known = {(tuple(kind), tuple(bag)): label for kind, bag, label in state["known"]}


def _by_kind(keys: Iterable[Key]) -> dict[Kind, list[Bag]]:
    """In a random order that does not depend on the order of the input."""
    bags = defaultdict(list)
    for kind, bag in sorted(keys):
        bags[kind].append(bag)
    for alike in bags.values():
        random.Random(0).shuffle(alike)
    return bags


def _content(wording: Words) -> Words:
    """The stems of the content words, if there are any: small words would link everything."""
    stems = tuple(w[:_STEM_LETTERS] for w in wording if w.islower() and w not in STOP_WORDS)
    return stems or tuple(word for word in wording if word not in (FIRST, SECOND, GAP))


def _typicality(vectors: csr_array, counts: Labels, groups: Labels) -> np.ndarray:
    """Each bag's summed cosine with the items of its group."""
    entries = vectors.tocoo()
    cells = np.unique(groups[entries.row] * vectors.shape[1] + entries.col, return_inverse=True)[1]
    use = np.bincount(cells, entries.data * counts[entries.row])[cells]
    return np.bincount(entries.row, entries.data * use)


def _shown(words: Words) -> str:
    if len(words) > _NAME_WORDS:
        words = (*words[: _NAME_WORDS // 2], GAP, *words[-_NAME_WORDS // 2 :])
    return name_of(list(words))
