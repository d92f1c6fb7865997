"""Tells the line breaks that only wrap prose from those that mean something."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..record import Offsets

#: Prose is wrapped at a width in this range. A longer line is a paragraph.
WRAP_WIDTHS = range(24, 161)
#: How many lines on either side show a paragraph's width and whether it is prose.
_NEARBY = 3
#: Narrower lines are prose only if every one of them is full.
_WIDER_THAN_SIGNATURES = 56
_ENDS = (".", "!", "?", ":", '."', ".”")
_BREAK = re.compile(r"[\n\r]\s*")
_PLAIN_WORD = re.compile(r"(?<!\S)[a-zß-ÿа-я]{2,}(?![\w@:]|\.\w)")
#: A bullet, a rule, a quoted line, a sign-off, or a label such as "Fax:".
_NEW_ITEM = re.compile(
    r"[*•·>|]|[-=_]{3}|(?:Thanks|Thank you|(?:\w+ )?[Rr]egards|Sincerely),\Z"
    r"|\d\d?[.)]\s+[A-Z][a-z]+\s[a-z]"
    r"|(?i:from|to|b?cc|sent|date|subject|e-?mail|(?:tele)?phone|tel|fax|cell|mobile|pager):"
)
#: Such as "Net loss 12 vs 14".
_TABLE_ROW = re.compile(r"[A-Z].{0,30}\d.{0,40}\Z|[A-Z][A-Za-z ]{0,15}\Z")
_OPEN_ENDED = re.compile(r"\s(?:of|the|a|an|and|or|for|by|with|to|in|at|from|as|is|was|&)\Z")


def wraps(text: str) -> Iterator[Offsets]:
    """The white space around each line break that stands for a space."""
    lines: list[str] = []
    gaps: list[Offsets] = []
    position = 0
    for match in _BREAK.finditer(text):
        lines.append(text[position : match.start()].rstrip())
        if count_line_breaks(match[0]) == 1 and match.end() < len(text) and lines[-1]:
            gaps.append((position + len(lines[-1]), match.end()))
        else:
            yield from _wraps_in_paragraph(lines, gaps)
            lines, gaps = [], []
        position = match.end()
    yield from _wraps_in_paragraph([*lines, text[position:].rstrip()], gaps)


def count_line_breaks(space: str) -> int:
    return space.count("\n") or space.count("\r")


def _wraps_in_paragraph(lines: list[str], gaps: list[Offsets]) -> Iterator[Offsets]:
    if not gaps:
        return
    plain = [len(_PLAIN_WORD.findall(line, 0, WRAP_WIDTHS.stop)) for line in lines]
    # How long each line would be with the next word on it.
    needed = [len(line) + 1 + len(after.split(None, 1)[0]) for line, after in pairwise(lines)]
    for i, gap in enumerate(gaps):
        line, following = lines[i], lines[i + 1]
        if _NEW_ITEM.match(following) or len(line) > WRAP_WIDTHS.stop:
            continue
        if line.endswith(_ENDS) and len(following) > WRAP_WIDTHS.stop:
            continue
        nearby = range(max(0, i - _NEARBY), min(len(lines), i + _NEARBY + 1))
        dashes = sum(lines[j].startswith("-") for j in nearby)
        if following.startswith("-") and (dashes > 1 or line.endswith(_ENDS)):
            continue
        if len(nearby) > 2 and all(_TABLE_ROW.match(lines[j]) for j in nearby[1:]):
            continue
        width = max(len(lines[j]) for j in nearby if len(lines[j]) <= WRAP_WIDTHS.stop)
        if width >= _WIDER_THAN_SIGNATURES:
            # Mail programs wrap with some slack, but a full stop may also end a paragraph.
            is_full = needed[i] > width * (1 if line.endswith(_ENDS) else 0.85)
        else:
            unfinished = [j for j in nearby if j < len(gaps) and not lines[j].endswith(_ENDS)]
            is_full = width in WRAP_WIDTHS and all(needed[j] > width for j in [i, *unfinished])
        is_prose = sum(plain[j] for j in nearby) >= min(3, len(nearby) - 1)
        runs_on = plain[i] and _PLAIN_WORD.match(following) and plain[i] + plain[i + 1] >= 5
        if (is_full and is_prose) or runs_on or _OPEN_ENDED.search(line[-6:]):
            yield gap
