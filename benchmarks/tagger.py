"""The tagger's quality: as shipped, and trained on each set's own training split."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.harness import option_parser, show
from benchmarks.labelled_sets import (
    annotated_set,
    annotator,
    component,
    docs_of,
    score_cascade,
)
from scripts.labelled_records import split_news
from spacy_relclust.annotation.passage import Annotated
from spacy_relclust.pairing import GIVEN_ENTITIES
from spacy_relclust.record import Record
from spacy_relclust.training.examples import labelled_docs

#: F1 as shipped, and F1 trained on the set.
TARGETS = {"CoNLL04": (0.60, 0.80), "CrossRE news + politics": (0.56, 0.68)}
COLUMNS = ("set", "cascade", "precision", "recall", "F1", "calibration error", "target")


def row(
    name: str, title: str, annotated: list[Annotated], cascade: Sequence[Any], target: str = ""
) -> tuple:
    report = score_cascade(annotated, cascade)
    scores, error = report.overall, report.calibration_error
    return (
        name,
        title,
        scores.precision,
        scores.recall,
        scores.f1,
        "" if error is None else error,
        target,
    )


def cascade(preset: str | None = None) -> list[Any]:
    return [component(name, preset=preset) for name in ("relation_filter", "relation_tagger")]


def without_parser() -> list[Any]:
    """The weights that a Doc without tags or a parse gets."""
    heuristics, tagger = cascade()
    tagger.weights = replace(tagger.weights, scorers={"surface": tagger.weights.scorers["surface"]})
    return [heuristics, tagger]


def without_labels(annotated: list[Annotated]) -> list[Annotated]:
    records = (
        replace(
            item.record, entities=tuple(replace(e, label="") for e in item.record.entities or ())
        )
        for item in annotated
    )
    return list(annotator()(records))


def shipped(data: Path, full: bool) -> None:
    rows = []
    for name in (*TARGETS, *(["CrossRE music, science, AI"] if full else [])):
        annotated = annotated_set(data, name, "train") + annotated_set(data, name, "dev")
        target = f"F1 {TARGETS[name][0]:.2f}" if name in TARGETS else ""
        rows += [
            row(name, "every pair", annotated, []),
            row(name, "wang2011", annotated, cascade("wang2011")),
            row(name, "default", annotated, cascade(), target),
            row(name, "without a parser", annotated, without_parser()),
            row(name, "without entity labels", without_labels(annotated), cascade()),
        ]
    for name in ("person_phone", "position_org"):
        rows.append(
            row(name, "default", annotated_set(data, name, "train"), cascade(), "recall 0.90")
        )
    show("Shipped weights, given entities, all pairs of train and dev", COLUMNS, rows)


def trained(data: Path, full: bool) -> None:
    rows = []
    variants = [("default", None, False), ("wang2011 features", "wang2011", False)]
    for name, (_, target) in TARGETS.items():
        train, dev = annotated_set(data, name, "train"), annotated_set(data, name, "dev")
        score_cascade(train, [])
        docs = [doc for item in train for doc in labelled_docs(item)]
        for title, preset, from_scratch in variants + [("from scratch", None, True)] * full:
            tagger = component("relation_tagger", preset=preset)
            tagger.fit(docs, from_scratch=from_scratch)
            goal = f"F1 {target:.2f}, error 0.05" if title == "default" else ""
            rows.append(row(name, title, dev, [tagger], goal))
    show("Trained on the training split, scored on dev", COLUMNS, rows)


def news(corpus: Path) -> None:
    annotated = list(annotator()(map(Record.from_json, split_news(corpus)[1])))
    # These mentions are a recogniser's, errors included, so the tagger must not trust them.
    for doc in docs_of(annotated):
        del doc.spans[GIVEN_ENTITIES]
    rows = [
        row("news", "every pair", annotated, []),
        row("news", "filter alone", annotated, cascade()[:1]),
        row("news", "wang2011", annotated, cascade("wang2011")),
        row("news", "default", annotated, cascade(), "precision 0.80, error 0.05"),
        row("news", "without a parser", annotated, without_parser()),
    ]
    for threshold in (0.3, 0.5, 0.7, 0.8):
        stages = [component("relation_filter"), component("relation_tagger", threshold=threshold)]
        rows.append(row("news", f"threshold {threshold}", annotated, stages))
    show("Held-out articles, model-labelled; entity errors count as false", COLUMNS, rows)


def main() -> None:
    options = option_parser(__doc__).parse_args()
    news(options.corpus)
    if options.data:
        shipped(options.data, options.full)
        trained(options.data, options.full)


if __name__ == "__main__":
    main()
