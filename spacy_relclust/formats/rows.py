"""Turns a JSON object or a table's row into a record."""

from collections.abc import Iterator
from typing import Any

from ..errors import RelclustError
from ..record import Record
from .source import Source


def row_record(
    source: Source, row: Any, number: int, *, origin: str | None = None, part: str = ""
) -> Iterator[Record]:
    """The row's record, unless it is counted as skipped. `part` names a workbook's sheet."""
    origin = origin or f"{source.shown}{part}:{number}"
    try:
        if isinstance(row, dict):
            row = _with_named_columns(source, row, origin)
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


def set_aside(row: dict[str, Any], name: str) -> None:
    """Keep a user's field under another name, where its own means something else in a record."""
    if name in row:
        row[f"input_{name}"] = row.pop(name)


def _with_named_columns(source: Source, row: dict[str, Any], origin: str) -> dict[str, Any]:
    text, identifier = source.options.text_column or "text", source.options.id_column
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
