"""Plain text: one document a file."""

from collections.abc import Iterator

from ..record import Record
from .source import Source


def read(source: Source) -> Iterator[Record]:
    return source.document(source.text())
