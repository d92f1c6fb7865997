"""`relclust train`."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options as shared
from .terminal import print_notes


def train(
    inputs: Annotated[
        list[str],
        Argument(metavar="LABELLED...", help="Labelled records, or a run with decisions."),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="PIPELINE", help="The folder for the new pipeline.")
    ],
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Do not build on the shipped English weights.")
    ] = False,
    threshold: Annotated[
        float | None,
        Option(min=0, max=1, help="The lowest score that is kept.", show_default="best for F1"),
    ] = None,
    model: shared.Model = "",
    pairs: shared.Pairs = None,
    window: shared.Window = None,
    terms: shared.Terms = None,
    patterns: shared.Patterns = None,
    preset: shared.Preset = None,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    encoding: shared.Encoding = None,
) -> None:
    """Train the tagger. The result loads with spacy.load and --model."""
    from ..tagging.fitting import Truth
    from ..training.pipeline import check_replaceable, save_pipeline, train_pipeline

    check_replaceable(output)
    runs, files = shared.runs_and_files(inputs)
    model = model or next((run.model for run in runs), "")
    settings = shared.settings_from(model, pairs, window, terms, patterns, False, preset, False)
    with shared.reading(files, text_column, id_column, encoding) as read:
        records = chain(*(run.labelled_records() for run in runs), read if files else ())
        trained = train_pipeline(records, settings, from_scratch=from_scratch)
    if threshold is not None:
        trained.tagger.weights = replace(trained.tagger.weights, threshold=threshold)
    save_pipeline(trained.nlp, output)
    print_notes(f"{problem}: {count:,}" for problem, count in sorted(trained.problems.items()))
    print(
        f"Trained on {trained.pairs.total():,} pairs, {trained.pairs[Truth.RELATED]:,} of them "
        f"related. The threshold is {trained.tagger.threshold}."
    )
    print(f"Wrote {output}. Use it with --model {output}, or with spacy.load.")
