"""Tidies a record's text and cuts it into pieces, keeping track of every offset."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..entities.layout import wraps
from ..record import Offsets
from .characters import character_edits
from .sentences import Boundaries, Boundary

#: The tokenizer's time grows with the square of the longest run without white space.
MAX_WORD = 300
#: How far past its intended size a piece may grow in search of a sentence's end.
MAX_SENTENCE = 20_000
LONG_WORDS = f"runs of over {MAX_WORD} characters without a space skipped"
LONG_SENTENCES = f"sentences of over {MAX_SENTENCE:,} characters cut"

_LONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_WORD + 1},}}")
_CARRIAGE_RETURN = re.compile(r"\r+\n?")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufffd]")
_HYPHENATED = re.compile(r"\w-\n")


@dataclass(frozen=True)
class Text:
    """A string made from a record's text."""

    string: str
    #: For each character, its offset in the record's text.
    source: NDArray[np.int32]

    def __getitem__(self, part: slice) -> "Text":
        return Text(self.string[part], self.source[part])

    @classmethod
    def verbatim(cls, string: str) -> "Text":
        return cls(string, np.arange(len(string), dtype=np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Text"]) -> "Text":
        return cls("".join(p.string for p in parts), np.concatenate([p.source for p in parts]))

    def find(self, start: int, end: int) -> Offsets:
        """Where a stretch of the record's text lies here, without the white space at its ends."""
        start, end = self.source.searchsorted(np.array([start, end], np.int32)).tolist()
        covered = self.string[start:end]
        return end - len(covered.lstrip()), start + len(covered.rstrip())

    def token_offsets(self, doc: Doc) -> NDArray[np.int64]:
        """For each token of a Doc over this string, its start and end in the record's text."""
        starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
        source = self.source.astype(np.int64)
        return np.stack([source[starts], source[starts + lengths - 1] + 1], axis=1)

    def edited(self, edits: Sequence[tuple[int, int, str]]) -> "Text":
        """Each edit is (start, end, a replacement that is no longer), in text order."""
        if not edits:
            return self
        kept = np.ones(len(self.string), bool)
        parts, position = [], 0
        for start, end, replacement in edits:
            parts += [self.string[position:start], replacement]
            kept[start + len(replacement) : end] = False
            position = end
        return Text("".join(parts) + self.string[position:], self.source[kept])


def is_binary(string: str) -> bool:
    sample = string[:10_000]
    return len(_CONTROL.findall(sample)) > max(10, len(sample) // 20)


def tidied(string: str, *, plain_characters: bool = True) -> Text:
    """The text with one kind of line break, and with wrapped prose on one line."""
    text = Text.verbatim(string)
    if plain_characters:
        text = text.edited(list(character_edits(string)))
    if "\r" in string:
        returns = _CARRIAGE_RETURN.finditer(text.string)
        text = text.edited(
            [(*m.span(), "\n" if m[0].endswith("\n") else "\n" * len(m[0])) for m in returns]
        )
    # A word that was wrapped at its hyphen gets no space.
    return text.edited(
        [
            (start, end, "" if _HYPHENATED.fullmatch(text.string, start - 2, start + 1) else " ")
            for start, end in wraps(text.string)
        ]
    )


def without_long_words(text: Text, keep: Sequence[Offsets], problems: Counter[str]) -> Text:
    """`keep` holds stretches of the record's text, in order and apart, that must stay whole."""
    edits = []
    for match in _LONG_WORD.finditer(text.string):
        start, end = match.span()
        first, last = int(text.source[start]), int(text.source[end - 1])
        overlapping = bisect_left(keep, (last + 1, 0))
        if not overlapping or keep[overlapping - 1][1] <= first:
            edits.append((start, end, ""))
            problems[LONG_WORDS] += 1
    return text.edited(edits)


def pieces(
    string: str,
    size: int,
    boundaries: Boundaries,
    whole: Sequence[Offsets],
    problems: Counter[str],
) -> Iterator[Offsets]:
    """Stretches of about `size` characters, cut between sentences and never inside `whole`."""
    start = 0
    while len(string) - start > size * 3 // 2:
        cut = _next_cut(string, start + size, boundaries, problems)
        while (inside := bisect_left(whole, (cut, 0))) and whole[inside - 1][1] > cut:
            cut = _next_cut(string, whole[inside - 1][1], boundaries, problems)
        yield start, cut
        start = cut
    if start < len(string) or not string:
        yield start, len(string)


def merged(stretches: Sequence[Offsets]) -> list[Offsets]:
    """The same stretches in order, with those that overlap as one."""
    result: list[Offsets] = []
    for start, end in sorted(stretches):
        if result and start < result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def _next_cut(string: str, start: int, boundaries: Boundaries, problems: Counter[str]) -> int:
    end = min(len(string), start + MAX_SENTENCE)
    best, best_kind = end, Boundary.NONE
    for offset, kind in boundaries.in_text(string, start, end):
        if kind >= Boundary.SURE:
            return offset
        if kind > best_kind:
            best, best_kind = offset, kind
    if end == len(string):
        return end
    if best_kind == Boundary.NONE:
        problems[LONG_SENTENCES] += 1
        return string.rfind(" ", start, end) + 1 or end
    return best
