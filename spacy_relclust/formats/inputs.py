"""Reads records from the files and folders that a user names."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import srsly

from ..record import Record


@dataclass
class ReadReport:
    """What reading skipped or adjusted."""

    counts: Counter[str] = field(default_factory=Counter)
    #: The first few files or ids behind each count.
    names: dict[str, list[str]] = field(default_factory=dict)

    def add(self, problem: str, name: str, count: int = 1) -> None:
        self.counts[problem] += count
        names = self.names.setdefault(problem, [])
        if len(names) < 5:
            names.append(name)

    def lines(self) -> list[str]:
        return [f"{n:,} {what}: {', '.join(self.names[what])}" for what, n in self.counts.items()]


def read_records(
    inputs: str | Path | Iterable[str | Path],
    *,
    text_column: str | None = None,
    report: ReadReport | None = None,
) -> Iterator[Record]:
    """Stream the records of each input, every one with an id."""
    for path in map(Path, [inputs] if isinstance(inputs, str | Path) else inputs):
        read = srsly.read_gzip_jsonl if path.suffix == ".gz" else srsly.read_jsonl
        for line, data in enumerate(read(path), 1):
            yield Record.from_json(data, origin=f"{path}:{line}", default_id=f"{path.name}:{line}")
