"""Characters that web pages and PDF files leave in prose, and that hide names from a model."""

import re
import unicodedata
from collections.abc import Iterator

_ODD = re.compile(
    r"(?P<space>[\xa0\u2000-\u200a\u202f])"
    r"|(?P<invisible>[\0\xad\u200b\u2060\ufeff]+)"
    r"|(?P<accents>[\u0300-\u036f]+)"
)


def character_edits(string: str) -> Iterator[tuple[int, int, str]]:
    """Edits that give plain spaces, no invisible characters, and letters with their accents on."""
    if string.isascii() and "\0" not in string:
        return
    for match in _ODD.finditer(string):
        start, end = match.span()
        if match.lastgroup != "accents":
            yield start, end, " " if match.lastgroup == "space" else ""
        elif start and string[start - 1].isalpha():
            letter = unicodedata.normalize("NFC", string[start - 1 : end])
            # The letter keeps the offset of the word's edge that it lies on.
            is_initial = start < 2 or not string[start - 2].isalpha()
            cut = start - 1 if is_initial else end - len(letter)
            yield start - 1, cut, ""
            yield cut, end, letter
