"""`relclust export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import RelclustError
from . import options as shared
from .terminal import print_notes, print_written


def export(
    source: Annotated[
        Path,
        Argument(metavar="RUN|RULES.jsonl", help="The folder that discover wrote, or rules."),
    ],
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help=".jsonl, .csv, .tsv, .xlsx, .parquet or .graphml for a run; .json for rules; "
            "- writes to standard output.",
        ),
    ],
    rejected: Annotated[
        bool, Option("--rejected", help="Include rejected candidates, with a null label.")
    ] = False,
    review: Annotated[
        str | None,
        Option("--format", metavar="prodigy|label-studio", help="Write tasks for review."),
    ] = None,
) -> None:
    """Write a run's relations as records, a table or a graph, or rules as Matcher patterns."""
    if not source.is_file():
        _export_run(source, output, rejected, review)
    elif rejected or review:
        raise RelclustError(f"--rejected and --format are for a run, and {source} is a file.")
    else:
        _export_rules(source, output)


def _export_run(folder: Path, output: str, rejected: bool, review: str | None) -> None:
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


def _export_rules(path: Path, output: str) -> None:
    from ..files import replacing
    from ..rules import RuleSet, export_patterns

    shared.check_not_overwritten(output, [path])
    if output != "-" and Path(output).suffix.lower() != ".json":
        raise RelclustError(
            f"{path} is a file, so it is read as rules, whose patterns go in a .json file. "
            "Give -o patterns.json, or a run's folder to export relations."
        )
    rules = RuleSet.from_disk(path)
    patterns = export_patterns(rules)
    print_notes(f"{rule} is left out: {why}" for rule, why in patterns.inexpressible.items())
    if len(patterns.inexpressible) == len(rules):
        raise RelclustError(
            f"{path} holds no rule that a plain matcher can state. Use relation_ruler, or "
            "`relclust package`."
        )
    if output == "-":
        print(patterns.to_text(), end="")
        return
    with replacing(Path(output)) as scratch:
        scratch.write_text(patterns.to_text(), encoding="utf-8")
    print(
        f"Wrote {len(patterns.matcher)} Matcher and {len(patterns.dependency_matcher)} "
        f"DependencyMatcher patterns, from {len(rules)} rules, to {output}"
    )
