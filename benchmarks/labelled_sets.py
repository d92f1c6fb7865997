"""The public labelled sets, annotated once so that several cascades can be scored on them."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.passage import Annotated
from spacy_relclust.annotation.settings import Settings
from spacy_relclust.evaluation.pairs import PairReport, score_pairs
from spacy_relclust.formats.inputs import read_records
from spacy_relclust.relation import Relation, get_candidates, set_candidates

#: Each set's files in the data folder, with {} for the split.
SETS = {
    "CoNLL04": ["conll04/{}"],
    "CrossRE news + politics": ["crossre/news-{}", "crossre/politics-{}"],
    "CrossRE music, science, AI": ["crossre/music-{}", "crossre/science-{}", "crossre/ai-{}"],
    "person_phone": ["person_phone/{}"],
    "position_org": ["position_org/{}"],
}


@cache
def annotator() -> Annotator:
    return Annotator(Settings(filter=False, labelled=True))


@cache
def annotated_set(data: Path, name: str, *splits: str) -> list[Annotated]:
    paths = [data / f"{file.format(split)}.jsonl.gz" for file in SETS[name] for split in splits]
    return list(annotator()(read_records(path for path in paths if path.exists())))


def component(factory: str, **config: object) -> Any:
    return spacy.blank("en").create_pipe(factory, config=config)


def docs_of(annotated: Iterable[Annotated]) -> list[Doc]:
    return [passage.doc for item in annotated for passage in item.passages]


def score_cascade(annotated: list[Annotated], cascade: Sequence[Any]) -> PairReport:
    docs = docs_of(annotated)
    for doc in docs:
        set_candidates(doc, [Relation(c.head, c.tail) for c in get_candidates(doc)])
    for stage in cascade:
        docs = list(stage.pipe(docs))
    return score_pairs(annotated, mistakes=0)
