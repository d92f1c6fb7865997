"""Turns a JSON object or a table's row into a record."""

from collections.abc import Iterator
from typing import Any

from ..errors import RelclustError
from ..record import Record
from . import doccano, label_studio, prodigy
from .source import Source

_TOOLS = {"Label Studio": label_studio, "Prodigy": prodigy, "doccano": doccano}


def row_record(
    source: Source, row: Any, number: int, *, origin: str | None = None, part: str = ""
) -> Iterator[Record]:
    """The row's record, unless it is counted as skipped. `part` names a workbook's sheet."""
    origin = origin or f"{source.shown}{part}:{number}"
    try:
        if isinstance(row, dict):
            row = _as_record_fields(source, row, origin)
            if row is None:
                return
            if row["text"] is None:
                source.report.add("rows with no text skipped", origin)
                return
        record = Record.from_json(row, origin=origin, default_id=f"{source.name}{part}:{number}")
    except RelclustError as error:
        source.reject(error)
        return
    if not record.text.strip():
        source.report.add("records with an empty text", origin)
    yield record


def is_row(source: Source, value: Any) -> bool:
    return isinstance(value, dict) and (
        (source.options.text_column or "text") in value
        or any(tool.recognises(value) for tool in _TOOLS.values())
    )


def set_aside(row: dict[str, Any], name: str) -> None:
    """Keep a user's field under another name, where its own means something else in a record."""
    if name in row:
        row[f"input_{name}"] = row.pop(name)


def _as_record_fields(source: Source, row: dict[str, Any], origin: str) -> dict[str, Any] | None:
    """None for a task that its annotator set aside."""
    text = source.options.text_column or "text"
    for name, tool in _TOOLS.items():
        if tool.recognises(row):
            try:
                converted = tool.convert(source, row, origin)
            except (LookupError, TypeError, AttributeError) as error:
                raise RelclustError(
                    f"{origin}: looks like {name}'s format, but a field is missing or malformed "
                    f"({error!r}). Export it again"
                ) from None
            return converted and _with_named_columns(converted, "text", source, origin)
    return _with_named_columns(row, text, source, origin)


def _with_named_columns(
    row: dict[str, Any], text: str, source: Source, origin: str
) -> dict[str, Any]:
    identifier = source.options.id_column
    for name, option in (text, "--text-column"), (identifier, "--id-column"):
        if name is not None and name not in row:
            raise RelclustError(
                f'{origin}: no "{name}" among the fields {list(row)}. Name one with {option}'
            )
    if identifier not in (None, "id"):
        set_aside(row, "id")
        row["id"] = row[identifier]  # type: ignore[index]
    if text != "text":
        set_aside(row, "text")
        row["text"] = row.pop(text)
    return row
