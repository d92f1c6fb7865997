"""What the readers of annotation tools share: spans and links become a record's fields."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..errors import RelclustError
from .source import ReadReport


class Mention(NamedTuple):
    start: int
    end: int
    label: str
    #: The text that the tool says lies there.
    quote: str | None = None


class Link(NamedTuple):
    """Two mentions, by the tool's own ids."""

    head: Any
    tail: Any
    label: str | None


def labelled_fields(
    text: str,
    mentions: Mapping[Any, Mention],
    links: Iterable[Link],
    report: ReadReport,
    origin: str,
    *,
    exhaustive: bool,
) -> dict[str, Any]:
    """A record's "entities", "relations" and "exhaustive"."""
    for mention in mentions.values():
        if not _matches_quote(text, mention):
            raise RelclustError(
                f"{origin}: the span {mention.start}-{mention.end} should be {mention.quote!r} but "
                f"is {text[mention.start : mention.end]!r}. Was the text edited after labelling?"
            )
    spans = sorted({mention[:3] for mention in mentions.values()})
    positions = {span: position for position, span in enumerate(spans)}
    pairs: dict[tuple[int, int, str | None], None] = {}
    for head, tail, label in links:
        if head not in mentions or tail not in mentions:
            report.add("relations skipped, as an end is no span of the text", origin)
        elif mentions[head][:2] == mentions[tail][:2]:
            report.add("relations of a span with itself skipped", origin)
        else:
            pairs[positions[mentions[head][:3]], positions[mentions[tail][:3]], label] = None
    return {
        "entities": [{"start": start, "end": end, "label": label} for start, end, label in spans],
        "relations": [{"head": head, "tail": tail, "label": label} for head, tail, label in pairs],
        "exhaustive": exhaustive,
    }


def in_characters(
    text: str, mentions: Mapping[Any, Mention], report: ReadReport, origin: str
) -> Mapping[Any, Mention]:
    """The mentions with Python's offsets, whichever way the tool counted.

    Tools that run in a browser count an emoji as two and CRLF as one, or not, by version and
    setting. The reading wins that fits the quoted texts, or failing those, the words' edges.
    """
    if all(_fits(text, mention) for mention in mentions.values()):
        return mentions
    readings = [mentions]
    for utf16, crlf_as_one in (True, False), (False, True), (True, True):
        offsets: list[int] = []
        for index, character in enumerate(text):
            if not (crlf_as_one and character == "\n" and text[index - 1 : index] == "\r"):
                offsets += [index] * (2 if utf16 and character > "\uffff" else 1)
        offsets.append(len(text))
        if all(0 <= m.start <= m.end < len(offsets) for m in mentions.values()):
            readings.append(
                {
                    k: m._replace(start=offsets[m.start], end=offsets[m.end])
                    for k, m in mentions.items()
                }
            )
    best = max(readings, key=lambda reading: sum(_fits(text, m) for m in reading.values()))
    if best is not mentions:
        report.add("texts whose offsets were converted from UTF-16 or LF", origin)
    return best


def _fits(text: str, mention: Mention) -> bool:
    start, end = mention[:2]
    if mention.quote is not None:
        return _matches_quote(text, mention)
    covered = text[start:end]
    cuts_word = any(0 < i < len(text) and text[i - 1 : i + 1].isalnum() for i in (start, end))
    return end <= len(text) and covered == covered.strip() and not cuts_word


def _matches_quote(text: str, mention: Mention) -> bool:
    def bare(string: str) -> str:
        # Label Studio quotes a line break as a backslash and an n.
        return "".join(string.replace("\\n", "").split())

    return mention.quote is None or bare(text[mention.start : mention.end]) == bare(mention.quote)
