"""The candidates of several Docs as arrays, with the Docs' tokens laid end to end."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from ..errors import RelclustError
from ..lemmas import lookup_lemma
from ..relation import Relation, entities_of
from .lexicon import UNKNOWN_CLASS, calendar_words, entity_class, sorted_ids

Array = NDArray[Any]
#: A Doc, and some or all of its candidates.
Case = tuple[Doc, Sequence[Relation]]

ATTRIBUTES = (
    *(
        "LOWER",
        "LEMMA",
        "POS",
        "TAG",
        "DEP",
        "HEAD",
        "SENT_START",
        "IDX",
        "LENGTH",
        "SHAPE",
        "SUFFIX",
        "ENT_ID",
    ),
    *("IS_PUNCT", "IS_SPACE", "IS_ALPHA", "IS_UPPER", "IS_LOWER", "IS_STOP", "LIKE_NUM"),
)
#: Enough to spread NumPy's overhead, and few enough to stay in the processor's cache.
BATCH_CANDIDATES = 2000


class Batch:
    """Needs at least one candidate. Token positions count from the start of the first Doc.

    `start`, `end` and `label` have an entry for each mention, paired or not. `first` and `second`
    have one for each candidate: its two mentions in text order.
    """

    def __init__(self, cases: Sequence[Case]) -> None:
        self.docs = [doc for doc, _ in cases]
        self.candidates = [candidate for _, candidates in cases for candidate in candidates]
        # Docs that were loaded apart, or annotated hours apart, have different vocabularies.
        stores: dict[int, Any] = {id(doc.vocab): doc.vocab.strings for doc in self.docs}
        self.strings: ChainMap[int, str] = ChainMap(*stores.values())
        self.lang = self.docs[0].lang_
        self.doc_starts = np.cumsum([0, *map(len, self.docs)])
        table = np.concatenate([doc.to_array([*ATTRIBUTES]) for doc in self.docs])
        self.tokens = dict(zip(ATTRIBUTES, table.T.copy(), strict=True))
        self.size = len(table)

        spans: list[Span] = []
        offsets = []
        for (doc, candidates), offset in zip(cases, self.doc_starts.tolist(), strict=False):
            spans += [span for c in candidates for span in (c.head, c.tail)]
            spans += entities_of(doc)
            offsets.append((offset, len(spans), 2 * len(candidates)))
        shift, stop, paired = np.array(offsets).T
        doc_of, position = ranges(np.zeros_like(stop), np.diff(stop, prepend=0))
        start = np.array([span.start for span in spans]) + shift[doc_of]
        end = np.array([span.end for span in spans]) + shift[doc_of]
        ids, label = np.unique(np.array([s.label for s in spans], np.uint64), return_inverse=True)
        #: The entity labels and their classes, which `label` indexes.
        self.labels = [self.strings[key] for key in ids.tolist()]
        self.classes = [entity_class(name) for name in self.labels]

        # Dates and amounts count as mentions only where they are paired, so that text looks the
        # same whether its entities come from a recogniser or from a person.
        is_paired = position < paired[doc_of]
        named = np.array([name != "number" for name in self.classes])
        kept = np.flatnonzero(is_paired | named[label])
        keys = (start * (self.size + 1) + end) * len(ids) + label
        _, examples, mention = np.unique(keys[kept], return_index=True, return_inverse=True)
        self.start, self.end, self.label = (x[kept[examples]] for x in (start, end, label))
        ends = mention[is_paired[kept]].reshape(-1, 2)
        self.first, self.second = ends.min(axis=1), ends.max(axis=1)
        #: Where each candidate's context starts and ends.
        self.left = self.end[self.first]
        self.right = np.maximum(self.left, self.start[self.second])
        if UNKNOWN_CLASS in self.classes:
            self._set_numbers_apart()

    def _set_numbers_apart(self) -> None:
        """Under a label such as "Other", "May 1994" and "5 percent" are still of class number."""
        numeric = self.flag("LIKE_NUM") | self.is_one_of("LOWER", calendar_words(self.lang))
        name = self.flag("IS_ALPHA") & ~self.flag("IS_LOWER") & ~numeric
        totals = np.pad(np.cumsum((numeric, name), axis=1), ((0, 0), (1, 0)))
        has_number, has_name = totals[:, self.end] > totals[:, self.start]
        is_number = has_number & ~has_name & self.is_class(UNKNOWN_CLASS)
        self.label = self.label + is_number * len(self.labels)
        self.classes += ["number"] * len(self.labels)
        self.labels = self.labels * 2

    def __len__(self) -> int:
        return len(self.first)

    def unlabelled(self) -> "Batch":
        """The same candidates, as if no entity had a label."""
        other = copy(self)
        other.labels = [""] * len(self.labels)
        other.classes = [entity_class("")] * len(self.labels)
        return other

    def require(self, attribute: str, purpose: str, components: str) -> None:
        if not all(doc.has_annotation(attribute) for doc in self.docs):
            raise RelclustError(
                f"{purpose} needs {attribute} annotation, and this Doc has none. Add {components} "
                "before the relation components."
            )

    def flag(self, attribute: str) -> Array:
        return self.tokens[attribute] == 1

    def is_one_of(self, attribute: str, values: Iterable[str]) -> Array:
        return _is_in(self.tokens[attribute], tuple(values))

    def is_word(self, words: Iterable[str]) -> Array:
        """Whether each token is one of these lower-case words, as written or as its lemma."""
        words = tuple(words)
        return _is_in(self.lemma, words) | _is_in(self.tokens["LOWER"], words)

    def is_class(self, *names: str) -> Array:
        """Whether each mention's label is of one of these entity classes."""
        return np.array([name in names for name in self.classes])[self.label]

    @property
    def is_unlabelled(self) -> Array:
        """Whether each mention's label is empty."""
        return np.array([not label for label in self.labels])[self.label]

    def neighbour(self, token: Array, step: int) -> Array:
        """The tokens `step` further on, and -1 where that leaves the sentence."""
        target = np.minimum(token + step, self.size - 1)
        inside = (target == token + step) & (target >= 0)
        return np.where(
            inside & (self.sentence[target % self.size] == self.sentence[token]), target, -1
        )

    def count_between(self, mask: Array) -> Array:
        """For each candidate, how many tokens of its context the mask holds."""
        total = np.concatenate(([0], np.cumsum(mask)))
        return total[self.right] - total[self.left]

    @cached_property
    def lemma(self) -> Array:
        lemma = self.tokens["LEMMA"].copy()
        missing = lemma == 0
        words, inverse = np.unique(self.tokens["LOWER"][missing], return_inverse=True)
        found = [lookup_lemma(self.strings[word], self.lang) for word in words.tolist()]
        lemma[missing] = np.array(list(map(self.docs[0].vocab.strings.add, found)), np.uint64)[
            inverse
        ]
        return lemma

    @cached_property
    def mention_at(self) -> Array:
        """For each token the mention that covers it, or -1."""
        mention, token = ranges(self.start, self.end)
        covering = np.full(self.size, -1)
        covering[token] = mention
        return covering

    @cached_property
    def starts_mention(self) -> Array:
        return (self.mention_at >= 0) & (np.diff(self.mention_at, prepend=-1) != 0)

    @cached_property
    def mention_text(self) -> Array:
        """A number for each mention that is equal where the lower-case words are."""
        mention, token = ranges(self.start, self.end)
        return sequence_ids(self.tokens["LOWER"][token], mention, len(self.start))

    @cached_property
    def sentence(self) -> Array:
        """For each token the number of its sentence. A Doc without sentences is one."""
        starts = self.flag("SENT_START")
        starts[self.doc_starts[:-1]] = True
        return np.cumsum(starts) - 1

    @cached_property
    def head(self) -> Array:
        """For each token its syntactic head. Without a parse, every token heads itself."""
        return np.arange(self.size) + self.tokens["HEAD"].view(np.int64)

    @cached_property
    def depth(self) -> Array:
        above = self.head
        depth = (above != np.arange(self.size)).astype(np.int64)
        for _ in range(self.size.bit_length()):  # each round doubles the distance covered
            if not (step := depth[above]).any():
                break
            depth, above = depth + step, above[above]
        return depth

    @cached_property
    def root(self) -> Array:
        """For each mention its highest token, and the last of them if several tie."""
        mention, token = ranges(self.start, self.end)
        rank = token - self.depth[token] * self.size
        starts = np.searchsorted(mention, np.arange(len(self.start)))
        return np.maximum.reduceat(rank, starts) % self.size


