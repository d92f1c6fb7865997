"""Labelled records as a corpus for `spacy train` and `spacy assemble`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from ..annotation.annotator import Annotator
from ..annotation.gold import gold_pairs
from ..annotation.passage import Annotated, Passage
from ..annotation.settings import Settings
from ..errors import RelclustError
from ..formats.inputs import read_records
from ..pipeline.tagger import ENTITY_ERROR
from ..record import Offsets, Record
from ..relation import Relation, set_candidates
from ..tagging.fitting import Truth
from .examples import labelled_docs

_REJECTED_BY = {Truth.RELATED: None, Truth.UNRELATED: "gold", Truth.ENTITY_ERROR: ENTITY_ERROR}


@registry.readers("spacy_relclust.records.v1")
def create_records_reader(path: Path | None) -> Callable[[Language], Iterable[Example]]:
    if path is None:
        raise RelclustError("The records have no path. Give --paths.train and --paths.dev.")
    return partial(_read, Path(path))


def _read(path: Path, nlp: Language) -> Iterator[Example]:
    return examples_from(read_records(path), nlp)


def examples_from(records: Iterable[Record], nlp: Language) -> Iterator[Example]:
    """Both Docs of an example have the given entities and the labelled pairs as candidates.

    In the reference, the unrelated ones are rejected.
    """
    bare = spacy.blank(nlp.vocab.lang, vocab=nlp.vocab)
    bare.tokenizer = nlp.tokenizer
    annotate = Annotator(Settings(filter=False, labelled=True), bare)
    for annotated in annotate(record for record in records if record.entities is not None):
        for passage, labelled in zip(annotated.passages, labelled_docs(annotated), strict=True):
            reference = passage.doc.copy()
            gold = [
                replace(candidate, rejected_by=_REJECTED_BY[truth])
                for candidate, truth in zip(labelled.candidates, labelled.truth, strict=True)
            ]
            set_candidates(reference, [*gold, *_never_paired(annotated, passage)])
            yield Example(passage.doc, reference)


def _never_paired(annotated: Annotated, passage: Passage) -> Iterator[Relation]:
    """True relations that are no candidates, such as across sentences. They count as missed."""
    starts, ends = passage.offsets.T

    def span(doc: Doc, offsets: Offsets) -> Span:
        return doc[np.searchsorted(ends, offsets[0], "right") : np.searchsorted(starts, offsets[1])]

    for pair in gold_pairs(annotated):
        if pair.facts and not pair.candidates:
            first, second = span(passage.doc, pair.first), span(passage.doc, pair.second)
            if len(first) and len(second):
                yield Relation(first, second)
