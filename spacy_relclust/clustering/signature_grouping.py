"""Step 7 of S2C and the S2C+ merge: from signatures to groups."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .signature_mining import NONE, Contexts, Ints, batches, look_up

Keys = NDArray[np.uint64]
Floats = NDArray[np.float64]

#: The key of a context that had words and kept none. Such contexts are not alike.
EMPTY = np.uint64(0)
_SLACK = 1e-9


class Signatures(NamedTuple):
    """One signature for each of some contexts."""

    words: Contexts
    #: Signatures of different kinds never meet.
    kinds: Ints
    #: Equal for equal words and kinds.
    keys: Keys


class Merging(NamedTuple):
    #: The least weighted Jaccard similarity at which a signature joins another.
    threshold: float
    #: Only signatures with fewer items than this move.
    below: int
    #: Only signatures with at least this many items receive others.
    into: int
    #: Only signatures with at most this many words move.
    longest: int
    word_weights: Floats


class Grouping:
    """Groups items, each given as the row of its own signature and of one to fall back on.

    Distinct signatures are numbered, and a group has the number of the signature that founded
    it. Of the rows with one signature, the first stands for it.
    """

    def __init__(
        self, signatures: Signatures, own: Ints, fallback: Ints, min_size: int, merging: Merging
    ) -> None:
        self._merging = merging
        self._keys, self.rows, self.numbers = np.unique(
            signatures.keys, return_index=True, return_inverse=True
        )
        count = len(self._keys)
        real = self._keys != EMPTY
        sizes = np.bincount(self.numbers[own], minlength=count) * real
        founders = sizes >= min_size

        hosts = np.flatnonzero(founders & (sizes >= merging.into))
        self._hosts = hosts[np.argsort(-sizes[hosts], kind="stable")]
        self._host_words = signatures.words.take(self.rows[self._hosts])
        self._host_kinds = signatures.kinds[self.rows[self._hosts]]
        self._first_choice = np.where(founders, np.arange(count), NONE)
        movers = np.flatnonzero(real & ~founders & (sizes < merging.below))
        self._first_choice[movers] = self._hosts_of(signatures, self.rows[movers])

        groups = self._first_choice[self.numbers[own]]
        left = np.flatnonzero(groups == NONE)
        gathered = np.bincount(self.numbers[fallback[left]], minlength=count) * real
        self._second_choice = np.where(founders | (gathered >= min_size), np.arange(count), NONE)
        groups[left] = self._second_choice[self.numbers[fallback[left]]]
        #: Each item's group, or NONE.
        self.groups: Ints = groups

    def place(self, signatures: Signatures, own: Ints, fallback: Ints) -> Ints:
        """The groups of further items."""
        numbers = look_up(self._keys, signatures.keys)
        first = np.append(self._first_choice, NONE)[numbers]
        unseen = np.flatnonzero(numbers == NONE)
        first[unseen] = self._hosts_of(signatures, unseen)
        second = np.append(self._second_choice, NONE)[numbers]
        return np.where(first[own] == NONE, second[fallback], first[own])

    def _hosts_of(self, signatures: Signatures, rows: Ints) -> Ints:
        """For each row, the largest host that is similar enough, or NONE."""
        threshold, weights = self._merging.threshold - _SLACK, self._merging.word_weights
        hosts = self._host_words.as_sets(len(weights))
        host_weights, hosts_with = hosts @ weights, _rarest(hosts, weights, threshold).T.tocsr()
        best = np.full(len(rows), len(self._hosts))
        short = np.flatnonzero(signatures.words.lengths[rows] <= self._merging.longest)
        for batch in batches(len(short)):
            part = short[batch]
            guests = signatures.words.take(rows[part]).as_sets(len(weights))
            i, j = (_rarest(guests, weights, threshold) @ hosts_with).nonzero()
            ours, theirs = (guests @ weights)[i], host_weights[j]
            possible = np.minimum(ours, theirs) >= threshold * np.maximum(ours, theirs)
            possible &= signatures.kinds[rows[part]][i] == self._host_kinds[j]
            i, j, total = i[possible], j[possible], ours[possible] + theirs[possible]
            shared = guests[i].multiply(hosts[j]) @ weights
            similar = shared >= threshold * (total - shared)
            np.minimum.at(best, part[i[similar]], j[similar])
        return np.append(self._hosts, NONE)[best]


def keys_of(words: Contexts, kinds: Ints, *, ordered: bool) -> Keys:
    """A 64-bit hash of each context with its kind: of the word sequence, or of the word set."""
    if ordered:
        terms = (np.arange(len(words.words)) - np.repeat(words.edges[:-1], words.lengths)) << 32
        terms |= words.words + 1
        edges = words.edges
    else:
        sets = words.as_sets(int(words.words.max(initial=0)) + 1)
        terms, edges = sets.indices.astype(np.int64) + 1, sets.indptr
    sums = np.concatenate([[EMPTY], np.cumsum(_scrambled(terms))])
    return np.diff(sums[edges]) + _scrambled(~kinds)


def _scrambled(numbers: Ints) -> Keys:
    """The finalizer of SplitMix64."""
    bits = numbers.astype(np.uint64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits ^ bits >> np.uint64(31)


def _rarest(sets: sparse.csr_array, weights: Floats, threshold: float) -> sparse.csr_array:
    """Each set without its commonest words, as far as they weigh under `threshold` of it.

    Sets that are similar enough share one of the words that remain, so few pairs need comparing.
    """
    running = np.cumsum(weights[sets.indices])
    totals = np.concatenate([[0], running])[sets.indptr]
    limits = totals[:-1] + threshold * np.diff(totals) - 1e-6
    kept = running >= np.repeat(limits, np.diff(sets.indptr))
    rarest = sparse.csr_array((kept, sets.indices.copy(), sets.indptr.copy()), sets.shape)
    rarest.eliminate_zeros()
    return rarest
