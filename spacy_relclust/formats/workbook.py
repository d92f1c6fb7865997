"""Excel workbooks, in and out."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from ..record import Record
from .relation_table import COLUMNS, relation_rows
from .source import Source
from .table import Row, Table, UnclearTable, plain_name

#: Excel's limit, less the header.
SHEET_ROWS = 2**20 - 1
_WIDTHS = {"head": 28, "label": 18, "tail": 28, "context": 36, "evidence": 90, "signature": 24}


def read(source: Source) -> Iterator[Record]:
    with warnings.catch_warnings():
        # These concern styles and extensions, which do not bear on the cells.
        warnings.simplefilter("ignore")
        workbook = load_workbook(source.stream, read_only=True, data_only=True)
    with closing(workbook):
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        skipped = [
            f"{source.shown}#{sheet.title}: hidden"
            for sheet in workbook.worksheets
            if sheet not in sheets
        ]
        tables, failures = [], []
        for sheet in sheets:
            try:
                tables.append(Table(source, _rows(sheet), f"#{sheet.title}" if sheets[1:] else ""))
            except UnclearTable as error:
                failures.append(str(error))
        if not tables:
            raise UnclearTable("; ".join(failures + skipped))
        # Sheets with the same text column continue the corpus. Others hold notes or totals.
        main = max(tables, key=lambda table: (not table.is_guessed, table.words[table.text]))
        for table in tables:
            if plain_name(table.text) == plain_name(main.text):
                yield from table.records()
            else:
                skipped.append(f'{table.shown}: no column "{main.text}"')
        for cause in failures + skipped:
            source.report.add("sheets skipped", cause)


def write(records: Iterable[dict[str, Any]], path: Path) -> None:
    workbook = Workbook(write_only=True)
    sheet = _add_sheet(workbook)
    try:
        for number, row in enumerate(relation_rows(records)):
            if number and number % SHEET_ROWS == 0:
                sheet = _add_sheet(workbook)
            sheet.append([_text_cell(sheet, c) if isinstance(c, str) else c for c in row])
    finally:
        # Only saving closes the sheets and removes their temporary files.
        workbook.save(path)


def _rows(sheet: Any) -> Iterator[Row]:
    # Some programs state a sheet's size wrongly, and reading would stop there.
    sheet.reset_dimensions()
    width = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        # A carriage return is stored as _x000D_.
        cells = [unescape(value) if isinstance(value, str) else value for value in values]
        width = max(width, len(cells))
        yield number, cells + [None] * (width - len(cells))


def _add_sheet(workbook: Workbook) -> Any:
    count = len(workbook.worksheets)
    sheet = workbook.create_sheet(f"relations {count + 1}" if count else "relations")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(COLUMNS))}1"
    header = []
    for number, name in enumerate(COLUMNS, 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 14)
        header.append(cell := _text_cell(sheet, name))
        cell.font = Font(bold=True)
    sheet.append(header)
    return sheet


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, text)
    # openpyxl takes "=..." for a formula. The format keeps it text after an edit too.
    cell.data_type, cell.number_format = "s", "@" if len(text) < 256 else "General"
    return cell
