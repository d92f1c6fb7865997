"""Puts a company back into its sentence where the parser lost hold of it."""

from spacy.tokens import Doc, Span, Token

from ..shortcuts import head_of
from .board import ORG

_OBJECT_OF = {"VERB": "dobj", "ADP": "pobj"}


def reattach_names(doc: Doc) -> None:
    """A parser takes the "Corp." of "bought Telmo Corp." for the full stop, name and all.

    It also cuts a name off at an opening bracket. Either way, the word before shows where it goes.
    """
    if not doc.has_annotation("DEP"):
        return
    for name in doc.ents:
        if name.label_ != ORG:
            continue
        head = head_of(name)
        if head.dep_ in ("punct", "dep"):
            governor = _word_before(name)
            if governor and governor.pos_ in _OBJECT_OF and not head.is_ancestor(governor):
                head.head, head.dep_ = governor, _OBJECT_OF[governor.pos_]
        if head.dep_ in _OBJECT_OF.values() and _owns_what_follows(name):
            head.dep_ = "poss"


def _owns_what_follows(name: Span) -> bool:
    """As in "bought Telmo's <TEL> yard", where the ticker hides the yard from the parser."""
    return [word.text for word in name.doc[name.end : name.end + 2]] in (["'s", "<"], [">", "'s"])


def _word_before(name: Span) -> Token | None:
    for i in range(name.start - 1, name.sent.start - 1, -1):
        word = name.doc[i]
        if word.lower_ not in ("<", "the") and not word.is_space:
            return word
    return None
