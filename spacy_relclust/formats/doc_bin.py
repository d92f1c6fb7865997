"""spaCy's DocBin, with the labels of spaCy's rel_component tutorial where a Doc has them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import srsly
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..record import Record
from .labelled import Link, Mention, labelled_fields
from .rows import row_record
from .source import Source
from .table import json_value

#: `doc._.rel` maps the first tokens of two entities to a score for each label.
_REL: Any = ("._.", "rel", None, None)
_REL_THRESHOLD = 0.5
_RECORD_FIELDS = ("text", "entities", "relations", "tokens", "exhaustive", "rel")


def read(source: Source) -> Iterator[Record]:
    # A Doc's text is no column, whatever the other inputs call theirs.
    source = replace(source, options=replace(source.options, text_column=None))
    for number, doc in enumerate(DocBin().from_bytes(source.stream.read()).get_docs(Vocab()), 1):
        row = _own_fields(doc) | {"text": doc.text}
        if _REL in doc.user_data:
            row |= _labels(source, doc, f"{source.shown}:{number}")
        for record in row_record(source, row, number):
            yield replace(record, doc_bytes=_stable_bytes(doc))


def _own_fields(doc: Doc) -> dict[str, Any]:
    """The Doc's plain user data and Doc-level extensions."""
    fields = {}
    for key, value in doc.user_data.items():
        name = key[1] if isinstance(key, tuple) and key[2:] == (None, None) else key
        if isinstance(name, str) and name not in _RECORD_FIELDS:
            fields[name] = json_value(value)
    return fields


def _labels(source: Source, doc: Doc, origin: str) -> dict[str, Any]:
    mentions = {ent.start: Mention(ent.start_char, ent.end_char, ent.label_) for ent in doc.ents}
    links = [
        Link(head, tail, label)
        for (head, tail), scores in (doc.user_data[_REL] or {}).items()
        for label, score in scores.items()
        if score >= _REL_THRESHOLD
    ]
    return labelled_fields(doc.text, mentions, links, source.report, origin, exhaustive=True)


def _stable_bytes(doc: Doc) -> bytes:
    # `Doc.to_bytes` lists the strings in an order that changes with the hash seed, and a run
    # would take the same Doc for a new one.
    data = doc.to_dict(exclude=["tensor", "user_data"])
    return srsly.msgpack_dumps(data | {"strings": sorted(data["strings"])})
