"""`relclust export`."""

from typing import Annotated

from typer import Option

from . import options as shared
from .terminal import print_notes, print_written


def export(
    folder: shared.RunFolder,
    output: shared.OutputFile,
    rejected: Annotated[
        bool, Option("--rejected", help="Include rejected candidates, with a null label.")
    ] = False,
    review: Annotated[
        str | None,
        Option("--format", metavar="prodigy|label-studio", help="Write tasks for review."),
    ] = None,
) -> None:
    """Write a run's relations as records, a table or a graph."""
    from ..formats.outputs import write_records
    from ..runs.run import Run
    from ..runs.store import DECISIONS

    run = Run(folder)
    shared.check_not_overwritten(output, [run.rules_path, folder / DECISIONS])
    written = write_records(run.records(rejected=rejected), output, format=review)
    if not rejected and (count := sum(c.mentions for c in run.clusters() if c.state == "rejected")):
        print_notes([f"{count:,} relations in rejected clusters are left out"])
    print_notes(written.notes)
    print_written(written.documents, written.relations, output)
