"""`relclust learn`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import RelclustError
from ..rules.defaults import MAX_RULES, PRECISION
from . import options as shared
from .terminal import print_notes, print_table

if TYPE_CHECKING:
    from ..rules.report import Learned


def learn(
    inputs: Annotated[
        list[str],
        Argument(metavar="RUN|LABELLED...", help="A run with named clusters, or labelled records."),
    ],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="RULES.jsonl",
            help="Rules in this file that you wrote or edited are kept.",
        ),
    ],
    precision: Annotated[
        float, Option(min=0, max=1, help="What each rule must reach on held-out candidates.")
    ] = PRECISION,
    max_rules: Annotated[int, Option(metavar="N", min=1, help="For each label.")] = MAX_RULES,
    pairs: shared.Pairs = None,
    window: shared.Window = None,
    terms: shared.Terms = None,
    patterns: shared.Patterns = None,
    model: shared.Model = "",
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    encoding: shared.Encoding = None,
) -> None:
    """Learn rules from a run's decisions, or from labelled records."""
    from ..runs.learning import learn_from_records, learn_from_run, written_rules

    if str(output) == "-":
        raise RelclustError("Rules go in a file, which keeps your edits. Give -o rules.jsonl.")
    shared.check_not_overwritten(str(output), [*inputs, patterns])
    keep = written_rules(output)
    runs, files = shared.runs_and_files(inputs)
    if runs:
        if len(inputs) > 1 or pairs or terms or patterns or window is not None or model:
            raise RelclustError(
                "A run brings its own documents and settings. Give it alone, without --pairs, "
                "--window, --terms, --patterns or --model."
            )
        learned = learn_from_run(runs[0], precision=precision, max_rules=max_rules, keep=keep)
    else:
        problems = Counter[str]()
        with shared.reading(files, text_column, id_column, encoding) as records:
            learned = learn_from_records(
                records,
                shared.settings_from(model, pairs, window, terms, patterns, True, None, False),
                precision=precision,
                max_rules=max_rules,
                keep=keep,
                problems=problems,
            )
        print_notes(f"{count:,} {problem}" for problem, count in sorted(problems.items()))
    if not len(learned.rules):
        raise RelclustError(
            f"No rule reached a precision of {precision} on held-out candidates. Label more "
            "examples, name or reject more clusters, or lower --precision."
        )
    learned.rules.to_disk(output)
    _print_report(learned)
    written = sum(not rule.is_learned for rule in learned.rules)
    kept = f", {written} of them yours and unchanged," if written else ""
    print(f"\nWrote {len(learned.rules)} rules{kept} to {output}")


def _print_report(learned: "Learned") -> None:
    print_table(
        ("rule", "held-out precision", "adds", "right", "precision", "recall", "example"),
        (
            (
                *(gain.rule.id, gain.rule.precision, gain.added, gain.right),
                *(gain.precision, gain.recall, str(gain.rule.given.get("example", ""))[:70]),
            )
            for gain in learned.gains
        ),
    )
    print(
        "\nPrecision and recall are running totals for each label, on the candidates learned from."
    )
    if any("cluster" in str(rule.given.get("basis")) for rule in learned.rules):
        print(
            "These estimates rest on cluster verdicts, which count every member as right or "
            "wrong. Judge some matches in `relclust explore` to firm them up."
        )
    if learned.uncovered:
        print("\nThe largest clusters that no rule covers:")
        print_table(
            ("cluster", "size", "label", "example"),
            ((c.cluster, c.size, c.label, c.example[:90]) for c in learned.uncovered),
        )
    print_notes(f"no rule for {label} was precise enough" for label in learned.labels_without_rules)
