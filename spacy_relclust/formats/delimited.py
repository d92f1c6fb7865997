"""CSV and TSV, in and out."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from ..errors import RelclustError
from ..record import Record
from .relation_table import COLUMNS, relation_rows
from .source import Source
from .table import SAMPLE_ROWS, Row, Table, header_position, is_name, names_text

#: Excel's way of stating the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_FORMULA_START = "=+-@＝＋－＠"
# Where the list separator is a semicolon, Excel starts a new cell there, quoted or not.
_FORMULA_AFTER_SEMICOLON = re.compile(f';(?="*[{re.escape(_FORMULA_START)}])')


def read(source: Source) -> Iterator[Record]:
    # The default refuses a cell of more than 128 kB.
    csv.field_size_limit(2**31 - 1)
    return Table(source, _rows(source)).records()


def write(records: Iterable[dict[str, Any]], file: IO[str], path: Path) -> None:
    # Without the mark, Excel does not take the file for UTF-8.
    file.write("\ufeff")
    writer = csv.writer(file, delimiter=_usual_separator(path))
    writer.writerow(COLUMNS)
    for row in relation_rows(records):
        writer.writerow(_inert(cell) if isinstance(cell, str) else cell for cell in row)


def _inert(cell: str) -> str:
    cell = _FORMULA_AFTER_SEMICOLON.sub("; ", cell)
    return f"'{cell}" if cell.startswith(tuple(_FORMULA_START)) else cell


def _usual_separator(path: Path) -> str:
    return "\t" if path.name.lower().removesuffix(".gz").endswith((".tsv", ".tab")) else ","


def _rows(source: Source) -> Iterator[Row]:
    lines = source.lines()
    sample = list(islice(lines, SAMPLE_ROWS))
    separators, skipped = [_usual_separator(source.path), *",;\t|"], 0
    if sample and (stated := _SEPARATOR_LINE.match(sample[0])):
        separators, skipped, sample = [stated[1]], 1, sample[1:]
    if any("\0" in line for line in sample[:1]):
        raise source.binary_error()
    separator = max(separators, key=lambda s: _fit(sample, s, source.options.text_column))
    reader = csv.reader(chain(sample, lines), **_dialect(sample, separator))
    number = skipped + 1
    try:
        for cells in reader:
            yield number, cells
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise RelclustError(
            f"{source.shown}:{number}: a quote is not closed or not doubled ({error}). Inside a "
            'quoted cell, write each " as ""'
        ) from None


def _dialect(sample: list[str], separator: str) -> dict[str, Any]:
    dialect = {"delimiter": separator, "strict": True}
    if separator != "\t":
        # As in `7, "Ada, again"`, if the header is typed that way too.
        return dialect | {"skipinitialspace": bool(sample) and f"{separator} " in sample[0]}
    # Spreadsheets quote cells in TSV, and programs mostly do not.
    reader = csv.reader(sample, **dialect)  # type: ignore[arg-type]
    try:
        list(reader)
    except csv.Error as error:
        if len(sample) < SAMPLE_ROWS - 1 or "end of data" not in str(error):
            return dialect | {"quoting": csv.QUOTE_NONE}
    return dialect


def _fit(sample: list[str], separator: str, text_column: str | None) -> tuple[int, ...]:
    """How well a separator explains the sample. `csv.Sniffer` is misled by commas in prose."""
    reader, previous = csv.reader(sample, **_dialect(sample, separator)), 0
    rows: list[list[str]] = []
    line_counts: list[int] = []
    with suppress(csv.Error):
        for cells in reader:
            if any(cells):
                rows.append(cells)
                line_counts.append(reader.line_num - previous)
            previous = reader.line_num
    if not rows:
        return ()
    start = header_position(rows, text_column)
    header = rows[start]
    explained = sum(line_counts[i] for i in range(start, len(rows)) if len(rows[i]) == len(header))
    # A sentence cut at its commas is no header, and a title has one name at most.
    names = sum(is_name(cell) for cell in header if cell and cell[0] != " ")
    return names_text(header, text_column), min(names, 2), explained, len(header)
