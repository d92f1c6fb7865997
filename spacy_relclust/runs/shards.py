"""The work that a worker does on one shard. Local processes and Dask both call these."""

import json
import threading
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any, NamedTuple

from ..annotation.annotator import Annotator
from ..annotation.fingerprint import fingerprint
from ..annotation.passage import Annotated, Passage
from ..annotation.settings import Settings
from ..clustering.items import MARGIN, wordings_of
from ..errors import RelclustError
from ..relation import Relation, get_candidates, set_candidates
from .ingest import UNFILTERED
from .output import Finding
from .packing import pack_docs
from .relations import relation_key
from .workers import Shard

# A Dask worker may have several threads, and a spaCy pipeline serves one at a time.
_PIPELINE_LOCK = threading.Lock()


class Stored(NamedTuple):
    """One record's annotation, ready for the database."""

    #: Rows of the table `candidates`, from `key` on.
    candidates: list[tuple[Any, ...]]
    #: The Docs that hold them, in the same order.
    passages: bytes | None
    problems: dict[str, int]
    pipeline: dict[str, Any]


class Extracted(NamedTuple):
    findings: list[Finding]
    problems: dict[str, int]
    notes: list[str]


def annotate_for_run(settings: Settings, expected: str, shard: Shard) -> list[Stored]:
    annotator, results = _annotate(settings, expected, shard)
    pipeline = {
        "lang": annotator.nlp.lang,
        "notes": annotator.notes,
        "pairing": asdict(annotator.pairing),
        "entity_settings": annotator.entity_settings and annotator.entity_settings.to_json(),
    }
    stored = []
    for annotated in results:
        rows: list[tuple[Any, ...]] = []
        docs = []
        for passage in annotated.passages:
            if candidates := get_candidates(passage.doc):
                if annotated.record.given.get(UNFILTERED):
                    candidates = [replace(c, rejected_by=None) for c in candidates]
                    set_candidates(passage.doc, candidates)
                rows.extend(_candidate_rows(annotated.record.text, passage, candidates))
                docs.append(passage.doc)
        blob = pack_docs(docs) if rows else None
        stored.append(Stored(rows, blob, dict(annotated.problems), pipeline))
    return stored


def annotate_for_output(settings: Settings, expected: str, shard: Shard) -> list[Extracted]:
    annotator, results = _annotate(settings, expected, shard)
    extracted = []
    for annotated in results:
        findings = []
        for r, head, tail in annotated.candidates():
            if r.rejected_by is None:
                details = {"score": r.score, "rule": r.rule, "status": r.status}
                findings.append(
                    Finding((*head, r.head.label_), (*tail, r.tail.label_), r.label, details)
                )
            elif r.status == "negated":
                annotated.problems["negated or denied relations left out"] += 1
        extracted.append(Extracted(findings, dict(annotated.problems), annotator.notes))
    return extracted


def _annotate(settings: Settings, expected: str, shard: Shard) -> tuple[Annotator, list[Annotated]]:
    with _PIPELINE_LOCK:
        annotator = _annotator(settings, expected)
        return annotator, list(annotator(shard))


@lru_cache(maxsize=1)
def _annotator(settings: Settings, expected: str) -> Annotator:
    if fingerprint(settings) != expected:
        raise RelclustError(
            "A worker's model, term files or spacy-relclust differ from those that the command "
            "started with. Give every worker the same versions, under the same paths."
        )
    return Annotator(settings)


def _candidate_rows(
    text: str, passage: Passage, candidates: list[Relation]
) -> Iterator[tuple[Any, ...]]:
    doc = passage.doc
    starts, ends = passage.offsets.T.tolist()
    breaks = [0, *(doc.to_array("SENT_START") == 1).nonzero()[0].tolist(), len(doc)]
    wordings = iter(wordings_of(c for c in candidates if c.rejected_by is None))
    for candidate in candidates:
        first, second = candidate.first, candidate.second
        a, b = starts[first.start], ends[first.end - 1]
        c, d = starts[second.start], ends[second.end - 1]
        opening = starts[breaks[bisect_right(breaks, first.start) - 1]]
        closing = ends[breaks[bisect_right(breaks, max(first.end, second.end) - 1)] - 1]
        kind = (first.label_, second.label_, candidate.head_first)
        yield (
            relation_key(text[a:b], text[b:c], text[c:d], *kind),
            *(max(opening, a - MARGIN), a, b, c, d, min(closing, max(b, d) + MARGIN)),
            *kind,
            *(candidate.label, candidate.rule, candidate.score, candidate.rejected_by),
            json.dumps(next(wordings)) if candidate.rejected_by is None else None,
        )
