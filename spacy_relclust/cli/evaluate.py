"""`relclust evaluate`."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..annotation.settings import Settings
from ..errors import RelclustError
from ..record import Record
from . import options as shared
from .terminal import plain, print_json, print_notes, print_table

if TYPE_CHECKING:
    from ..evaluation.pairs import PairReport

_TYPE_PAIRS_SHOWN = 12
_MISTAKES_SHOWN = 10


def evaluate(
    inputs: Annotated[
        list[str],
        Argument(metavar="LABELLED...", help="Labelled records, or a run with judged candidates."),
    ],
    rules: Annotated[
        Path | None, Option(metavar="FILE", help="Score these rules: label and direction count.")
    ] = None,
    run: Annotated[
        Path | None, Option("--run", metavar="RUN", help="Score this run's clusters.")
    ] = None,
    end_to_end: Annotated[
        bool, Option(help="Also score with the given entities hidden from the pipeline.")
    ] = True,
    model: shared.Model = "",
    pairs: shared.Pairs = None,
    window: shared.Window = None,
    terms: shared.Terms = None,
    patterns: shared.Patterns = None,
    no_filter: shared.NoFilter = False,
    preset: shared.Preset = None,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    encoding: shared.Encoding = None,
    as_json: shared.AsJson = False,
) -> None:
    """Score a pipeline, rules or a run against labelled records."""
    settings = shared.settings_from(
        model, pairs, window, terms, patterns, no_filter, preset, False, rules
    )
    if run and settings != Settings():
        raise RelclustError("--run scores a finished run. Give it no --rules, --model or the like.")
    runs, files = shared.runs_and_files(inputs)
    records = [r for judged in runs for r in judged.labelled_records(by_cluster=False)]
    if files:
        with shared.reading(files, text_column, id_column, encoding) as read:
            records += read
    if not any(record.relations or record.exhaustive for record in records):
        raise RelclustError(
            'Nothing is labelled. Records need "entities" and "relations"; a run needs '
            "candidates that were judged one by one in the explorer."
        )
    if run:
        _evaluate_run(run, records, as_json)
    else:
        _evaluate_pipeline(replace(settings, labelled=True), records, end_to_end, as_json)


def _evaluate_pipeline(
    settings: Settings, records: list[Record], end_to_end: bool, as_json: bool
) -> None:
    from ..annotation.annotator import Annotator
    from ..annotation.passage import Annotated as AnnotatedRecord
    from ..evaluation.pairs import score_end_to_end, score_pairs
    from ..formats.inputs import ReadReport

    annotator, problems = Annotator(settings), ReadReport()
    typed = "relation_ruler" in annotator.nlp.pipe_factories.values()

    def annotate(given: Iterable[Record]) -> Iterable[AnnotatedRecord]:
        for annotated in annotator(given):
            for problem, count in annotated.problems.items():
                problems.add(problem, str(annotated.record.id), count)
            yield annotated

    report, hidden = score_pairs(annotate(records), typed=typed), None
    notes = [*annotator.notes, *problems.lines()]
    try:
        hidden = score_end_to_end(records, annotator, typed=typed) if end_to_end else None
    except RelclustError as error:  # the pipeline cannot find these entity types by itself
        notes.append(f"no end-to-end score. {error}")
    if as_json:
        print_json({**_flat(report), "end_to_end": hidden and _flat(hidden)})
    else:
        _print_report(report, hidden)
    print_notes(notes)


def _flat(report: "PairReport") -> dict[str, Any]:
    data = asdict(report)
    return {**data.pop("overall"), **data}


def _print_report(report: "PairReport", hidden: "PairReport | None") -> None:
    print(f"{report.pairs:,} labelled pairs in {report.records:,} records")
    for title, shown in (("Given entities", report), ("End to end", hidden)):
        if shown is None:
            continue
        parts = [*shown.by_label.items(), *list(shown.by_type_pair.items())[:_TYPE_PAIRS_SHOWN]]
        print()
        print_table(
            [title, "Precision", "Recall", "F1", "F0.5", "True pairs"],
            [
                (name, s.precision, s.recall, s.f1, s.f05, s.true_positives + s.false_negatives)
                for name, s in [("all", shown.overall), *parts]
            ],
        )
        if shown.lost:
            print("Lost at: " + ", ".join(f"{stage} {n:,}" for stage, n in shown.lost.items()))
        if shown.calibration_error is not None:
            print(f"Expected calibration error: {shown.calibration_error:.3f}")
    if report.mistakes:
        print("\nThe worst mistakes with given entities:")
    for mistake in report.mistakes[:_MISTAKES_SHOWN]:
        cause = f", {mistake.cause}" if mistake.cause else ""
        print("  " + plain(f"{mistake.kind} ({mistake.record}{cause}): {mistake.text}"))


def _evaluate_run(folder: Path, records: list[Record], as_json: bool) -> None:
    from ..runs.run import Run
    from ..runs.scoring import score_run

    result = score_run(Run(folder), records)
    scores = result.scores
    if result.records_not_in_run:
        print_notes([f"{result.records_not_in_run:,} labelled records are not in the run"])
    if as_json:
        print_json(scores.to_json())
        return
    print(
        f"{scores.items:,} labelled pairs ({scores.related:,} related) in {scores.clusters:,} "
        f"clusters; {scores.orphans:,} are orphans or were rejected"
    )
    for title in ("reliability", "agreement", "cohesion"):
        if group := getattr(scores, title):
            measures = [(k.replace("_", " "), v) for k, v in asdict(group).items()]
            print()
            print_table([title.title(), ""], [m for m in measures if isinstance(m[1], int | float)])
    if scores.reliability:
        print()
        print_table(
            ["Plausible reliability", "Clusters", "Share of pairs"],
            [(f"{b.low} to {b.high}", b.clusters, b.share) for b in scores.reliability.histogram],
        )
