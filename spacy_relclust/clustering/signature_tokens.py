"""A Doc's tokens as plain lists, for reading many pairs of its mentions quickly."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span

from ..relation import entities_of

Words = tuple[str, ...]
LINE_BREAK = "\n"
GAP = "…"
#: The two mentions. They are written only where a wording reaches past them, or has no words.
FIRST, SECOND = "X", "Y"
#: What follows this in a wording is a coarser one, for a relation that would be an orphan.
FALLBACK = "OR ELSE"
COORDINATORS = frozenset({"and", "or", "&"})
SEPARATORS = COORDINATORS | {","}
_LEFT_OUT = frozenset({"", "the", "a", "an", '"', "“", "”"})
_RESPELLED = {"’s": "'s", "’": "'s", "n't": "not", "n’t": "not"}


def label_ids(names: str) -> frozenset[int]:
    """Parts of speech or dependency labels, as a Doc's arrays hold them."""
    return frozenset(map(get_string_id, names.split()))


VERBAL, ADPOSITION = label_ids("VERB AUX"), label_ids("ADP")


class _Folded(dict[str, str]):
    """Each token's case-folded form. Equal words share one string, which saves much memory."""

    _LIMIT = 500_000

    def __missing__(self, token: str) -> str:
        if len(self) > self._LIMIT:
            self.clear()
        word = str.casefold(token)
        if word.isspace():
            word = LINE_BREAK if "\n" in word or "\r" in word else ""
        self[token] = word
        return word


_FOLDED = _Folded()


def fold(tokens: Iterable[str]) -> Words:
    """Case-folded words. White space is a line break or nothing."""
    return tuple(filter(None, map(_FOLDED.__getitem__, tokens)))


class Unit(NamedTuple):
    """A word, or a whole mention with its label."""

    word: str
    start: int
    end: int
    label: str | None = None


def past_list(
    mention: Unit, units: list[Unit], separators: frozenset[str]
) -> tuple[Unit, list[Unit]]:
    """In "A and B founded C", A is worded as B is. Returns B and the units beyond it."""
    skipped = 0
    for index, unit in enumerate(units):
        if unit.label == mention.label and index > skipped:
            mention, skipped = unit._replace(word=mention.word), index + 1
        elif unit.word not in separators:
            break
    return mention, units[skipped:]


def spelled(path: list[Unit]) -> list[str]:
    words = [unit.word for unit in path]
    return words[1:-1] if len(words) > 2 and words[0] == FIRST and words[-1] == SECOND else words


class Tokens:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.mentions = entities_of(doc)
        columns = doc.to_array(["ORTH", "POS", "DEP", "HEAD", "SENT_START"]).T
        self._orths, self.pos, self.deps = columns[:3].tolist()
        self.heads: list[int] = (columns[3].astype(np.int64) + np.arange(len(doc))).tolist()
        self._sentence_starts = [0, *np.flatnonzero(columns[4] == 1).tolist(), len(doc)]
        self._strings = doc.vocab.strings
        self.parsed = any(self.deps)
        #: The longest mention that covers each token.
        self.mention_at: dict[int, Unit] = {}
        for span in sorted(self.mentions, key=len):
            start, end, label = span.start, span.end, span.label_
            unit = Unit(label.upper() or "ENTITY", start, end, label)
            self.mention_at.update(dict.fromkeys(range(start, end), unit))

    def words(self, start: int, end: int) -> list[str]:
        """One folded word for each token; empty for a space."""
        return [_FOLDED[self._strings[orth]] for orth in self._orths[start:end]]

    def word(self, index: int) -> str:
        return _FOLDED[self._strings[self._orths[index]]]

    def unit_at(self, index: int) -> Unit:
        mention = self.mention_at.get(index)
        if mention is not None:
            return mention
        word = self.word(index)
        return Unit(_RESPELLED.get(word, word), index, index + 1)

    def units(self, start: int, end: int) -> list[Unit]:
        """These tokens with each mention masked by its label, and without articles or quotes."""
        units = []
        for index, word in enumerate(self.words(start, end), start):
            mention = self.mention_at.get(index)
            if mention is None or mention.start < start or mention.end > end:
                if word not in _LEFT_OUT:
                    units.append(Unit(_RESPELLED.get(word, word), index, index + 1))
            elif index == mention.start:
                units.append(mention)
        return units

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        """Where the sentences that hold these tokens start and end."""
        starts = self._sentence_starts
        return starts[bisect_right(starts, start) - 1], starts[bisect_left(starts, end)]

    def has_verb(self, units: list[Unit]) -> bool:
        return any(self.pos[unit.start] in VERBAL and unit.label is None for unit in units)

    def same_name(self, one: Unit, other: Unit) -> bool:
        """Loosely, for "Chris" signs above "Christine Berg", and so does "CB"."""
        ours, theirs = self.words(one.start, one.end), self.words(other.start, other.end)
        if other.start == one.end + 1 and len(ours) == 1:
            return any(word[:1] == ours[0][:1] for word in theirs)
        starts = {word[:3] for word in ours if len(word) > 2 and word != "the"}
        return not starts.isdisjoint(word[:3] for word in theirs)

    @cached_property
    def starting_at(self) -> dict[int, Span]:
        return {span.start: span for span in self.mentions}

    @cached_property
    def ending_at(self) -> dict[int, Span]:
        return {span.end: span for span in reversed(self.mentions)}
