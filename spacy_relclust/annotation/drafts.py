"""From a record to the Docs that the pipeline starts from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span
from spacy.util import filter_spans
from spacy.vocab import Vocab

from ..entities.sentences import sentence_flags, set_sentence_flags
from ..entities.tokens import split_tokens_at
from ..pairing import GIVEN_ENTITIES
from ..record import Offsets, Record
from .passage import Annotated, Passage
from .sentences import Boundaries, Boundary
from .text import Text, merged, pieces, tidied, without_long_words

MISALIGNED = "given entities whose edges split a token"
#: Room for the second mention of a pair that reaches into the next piece.
_LONGEST_MENTION = 30


@dataclass
class Draft:
    """A Doc on its way through the pipeline."""

    doc: Doc
    text: Text
    #: Where its passage and its problems go.
    result: Annotated
    #: Pairs that start at or after this offset in the record belong to the next piece.
    owned_until: int
    #: The given entities in this Doc, by their position in the record.
    given: dict[int, Span] = field(default_factory=dict)

    @property
    def record(self) -> Record:
        return self.result.record

    def passage(self) -> Passage:
        entities = self.record.entities or ()
        given = {
            (span.start, span.end, span.label_): (entities[i].start, entities[i].end)
            for i, span in self.given.items()
        }
        return Passage(self.doc, self.text.token_offsets(self.doc), given)


class Drafter:
    """Tidies, cuts and tokenizes. A piece reaches `overlap` tokens into the next one."""

    def __init__(self, nlp: Language, *, size: int, overlap: int | None, listed: bool) -> None:
        self.nlp = nlp
        self.size = size
        #: Whether the candidates may be listed pairs, which no cut must part.
        self.listed = listed
        words = 0 if overlap is None else overlap + 2 * _LONGEST_MENTION
        self._overlap = re.compile(rf"(?:\S+\s*){{0,{words}}}")

    @cached_property
    def boundaries(self) -> Boundaries:
        return Boundaries(self.nlp)

    def __call__(self, result: Annotated) -> Iterator[Draft]:
        record, problems = result.record, result.problems
        entities = record.entities or ()
        if record.doc_bytes is not None:
            doc = Doc(self.nlp.vocab).from_bytes(record.doc_bytes)
            draft = Draft(doc, Text.verbatim(record.text), result, len(record.text))
            yield self._with_entities(draft, list(range(len(entities))))
            return
        # Given tokens and entities may consist of the very characters that would be removed.
        is_raw = record.tokens is None and record.entities is None
        text = tidied(record.text, plain_characters=is_raw)
        extents = [(entity.start, entity.end) for entity in entities]
        # Languages without spaces have tokenizers of their own.
        if record.tokens is None and isinstance(self.nlp.tokenizer, Tokenizer):
            text = without_long_words(text, merged(extents), problems)
        tokens = np.array(_token_extents(record, text), np.int64).reshape(-1, 2)
        whole = [text.find(*extent) for extent in extents]
        starts, ends = np.array(whole, np.int64).reshape(-1, 2).T
        for pair in record.relations if self.listed else ():
            edges = (*whole[pair.head], *whole[pair.tail])
            whole.append((min(edges), max(edges)))
        whole = merged(whole + [(start, end) for start, end in tokens.tolist()])

        string = text.string
        for start, cut in pieces(string, self.size, self.boundaries, whole, problems):
            end = self._overlap.match(string, cut).end()  # type: ignore[union-attr]
            if record.tokens is None:
                doc = self.nlp.tokenizer(string[start:end])
            else:
                inside = tokens[(tokens[:, 0] >= start) & (tokens[:, 0] < end)]
                end = max(end, int(inside[:, 1].max(initial=0)))
                doc = doc_of_tokens(self.nlp.vocab, string[start:end], (inside - start).tolist())
            owned_until = int(text.source[cut]) if cut < len(string) else len(record.text)
            draft = Draft(doc, text[start:end], result, owned_until)
            numbers = np.flatnonzero((starts >= start) & (ends <= end)).tolist()
            yield self._with_entities(draft, numbers)

    def _with_entities(self, draft: Draft, numbers: list[int]) -> Draft:
        """Mark the given entities, and the sentence boundaries that no model may overrule."""
        doc, text, entities = draft.doc, draft.text, draft.record.entities
        if entities is not None:
            extents = [text.find(entities[i].start, entities[i].end) for i in numbers]
            misaligned = [
                extent
                for i, extent in zip(numbers, extents, strict=True)
                if doc.char_span(*extent) is None and entities[i].start < draft.owned_until
            ]
            if misaligned:
                draft.result.problems[MISALIGNED] += len(misaligned)
            if extents:
                split_tokens_at(doc, [offset for extent in extents for offset in extent])
            for i, extent in zip(numbers, extents, strict=True):
                draft.given[i] = doc.char_span(*extent, entities[i].label)  # type: ignore[assignment]
            doc.spans[GIVEN_ENTITIES] = list(draft.given.values())
            doc.set_ents(filter_spans(span for span in draft.given.values() if span.label_))
        if (entities is None and "\n" not in text.string) or sentence_flags(doc)[1:].any():
            return draft
        kinds = self.boundaries.in_doc(doc, text.string)
        flags = (kinds == Boundary.PARAGRAPH).astype(np.int64)
        if entities is not None:
            # Names that the user marked are often odd to the parser, which then ends the sentence.
            flags[kinds == Boundary.NONE] = -1
            for span in draft.given.values():
                flags[span.start + 1 : span.end] = -1
        set_sentence_flags(doc, flags)
        return draft


def doc_of_tokens(vocab: Vocab, string: str, extents: list[list[int]]) -> Doc:
    """A token for each extent, and one for each gap between them that is more than a space."""
    words: list[str] = []
    spaces: list[bool] = []
    position = 0
    for start, end in [*extents, [len(string), len(string)]]:
        gap = string[position:start]
        if words and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        for word in filter(None, (gap, string[start:end])):
            words.append(word)
            spaces.append(False)
        position = end
    return Doc(vocab, words, spaces)


def _token_extents(record: Record, text: Text) -> list[Offsets]:
    """Where each given token lies. They spell out the text, apart from white space."""
    if record.tokens is None:
        return []
    visible = [i for i, character in enumerate(text.string) if not character.isspace()]
    extents, position = [], 0
    for token in record.tokens:
        if length := len("".join(token.split())):
            extents.append((visible[position], visible[position + length - 1] + 1))
            position += length
    return extents
