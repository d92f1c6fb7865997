"""The item: what a clusterer knows of one relation, as plain strings."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..errors import RelclustError
from ..relation import Relation, get_relations, pairing_note
from .signature_tokens import Tokens, Words, fold
from .signature_wording import split_wording, wording_of

#: The most characters kept of the sentence on either side of the two mentions.
MARGIN = 200
_EXAMPLE_MARGIN = 30
_ACCEPTED = "Docs, relations, context Spans or lists of token strings"


class Item(NamedTuple):
    """The five texts, joined, give the sentence."""

    #: The context's tokens, case-folded. A line break is "\n"; other white space is left out.
    words: Words
    #: What default signatures are drawn from. Empty where that is just `words`.
    wording: Words = ()
    #: The labels of the two mentions, in text order.
    types: tuple[str, str] = ("", "")
    head_first: bool = True
    before: str = ""
    first: str = ""
    between: str = ""
    second: str = ""
    after: str = ""

    @property
    def kind(self) -> tuple[str, str, bool]:
        """What the members of a cluster share, unless the clusterer is told to mix types."""
        return (*self.types, self.head_first)

    @property
    def phrase(self) -> Words:
        """The wording without its fallback, or else the words."""
        return split_wording(self.wording)[0] if self.wording else self.words

    @property
    def example(self) -> str:
        """A short excerpt, with the mentions in square brackets."""
        if not self.first:
            return self.between or " ".join(self.words)
        before, after = self.before, self.after
        if len(before) > _EXAMPLE_MARGIN:
            before = "…" + before[-_EXAMPLE_MARGIN:].partition(" ")[2]
        if len(after) > _EXAMPLE_MARGIN:
            after = after[:_EXAMPLE_MARGIN].rpartition(" ")[0] + "…"
        return f"{before}[{self.first}]{self.between}[{self.second}]{after}".strip()


def wordings_of(relations: Iterable[Relation]) -> list[tuple[Words, Words]]:
    """Each relation's `words` and `wording`: all of an item that needs the Doc's annotation."""
    reader = _Reader()
    return [reader.words_and_wording(relation.first, relation.second) for relation in relations]


def items_of(relations: Iterable[Relation]) -> list[Item]:
    """One item for each relation. Fastest when the relations of a Doc come together."""
    return list(map(_Reader().item, relations))


def as_items(inputs: Iterable[Any]) -> Iterator[Item]:
    """Stream items from Docs (their `doc._.rels`), relations, context Spans or token lists."""
    if isinstance(inputs, Doc | Span | Relation | Item | str):
        inputs = [inputs]
    if not isinstance(inputs, Iterable):
        raise RelclustError(f"Cannot cluster {type(inputs).__name__}; pass a list of {_ACCEPTED}.")
    reader = _Reader()
    for given in inputs:
        if isinstance(given, Item):
            yield given
        elif isinstance(given, list | tuple):
            try:
                yield Item(fold(given))
            except TypeError:
                raise RelclustError(
                    f"A list must hold one context's token strings; pass {_ACCEPTED}, not nested."
                ) from None
        elif isinstance(given, Doc):
            if pairing_note(given) is None:
                raise RelclustError(
                    "No component has looked for relations in this Doc. Add 'relation_filter' or "
                    "'relation_candidates' to the pipeline; store a DocBin with store_user_data."
                )
            yield from items_of(get_relations(given))
        elif isinstance(given, Relation):
            yield reader.item(given)
        elif isinstance(given, Span):
            yield reader.context_item(given)
        else:
            cure = " Run texts through nlp.pipe first." if isinstance(given, str) else ""
            raise RelclustError(f"Cannot cluster {type(given).__name__}; pass {_ACCEPTED}.{cure}")


class _Reader:
    """Reads relations, and keeps what it has computed for the Doc of the last one."""

    def __init__(self) -> None:
        self._tokens: Tokens | None = None
        self._text = ""

    def _tokens_of(self, doc: Doc) -> Tokens:
        if self._tokens is None or self._tokens.doc is not doc:
            self._tokens, self._text = Tokens(doc), ""
        return self._tokens

    def words_and_wording(self, first: Span, second: Span) -> tuple[Words, Words]:
        tokens = self._tokens_of(first.doc)
        words = tokens.words(first.end, second.start)
        return tuple(filter(None, words)), wording_of(tokens, first, second)

    def item(self, relation: Relation) -> Item:
        first, second, doc = relation.first, relation.second, relation.doc
        sentence = doc[
            slice(*self._tokens_of(doc).sentence(first.start, max(first.end, second.end)))
        ]
        text = self._text = self._text or doc.text
        start, end = first.start_char, max(first.end_char, second.end_char)
        return Item(
            *self.words_and_wording(first, second),
            (first.label_, second.label_),
            relation.head_first,
            text[max(sentence.start_char, start - MARGIN) : start],
            text[start : first.end_char],
            text[first.end_char : second.start_char],
            text[second.start_char : second.end_char],
            text[end : min(sentence.end_char, end + MARGIN)],
        )

    def context_item(self, context: Span) -> Item:
        """A context between two entities stands for their relation, and so keeps their types."""
        tokens = self._tokens_of(context.doc)
        first, second = tokens.ending_at.get(context.start), tokens.starting_at.get(context.end)
        if first is not None and second is not None:
            return self.item(Relation(first, second))
        return Item(fold([token.text for token in context]), between=context.text)
