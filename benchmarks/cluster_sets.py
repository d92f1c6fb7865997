"""Labelled sets as what a clusterer takes and what `score_clusters` compares it with."""

from pathlib import Path
from typing import NamedTuple

from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.gold import gold_pairs
from spacy_relclust.annotation.settings import Settings
from spacy_relclust.clustering.items import Item, items_of
from spacy_relclust.formats.inputs import read_records

#: The listed pairs in text order, since real text does not say which mention is the head.
UNFILTERED = Settings(filter=False, labelled=True)


class LabelledSet(NamedTuple):
    items: list[Item]
    #: Each item's relation label, or None for an unrelated pair.
    reference: list[str | None]
    #: The stage that rejected each item, or None.
    rejected_by: list[str | None]


def labelled_set(files: Path, settings: Settings = UNFILTERED) -> LabelledSet:
    found = LabelledSet([], [], [])
    for annotated in Annotator(settings)(read_records(files)):
        for pair in gold_pairs(annotated):
            for relation in pair.candidates:
                found.items.extend(items_of([relation]))
                found.reference.append(min((fact.label for fact in pair.facts), default=None))
                found.rejected_by.append(relation.rejected_by)
    return found
