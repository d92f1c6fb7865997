"""Splits tokens, so that an entity can start or end where the tokenizer saw no boundary."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from .sentences import sentence_flags, set_sentence_flags


def split_tokens_at(doc: Doc, offsets: Iterable[int]) -> None:
    """Make each character offset a token boundary. Entities and span groups keep their text."""
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
    cuts: dict[int, set[int]] = defaultdict(set)
    for offset in offsets:
        i = int(starts.searchsorted(offset, "right")) - 1
        if starts[i] < offset < starts[i] + lengths[i]:
            cuts[i].add(int(offset - starts[i]))
    if not cuts:
        return
    groups = {
        key: [(s.start_char, s.end_char, s.label, s.kb_id, s.id) for s in group]
        for key, group in doc.spans.items()
    }
    # Without a parse, spaCy's retokenizer forgets which tokens start a sentence.
    parsed = doc.has_annotation("DEP")
    flags = sentence_flags(doc)
    # The retokenizer would copy the whole tensor once for each split.
    tensor, doc.tensor = doc.tensor, np.zeros((0,), np.float32)
    with doc.retokenize() as retokenizer:
        for i, inside in cuts.items():
            token = doc[i]
            pieces = [token.text[a:b] for a, b in pairwise([0, *sorted(inside), len(token)])]
            heads = [(token, 0)] * len(pieces)
            if token.head.i != i:
                heads[0] = token.head  # type: ignore[call-overload]
            retokenizer.split(token, pieces, heads)  # type: ignore[arg-type]
    new_starts = doc.to_array("IDX").astype(np.int64)
    origins = starts.searchsorted(new_starts, "right") - 1
    if len(tensor) == len(starts):
        doc.tensor = tensor[origins]
    if not parsed:
        doc.from_array("HEAD", np.zeros(len(doc), np.uint64))  # type: ignore[arg-type]
        inner = -1 if flags[1:].any() else 0
        set_sentence_flags(doc, np.where(starts[origins] == new_starts, flags[origins], inner))
    for key, spans in groups.items():
        for i, (start, end, label, kb_id, span_id) in enumerate(spans):
            doc.spans[key][i] = doc.char_span(start, end, label, kb_id, span_id=span_id)
