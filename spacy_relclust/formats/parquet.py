"""Parquet, in and out."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..record import Record
from .relation_table import COLUMNS, relation_rows
from .source import Source
from .table import Row, Table

_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}
_READ_ROWS, _WRITE_ROWS = 256, 20_000


def read(source: Source) -> Iterator[Record]:
    return Table(source, _rows(source)).records()


def write(records: Iterable[dict[str, Any]], path: Path) -> None:
    schema = pa.schema([(name, _TYPES[kind]) for name, kind in COLUMNS.items()])
    rows = relation_rows(records)
    with pq.ParquetWriter(path, schema) as writer:
        while batch := list(islice(rows, _WRITE_ROWS)):
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))


def _rows(source: Source) -> Iterator[Row]:
    # Without a buffer size, a whole row group is read at once.
    file = pq.ParquetFile(source.stream, buffer_size=1 << 20, pre_buffer=False)
    yield 0, file.schema_arrow.names
    number = 0
    for batch in file.iter_batches(_READ_ROWS, use_threads=False):
        for cells in zip(*(_values(column) for column in batch.columns), strict=True):
            number += 1
            yield number, cells


def _values(column: pa.Array) -> list[Any]:
    # Python has no nanoseconds, which pandas writes.
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    return column.to_pylist()
