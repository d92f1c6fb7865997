"""Reads and sets sentence starts, and undoes those that an unusual name provokes."""

import numpy as np
from numpy.typing import NDArray
from spacy.strings import StringStore
from spacy.tokens import Doc

_OPENING_BRACKETS = np.array([StringStore()[bracket] for bracket in "<(["], np.uint64)


def cannot_start_sentence(doc: Doc) -> NDArray[np.bool_]:
    """True inside an entity, and after an opening bracket."""
    words, iob = doc.to_array(["ORTH", "ENT_IOB"]).T
    barred = iob == 1
    barred[1:] |= (words[:-1, None] == _OPENING_BRACKETS).any(axis=1)
    return barred


def join_false_sentences(doc: Doc) -> None:
    starts = sentence_flags(doc) == 1
    for start in np.flatnonzero(starts & cannot_start_sentence(doc)).tolist():
        if doc.has_annotation("DEP"):
            root = doc[start].sent.root
            root.head = doc[start - 1].sent.root
            root.dep_ = "dep"
        else:
            doc[start].is_sent_start = False


def sentence_flags(doc: Doc) -> NDArray[np.int64]:
    """For each token: 1 if it starts a sentence, -1 if it does not, 0 if that is still open."""
    return doc.to_array("SENT_START").astype(np.int64)


def set_sentence_flags(doc: Doc, flags: NDArray[np.integer]) -> None:
    doc.from_array("SENT_START", flags.astype(np.int64).view(np.uint64))  # type: ignore[arg-type]
