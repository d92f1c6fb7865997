"""What every benchmark shares: its options, its clock and its table."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from rich.console import Console
from rich.markup import escape
from rich.table import Table

T = TypeVar("T")


def option_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, help="folder of public sets: see docs/benchmarks.md")
    parser.add_argument("--corpus", type=Path, default=Path("corpus/news.jsonl"))
    parser.add_argument("--full", action="store_true", help="run the slow, large cases too")
    return parser


def cpu_timed(work: Callable[[], T]) -> tuple[float, T]:
    """CPU seconds of this process and of the children that it waited for, and the result."""

    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = clock()
    result = work()
    return clock() - start, result


def fastest(work: Callable[[], object], repeats: int = 3) -> float:
    return min(cpu_timed(work)[0] for _ in range(repeats))


def show(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*columns, title=title, title_justify="left", box=None)
    for row in rows:
        table.add_row(*(f"{c:.3f}" if isinstance(c, float) else escape(str(c)) for c in row))
    Console(width=130).print(table, "")


class Usage(NamedTuple):
    wall: float
    cpu: float
    #: Of the largest single process.
    megabytes: int


def python(*arguments: object) -> Usage:
    """Run a whole Python process, with its imports and its workers, and measure it."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, process.returncode, used = os.wait4(process.pid, 0)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
    return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss // 1024)


def relclust(*arguments: object) -> Usage:
    return python("-m", "spacy_relclust", *arguments)
