"""What the finders and repairs pass between them, and their word lists."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

POSSESSIVES = frozenset({"'s", "’s", "'S", "’S", "'", "’"})


class Mention(NamedTuple):
    """An entity by token positions: far cheaper to make and compare than a Span."""

    start: int
    end: int
    label: str


@cache
def word_list(name: str) -> frozenset[str]:
    """The words of data/NAME.txt. Lines that start with # are comments."""
    lines = (Path(__file__).parent / "data" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def is_capitalised(word: str) -> bool:
    """True for "Park", "IBM", "eBay" and "3M"."""
    return word != word.lower()


def trimmed(words: list[str], mention: Mention) -> list[Mention]:
    """What is left of a cut entity, from its first capitalised word to its last; or nothing."""
    named = [i for i in range(mention.start, mention.end) if is_capitalised(words[i])]
    return [Mention(named[0], named[-1] + 1, mention.label)] if named else []
