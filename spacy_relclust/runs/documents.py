"""Reads a run back document by document: as output, as labelled records, or as Docs."""

import json
import sqlite3
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ..record import Record
from .output import Finding, Mention, output_record
from .store import Store
from .view import View

if TYPE_CHECKING:
    from ..annotation.gold import Fact
    from ..relation import Relation


class JudgedCandidate(NamedTuple):
    id: int
    #: The same for all candidates of one text.
    document: int
    relation: "Relation"
    cluster: int | None
    #: None if nobody has decided; empty if the mentions are unrelated.
    facts: "frozenset[Fact] | None"
    #: Whether `facts` rests on the verdict of its cluster alone.
    by_cluster: bool


def output_records(store: Store, view: View, *, rejected: bool) -> Iterator[dict[str, Any]]:
    for fields, text, rows in _documents(store):
        findings = []
        for row in rows:
            outcome = view.outcome(row)
            if outcome.rejected_by is None or rejected:
                label = None if outcome.rejected_by else outcome.name or row["label"]
                details = {
                    "score": row["score"],
                    "cluster": outcome.cluster,
                    "signature": outcome.signature,
                    "rule": row["rule"],
                    "rejected_by": outcome.rejected_by,
                }
                findings.append(Finding(*_ends(row, outcome.head_first), label, details))
        yield output_record(fields, text, findings)


def labelled_records(store: Store, view: View, *, by_cluster: bool) -> Iterator[Record]:
    for fields, text, rows in _documents(store):
        findings = []
        for row in rows:
            outcome = view.outcome(row)
            reference = outcome.own and outcome.own.reference
            if outcome.is_related is not None and (by_cluster or not outcome.by_cluster):
                label = (reference or outcome.name or row["label"]) if outcome.is_related else None
                findings.append(Finding(*_ends(row, outcome.head_first), label, {}))
        if findings:
            # The unjudged mentions stay, since what lies between a pair is evidence too.
            unjudged = [Finding(*_ends(row, True), None, {}) for row in rows]
            data = output_record(fields, text, findings + unjudged)
            yield Record.from_json({**data, "relations": data["relations"][: len(findings)]})


def judged_candidates(store: Store, view: View) -> Iterator[JudgedCandidate]:
    import spacy

    from ..annotation.gold import Fact
    from ..relation import get_candidates
    from .packing import unpack_docs

    vocab = spacy.blank(store.get("pipeline").get("lang", "xx")).vocab
    for text_id, passages in store.db.execute(
        """SELECT text_id, passages FROM annotations JOIN texts ON texts.id = text_id
        WHERE passages IS NOT NULL AND text_id IN (SELECT text_id FROM documents) ORDER BY key"""
    ):
        docs = unpack_docs(passages, vocab)
        relations = [relation for doc in docs for relation in get_candidates(doc)]
        for row, relation in zip(_candidates(store, text_id), relations, strict=True):
            outcome = view.outcome(row)
            facts = None if outcome.facts is None else frozenset(map(Fact._make, outcome.facts))
            yield JudgedCandidate(
                row["id"], text_id, relation, outcome.cluster, facts, outcome.by_cluster
            )


def _documents(store: Store) -> Iterator[tuple[dict[str, Any], str, list[sqlite3.Row]]]:
    for text_id, fields, text in store.db.execute(
        "SELECT text_id, fields, text FROM documents JOIN texts ON id = text_id ORDER BY position"
    ):
        yield json.loads(fields), text, _candidates(store, text_id)


def _candidates(store: Store, text_id: int) -> list[sqlite3.Row]:
    query = "SELECT * FROM candidates WHERE text_id = ? ORDER BY id"
    return store.db.execute(query, (text_id,)).fetchall()


def _ends(row: sqlite3.Row, head_first: bool) -> tuple[Mention, Mention]:
    first = row["first_start"], row["first_end"], row["first_type"]
    second = row["second_start"], row["second_end"], row["second_type"]
    return (first, second) if head_first else (second, first)
