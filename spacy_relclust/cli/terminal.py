"""Tables, notes and progress on the terminal."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

#: Where output is piped there is no screen to fit.
_PIPED_WIDTH = 200
_LOG_EVERY_SECONDS = 15


def plain(text: object) -> str:
    """Users' text on one line, with nothing in it that a terminal would act on."""
    return "".join(c if c.isprintable() else "�" for c in " ".join(str(text).split()))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    rows = list(rows)
    table = Table(box=None, pad_edge=False, header_style="bold")
    for number, name in enumerate(columns):
        is_number = any(isinstance(row[number], int | float) for row in rows)
        least = max((len(_cell(row[number])) for row in rows), default=0) if is_number else None
        table.add_column(name, justify="right" if is_number else "left", min_width=least)
    for row in rows:
        table.add_row(*map(_cell, row))
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _cell(value: object) -> Text:
    if isinstance(value, int | float):
        return Text(f"{value:,}" if isinstance(value, int) else f"{value:.3f}")
    return Text("" if value is None else plain(value))


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {plain(note)}", file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_written(documents: int, relations: int, output: str) -> None:
    if output != "-":
        found, read = counted(relations, "relation"), counted(documents, "document")
        print(f"Wrote {found} from {read} to {output}")


@contextmanager
def progress_display() -> Iterator[Callable[[str, int, int | None], None]]:
    """A bar with the time left on a terminal; a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _ProgressLog()
        return
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:

        def update(stage: str, done: int, total: int | None) -> None:
            description = stage if total or not done else f"{stage}: {done:,} documents"
            if not bar.tasks or bar.tasks[0].fields["stage"] != stage:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(description, total=total, stage=stage)
            bar.update(bar.task_ids[0], completed=done, description=description)

        yield update


class _ProgressLog:
    def __init__(self) -> None:
        self._stage = ""
        self._started = self._printed = time.monotonic()

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._started = stage, now
        if done and now - self._printed >= _LOG_EVERY_SECONDS:
            self._printed = now
            state = f"{done:,} documents"
            if total:
                left = timedelta(seconds=round((now - self._started) * (total - done) / done))
                state = f"{done / total:.0%}, {left} left"
            print(f"{stage}: {state}", file=sys.stderr, flush=True)
