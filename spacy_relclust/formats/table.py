"""Finds the header and the text column of a table, and turns its rows into records."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, time
from itertools import chain, islice, zip_longest
from typing import Any

from ..errors import RelclustError
from ..record import Record
from .rows import row_record, set_aside
from .source import Source

#: A row's number as its user counts, and its cells.
Row = tuple[int, Sequence[Any]]

#: How many rows are looked at to find the header and the text.
SAMPLE_ROWS = 200
_TITLE_ROWS = 20
_TEXT_NAMES = {"body", "content", "contents", "article", "sentence", "message", "fulltext"}
#: A cell with this many words is prose, and no column's name.
_PROSE_WORDS = 4
_RECORD_FIELDS = {"entities": list, "relations": list, "tokens": list, "exhaustive": bool}


class NoTextColumn(RelclustError):
    pass


def table_records(source: Source, rows: Iterable[Row], part: str = "") -> Iterator[Record]:
    """Records from rows that start with a header, perhaps under a title."""
    filled = _filled(source, rows, part)
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample:
        source.report.add("empty tables skipped", source.shown + part)
        return
    position = header_position([cells for _, cells in sample], source.options.text_column)
    for number, _ in sample[:position]:
        source.report.add("rows above the header skipped", f"{source.shown}{part}:{number}")
    header, body = sample[position][1], sample[position + 1 :]
    names = _column_names(header)
    text = _text_column(source, names, [cells for _, cells in body], part)
    identifier = _named(names, source.options.id_column or "id")
    if source.options.id_column and not identifier:
        raise RelclustError(
            f'{source.shown}{part}: no column "{source.options.id_column}" among {names}. '
            "Correct --id-column"
        )
    source = replace(
        source, options=replace(source.options, text_column=text, id_column=identifier)
    )
    for number, cells in chain(body, filled):
        origin = f"{source.shown}{part}:{number}"
        if cells == header:
            source.report.add("repeated headers skipped", origin)
        elif any(cell is not None for cell in cells[len(names) :]):
            source.reject(
                RelclustError(
                    f"{origin}: the row has {len(cells)} cells and the header {len(names)}. Name "
                    "every column, and put quotes around a text that holds the separator"
                )
            )
        else:
            row = _as_fields(names, cells, text, identifier)
            yield from row_record(source, row, number, part=part)


def header_position(rows: Sequence[Sequence[Any]], text_column: str | None) -> int:
    """The first row that names the text column, or else the first that is as wide as most."""
    top = rows[:_TITLE_ROWS]
    for position, cells in enumerate(top):
        if names_text(cells, text_column):
            return position
    widths = [sum(cell not in (None, "") for cell in cells) for cells in rows]
    usual = max(Counter(widths).items(), key=lambda entry: entry[::-1])[0]
    return next((i for i in range(len(top)) if widths[i] >= min(usual, 2)), 0)


def names_text(cells: Sequence[Any], text_column: str | None) -> bool:
    return _plain(text_column or "text") in {_plain(cell) for cell in cells}


def json_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_value(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)


def _filled(source: Source, rows: Iterable[Row], part: str) -> Iterator[Row]:
    for number, cells in rows:
        cells = [None if isinstance(cell, str) and not cell.strip() else cell for cell in cells]
        if any(cell is not None for cell in cells):
            yield number, cells
        else:
            source.report.add("empty rows skipped", f"{source.shown}{part}:{number}")


def _plain(name: Any) -> str:
    return "".join(filter(str.isalnum, str(name))).casefold()


def _named(names: list[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if _plain(name) == _plain(wanted)), None)


def _column_names(header: Sequence[Any]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = "column" if cell is None else str(cell).strip()
        names.append(f"{name}_{number}" if cell is None or name in names else name)
    return names


def _text_column(source: Source, names: list[str], rows: list[Sequence[Any]], part: str) -> str:
    table, wanted = source.shown + part, source.options.text_column
    if found := _named(names, wanted or "text"):
        return found
    listed = [name[:40] for name in names]
    if wanted:
        raise NoTextColumn(f'{table}: no column "{wanted}" among {listed}. Correct --text-column')
    words = Counter(dict.fromkeys(names, 0))
    for cells in rows:
        words.update({n: len(c.split()) for n, c in zip(names, cells) if isinstance(c, str)})  # noqa: B905
    (longest, most), (_, second) = [*words.most_common(2), ("", 0)][:2]
    usual = [name for name in names if _plain(name) in _TEXT_NAMES]
    if len(usual) == 1 and 2 * words[usual[0]] >= most:
        found = usual[0]
    elif not most or most < 3 * len(rows) or most < 2 * second:
        raise NoTextColumn(
            f"{table}: cannot tell which of {listed} holds the text. Name it with --text-column"
        )
    elif len(longest.split()) >= _PROSE_WORDS or longest.endswith("."):
        raise NoTextColumn(
            f"{table}: the first row, {listed}, looks like data. Add a header row, or if this is "
            "one, name the text's column with --text-column"
        )
    else:
        found = longest
    source.report.add("tables with no column named text", f'{table}: read "{found}"')
    return found


def _as_fields(
    names: list[str], cells: Sequence[Any], text: str, identifier: str | None
) -> dict[str, Any]:
    row = {name: json_value(cell) for name, cell in zip_longest(names, cells[: len(names)])}
    if isinstance(row[text], int | float):
        row[text] = str(row[text])
    if identifier and isinstance(value := row[identifier], float):
        # Spreadsheets and pandas turn whole numbers into floats.
        row[identifier] = int(value) if value.is_integer() else str(value)
    elif identifier and isinstance(value, str):
        row[identifier] = value.strip()
    for name, kind in _RECORD_FIELDS.items():
        if name in (text, identifier):
            continue
        if row.get(name) is None:
            row.pop(name, None)
        elif not isinstance(row[name], kind):
            set_aside(row, name)
    return row
