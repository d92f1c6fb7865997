"""A user's list of terms: a text file with one a line, or a spreadsheet's one column."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from zipfile import BadZipFile

from ..errors import RelclustError
from ..files import read_lines

# A space follows the comma in "Norvik, Inc.", and none follows one between cells.
_NEXT_CELL = re.compile(r'(?:"[^"]*"|[^"])*?([,;])(?! )')


def read_term_list(path: str | Path) -> list[str]:
    """A table of several columns is refused, since any of them might hold the terms."""
    suffixes = Path(str(path).lower()).suffixes
    rows: Iterable[Sequence[object]]
    if {".xlsx", ".xlsm"} & set(suffixes):
        rows = _sheet_rows(path)
    elif {".csv", ".tsv"} & set(suffixes):
        rows = _delimited_rows(read_lines(path))
    else:
        rows = (line.split("\t") for line in read_lines(path))
    terms = []
    for number, row in enumerate(rows, 1):
        cells = [str(cell) for cell in row if cell is not None and str(cell).strip()]
        if len(cells) > 1:
            raise RelclustError(
                f"{path}, line {number}: several columns, {cells[:3]}. Keep only the column of "
                "terms, with no header."
            )
        terms += cells
    return terms


def _delimited_rows(lines: list[str]) -> list[list[str]]:
    starts = [_NEXT_CELL.match(line) for line in lines if line.strip()]
    separator = starts[0][1] if starts and starts[0] and all(starts) else "\t"
    return list(csv.reader((f"{line}\n" for line in lines), delimiter=separator))


def _sheet_rows(path: str | Path) -> list[tuple[object, ...]]:
    from openpyxl import load_workbook

    try:
        sheets = load_workbook(path, data_only=True).worksheets
    except (OSError, BadZipFile, KeyError, ValueError) as error:
        raise RelclustError(f"{path}: cannot be read ({error}). Save it as CSV UTF-8.") from None
    filled = [s for s in sheets if s.sheet_state == "visible" and any(map(any, s.values))]
    if len(filled) > 1:
        raise RelclustError(
            f"{path}: {len(filled)} sheets are filled. Keep only that of the terms."
        )
    return [row for sheet in filled for row in sheet.values]
