"""Writes output records to the file that a user names."""

import gzip
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import IO, Any

from ..errors import RelclustError
from ..files import replacing
from .extras import format_module

STDOUT = Path("-")
#: The module that writes each extension. Those of the second kind take a path, not a text file.
_TEXT = {
    ".jsonl": "json_lines",
    ".ndjson": "json_lines",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".graphml": "graphml",
}
_BINARY = {".xlsx": "workbook", ".parquet": "parquet"}
#: For each annotation tool, its module and the extension that the tool expects.
_REVIEW = {"prodigy": ("prodigy", ".jsonl"), "label-studio": ("label_studio", ".json")}


@dataclass
class WriteCounts:
    documents: int = 0
    #: With any rejected candidates among the records.
    relations: int = 0
    #: What the format merged or left out, for the user to read.
    notes: list[str] = field(default_factory=list)


def check_output(path: str | Path, format: str | None = None) -> None:
    """Fail now, and not after the work, if `write_records` cannot write this."""
    _writer(Path(path), format)


def write_records(
    records: Iterable[dict[str, Any]], path: str | Path, *, format: str | None = None
) -> WriteCounts:
    """Stream records into a file, which appears whole or not at all, or to stdout ("-").

    The extension picks the format, unless `format` is "prodigy" or "label-studio".
    """
    path = Path(path)
    writer = _writer(path, format)
    counts = WriteCounts()

    def counted() -> Iterator[dict[str, Any]]:
        for record in records:
            counts.documents += 1
            counts.relations += len(record.get("relations") or ())
            yield record

    if path.suffix.lower() in _BINARY:
        with replacing(path) as scratch:
            writer.write(counted(), scratch)
    else:
        with _text_file(path) as file:
            counts.notes = writer.write(counted(), file, path) or []
    return counts


def _writer(path: Path, format: str | None) -> ModuleType:
    if format is not None and format not in _REVIEW:
        raise RelclustError(f"unknown format {format!r}. Use {' or '.join(_REVIEW)}")
    if path == STDOUT:
        return format_module(_REVIEW[format][0] if format else "json_lines", path)
    _check_writable(path)
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    if format:
        module, expected = _REVIEW[format]
        if extension != expected:
            raise RelclustError(f"{path}: {format} expects {expected}. Change the extension")
        return format_module(module, path)
    if found := _TEXT.get(extension) or _BINARY.get(path.suffix.lower()):
        return format_module(found, path)
    raise RelclustError(
        f"{path}: unknown output format. End the name in {', '.join(_BINARY)}, or, with or "
        f"without .gz, in {', '.join(_TEXT)}"
    )


def _check_writable(path: Path) -> None:
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if path.is_dir():
        raise RelclustError(f"{path} is a folder. Name a file, such as {path / 'relations.jsonl'}")
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise RelclustError(f"{path}: cannot write in {folder}. Choose another place")


@contextmanager
def _text_file(path: Path) -> Iterator[IO[str]]:
    if path == STDOUT and not hasattr(sys.stdout, "buffer"):
        # A notebook's output takes text only.
        yield sys.stdout
        return
    with ExitStack() as stack:
        stream: Any
        if path == STDOUT:
            sys.stdout.flush()
            stream = sys.stdout.buffer
        else:
            stream = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        if path.suffix.lower() == ".gz":
            # With no name and time in the header, the same records give the same bytes.
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        # Half of a surrogate pair in a user's field comes out as JSON's own escape.
        file = io.TextIOWrapper(
            stream, "utf-8", "backslashreplace", newline="", line_buffering=path == STDOUT
        )
        stack.callback(file.detach)
        yield file
