"""How a relation is worded: its context, with whatever does not word the relation masked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from spacy.tokens import Doc, Span

from ..relation import entities_of

Words = tuple[str, ...]
LINE_BREAK = "\n"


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


class DocWording:
    """Reads the wording of any pair of mentions in one Doc, whose arrays it computes once."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self._orths = doc.to_array("ORTH").tolist()

    @cached_property
    def text(self) -> str:
        return self.doc.text

    @cached_property
    def starting_at(self) -> dict[int, Span]:
        return {span.start: span for span in entities_of(self.doc)}

    @cached_property
    def ending_at(self) -> dict[int, Span]:
        return {span.end: span for span in reversed(entities_of(self.doc))}

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *np.flatnonzero(self.doc.to_array("SENT_START") == 1).tolist(), len(self.doc)]

    def sentence_chars(self, start: int, end: int) -> tuple[int, int]:
        """Where the sentences that hold these tokens start and end, in characters."""
        starts, doc = self._sentence_starts, self.doc
        last = doc[starts[bisect_left(starts, end)] - 1]
        return doc[starts[bisect_right(starts, start) - 1]].idx, last.idx + len(last)

    def words_and_wording(self, first: Span, second: Span) -> tuple[Words, Words]:
        strings = self.doc.vocab.strings
        return fold(map(strings.__getitem__, self._orths[first.end : second.start])), ()