def batches(cases: Iterable[Case]) -> Iterator[Batch]:
    """All the candidates in order, in batches of Docs with the same kinds of annotation."""
    filled = (case for case in cases if case[1])
    for _, alike in groupby(filled, lambda case: (case[0].lang, is_parsed(case[0]))):
        pending: list[Case] = []
        size = 0
        for case in alike:
            pending.append(case)
            size += len(case[1])
            if size >= BATCH_CANDIDATES:
                yield Batch(pending)
                pending, size = [], 0
        if pending:
            yield Batch(pending)


def is_parsed(doc: Doc) -> bool:
    return doc.has_annotation("DEP") and doc.has_annotation("POS")


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """The ranges written out one after another: which range each entry is from, and the entry."""
    lengths = ends - starts
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (ends - np.cumsum(lengths))[owner]


def scramble(ids: Array) -> Array:
    """SplitMix64's mixing step: near numbers get unrelated 64-bit ids."""
    ids = ids.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    ids = (ids ^ (ids >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    ids = (ids ^ (ids >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ids ^ (ids >> np.uint64(31))


def sequence_ids(ids: Array, owner: Array, count: int) -> Array:
    """One id for each of `count` sequences, whose entries lie together in order of `owner`."""
    bounds = np.concatenate(([0], np.cumsum(np.bincount(owner, minlength=count))))
    position = (np.arange(len(owner)) - bounds[owner]).astype(np.uint64)
    total = np.zeros(len(owner) + 1, np.uint64)
    np.cumsum(scramble(ids + position * np.uint64(0xD1342543DE82EF95)), out=total[1:])
    return total[bounds[1:]] - total[bounds[:-1]]


def _is_in(ids: Array, strings: tuple[str, ...]) -> Array:
    # Several times as fast as `np.isin` or a binary search: most ids fail on their last 16 bits.
    wanted, endings = _sieve(strings)
    found = endings.take(ids.astype(np.uint16))
    likely = ids[found]
    found[found] = wanted[np.searchsorted(wanted, likely)] == likely
    return found


@lru_cache(maxsize=256)
def _sieve(strings: tuple[str, ...]) -> tuple[Array, Array]:
    wanted, endings = sorted_ids(strings), np.zeros(1 << 16, bool)
    endings[wanted.astype(np.uint16)] = True
    return wanted, endings
