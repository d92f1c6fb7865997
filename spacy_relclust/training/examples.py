"""Annotated records as examples for the tagger."""

from collections.abc import Iterator

from ..annotation.gold import gold_pairs
from ..annotation.passage import Annotated
from ..record import Offsets, Record
from ..tagging.fitting import LabelledDoc, Truth


def labelled_docs(annotated: Annotated) -> Iterator[LabelledDoc]:
    """Each passage, with those of its candidates whose truth the record states."""
    errors = _entity_errors(annotated.record)
    known = [
        (
            pair.candidates[0],
            Truth.RELATED
            if pair.facts
            else Truth.ENTITY_ERROR
            if (pair.first, pair.second) in errors
            else Truth.UNRELATED,
        )
        for pair in gold_pairs(annotated)
        if pair.candidates
    ]
    for passage in annotated.passages:
        own = [entry for entry in known if entry[0].doc is passage.doc]
        yield LabelledDoc(passage.doc, [c for c, _ in own], [truth for _, truth in own])


def _entity_errors(record: Record) -> set[tuple[Offsets, ...]]:
    """The listed pairs that carry "entity_error": true."""
    entities = [(entity.start, entity.end) for entity in record.entities or ()]
    return {
        tuple(sorted((entities[pair.head], entities[pair.tail])))
        for pair, given in zip(record.relations, record.given.get("relations") or (), strict=False)
        if given.get("entity_error")
    }
