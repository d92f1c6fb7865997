"""Stores one text's annotated Docs as bytes.

A DocBin for each text would do, but srsly searches the installed entry points every time that it
packs or unpacks. For short texts that takes as long as annotating them.
"""

import json
import zlib
from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..relation import PAIRED, ROWS, pairing_note

_STRINGS = ["ORTH", "NORM", "LEMMA", "TAG", "POS", "MORPH", "DEP", "ENT_TYPE"]
_NUMBERS = ["SPACY", "HEAD", "ENT_IOB", "SENT_START"]


def pack_docs(docs: Sequence[Doc]) -> bytes:
    """Keeps the token annotation, the candidates, and the span group that they came from."""
    columns = np.concatenate([doc.to_array([*_STRINGS, *_NUMBERS]) for doc in docs]).T
    hashes, positions = np.unique(columns[: len(_STRINGS)].ravel(), return_inverse=True)
    described = []
    for doc in docs:
        note = pairing_note(doc)
        key = note and note.spans_key
        spans = {key: [(s.start, s.end, s.label_) for s in doc.spans[key]]} if key else {}
        ours = [(k, v) for k, v in doc.user_data.items() if isinstance(k, tuple) and _is_ours(k)]
        described.append((len(doc), spans, ours))
    header = json.dumps([[docs[0].vocab.strings[h] for h in hashes.tolist()], described])
    numbers = np.concatenate([positions, columns[len(_STRINGS) :].ravel().view(np.int64)])
    return zlib.compress(header.encode() + b"\n" + numbers.astype("<i4").tobytes(), level=1)


def unpack_docs(data: bytes, vocab: Vocab) -> list[Doc]:
    header, _, body = zlib.decompress(data).partition(b"\n")
    strings, described = json.loads(header)
    numbers = np.frombuffer(body, "<i4").reshape(len(_STRINGS) + len(_NUMBERS), -1).T
    table = numbers.astype(np.int64, order="C").view(np.uint64)
    hashes = np.array([vocab.strings.add(string) for string in strings], np.uint64)
    table[:, : len(_STRINGS)] = hashes[numbers[:, : len(_STRINGS)]]
    docs, start = [], 0
    for length, spans, ours in described:
        rows, start = table[start : start + length], start + length
        doc = Doc(vocab, rows[:, 0].tolist(), (rows[:, len(_STRINGS)] > 0).tolist())  # type: ignore[arg-type]
        doc.from_array([*_STRINGS, *_NUMBERS], rows)  # type: ignore[arg-type, list-item]
        for key, group in spans.items():
            doc.spans[key] = [Span(doc, *span) for span in group]
        doc.user_data.update((tuple(key), value) for key, value in ours)  # type: ignore[misc]
        docs.append(doc)
    return docs


def _is_ours(key: tuple[object, ...]) -> bool:
    return key[1:2] in ((ROWS,), (PAIRED,))
