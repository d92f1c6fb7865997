"""Steps 1 to 6 of S2C (Li et al. 2011): from contexts to the words that stand for them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

#: No word, or no frequent sequence.
NONE = -1
#: How many sequences are correlated with all others at a time, to bound memory.
_BLOCK = 1024
#: How many contexts are worked on at a time, so that the arrays stay in the processor's cache.
_BATCH = 4096


@dataclass(frozen=True)
class Contexts:
    """Many contexts, end to end, as word ids. Rare words are NONE."""

    words: NDArray[np.signedinteger]
    lengths: Ints

    @classmethod
    def of(
        cls, contexts: Sequence[Sequence[str]], ids: Mapping[str, int], unseen: int
    ) -> "Contexts":
        lengths = np.fromiter(map(len, contexts), np.int64, len(contexts))
        words = map(ids.get, chain.from_iterable(contexts), repeat(unseen))
        return cls(np.fromiter(words, np.int32, lengths.sum()), lengths)

    @cached_property
    def edges(self) -> Ints:
        """Where each context starts, and where the last one ends."""
        return np.concatenate([[0], np.cumsum(self.lengths)])

    @cached_property
    def owners(self) -> Ints:
        """Each word's context."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @classmethod
    def joined(cls, parts: Sequence["Contexts"]) -> "Contexts":
        words = np.concatenate([part.words for part in parts])
        return cls(words, np.concatenate([part.lengths for part in parts]))

    def take(self, rows: Ints) -> "Contexts":
        starts, lengths = self.edges[rows], self.lengths[rows]
        words = [self.words[ranges(starts[part], lengths[part])] for part in batches(len(rows))]
        return Contexts(np.concatenate(words), lengths)

    def batched(self) -> Iterator[tuple[slice, "Contexts"]]:
        for part in batches(len(self.lengths)):
            start, end = self.edges[[part.start, part.stop]]
            yield part, Contexts(self.words[start:end], self.lengths[part])

    def only(self, kept: Mask) -> "Contexts":
        positions = np.flatnonzero(kept)
        return Contexts(self.words[positions], np.diff(np.searchsorted(positions, self.edges)))

    def as_sets(self, width: int) -> sparse.csr_array:
        """A row for each context, with a 1 for each of its words."""
        ones = np.ones(len(self.words), dtype=bool)
        shape = (len(self.lengths), width)
        matrix = sparse.csr_array((ones, self.words.copy(), self.edges.copy()), shape)
        matrix.sum_duplicates()
        return matrix


class DropRules(NamedTuple):
    """Drop sequence x where y is present. The strongest rule comes first."""

    x: Ints
    y: Ints
    #: The uncertainty coefficient U(x|y).
    strength: NDArray[np.float64]

    def above(self, threshold: float) -> "DropRules":
        count = len(self.x) - np.searchsorted(self.strength[::-1], threshold, side="right")
        return DropRules(self.x[:count], self.y[:count], self.strength[:count])


class Sequences(NamedTuple):
    """The frequent sequences. A word's id is that of its sequence; longer ones come after."""

    word_count: int
    #: Each longer sequence, in order, as the ids of its prefix and last word in one number.
    extensions: Ints

    @property
    def total(self) -> int:
        return self.word_count + len(self.extensions)

    @classmethod
    def mine(
        cls, contexts: Contexts, weights: Ints, word_count: int, max_length: int, min_frequency: int
    ) -> "Sequences":
        """Step 1. A context counts as often as its weight says."""
        found = cls(word_count, np.empty(0, dtype=np.int64))
        ids = contexts.words
        for length in range(1, max_length):
            starts, keys = _extended(contexts, ids, length)
            distinct, inverse = np.unique(keys, return_inverse=True)
            frequent = np.bincount(inverse, weights[contexts.owners[starts]]) >= min_frequency
            found = cls(word_count, np.concatenate([found.extensions, distinct[frequent]]))
            ids = found._ids_at(starts, keys, len(ids))
        return found

    def find(self, contexts: Contexts) -> list[Ints]:
        """For each length from 1, the frequent sequence that starts at each word."""
        levels = [contexts.words]
        while len(self.extensions):
            starts, keys = _extended(contexts, levels[-1], len(levels))
            ids = self._ids_at(starts, keys, len(contexts.words))
            if (ids == NONE).all():
                break
            levels.append(ids)
        return levels

    def _ids_at(self, starts: Ints, keys: Ints, size: int) -> Ints:
        found = look_up(self.extensions, keys)
        ids = np.full(size, NONE)
        ids[starts] = np.where(found == NONE, NONE, found + self.word_count)
        return ids


