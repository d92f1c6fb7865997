"""Finds the header and the text column of a table, and turns its rows into records."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, time
from itertools import chain, islice, takewhile, zip_longest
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


class UnclearTable(RelclustError):
    """The table has no text that can be found."""


class Table:
    """Rows that start with a header, perhaps under a title. `part` names a workbook's sheet."""

    def __init__(self, source: Source, rows: Iterable[Row], part: str = "") -> None:
        self.source, self.part, self.shown = source, part, source.shown + part
        self._rest = _filled(source, rows, part)
        sample = list(islice(self._rest, SAMPLE_ROWS))
        if not sample:
            raise UnclearTable(f"{self.shown}: the table is empty. Export it again")
        position = header_position([cells for _, cells in sample], source.options.text_column)
        self._titles, self._sample = sample[:position], sample[position + 1 :]
        self._header = sample[position][1]
        self.names = _column_names(self._header)
        #: Words in the first rows, less one a cell, so that ids and codes count for nothing.
        self.words = Counter(dict.fromkeys(self.names, 0))
        for _, cells in self._sample:
            for name, cell in zip(self.names, cells, strict=False):
                self.words[name] += len(cell.split()) - 1 if isinstance(cell, str) else 0
        named = self._column(source.options.text_column, "text", "--text-column")
        self.is_guessed = named is None
        self.text = named or self._prose_column()
        self._id = self._column(source.options.id_column, "id", "--id-column")

    def records(self) -> Iterator[Record]:
        report = self.source.report
        options = replace(self.source.options, text_column=self.text, id_column=self._id)
        source = replace(self.source, options=options)
        if self.is_guessed:
            report.add("tables with no column named text", f'{self.shown}: read "{self.text}"')
        if not self._sample:
            report.add("tables with no rows", self.shown)
        for number, _ in self._titles:
            report.add("rows above the header skipped", f"{self.shown}:{number}")
        for number, cells in chain(self._sample, self._rest):
            if cells == self._header:
                report.add("repeated headers skipped", f"{self.shown}:{number}")
            elif any(cell is not None for cell in cells[len(self.names) :]):
                source.reject(
                    RelclustError(
                        f"{self.shown}:{number}: the row has {len(cells)} cells and the header "
                        f"{len(self.names)}. Name every column, and put quotes around a text "
                        "that holds the separator"
                    )
                )
            else:
                row = _as_fields(self.names, cells, self.text, self._id)
                yield from row_record(source, row, number, part=self.part)

    def _column(self, wanted: str | None, default: str, option: str) -> str | None:
        if wanted in self.names:
            return wanted
        found = next(
            (n for n in self.names if plain_name(n) == plain_name(wanted or default)), None
        )
        if wanted and not found:
            raise UnclearTable(
                f'{self.shown}: no column "{wanted}" among {self._listed()}. Correct {option}'
            )
        return found

    def _prose_column(self) -> str:
        (longest, most), (_, second) = [*self.words.most_common(2), ("", 0)][:2]
        usual = [name for name in self.names if plain_name(name) in _TEXT_NAMES]
        if len(usual) == 1 and 2 * self.words[usual[0]] >= most:
            return usual[0]
        if _is_prose(longest):
            raise UnclearTable(
                f"{self.shown}: the first row, {self._listed()}, looks like data. Add a header "
                "row, or if this is one, name the text's column with --text-column"
            )
        column = slice(self.names.index(longest), self.names.index(longest) + 1)
        filled = sum(any(cells[column]) for _, cells in self._sample)
        if not most or most < 2 * filled or most < 2 * second:
            raise UnclearTable(
                f"{self.shown}: cannot tell which of {self._listed()} holds the text. Name it "
                "with --text-column"
            )
        return longest

    def _listed(self) -> list[str]:
        return [name[:40] for name in self.names]


def header_position(rows: Sequence[Sequence[Any]], text_column: str | None) -> int:
    """The first row that names the text column, or else the fullest of the names above the data."""
    top = [[cell for cell in cells if cell not in (None, "")] for cells in rows[:_TITLE_ROWS]]
    for position, cells in enumerate(top):
        # Further down, "text" may be a value, as in a column of file types.
        if names_text(cells, text_column) and (position == 0 or all(map(is_name, cells))):
            return position
    # Titles fill one cell of a row, and headings over groups of columns fill a few.
    start = next((i for i, cells in enumerate(top) if len(cells) > 1), 0)
    below = takewhile(lambda i: all(map(is_name, top[i])), range(start + 1, len(top)))
    return max([start, *below], key=lambda i: len(set(map(str, top[i]))))


def names_text(cells: Sequence[Any], text_column: str | None) -> bool:
    return plain_name(text_column or "text") in {plain_name(cell) for cell in cells}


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


def plain_name(name: Any) -> str:
    return "".join(filter(str.isalnum, str(name))).casefold()


def is_name(cell: Any) -> bool:
    return isinstance(cell, str) and not _is_prose(cell) and not cell[0].isdigit()


def _is_prose(cell: str) -> bool:
    words = len(cell.split())
    return words >= _PROSE_WORDS or (words > 1 and cell.endswith("."))


def _column_names(header: Sequence[Any]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = "column" if cell is None else str(cell).strip()
        names.append(f"{name}_{number}" if cell is None or name in names else name)
    return names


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
