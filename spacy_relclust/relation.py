"""The relation, and how a Doc stores it.

Each candidate is a plain row in `doc.user_data`, under a span-extension key at its head, with
offsets relative to that head. Of the ways to store data on a Doc only this one survives DocBin,
pickle, `n_process`, `Doc.from_docs`, `Span.as_doc` and retokenizing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from zlib import crc32

from spacy.tokens import Doc, Span, Token

from .record import DEFAULT_LABEL

ROWS = "rel_rows"
PAIRED = "rel_paired"


@dataclass(frozen=True, slots=True)
class Relation:
    """Two entity mentions. A candidate is a relation for as long as `rejected_by` is None."""

    head: Span
    tail: Span
    label: str = DEFAULT_LABEL
    score: float = 1.0
    #: The heuristic or stage that rejected the candidate.
    rejected_by: str | None = None
    #: The id of the rule that gave the label.
    rule: str | None = None
    #: "asserted", "planned", "possible" or "negated", once a rule has matched.
    status: str | None = None
    #: The stretches that the tagger marked as wording the relation, in characters from the
    #: start of `first`. None until the tagger has run.
    marks: tuple[tuple[int, int], ...] | None = None

    @property
    def head_first(self) -> bool:
        return (self.head.start, self.head.end) <= (self.tail.start, self.tail.end)

    @property
    def first(self) -> Span:
        """Whichever of head and tail comes first in the text."""
        return self.head if self.head_first else self.tail

    @property
    def second(self) -> Span:
        return self.tail if self.head_first else self.head

    @property
    def doc(self) -> Doc:
        return self.head.doc

    @property
    def context(self) -> Span:
        """The tokens between the two mentions."""
        start = self.first.end
        return self.doc[start : max(start, self.second.start)]

    @property
    def before(self) -> Span:
        """The rest of the sentence before the first mention."""
        start = self.first.start
        return self.doc[self._sentence_of(start).start : start]

    @property
    def after(self) -> Span:
        """The rest of the sentence after the second mention."""
        end = max(self.head.end, self.tail.end)
        return self.doc[end : self._sentence_of(end - 1).end]

    @property
    def tags(self) -> list[tuple[Token, str]]:
        """Each token from the first mention to the second, as NE, B-REL, I-REL or O."""
        first, second = self.first, self.second
        tags = [(token, "NE") for token in first]
        for token in self.context:
            offset = token.idx - first.start_char
            if any(start <= offset < end for start, end in self.marks or ()):
                tags.append((token, "I-REL" if tags[-1][1].endswith("REL") else "B-REL"))
            else:
                tags.append((token, "O"))
        return tags + [(token, "NE") for token in second if token.i >= first.end]

    def _sentence_of(self, index: int) -> Span:
        doc = self.doc
        return doc[index].sent if doc.has_annotation("SENT_START") else doc[:]

    def __repr__(self) -> str:
        rejected = f", rejected_by={self.rejected_by!r}" if self.rejected_by else ""
        return (
            f"Relation({self.head.text!r}, {self.label!r}, {self.tail.text!r}, "
            f"context={self.context.text!r}, score={self.score:.2f}{rejected})"
        )


class PairingNote(NamedTuple):
    """What a Doc remembers of how its candidates were made."""

    #: The span group that held the entities, or None for `doc.ents`.
    spans_key: str | None = None
    #: How many sentences had too many entities to pair.
    crowded_sentences: int = 0


def pairing_note(doc: Doc) -> PairingNote | None:
    """None if nothing has looked for candidates yet, which is not the same as finding none."""
    notes = [PairingNote(*doc.user_data[key]) for key in _keys(doc, PAIRED)]
    if not notes:
        return None
    return PairingNote(notes[0].spans_key, sum(note.crowded_sentences for note in notes))


def entities_of(doc: Doc) -> Sequence[Span]:
    """The mentions that the Doc's candidates were drawn from, paired or not, in text order."""
    note = pairing_note(doc)
    if note is None or note.spans_key not in doc.spans:
        return doc.ents
    return sorted(doc.spans[note.spans_key], key=lambda span: (span.start, span.end))


def set_candidates(
    doc: Doc, candidates: Iterable[Relation], note: PairingNote | None = None
) -> None:
    """Replace all of the Doc's candidates, rejected ones included."""
    note = note or pairing_note(doc) or PairingNote()
    checksums: dict[tuple[int, int], int] = {}

    def checksum(span: Span) -> int:
        key = (span.start, span.end)
        if key not in checksums:
            checksums[key] = crc32(span.text.encode())
        return checksums[key]

    rows: dict[Any, list[Any]] = {}
    for relation in candidates:
        head, tail = relation.head, relation.tail
        anchor = head.start_char
        rows.setdefault(("._.", ROWS, anchor, head.end_char), []).append(
            (
                *(head.label_, checksum(head), tail.label_, checksum(tail)),
                *(tail.start_char - anchor, tail.end_char - anchor),
                *(relation.label, float(relation.score), relation.rejected_by),
                *(relation.rule, relation.status, relation.marks),
            )
        )
    for key in _keys(doc, ROWS) + _keys(doc, PAIRED):
        del doc.user_data[key]
    # Anchored like the rows, because `Doc.from_docs` drops Doc-level values with a warning.
    rows["._.", PAIRED, 0, 0] = list(note)
    doc.user_data.update(rows)


def get_candidates(doc: Doc) -> list[Relation]:
    """Every candidate, in text order."""
    mentions: dict[tuple[int, int, str, int], Span | None] = {}

    def mention(*key: Any) -> Span | None:
        if key not in mentions:
            mentions[key] = _find_mention(doc, *key)
        return mentions[key]

    found = []
    for key in _keys(doc, ROWS):
        anchor = key[2]
        for row in doc.user_data[key]:
            head = mention(anchor, key[3], row[0], row[1])
            tail = mention(anchor + row[4], anchor + row[5], row[2], row[3])
            if head is not None and tail is not None:
                marks = row[11] and tuple((start, end) for start, end in row[11])
                relation = Relation(head, tail, *row[6:11], () if marks == [] else marks)  # type: ignore[call-arg]
                found.append((anchor + min(0, row[4]), anchor + max(0, row[4]), relation))
    found.sort(key=lambda entry: entry[:2])
    return [entry[2] for entry in found]


def get_relations(doc: Doc) -> list[Relation]:
    """The candidates that no stage rejected."""
    return [relation for relation in get_candidates(doc) if relation.rejected_by is None]


def _keys(doc: Doc, name: str) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", name)]


def _find_mention(doc: Doc, start: int, end: int, label: str, checksum: int) -> Span | None:
    # `Span.as_doc` copies rows from outside the span too. The checksum keeps such a row from
    # landing on unrelated text; "expand" keeps a mention whose edge token has been merged.
    span = doc.char_span(start, end, label, alignment_mode="expand") if start >= 0 else None
    if span is None or start < span.start_char:
        return None
    text = span.text[start - span.start_char : end - span.start_char]
    return span if crc32(text.encode()) == checksum else None


Doc.set_extension("rels", getter=get_relations, setter=set_candidates, force=True)
Doc.set_extension("rel_candidates", getter=get_candidates, setter=set_candidates, force=True)
# The raw rows, for `doc.to_json(underscore=["rel_rows"])`.
Span.set_extension(ROWS, default=None, force=True)
