"""Swaps a Doc for a twin over its tidied text, and back again once that is annotated."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span

from ..entities.sentences import set_sentence_flags
from ..relation import Relation, get_candidates, pairing_note, set_candidates
from .drafts import doc_of_tokens
from .sentences import Boundaries, Boundary
from .text import Text, tidied, without_long_words

#: In a twin's `user_data`: the user's text, and `Text.source` as bytes.
_ORIGINAL = "rel_original"
_CARRIED = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB", "ENT_TYPE", "ENT_ID", "ENT_KB_ID")
#: As spaCy's English pipelines annotate white space.
_OF_A_GAP = {"TAG": "_SP", "POS": "SPACE", "MORPH": "", "DEP": "dep"}
_INSIDE, _OUTSIDE = 1, 2


class Unwrapper:
    """A Doc that already has annotation is left alone, because its twin would have none."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp

    @cached_property
    def _boundaries(self) -> Boundaries:
        return Boundaries(self.nlp)

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) < 2 or doc.spans or any(map(doc.has_annotation, (*_CARRIED, "SENT_START"))):
            return doc
        original = doc.text
        text = tidied(original)
        if isinstance(self.nlp.tokenizer, Tokenizer):
            text = without_long_words(text, (), Counter())
        if text.string != original:
            doc = _in_place_of(doc, self.nlp.make_doc(text.string))
            doc.user_data[_ORIGINAL] = (original, text.source.tobytes())
        if "\n" in text.string:
            set_sentence_flags(doc, self._boundaries.in_doc(doc, text.string) == Boundary.PARAGRAPH)
        return doc


def rewrapped(twin: Doc) -> Doc:
    """The same tokens over the user's text, with a token for each gap that tidying closed."""
    if _ORIGINAL not in twin.user_data:
        return twin
    original, source = twin.user_data.pop(_ORIGINAL)
    text = Text(twin.text, np.frombuffer(source, np.int32))
    extents = text.token_offsets(twin)
    # White space reaches to the next token, so that CRLF stays in one piece.
    is_space = twin.to_array("IS_SPACE").astype(bool)
    extents[is_space, 1] = np.append(extents[1:, 0], len(original))[is_space]
    doc = _in_place_of(twin, doc_of_tokens(twin.vocab, original, extents.tolist()))
    places = doc.to_array("IDX").astype(np.int64).searchsorted(extents[:, 0])
    if len(twin):
        _copy_tokens(twin, doc, places)

    def moved(span: Span) -> Span:
        start, last = places[[span.start, span.end - 1]].tolist()
        return Span(doc, start, last + 1, span.label, kb_id=span.kb_id, span_id=span.id)

    def moved_relation(relation: Relation) -> Relation:
        at = text.source[relation.first.start_char :]
        marks = relation.marks and tuple(
            (int(at[start] - at[0]), int(at[end - 1] - at[0]) + 1) for start, end in relation.marks
        )
        return replace(relation, head=moved(relation.head), tail=moved(relation.tail), marks=marks)

    for key, group in twin.spans.items():
        doc.spans[key] = list(map(moved, group))
        doc.spans[key].attrs.update(group.attrs)
    if note := pairing_note(twin):
        set_candidates(doc, map(moved_relation, get_candidates(twin)), note)
    return doc


def _in_place_of(old: Doc, new: Doc) -> Doc:
    new.user_data, new.cats = dict(old.user_data), old.cats
    new._context = old._context  # of `nlp.pipe(as_tuples=True)`
    return new


def _copy_tokens(twin: Doc, doc: Doc, places: NDArray[np.intp]) -> None:
    """`places` says where each of the twin's tokens is. A gap hangs on the token before it."""
    positions = np.arange(len(doc))
    origins = np.maximum(places.searchsorted(positions, "right") - 1, 0)
    is_gap = places[origins] != positions
    columns = {name: twin.to_array(name)[origins] for name in _CARRIED if twin.has_annotation(name)}
    following = np.minimum(origins + 1, len(twin) - 1)
    in_entity = (twin.to_array("ENT_IOB")[following] == _INSIDE) & (places[following] > positions)
    in_entity &= positions > places[0]
    for name, column in columns.items():
        if name.startswith("ENT_"):
            column[is_gap & ~in_entity] = 0
        elif name == "LEMMA":
            column[is_gap] = doc.to_array("ORTH")[is_gap]
        else:
            column[is_gap] = doc.vocab.strings.add(_OF_A_GAP[name])
    if "ENT_IOB" in columns:
        columns["ENT_IOB"][is_gap] = np.where(in_entity, _INSIDE, _OUTSIDE)[is_gap]
    if "DEP" in columns:
        heads = np.arange(len(twin)) + twin.to_array("HEAD").astype(np.int64)
        heads = places[np.where(is_gap, origins, heads[origins])]
        columns["HEAD"] = (heads - positions).view(np.uint64)
    else:
        flags = twin.to_array("SENT_START").astype(np.int64)
        flags = np.where(is_gap, -1 if flags[1:].any() else 0, flags[origins])
        columns["SENT_START"] = flags.view(np.uint64)
    doc.from_array(list(columns), np.stack([*columns.values()], axis=1))  # type: ignore[arg-type]
    if len(twin.tensor) == len(twin):
        doc.tensor = twin.tensor[origins]
