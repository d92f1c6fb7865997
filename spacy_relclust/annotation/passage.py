"""Annotated Docs, and where they lie in the user's own text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from ..record import Offsets, Record
from ..relation import Relation, get_candidates


@dataclass(frozen=True)
class Passage:
    """A Doc over some of a record's text, whose white space may have been tidied."""

    doc: Doc
    #: For each token, its start and end in the record's text.
    offsets: NDArray[np.int64]
    #: The offsets of given entities, by first token, end and label: they may take in white space.
    given: dict[tuple[int, int, str], Offsets] = field(default_factory=dict)

    def locate(self, span: Span) -> Offsets:
        """Where a span that is not empty lies in the record's text."""
        if self.given and (key := (span.start, span.end, span.label_)) in self.given:
            return self.given[key]
        return int(self.offsets[span.start, 0]), int(self.offsets[span.end - 1, 1])


@dataclass(frozen=True)
class Annotated:
    record: Record
    passages: list[Passage]
    #: What was skipped or adjusted, counted by a phrase that a user can read.
    problems: Counter[str] = field(default_factory=Counter)

    def candidates(self) -> Iterator[tuple[Relation, Offsets, Offsets]]:
        """Every candidate, with where its head and tail lie in the record's text."""
        for passage in self.passages:
            for relation in get_candidates(passage.doc):
                yield relation, passage.locate(relation.head), passage.locate(relation.tail)
