"""JSON: an array of objects, an object that holds one, or objects one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import RelclustError
from ..record import Record
from .json_lines import DECODER
from .rows import is_row, row_record
from .source import NO_TEXT, Source

_GAP = re.compile(r"[\s,\ufeff]*")


def read(source: Source) -> Iterator[Record]:
    rows = (row for value in _values(source) for row in _unwrapped(source, value))
    number = 0
    for number, row in enumerate(rows, 1):
        row = {source.options.text_column or "text": row} if isinstance(row, str) else row
        yield from row_record(source, row, number, origin=f"{source.shown}, item {number}")
    if not number:
        source.report.add(NO_TEXT, source.shown)


def _unwrapped(source: Source, value: Any) -> list[Any]:
    """The rows of {"count": 2, "articles": [...]}."""
    if isinstance(value, dict) and not is_row(source, value):
        lists = [v for v in value.values() if isinstance(v, list) and v and is_row(source, v[0])]
        if len(lists) == 1:
            return lists[0]
    return [value]


def _values(source: Source) -> Iterator[Any]:
    """Each top-level value, or each item of a top-level array, holding little more than one."""
    chunks = source.chunks()
    buffer, position, line, in_array = "", 0, 1, False

    def read_more() -> bool:
        nonlocal buffer, position, line
        pieces, size = [buffer[position:]], 0
        for chunk in chunks:
            pieces.append(chunk)
            # Doubling keeps the retries on one large value linear.
            if (size := size + len(chunk)) > len(pieces[0]):
                break
        if size:
            line += buffer.count("\n", 0, position)
            buffer, position = "".join(pieces), 0
        return size > 0

    while True:
        position = _GAP.match(buffer, position).end()  # type: ignore[union-attr]
        if position == len(buffer):
            if not read_more():
                break
        elif buffer[position] == "[]"[in_array]:
            position, in_array = position + 1, not in_array
        else:
            try:
                value, position = DECODER.raw_decode(buffer, position)
            except json.JSONDecodeError as error:
                # A string or a keyword that is cut off is reported at its start.
                cut = error.msg.startswith("Unterminated") or error.pos > len(buffer) - 16
                if not (cut and read_more()):
                    raise RelclustError(
                        f"{source.shown}:{line + error.lineno - 1}: not valid JSON "
                        f"({error.msg.removesuffix(' at')}). Correct it, or export it again"
                    ) from None
            else:
                yield value
    if in_array:
        raise RelclustError(f"{source.shown}: the JSON array is never closed. Is the file whole?")
