"""doccano's JSON Lines, from sequence labelling with or without relations."""

from typing import Any

from ..record import DEFAULT_LABEL
from .labelled import Link, Mention, in_characters, labelled_fields
from .source import Source

#: Where its versions and project types keep the spans.
_SPAN_FIELDS = ("entities", "label", "labels")


def recognises(row: dict[str, Any]) -> bool:
    if isinstance(row.get("data"), str) and "text" not in row:
        return isinstance(row.get("label"), list | dict)
    if "Comments" in row and row.get("entities") == row.get("relations") == []:
        return True
    return _span_field(row) is not None


def convert(source: Source, row: dict[str, Any], origin: str) -> dict[str, Any]:
    # Before version 1.7, the text is "data", and relations lie inside "label".
    if "text" not in row:
        row["text"] = row.pop("data")
    if isinstance(row.get("label"), dict):
        row |= row.pop("label")
    spans = {}
    for number, span in enumerate(row.pop(_span_field(row) or "entities", ())):
        if isinstance(span, list):
            spans[number] = Mention(*span)
        else:
            key = span.get("id", number)
            spans[key] = Mention(span["start_offset"], span["end_offset"], span["label"])
    links = [
        Link(relation["from_id"], relation["to_id"], relation.get("type") or DEFAULT_LABEL)
        for relation in row.get("relations") or ()
    ]
    mentions = in_characters(row["text"], spans, source.report, origin)
    return row | labelled_fields(
        row["text"], mentions, links, source.report, origin, exhaustive="relations" in row
    )


def _span_field(row: dict[str, Any]) -> str | None:
    for name in _SPAN_FIELDS:
        match row.get(name):
            case [{"start_offset": _}, *_] | [[int(), int(), str()], *_]:
                return name
            case [{"start": _}, *_] if name == "entities":
                # A record of ours, whatever other fields it carries.
                return None
    return None
