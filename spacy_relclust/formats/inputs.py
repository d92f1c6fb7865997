"""Reads records from the files and folders that a user names."""

import gzip
import io
import os
import re
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import webencodings

from ..errors import RelclustError
from ..files import GZIP_START
from ..record import Record
from .extras import format_module
from .source import ReadOptions, ReadReport, Source

__all__ = ["ReadReport", "read_records"]

STDIN = Path("-")
#: The module that reads each extension. Files of the first kind are one document each.
_DOCUMENTS = {
    **dict.fromkeys([".txt", ".text", ".md", ".rst"], "text"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "web_page"),
    ".eml": "mail",
    ".docx": "word",
    ".pdf": "pdf",
}
_COLLECTIONS = {
    **dict.fromkeys([".jsonl", ".ndjson"], "json_lines"),
    ".json": "json_values",
    **dict.fromkeys([".csv", ".tsv", ".tab"], "delimited"),
    **dict.fromkeys([".xlsx", ".xlsm"], "workbook"),
    ".parquet": "parquet",
    ".mbox": "mail",
    ".spacy": "doc_bin",
    ".ann": "brat",
}
_READERS = _DOCUMENTS | _COLLECTIONS
#: How a file starts, where its name does not say what it holds.
_STARTS = {
    re.compile(rb"\{.*\}\s*(\n|$)|\{\s*\"[^\n]*$"): "json_lines",
    re.compile(rb"\{\s*\"|\[\s*[{\"]"): "json_values",
    re.compile(
        rb"From \S+ .*\d:\d\d|(Message-ID|Received|Return-Path|Delivered-To|MIME-Version): ", re.I
    ): "mail",
    re.compile(rb'([\w"]*[,;\t])*"?text"?([,;\t][\w"]*)*\r?\n', re.I): "delimited",
}


def read_records(
    inputs: str | Path | Iterable[str | Path],
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    report: ReadReport | None = None,
    exclude: Iterable[str | Path] = (),
) -> Iterator[Record]:
    """Stream the records of files, folders and standard input ("-"), every one with an id.

    `encoding` is for text files with no byte order mark that are not UTF-8. Whatever is skipped
    or adjusted is counted in `report`. `exclude` names files in the folders that are not input,
    such as the job's own output.
    """
    paths = [Path(path) for path in ([inputs] if isinstance(inputs, str | Path) else inputs)]
    for path in paths:
        if path != STDIN and not os.path.exists(path):  # noqa: PTH110 (Path.exists can raise)
            raise RelclustError(f"{path}: no such file or folder")
    options = ReadOptions(text_column, id_column, encoding or "utf-8", report or ReadReport())
    if webencodings.lookup(options.encoding) is None:
        raise RelclustError(f"unknown encoding {encoding!r}. Try cp1252, cp1251 or macintosh")
    excluded = {Path(path).resolve() for path in exclude}
    return _counting_duplicates(_read_all(paths, excluded, options), options.report)


def _read_all(paths: list[Path], excluded: set[Path], options: ReadOptions) -> Iterator[Record]:
    paths = list(dict.fromkeys(map(_with_labels, paths)))
    namesakes = Counter(path.absolute().name for path in paths)
    for path in paths:
        # Default ids start with the input's own name, or with its path if that is not enough.
        name = path if namesakes[path.absolute().name] > 1 else Path(path.absolute().name)
        if path != STDIN and path.is_dir():
            for file in _walk(path, options.report):
                if excluded and file.resolve() in excluded:
                    continue
                records = _read_file(file, name / file.relative_to(path), True, options)
                yield from _skipping_failure(records, options.report)
        # Several names may be a shell's `docs/*`, where one bad document must not end the job.
        elif len(paths) > 1 and path.is_file() and _extension(path) not in _COLLECTIONS:
            yield from _skipping_failure(_read_file(path, name, False, options), options.report)
        else:
            yield from _read_file(path, name, False, options)


def _with_labels(path: Path) -> Path:
    """A text that brat has labelled is read once, through its .ann file."""
    is_labelled = path.suffix == ".txt" and os.path.isfile(path.with_suffix(".ann"))  # noqa: PTH113
    return path.with_suffix(".ann") if is_labelled else path


