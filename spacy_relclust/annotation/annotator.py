"""Runs a spaCy pipeline over records."""

from collections.abc import Iterable, Iterator

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans, get_words_and_spaces

from ..pairing import GIVEN_ENTITIES, Pairing
from ..record import Record
from ..relation import PairingNote, Relation, set_candidates
from .passage import Annotated, Passage
from .settings import Settings


class Annotator:
    """Turns records into Docs with candidates, in order. `nlp` stands in for `settings.model`."""

    def __init__(self, settings: Settings, nlp: Language | None = None) -> None:
        self.settings = settings
        self.nlp = nlp = nlp or spacy.load(settings.model)
        #: What the pipeline leaves out, and why, for the user to read.
        self.notes: list[str] = []
        if settings.rules:
            nlp.add_pipe("relation_ruler").from_disk(settings.rules)  # type: ignore[attr-defined]
        elif settings.filter and not any(n.startswith("relation_") for n in nlp.pipe_names):
            nlp.add_pipe("relation_filter")
            nlp.add_pipe("relation_tagger")

    def __call__(self, records: Iterable[Record]) -> Iterator[Annotated]:
        for record in records:
            yield self._annotate(record)

    def _annotate(self, record: Record) -> Annotated:
        nlp, settings = self.nlp, self.settings
        if record.tokens is None:
            doc = nlp.make_doc(record.text)
        else:
            doc = Doc(nlp.vocab, *get_words_and_spaces(record.tokens, record.text))
        given = [
            doc.char_span(e.start, e.end, e.label, alignment_mode="expand")
            for e in record.entities or ()
        ]
        if record.entities is not None:
            doc.spans[GIVEN_ENTITIES] = given
            doc.set_ents(filter_spans(span for span in given if span.label_))
            for token in doc[1:]:
                if token.nbor(-1).text not in ".!?" and not token.nbor(-1).is_space:
                    token.is_sent_start = False
        for name, component in nlp.pipeline:
            if not name.startswith("relation_") and (name != "ner" or record.entities is None):
                doc = component(doc)
        if settings.listed_pairs or (settings.labelled and not record.exhaustive):
            ends = [(pair.head, pair.tail) for pair in record.relations]
            if not settings.listed_pairs:
                ends = [(h, t) if given[h] <= given[t] else (t, h) for h, t in ends]
            pairs = [Relation(given[h], given[t]) for h, t in dict.fromkeys(ends)]
            set_candidates(doc, pairs, PairingNote(GIVEN_ENTITIES))
        else:
            Pairing(settings.pairs, settings.window)(doc)
        for name, component in nlp.pipeline:
            if name.startswith("relation_"):
                doc = component(doc)
        offsets = np.array([(t.idx, t.idx + len(t)) for t in doc], dtype=np.int64).reshape(-1, 2)
        return Annotated(record, [Passage(doc, offsets)])
