"""Streams records through a pipeline and writes them out with their relations."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from ..annotation.fingerprint import fingerprint
from ..annotation.settings import Settings
from ..errors import RelclustError
from ..formats.inputs import ReadReport
from ..formats.outputs import check_output, write_records
from ..record import Record
from .discovery import Progress, no_progress
from .ingest import as_records, own_fields, record_key
from .output import output_record
from .workers import CRASHED, Shard, map_records

if TYPE_CHECKING:
    from .shards import Extracted

STANDARD_OUTPUT = "-"


@dataclass
class Extraction:
    """What `extract` did."""

    documents: int = 0
    relations: int = 0
    #: Documents that an interrupted attempt had already finished.
    resumed: int = 0
    problems: ReadReport = field(default_factory=ReadReport)
    notes: list[str] = field(default_factory=list)


def extract(
    documents: Iterable[Record | dict[str, Any] | str],
    output: str | Path,
    settings: Settings | None = None,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Extraction:
    """Write each document with its relations to `output`, in the format of its extension.

    The file appears only when it is complete. Until then results collect in `output`.partial,
    from which the same call resumes.
    """
    settings = settings or Settings()
    check_output(output, None)
    annotation_key = fingerprint(settings)
    result = Extraction()

    def entries(records: Iterable[Record]) -> Iterator[dict[str, Any]]:
        work = partial(_work, settings, annotation_key)
        done = result.resumed
        for shard in map_records(work, records, jobs=jobs, scheduler=scheduler):
            for record, found in shard:
                findings, problems, notes = found or ([], {CRASHED: 1}, [])
                data = output_record(own_fields(record), record.text, findings)
                yield {"key": key_of(record), "record": data, "problems": problems, "notes": notes}
            done += len(shard)
            progress("Extracting", done, None)

    def key_of(record: Record) -> str:
        content = json.dumps([own_fields(record), [(r.head, r.tail) for r in record.relations]])
        return record_key(annotation_key + content, record).hex()

    def counted(finished: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for entry in finished:
            data = entry["record"]
            result.documents += 1
            result.relations += len(data["relations"])
            result.notes = entry["notes"] or result.notes
            for problem, count in entry["problems"].items():
                result.problems.add(problem, str(data["id"]), count)
            yield data

    records: Iterator[Record] = as_records(documents)
    if str(output) == STANDARD_OUTPUT:
        write_records(counted(entries(records)), output)
        return result

    Path(output).parent.mkdir(parents=True, exist_ok=True)
    _, journal_path, lock_path = files_of(output)
    lock_path.touch()  # in a folder that cannot be written, the lock would seem to be taken
    try:
        lock = FileLock(lock_path).acquire(timeout=0)
    except Timeout:
        raise RelclustError(f"Another extract is writing {output}. Let it finish.") from None
    try:
        with lock, journal_path.open("ab+") as journal:
            journal.seek(0)
            for record in records:
                if not _skip_entry(journal, key_of(record)):
                    records = chain([record], records)
                    break
                result.resumed += 1
            journal.truncate(journal.tell())
            for entry in entries(records):
                journal.write(json.dumps(entry).encode() + b"\n")
                journal.flush()
            journal.seek(0)
            written = write_records(counted(map(json.loads, journal)), output)
            result.notes = [*result.notes, *written.notes]
            journal.truncate(0)
    finally:
        lock_path.unlink(missing_ok=True)
        if journal_path.is_file() and not journal_path.stat().st_size:
            journal_path.unlink()
    return result


def files_of(output: str | Path) -> tuple[Path, Path, Path]:
    """What `extract` writes: the output, its journal and its lock."""
    return Path(output), Path(f"{output}.partial"), Path(f"{output}.lock")


def _skip_entry(journal: IO[bytes], key: str) -> bool:
    """Move past the next entry if it is whole and for this key; otherwise stay before it."""
    position, line = journal.tell(), journal.readline()
    if line.startswith(f'{{"key": "{key}"'.encode()) and line.endswith(b"\n"):
        return True
    journal.seek(position)
    return False


def _work(settings: Settings, key: str, shard: Shard) -> "list[Extracted]":
    from .shards import annotate_for_output  # imports spaCy, which only workers need

    return annotate_for_output(settings, key, shard)
