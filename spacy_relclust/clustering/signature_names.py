"""Signatures as a person would write them."""

import re
from itertools import groupby

from .signature_tokens import FIRST, GAP, LINE_BREAK, SECOND

ADJACENT = "(adjacent)"
NOTHING_FREQUENT = "(no frequent words)"
_PUNCTUATION = {
    ",": "comma",
    ":": "colon",
    ";": "semicolon",
    ".": "full stop",
    "(": "in brackets",
    "[": "in square brackets",
    ")": "after brackets",
    "/": "slash",
    "|": "bar",
    "-": "hyphen",
    "–": "dash",
    "—": "dash",
    "--": "dash",
    LINE_BREAK: "next line",
}
_SPACE_BEFORE_MARK = re.compile(r"(?<!…) (?=(?:[,:;.)]|'s)(?: |$))")


def name_of(words: list[str]) -> str:
    """An empty string stands for a word that was left out."""
    if words in ([], [FIRST, SECOND]):
        return ADJACENT
    if "" in words:
        words = _with_gaps(words)
        if not words:
            return NOTHING_FREQUENT
    if all(map(_PUNCTUATION.__contains__, words)):
        return f"({', '.join(_PUNCTUATION[word] for word in words)})"
    return _SPACE_BEFORE_MARK.sub("", " ".join(words)).replace(LINE_BREAK, "⏎")


def _with_gaps(words: list[str]) -> list[str]:
    stretches = [list(run) for kept, run in groupby(words, bool) if kept]
    return [word for stretch in stretches for word in (GAP, *stretch)][1:]
