"""An output record's relations, each with the stretch of text that shows it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

#: How many characters an excerpt may add on either side of its mentions.
_MARGIN = 200
# Records keep no sentences. A full stop after "J", "Mr" or "Inc" is passed over, since an excerpt
# that is too long does no harm.
_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})(?<!Corp|Prof)[.!?]["”’)]*"""
    r"""(?=\s+["“‘(]?[A-Z])|(?=\n\s*\n)"""
)
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True)
class Excerpt:
    record: dict[str, Any]
    relation: dict[str, Any]
    head: dict[str, Any]
    tail: dict[str, Any]
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.record["text"][self.start : self.end]

    @property
    def context(self) -> str:
        ends = self.head, self.tail
        return self.record["text"][min(e["end"] for e in ends) : max(e["start"] for e in ends)]

    def mention(self, entity: dict[str, Any]) -> str:
        return self.record["text"][entity["start"] : entity["end"]]


def excerpts(records: Iterable[dict[str, Any]]) -> Iterator[Excerpt]:
    for record in records:
        for relation in record.get("relations") or ():
            head, tail = (record["entities"][relation[end]] for end in ("head", "tail"))
            start, end = min(head["start"], tail["start"]), max(head["end"], tail["end"])
            yield Excerpt(record, relation, head, tail, *_widen(record["text"], start, end))


def _widen(text: str, start: int, end: int) -> tuple[int, int]:
    """Out to the ends of the sentence, or else to the last whole word within the margin."""
    left, right = max(0, start - _MARGIN), min(len(text), end + _MARGIN)
    # One character more, so that the capital which starts the mention can end a sentence.
    if before := [m.end() for m in _SENTENCE_END.finditer(text, left, start + 1)]:
        left = min(before[-1], start)
    elif left and (space := _SPACE.search(text, left, start)):
        left = space.end()
    if after := _SENTENCE_END.search(text, end, right):
        right = after.end()
    elif right < len(text):
        right = max((m.start() for m in _SPACE.finditer(text, end, right)), default=right)
    return start - len(text[left:start].lstrip()), end + len(text[end:right].rstrip())
