"""Copies a corpus into a run, so that bad input shows before any costly work starts."""

import heapq
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

from ..errors import RelclustError
from ..record import Record
from .store import Store, content_key

#: Marks a stored record whose candidates stay, whatever the filter and the tagger say.
UNFILTERED = "unfiltered"
_CONTENT_FIELDS = ("entities", "relations", "tokens")


@dataclass(frozen=True)
class Corpus:
    documents: int
    #: Documents that sampling left out.
    unsampled: int
    #: Changes with any document, with their order, and with the settings that annotate them.
    digest: str


def as_records(documents: Iterable[Record | dict[str, Any] | str]) -> Iterator[Record]:
    """Texts and JSON objects as records. One that has no id gets its position, from 1."""
    if isinstance(documents, str):
        raise RelclustError("Pass a list of texts, or read_records(path), not one string.")
    position = 0
    for position, given in enumerate(documents, 1):
        if isinstance(given, Record):
            yield replace(given, id=str(position)) if given.id == "" else given
        else:
            data = {"text": given} if isinstance(given, str) else given
            yield Record.from_json(data, origin=f"document {position}", default_id=str(position))
    if not position:
        raise RelclustError("The input holds no documents. Check its path and its format.")


def stage(
    store: Store,
    records: Iterable[Record],
    fingerprint: str,
    sample: int | None,
    is_unfiltered: Callable[[Record], bool] = lambda record: False,
) -> Corpus:
    """Store the texts that are new, and list the corpus in the temporary table `staged`.

    The run's finished tables are not touched. `offered` lists unsampled texts too, whose
    annotation is worth keeping.
    """
    digest = blake2b()
    with store.transaction(write=True) as db:
        db.execute("CREATE TEMP TABLE staged (position INTEGER PRIMARY KEY, text_id, fields)")
        db.execute("CREATE TEMP TABLE offered (key BLOB PRIMARY KEY) WITHOUT ROWID")
        offered = 0

        def keyed() -> Iterator[tuple[int, bytes, str, Record]]:
            nonlocal offered
            for offered, record in enumerate(records, 1):
                content = _content(record, is_unfiltered(record))
                key = record_key(fingerprint + content, record)
                db.execute("INSERT OR IGNORE INTO offered VALUES (?)", (key,))
                yield offered, key, content, record

        chosen: Iterable[tuple[int, bytes, str, Record]] = keyed()
        if sample is not None:
            # By hash: random, yet the same every time, and a larger sample holds a smaller one.
            chosen = sorted(heapq.nsmallest(sample, chosen, key=lambda e: content_key(e[3].text)))
        for position, key, content, record in chosen:
            db.execute(
                "INSERT OR IGNORE INTO texts VALUES (NULL, ?, ?, ?, ?)",
                (key, content, record.doc_bytes, record.text),
            )
            fields = json.dumps(own_fields(record))
            db.execute(
                "INSERT INTO staged SELECT ?, id, ? FROM texts WHERE key = ?",
                (position, fields, key),
            )
            digest.update(key + fields.encode())
        documents = store.value("SELECT count(*) FROM staged")
    digest.update(str(offered).encode())
    return Corpus(documents, offered - documents, digest.hexdigest())


def record_key(prefix: str, record: Record) -> bytes:
    parts = f"{prefix}\x1f{record.text}".encode() + (record.doc_bytes or b"")
    return blake2b(parts, digest_size=16).digest()


def own_fields(record: Record) -> dict[str, Any]:
    """What output repeats of a record, apart from its text."""
    fields = record.to_json() | record.given | {"id": record.id}
    return {k: v for k, v in fields.items() if k not in ("text", "relations", "exhaustive")}


def pending(store: Store) -> tuple[list[int], int]:
    """The ids of the staged texts that have no annotation yet, and their total length."""
    rows = store.db.execute(
        """SELECT id, length(text) FROM texts
        WHERE id IN (SELECT text_id FROM staged EXCEPT SELECT text_id FROM annotations)"""
    ).fetchall()
    return [row[0] for row in rows], sum(row[1] for row in rows)


def stored_record(store: Store, text_id: int) -> Record:
    query = "SELECT content, doc, text FROM texts WHERE id = ?"
    content, doc_bytes, text = store.db.execute(query, (text_id,)).fetchone()
    record = Record.from_json({**json.loads(content), "id": text_id, "text": text})
    return replace(record, doc_bytes=doc_bytes)


def _content(record: Record, unfiltered: bool) -> str:
    """All that annotation reads besides the text. Labels are left out: it never reads them."""
    data = record.to_json()
    if "relations" in data:
        data["relations"] = [{"head": r.head, "tail": r.tail} for r in record.relations]
    content = {name: data[name] for name in _CONTENT_FIELDS if name in data}
    return json.dumps(content | {UNFILTERED: True} if unfiltered else content)
