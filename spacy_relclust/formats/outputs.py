"""Writes output records to the file that a user names."""

import gzip
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import RelclustError
from ..files import replacing
from . import json_lines


@dataclass
class WriteCounts:
    records: int = 0
    relations: int = 0


def check_output(path: str | Path, format: str | None = None) -> None:
    if str(path) != "-" and not str(path).removesuffix(".gz").endswith(".jsonl"):
        raise RelclustError(f"{path}: unknown output format. Use .jsonl")


def write_records(
    records: Iterable[dict[str, Any]], path: str | Path, *, format: str | None = None
) -> WriteCounts:
    check_output(path, format)
    counts = WriteCounts()

    def counted() -> Iterator[dict[str, Any]]:
        for record in records:
            counts.records += 1
            counts.relations += len(record.get("relations", ()))
            yield record

    if str(path) == "-":
        json_lines.write(counted(), sys.stdout)
        return counts
    opener: Any = gzip.open if str(path).endswith(".gz") else open
    with replacing(Path(path)) as scratch, opener(scratch, "wt", encoding="utf-8") as file:
        json_lines.write(counted(), file)
    return counts
