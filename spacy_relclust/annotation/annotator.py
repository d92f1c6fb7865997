"""Runs a spaCy pipeline over records."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from spacy.language import Language
from threadpoolctl import ThreadpoolController

from ..entities.attachment import reattach_names
from ..entities.contacts import find_emails, find_phones
from ..entities.sentences import sentence_flags, set_sentence_flags
from ..entities.settings import BUILT_IN_LABELS
from ..errors import RelclustError
from ..pairing import CONTACT_LABELS, CONTACT_WINDOW, Pairing
from ..pipeline.candidates import entity_labels
from ..record import Record
from ..relation import set_candidates
from .assembly import ENTITIES, JUDGES, assemble
from .drafts import Draft, Drafter
from .excerpts import excerpts
from .pairs import find_candidates, listed_candidates
from .passage import Annotated
from .sentences import Boundary
from .settings import Settings
from .stages import Stage, Stages
from .text import is_binary, tidied

MAX_DOCUMENT = 12_000_000
TOO_LONG = f"documents over {MAX_DOCUMENT // 10**6} million characters skipped"
BINARY = "documents of binary data skipped"
#: The size of a passage, in characters. A text of up to one and a half times this stays whole.
PASSAGE = 50_000
#: The parser and NER take a step in every Doc of a batch at once, so even lengths are faster.
QUICK_PASSAGE = 3_000
BATCH_CHARACTERS = 100_000
#: The parser needs 4 kB for each token of a batch.
BATCH_TOKENS = 25_000
#: A vocabulary only grows, so the pipeline is loaded afresh after this many new strings.
MAX_NEW_STRINGS = 300_000


class Annotator:
    """Turns records into Docs with candidates, in order. `nlp` stands in for `settings.model`.

    A record's result never depends on the records around it. One that cannot be annotated has no
    passages, and its `problems` say why.
    """

    def __init__(self, settings: Settings, nlp: Language | None = None) -> None:
        self.settings = settings
        self._reloads = nlp is None
        self._blas = ThreadpoolController()
        self._load(nlp)

    def _load(self, given: Language | None) -> None:
        settings = self.settings
        #: `notes` say what the pipeline leaves out, and why, for the user to read.
        self.nlp, self.pairing, self.entity_settings, self.notes = assemble(settings, given)
        nlp = self.nlp
        self._stages = Stages(nlp)
        self._judges = [c for name, c in nlp.pipeline if nlp.get_pipe_meta(name).factory in JUDGES]
        self._labels = entity_labels(nlp)
        separable = self._stages.separable and not self.pairing.spans_key
        self._quick = settings.quick and separable
        window = self.pairing.window
        self._drafter = Drafter(
            nlp,
            size=QUICK_PASSAGE if self._quick else PASSAGE,
            overlap=CONTACT_WINDOW if window is None and CONTACT_LABELS & self._labels else window,
            listed=settings.listed_pairs or settings.labelled,
        )
        self._needs_contact = separable and self._every_pair_needs_contact()
        self._string_limit = len(nlp.vocab.strings) + MAX_NEW_STRINGS

    def __call__(self, records: Iterable[Record]) -> Iterator[Annotated]:
        batch: list[Record] = []
        size = 0
        for record in records:
            batch.append(record)
            # The constant stands for a Doc's fixed cost, and bounds a batch of empty texts.
            size += len(record.text) + 100
            if size >= BATCH_CHARACTERS:
                yield from self._isolating_failures(batch)
                batch, size = [], 0
        yield from self._isolating_failures(batch)

    def _isolating_failures(self, records: list[Record]) -> list[Annotated]:
        if self._reloads and len(self.nlp.vocab.strings) > self._string_limit:
            self._load(None)
            gc.collect()  # the old pipeline is held only by its own cycles
        try:
            # More threads only spin: the matrices are small, and each worker has its own core.
            with self._blas.limit(limits=1, user_api="blas"):
                return self._annotate(records)
        except RelclustError:
            raise
        except Exception as error:
            failure = f"documents skipped because the pipeline raised {type(error).__name__}"
        if len(records) == 1:
            return [Annotated(records[0], [], Counter([failure]))]
        return [result for record in records for result in self._isolating_failures([record])]

    def _annotate(self, records: list[Record]) -> list[Annotated]:
        results = [Annotated(record, []) for record in records]
        waiting: list[Draft] = []
        size = 0
        for result in results:
            for draft in self._drafts(result):
                waiting.append(draft)
                size += len(draft.doc)
                if size >= BATCH_TOKENS:
                    self._complete(waiting)
                    waiting, size = [], 0
        self._complete(waiting)
        return results

    def _drafts(self, result: Annotated) -> Iterator[Draft]:
        record = result.record
        if self._is_raw(record):
            self._check_labels()
        if len(record.text) > MAX_DOCUMENT:
            result.problems[TOO_LONG] += 1
        elif record.entities is None and is_binary(record.text):
            result.problems[BINARY] += 1
        elif not (self._needs_contact and self._is_raw(record)) or self._has_contact(record.text):
            yield from self._drafter(result)

    def _complete(self, drafts: list[Draft]) -> None:
        """Annotate, pair and judge, and add the passages to each draft's result."""
        boundaries = self._drafter.boundaries
        scouted = [self._quick and self._is_raw(draft.record) for draft in drafts]
        early, late = self._stages.for_entities(), self._stages.for_syntax()
        self._run([(d, early) for d, scout in zip(drafts, scouted, strict=True) if scout])
        plans: list[tuple[Draft, list[Stage]]] = []
        for draft, scout in zip(drafts, scouted, strict=True):
            if scout:
                plans += [(part, late) for part in excerpts(draft, self.pairing, boundaries)]
            else:
                given, reused = draft.record.entities is not None, bool(draft.record.doc_bytes)
                stages = self._stages.lacking_in(draft.doc, given_entities=given, reused=reused)
                plans.append((draft, stages))
        self._run(plans)
        if self._quick and self.entity_settings.repair_names and self.nlp.lang == "en":
            # The entities were repaired before there was a parse to repair with them.
            for draft, _ in plans:
                if self._is_raw(draft.record):
                    reattach_names(draft.doc)

        docs: Iterable = [self._paired(draft).doc for draft, _ in plans]
        for judge in self._judges:
            docs = judge.pipe(docs) if hasattr(judge, "pipe") else map(judge, docs)
        for (draft, _), doc in zip(plans, docs, strict=True):
            # The vectors are three quarters of a Doc's size.
            doc.tensor = np.zeros((0,), np.float32)
            draft.result.passages.append(draft.passage())

    def _run(self, plans: Sequence[tuple[Draft, list[Stage]]]) -> None:
        for stage in self._stages.all:
            drafts = [draft for draft, stages in plans if stage in stages and len(draft.doc)]
            if drafts:
                for draft, doc in zip(drafts, stage.step([d.doc for d in drafts]), strict=True):
                    draft.doc = doc

    def _paired(self, draft: Draft) -> Draft:
        doc, boundaries = draft.doc, self._drafter.boundaries
        flags = sentence_flags(doc)
        if not doc.has_annotation("DEP") and not flags.all():
            # No component has settled the sentences, so punctuation does.
            is_sure = boundaries.in_doc(doc, draft.text.string) >= Boundary.SURE
            set_sentence_flags(doc, np.where(flags, flags, np.where(is_sure, 1, -1)))
        if self._is_listed(draft.record):
            found = listed_candidates(draft, directed=self.settings.listed_pairs)
        elif draft.record.entities is not None:
            found = find_candidates(draft, replace(self.pairing, spans_key=None), boundaries)
        else:
            found = find_candidates(draft, self.pairing, boundaries)
        set_candidates(doc, *found)
        return draft

    def _is_listed(self, record: Record) -> bool:
        return self.settings.listed_pairs or (self.settings.labelled and not record.exhaustive)

    def _is_raw(self, record: Record) -> bool:
        return record.entities is None and record.doc_bytes is None and not self._is_listed(record)

    def _has_contact(self, string: str) -> bool:
        string, wanted = tidied(string).string, self.entity_settings
        return (wanted.phone and any(find_phones(string))) or (
            wanted.email and any(find_emails(string))
        )

    def _check_labels(self) -> None:
        # Someone else's component may set entities without listing their labels.
        if self._stages.has_unknown_components:
            return
        model, labels = self.settings.model, self._labels
        cure = "Give your own with --terms LABEL=FILE or --patterns"
        if not labels:
            raise RelclustError(f"{model} marks no entities. {cure}, or choose another --model.")
        if unknown := Pairing(self.settings.pairs).labels - labels:
            raise RelclustError(
                f"Nothing marks {', '.join(sorted(unknown))}. The types are "
                f"{', '.join(sorted(labels | set(BUILT_IN_LABELS)))}. {cure}, or correct --pairs."
            )

    def _every_pair_needs_contact(self) -> bool:
        """Whether a text holds no candidate unless our own patterns find a contact in it."""
        others = replace(self.entity_settings, phone=False, email=False).labels.union(
            *(stage.labels for stage in self._stages.all if stage.factory != ENTITIES)
        )
        ours = CONTACT_LABELS - {label.upper() for label in others}
        pairs = self.pairing.pairs
        return bool(pairs) and all(ours & set(pair.split(":")) for pair in pairs)
