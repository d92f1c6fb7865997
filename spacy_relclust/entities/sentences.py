"""Undoes the sentence breaks that an unusual name provokes, which would part it from its pair."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string
from spacy.tokens import Doc

_OPENING_BRACKETS = np.array([hash_string(bracket) for bracket in "<(["], np.uint64)


def cannot_start_sentence(doc: Doc) -> NDArray[np.bool_]:
    """True inside an entity, and after an opening bracket."""
    words, iob = doc.to_array(["ORTH", "ENT_IOB"]).T
    barred = iob == 1
    barred[1:] |= (words[:-1, None] == _OPENING_BRACKETS).any(axis=1)
    return barred


def join_false_sentences(doc: Doc) -> None:
    starts = doc.to_array("SENT_START") == 1
    join_sentences(doc, np.flatnonzero(starts & cannot_start_sentence(doc)).tolist())


def join_sentences(doc: Doc, starts: Iterable[int]) -> None:
    """Make each sentence that starts at one of these tokens a part of the one before."""
    for start in starts:
        if doc.has_annotation("DEP"):
            root = doc[start].sent.root
            root.head = doc[start - 1].sent.root
            root.dep_ = "dep"
        else:
            doc[start].is_sent_start = False
