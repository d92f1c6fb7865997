"""Options that several commands share, and the settings that they stand for."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..annotation.settings import DEFAULT_MODEL, Settings
from ..errors import RelclustError
from ..record import Record
from .terminal import print_notes

if TYPE_CHECKING:
    from ..runs.run import Run

_FINDING, _READING, _WORKING = "Finding relations", "Reading the input", "Workers"

Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Files or folders; - reads standard input.")
]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="The folder that discover wrote.")]
OutputFile = Annotated[
    str,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help=".jsonl, .csv, .tsv, .xlsx, .parquet or .graphml; - writes to standard output.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Model = Annotated[
    str,
    Option(
        metavar="PIPELINE",
        help="A spaCy pipeline or its folder.",
        show_default=f"that of the rules or run given, or {DEFAULT_MODEL}",
        rich_help_panel=_FINDING,
    ),
]
Pairs = Annotated[
    list[str] | None,
    Option(
        metavar="PERSON:ORG",
        help="Entity types to pair, in either order; repeat it or use commas. PHONE, EMAIL and "
        "POSITION are built in.",
        rich_help_panel=_FINDING,
    ),
]
Window = Annotated[
    int | None,
    Option(
        metavar="N",
        min=0,
        help="Pair mentions up to N tokens apart, across sentences.",
        rich_help_panel=_FINDING,
    ),
]
Terms = Annotated[
    list[str] | None,
    Option(
        metavar="LABEL=FILE", help="Your own entities, one term a line.", rich_help_panel=_FINDING
    ),
]
Patterns = Annotated[
    Path | None,
    Option(metavar="FILE", help="Entity ruler patterns, as JSON Lines.", rich_help_panel=_FINDING),
]
NoFilter = Annotated[
    bool,
    Option("--no-filter", help="Skip the heuristics and the tagger.", rich_help_panel=_FINDING),
]
Preset = Annotated[
    str | None,
    Option(metavar="li2011|wang2011", help="A paper's exact settings.", rich_help_panel=_FINDING),
]
ListedPairs = Annotated[
    bool,
    Option(
        "--listed-pairs",
        help="Take the pairs in each record's relations as the candidates.",
        rich_help_panel=_FINDING,
    ),
]
TextColumn = Annotated[
    str | None,
    Option(metavar="NAME", help="The column or field with the text.", rich_help_panel=_READING),
]
IdColumn = Annotated[
    str | None,
    Option(metavar="NAME", help="The column or field with the id.", rich_help_panel=_READING),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="For text that is not Unicode: cp1252.", rich_help_panel=_READING),
]
Jobs = Annotated[
    int | None,
    Option(
        metavar="N", min=1, help="Processes.", show_default="all cores", rich_help_panel=_WORKING
    ),
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Annotate on this Dask cluster.", rich_help_panel=_WORKING),
]


@contextmanager
def reading(
    inputs: list[str],
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    exclude: Iterable[Path] = (),
) -> Iterator[Iterator[Record]]:
    """The records. What reading skipped is printed even if the job fails, as it may be why."""
    from ..formats.inputs import ReadReport, read_records

    report = ReadReport()
    try:
        yield read_records(
            inputs,
            text_column=text_column,
            id_column=id_column,
            encoding=encoding,
            report=report,
            exclude=exclude,
        )
    finally:
        print_notes(report.lines())


def runs_and_files(inputs: list[str]) -> "tuple[list[Run], list[str]]":
    """For commands that take their labels from either."""
    from ..runs.run import Run
    from ..runs.store import is_run

    runs = {name: Run(name) for name in inputs if is_run(Path(name))}
    return list(runs.values()), [name for name in inputs if name not in runs]


def settings_from(
    model: str,
    pairs: list[str] | None,
    window: int | None,
    terms: list[str] | None,
    patterns: Path | None,
    no_filter: bool,
    preset: str | None,
    listed_pairs: bool,
    rules: Path | None = None,
) -> Settings:
    """Paths become absolute, since a worker may run in another folder."""
    if listed_pairs and (pairs or window is not None):
        raise RelclustError("--listed-pairs fixes the candidates. Leave out --pairs and --window.")
    term_files = []
    for entry in terms or ():
        label, _, file = entry.partition("=")
        if not label or not file:
            raise RelclustError(f"--terms takes LABEL=FILE, such as DRUG=drugs.txt, not {entry!r}.")
        term_files.append((label, Path(file).absolute()))
    is_folder = model and Path(model, "config.cfg").is_file()
    return Settings(
        model=str(Path(model).absolute()) if is_folder else model,
        pairs=tuple(pairs or ()),
        window=window,
        terms=tuple(term_files),
        patterns=patterns and patterns.absolute(),
        filter=not no_filter,
        preset=preset,
        rules=rules and rules.absolute(),
        listed_pairs=listed_pairs,
    )


def check_not_overwritten(output: str, kept: Iterable[str | Path | None]) -> None:
    target = Path(output).resolve()
    if output != "-" and any(path and Path(path).resolve() == target for path in kept):
        raise RelclustError(f"Writing {output} would destroy an input. Choose another name.")
