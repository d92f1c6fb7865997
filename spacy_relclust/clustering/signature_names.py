"""Signatures as a person would write them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from .signature_tokens import LINE_BREAK
from .signature_wording import FIRST, GAP, SECOND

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
_NO_SPACE_BEFORE = frozenset({",", ":", ";", ".", ")", "'s"})


@lru_cache(maxsize=65_536)
def name_of(words: tuple[str, ...]) -> str:
    """An empty string stands for a word that was left out."""
    if words in ((), (FIRST, SECOND)):
        return ADJACENT
    if "" in words:
        words = _with_gaps(words)
        if not words:
            return NOTHING_FREQUENT
    if all(word in _PUNCTUATION for word in words):
        return f"({', '.join(_PUNCTUATION[word] for word in words)})"
    text = "".join([word if word in _NO_SPACE_BEFORE else " " + word for word in words])
    return text.lstrip(" ").replace(LINE_BREAK, "⏎")


def _with_gaps(words: Sequence[str]) -> tuple[str, ...]:
    stretches = [list(run) for kept, run in groupby(words, bool) if kept]
    return tuple(word for stretch in stretches for word in (GAP, *stretch))[1:]
