"""JSON Lines, in and out."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import RelclustError
from ..record import Record
from .escaping import json_line
from .rows import row_record
from .source import NO_TEXT, Source

# pandas and Python write NaN for a missing value.
DECODER = json.JSONDecoder(parse_constant=lambda _: None)


def read(source: Source) -> Iterator[Record]:
    number = 0
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            source.report.add("empty rows skipped", f"{source.shown}:{number}")
            continue
        try:
            # Files joined by `cat` keep their byte order marks.
            row = DECODER.decode(line.removeprefix("\ufeff"))
        except json.JSONDecodeError as error:
            if number == 1 and "\0" in line:
                raise source.binary_error() from None
            source.reject(
                RelclustError(
                    f"{source.shown}:{number}: not valid JSON ({error.msg}: column "
                    f'{error.pos + 1}). Each line must be one object, such as {{"text": "..."}}'
                )
            )
        else:
            yield from row_record(source, row, number)
    if not number:
        source.report.add(NO_TEXT, source.shown)


def write(records: Iterable[dict[str, Any]], file: IO[str], path: Path) -> None:
    file.writelines(map(json_line, records))
