"""Cuts a Doc whose entities are known down to the sentences that hold candidates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..entities.sentences import cannot_start_sentence, sentence_flags, set_sentence_flags
from ..pairing import CONTACT_LABELS, Pairing
from .drafts import Draft
from .pairs import MAX_LIST, find_candidates
from .sentences import Boundaries, Boundary
from .text import Text

_CARRIED: list[int | str] = ["NORM", "ENT_IOB", "ENT_TYPE", "ENT_ID", "ENT_KB_ID"]


def excerpts(draft: Draft, pairing: Pairing, boundaries: Boundaries) -> list[Draft]:
    """Only sure boundaries are cut at, so a parser still decides where sentences end."""
    doc = draft.doc
    if not len(doc):
        return []
    flags = sentence_flags(doc)
    opens = (boundaries.in_doc(doc, draft.text.string) >= Boundary.SURE) | (flags == 1)
    set_sentence_flags(doc, np.where(opens, 1, -1))
    # The parser may yet divide a crowded sentence.
    lenient = replace(pairing, max_entities=max(MAX_LIST, pairing.max_entities))
    candidates, _ = find_candidates(draft, lenient, boundaries)
    if not candidates:
        return []

    sentence_of = np.cumsum(opens) - 1
    wanted = np.zeros(sentence_of[-1] + 1, bool)
    for start, end in {(candidate.head.start, candidate.tail.end) for candidate in candidates}:
        wanted[sentence_of[start] : sentence_of[end - 1] + 1] = True
    runs = np.flatnonzero(np.diff(wanted[sentence_of], prepend=False, append=False)).reshape(-1, 2)
    flags[cannot_start_sentence(doc)] = -1
    flags[runs[:, 0]] = 1
    # Pairs that cross sentences must not reach across what was cut out.
    crosses = pairing.window is not None or any(
        entity.label_.upper() in CONTACT_LABELS for entity in doc.ents
    )
    groups = [[run] for run in runs.tolist()] if crosses else [runs.tolist()]
    columns = doc.to_array(["ORTH", "SPACY", "IDX", *_CARRIED])
    return [_excerpt(draft, group, columns, flags) for group in groups]


def _excerpt(
    draft: Draft, runs: Sequence[list[int]], columns: NDArray, flags: NDArray[np.int64]
) -> Draft:
    kept = np.concatenate([np.arange(start, end) for start, end in runs])
    rows = columns[kept]
    doc = Doc(draft.doc.vocab, rows[:, 0].tolist(), rows[:, 1].astype(bool).tolist())
    doc.from_array(_CARRIED, rows[:, 3:])
    set_sentence_flags(doc, flags[kept])
    if draft.doc.tensor.size:
        doc.tensor = draft.doc.tensor[kept]
    starts = np.append(columns[:, 2].astype(np.int64), len(draft.text.string))
    text = Text.joined([draft.text[starts[start] : starts[end]] for start, end in runs])
    return replace(draft, doc=doc, text=text)
