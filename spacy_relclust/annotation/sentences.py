"""Sentence boundaries from punctuation alone: cheap, and sure only where a parser would agree."""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

_BOUNDARY = re.compile(r"""[.!?]["'”’»)\]]*\s+|[。！？][”」』]*\s*|\n\s*""")
_LAST_WORD = re.compile(r"[\w.]*\Z")
_NEXT_WORD = re.compile(r"""["'“‘„«(\[]*\s?(\w*)""")


class Boundary(IntEnum):
    """How likely it is that a sentence starts here."""

    NONE = 0
    POSSIBLE = 1
    #: A line break, which ends an item of a list whether or not it ends a sentence.
    LINE = 2
    SURE = 3
    PARAGRAPH = 4


class Boundaries:
    def __init__(self, nlp: Language) -> None:
        special_cases = getattr(nlp.tokenizer, "rules", None) or ()
        self._abbreviations = {word[:-1] for word in special_cases if word.endswith(".")}
        self._stop_words = nlp.Defaults.stop_words

    def in_text(self, text: str, start: int, end: int) -> Iterator[tuple[int, Boundary]]:
        """The offsets between `start` and `end` at which a sentence may begin."""
        for match in _BOUNDARY.finditer(text, start, end):
            if match.end() == end:
                return
            lines = match[0].count("\n")
            kind = Boundary.PARAGRAPH if lines > 1 else self._after_punctuation(text, match)
            yield match.end(), max(kind, Boundary.LINE) if lines else kind

    def in_doc(self, doc: Doc, text: str) -> NDArray[np.int8]:
        """The `Boundary` before each token. There is none inside an entity."""
        starts, iob = doc.to_array(["IDX", "ENT_IOB"]).astype(np.int64).T
        by_offset = np.zeros(len(text) + 1, np.int8)
        for offset, kind in self.in_text(text, 0, len(text)):
            by_offset[offset] = kind
        kinds = np.where(iob == 1, 0, by_offset[starts]).astype(np.int8)
        kinds[:1] = Boundary.PARAGRAPH
        return kinds

    def _after_punctuation(self, text: str, match: re.Match[str]) -> Boundary:
        mark, at = match[0][0], match.start()
        if mark != ".":
            return Boundary.POSSIBLE if mark in "!?\n" else Boundary.SURE
        # Text that was once tokenized has a space before each full stop.
        at -= text[at - 1 : at] == " "
        word = _LAST_WORD.search(text[max(0, at - 8) : at])[0]  # type: ignore[index]
        following = _NEXT_WORD.match(text, match.end())[1]  # type: ignore[index]
        is_capitalised = following[:1].isalpha() and not following[0].islower()
        if word in self._abbreviations or len(word) == 1 or "." in word:
            opens = is_capitalised and len(following) > 1 and following.lower() in self._stop_words
            return Boundary.POSSIBLE if opens else Boundary.NONE
        # "Sgt. Park" and "3. Mai" hold abbreviations that no list knows.
        may_be_cut_short = (len(word) < 5 and word.istitle()) or (len(word) < 3 and word.isdigit())
        if not is_capitalised or (may_be_cut_short and following.lower() not in self._stop_words):
            return Boundary.POSSIBLE
        return Boundary.SURE
