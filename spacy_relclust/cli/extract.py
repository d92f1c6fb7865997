"""`relclust extract`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from . import options as shared
from .terminal import print_notes, print_written, progress_display


def extract(
    inputs: shared.Inputs,
    output: shared.OutputFile,
    rules: Annotated[
        Path | None, Option(metavar="FILE", help="Let these rules alone decide.")
    ] = None,
    pairs: shared.Pairs = None,
    window: shared.Window = None,
    terms: shared.Terms = None,
    patterns: shared.Patterns = None,
    model: shared.Model = "",
    no_filter: shared.NoFilter = False,
    listed_pairs: shared.ListedPairs = False,
    preset: shared.Preset = None,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    encoding: shared.Encoding = None,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Write out documents with their relations."""
    from ..runs import extraction
    from ..runs.workers import all_cores

    shared.check_not_overwritten(output, [*inputs, rules, patterns])
    reading = shared.reading(inputs, text_column, id_column, encoding, extraction.files_of(output))
    with reading as records, progress_display() as progress:
        result = extraction.extract(
            records,
            output,
            shared.settings_from(
                model, pairs, window, terms, patterns, no_filter, preset, listed_pairs, rules
            ),
            jobs=jobs or all_cores(),
            scheduler=scheduler,
            progress=progress,
        )
    print_notes([*result.notes, *result.problems.lines()])
    if result.resumed:
        print_notes([f"{result.resumed:,} documents were already done"])
    print_written(result.documents, result.relations, output)
