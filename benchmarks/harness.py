"""What every benchmark shares: its options, its clock and its table."""

import argparse
import resource
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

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


def show(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*columns, title=title, title_justify="left", box=None)
    for row in rows:
        table.add_row(*(f"{c:.3f}" if isinstance(c, float) else escape(str(c)) for c in row))
    Console(width=130).print(table, "")