def mine_rules(contexts: Contexts, weights: Ints, sequences: Sequences, floor: float) -> DropRules:
    """Steps 2 and 3: every rule that is stronger than `floor`."""
    levels = sequences.find(contexts)
    every = Contexts(np.stack(levels, axis=1).ravel(), contexts.lengths * len(levels))
    holds = every.only(every.words != NONE).as_sets(sequences.total)
    held_by = holds.T.tocsr().astype(np.int32)
    held_by.data[:] = weights[held_by.indices]
    holds = holds.astype(np.int32)
    total, counts = weights.sum(), held_by.sum(axis=1).astype(np.float64)
    found = [(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64), np.empty(0))]
    for start in range(0, sequences.total, _BLOCK):
        shared = (held_by[start : start + _BLOCK] @ holds).tocoo()
        x, y, both = shared.row + start, shared.col, shared.data
        # U(x|y) is at most the share of x's contexts that hold y, which rules out most pairs.
        # A sequence that every context holds has no entropy, and is never dropped.
        likely = np.flatnonzero(both > floor * counts[x])
        likely = likely[(x[likely] != y[likely]) & (counts[x[likely]] < total)]
        x, y, both = x[likely], y[likely], both[likely]
        information = both * np.log(both * float(total) / (counts[x] * counts[y]))
        # Rounded, so that equal coefficients tie on every machine.
        strength = (information / (counts[x] * np.log(total / counts[x]))).round(12)
        found.append((x[strength > floor], y[strength > floor], strength[strength > floor]))
    x, y, strength = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((y, x, -strength))
    return DropRules(x[order], y[order], strength[order])


def signature_words(contexts: Contexts, sequences: Sequences, rules: DropRules) -> Mask:
    """Steps 4 to 6: whether each word is in its context's signature."""
    kept = contexts.words != NONE
    if len(sequences.extensions):
        levels = np.stack(sequences.find(contexts))
        lengths = np.count_nonzero(levels != NONE, axis=0)
        # A part of a frequent sequence is frequent too, so only a neighbour can subsume.
        starts = np.flatnonzero(kept & (np.diff(lengths, prepend=0) >= 0))
        ids = levels[lengths[starts] - 1, starts]
        starts = np.delete(starts, _dropped(contexts.owners[starts], ids, rules, sequences.total))
        kept[:] = False
        kept[ranges(starts, lengths[starts])] = True
    words = np.where(kept, contexts.words, NONE) if len(sequences.extensions) else contexts.words
    kept[_dropped(contexts.owners, words, rules, sequences.total)] = False
    return kept


def _dropped(owners: Ints, ids: Ints, rules: DropRules, width: int) -> Ints:
    """The positions in `ids` that the rules drop, when applied in order within each owner."""
    # Each table has one more entry, for NONE.
    rule_counts = np.bincount(rules.x, minlength=width + 1)
    is_y = np.bincount(rules.y, minlength=width + 1) > 0
    witnesses = np.flatnonzero(is_y[ids])
    keys = owners[witnesses] << 32 | ids[witnesses]
    order = np.argsort(keys, kind="stable")

    tries = rule_counts[ids]
    suspects = np.flatnonzero(tries)
    tried = ranges((np.cumsum(rule_counts) - rule_counts)[ids[suspects]], tries[suspects])
    ranks, xs = np.argsort(rules.x, kind="stable")[tried], np.repeat(suspects, tries[suspects])
    found = look_up(keys[order], owners[xs] << 32 | rules.y[ranks])
    met = np.flatnonzero(found != NONE)
    ranks, xs, ys = ranks[met], xs[met], witnesses[order][found[met]]

    # A rule fires unless an earlier one has dropped its y. Each round settles one more link of
    # such chains, which are short.
    never = len(rules.x)
    firing = np.ones(len(ranks), dtype=bool)
    while True:
        dropped_at = np.full(len(ids), never)
        np.minimum.at(dropped_at, xs, np.where(firing, ranks, never))
        before, firing = firing, dropped_at[ys] > ranks
        if np.array_equal(before, firing):
            return np.flatnonzero(dropped_at != never)


def _extended(contexts: Contexts, ids: Ints, length: int) -> tuple[Ints, Ints]:
    """Where two frequent sequences of this length overlap in a longer one, and its key."""
    inside = contexts.owners[:-1] == contexts.owners[1:]
    starts = np.flatnonzero(inside & (ids[:-1] != NONE) & (ids[1:] != NONE))
    return starts, ids[starts].astype(np.int64) << 32 | contexts.words[starts + length]


def batches(count: int) -> list[slice]:
    """At least one, so that there is always something to concatenate."""
    return [slice(start, min(count, start + _BATCH)) for start in range(0, max(1, count), _BATCH)]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """All of `range(start, start + length)`, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts + lengths - np.cumsum(lengths), lengths)


def look_up(ordered: NDArray[np.integer], keys: NDArray[np.integer]) -> Ints:
    """Each key's position in a sorted array, or NONE."""
    if not len(ordered):
        return np.full(len(keys), NONE)
    positions = np.searchsorted(ordered, keys)
    return np.where(ordered.take(positions, mode="clip") == keys, positions, NONE)