def _walk(folder: Path, report: ReadReport, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The folder's files in a fixed order, without hidden ones and runs."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        report.add("folders skipped", f"{folder}: {error.strerror}")
        return
    if folder / "run.sqlite" in entries:
        if not above:
            raise RelclustError(f"{folder} is a run, not a corpus. Name the documents instead")
        return
    above |= {folder.resolve()}
    for entry in entries:
        # "~$" starts the lock file of a document that is open in Word or Excel.
        if entry.name.startswith((".", "~$")) or entry.name == "__MACOSX":
            continue
        if _with_labels(entry) != entry:
            continue
        if os.path.isfile(entry):  # noqa: PTH113 (Path.is_file can raise)
            yield entry
        elif not os.path.isdir(entry):  # noqa: PTH112
            report.add("files skipped", f"{entry}: a broken link, or not a regular file")
        elif entry.resolve() not in above:
            yield from _walk(entry, report, above)


def _read_file(path: Path, name: Path, in_folder: bool, options: ReadOptions) -> Iterator[Record]:
    shown = "stdin" if path == STDIN else _printable(str(path))
    default_id = "stdin" if path == STDIN else _printable(name.as_posix())
    extension = _extension(path)
    if extension and extension not in _READERS:
        cure = "" if in_folder else f". These are read: {' '.join(_READERS)}"
        raise RelclustError(f"{shown}: unknown file type{cure}")
    try:
        with _open(path) as stream:
            source = Source(stream, path, shown, default_id, in_folder, options)
            yield from format_module(_reader(source, extension), shown).read(source)
    except RelclustError:
        raise
    except Exception as error:
        # Parsers of damaged files raise anything from KeyError to zlib.error.
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())[:200]
        raise RelclustError(
            f"{shown}: cannot be read ({cause or type(error).__name__}). Check that the file is "
            "whole, unlocked, and what its extension says"
        ) from error


def _reader(source: Source, extension: str) -> str:
    start, text_column = source.start(), source.options.text_column
    # An array, or an indented object, is often saved as .jsonl too.
    if extension == ".jsonl" and re.match(rb"\[\s*\{|\{\s*\n", start):
        return "json_values"
    # Excel saves a tab-separated table as .txt.
    header = start.partition(b"\n")[0].strip().lower().split(b"\t")
    if extension == ".txt" and header[1:] and (text_column or "text").lower().encode() in header:
        return "delimited"
    if extension:
        return _READERS[extension]
    fallback = "delimited" if text_column and not source.in_folder else "text"
    return next((name for pattern, name in _STARTS.items() if pattern.match(start)), fallback)


def _extension(path: Path) -> str:
    """Empty where the name says nothing, as in a mail folder's `inbox/17.`."""
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    return extension if extension.strip(".0123456789") else ""


def _printable(name: str) -> str:
    # A file's name need not be valid Unicode.
    return name.encode(errors="backslashreplace").decode()


@contextmanager
def _open(path: Path) -> Iterator[io.BufferedReader]:
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        stream = io.BufferedReader(raw)
        # Standard input is not ours to close.
        stack.callback(stream.detach)
        if stream.peek(2).startswith(GZIP_START):
            yield stack.enter_context(io.BufferedReader(gzip.GzipFile(fileobj=stream, mode="rb")))
        else:
            yield stream


def _skipping_failure(records: Iterator[Record], report: ReadReport) -> Iterator[Record]:
    problem = "files skipped"
    try:
        for record in records:
            problem = "files read only up to an error"
            yield record
    except RelclustError as error:
        report.add(problem, str(error))


def _counting_duplicates(records: Iterator[Record], report: ReadReport) -> Iterator[Record]:
    # A temporary database spills to disk, where a set of ids would grow with the corpus.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (id BLOB PRIMARY KEY) WITHOUT ROWID")
        for record in records:
            key = _printable(str(record.id))
            if not seen.execute("INSERT OR IGNORE INTO ids VALUES (?)", (key,)).rowcount:
                report.add("duplicate ids, read all the same", f"{key} at {record.origin}")
            yield record
