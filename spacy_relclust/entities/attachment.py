"""Puts a company back into its sentence where the parser lost hold of it."""

import re

from spacy.tokens import Doc, Span, Token

from ..holdings import BIDS
from ..lemmas import lemma_of
from ..shortcuts import SUBJECTS, VERBS, head_of
from .board import ORG, PLACES

_OBJECT_OF = {"VERB": "dobj", "ADP": "pobj"}
_MODIFIERS = ("poss", "compound", "nmod")
_LOOSE = ("punct", "dep", "npadvmod")
#: The words that a preposition before a company belongs to, if one is near.
_DEALS = {
    "for": BIDS,
    "to": {"sale", "sell"},
    "into": {"merger", "merge"},
    "by": {"acquisition", "purchase", "takeover", "buyout"},
}
#: The most tokens between two names of a list, as in "Telmo <TEL> and <Ixa>".
_LIST_GAP = 6
_UNIT = re.compile(r"(< \S+ > |> )?(unit|subsidiary) (< )?[A-Z]")


def reattach_names(doc: Doc) -> None:
    """A parser takes the "Corp." of "bought Telmo Corp." for the full stop, name and all.

    It also cuts a name off at an opening bracket. Either way, the word before shows where it goes.
    """
    if not doc.has_annotation("DEP"):
        return
    previous = None
    for name in doc.ents:
        if name.label_ != ORG:
            continue
        head = head_of(name)
        if (lost := _lost_phrase(name, head)) is not None and (place := _place_for(name, previous)):
            _hang(lost, *place)
        if head.dep_ in _OBJECT_OF.values() and _owns_what_follows(name):
            head.dep_ = "poss"
        if previous is not None:
            _set_beside(previous, name, head)
        _return_to_deal(head)
        previous = name


def _hang(word: Token, head: Token, role: str) -> None:
    if word.i != head.i and word.head.i != word.i and not word.is_ancestor(head):
        word.head, word.dep_ = head, role


def _lost_phrase(name: Span, head: Token) -> Token | None:
    """The top of the phrase that holds the name, if the parser found no real role for it."""
    after = name.doc[name.end : name.end + 1]
    ends_sentence = name.text.endswith(".") and (after.text.istitle() or after.text.isspace())
    joins_verb = head.dep_ == "conj" and head.head.pos_ in VERBS
    if head.dep_ in _LOOSE or joins_verb or (ends_sentence and head.dep_ in _MODIFIERS):
        return head
    while head.dep_ in _MODIFIERS and head.head.i != head.i:
        head = head.head
    return head if head.dep_ in _LOOSE and head.pos_ == "NOUN" else None


def _place_for(name: Span, previous: Span | None) -> tuple[Token, str] | None:
    """The word that a name depends on, and how."""
    for word in reversed(name.doc[name.sent.start : name.start]):
        if word.lower_ in ("<", "(", "the") or word.is_space:
            continue
        if word.pos_ in _OBJECT_OF:
            return word, _OBJECT_OF[word.pos_]
        if word.pos_ == "NOUN" and word.dep_ in _OBJECT_OF.values() and not word.ent_type_:
            return word, "appos"
        if word.lower_ == "and" and previous and name.start - previous.end <= _LIST_GAP:
            return head_of(previous), "conj"
        break
    return None


def _set_beside(previous: Span, name: Span, head: Token) -> None:
    """Ixa joins Telmo in "Telmo of Oslo and Ixa", but not in "Telmo Corp. Ixa said"."""
    between = name.doc[previous.end : name.start]
    words = [word.lower_ for word in between if word.ent_type_ not in PLACES and not word.is_punct]
    if [word for word in words if word not in "<>"] == ["of", "and"]:
        if head.dep_ == "conj" and head.head.i >= previous.end:
            _hang(head, head_of(previous), "conj")
    elif not between.text.strip() and previous.text.endswith(".") and head.dep_ not in SUBJECTS:
        head.dep_ = "dep"


def _owns_what_follows(name: Span) -> bool:
    """As in "bought Telmo's <TEL> yard", where the ticker hides the yard from the parser.

    Likewise in "bought Telmo unit Ixa".
    """
    after = name.doc[name.end : name.end + 6]
    words = [word.text for word in after]
    return words[:2] in (["'s", "<"], [">", "'s"]) or bool(_UNIT.match(" ".join(words)))


def _return_to_deal(head: Token) -> None:
    """In "an offer of $9 a share for Telmo", the price draws the "for" away from the offer."""
    above = (word for word in head.ancestors if word.lower_ in _DEALS or word.pos_ in VERBS)
    link = next(above, None)
    if link is None or link.lower_ not in _DEALS:
        return
    for word in reversed(head.doc[link.sent.start : link.i]):
        if lemma_of(word) in _DEALS[link.lower_] and word.dep_ not in _MODIFIERS:
            _hang(link, word, "prep")
            return
        is_clause = word.pos_ in VERBS and word.dep_ != "amod"
        # What is sold comes before the buyer, but nothing like it before the target of a bid.
        is_aside = link.lower_ == "for" and (word.text == "," or word.ent_type_ == ORG)
        if is_clause or is_aside or word.lower_ == link.lower_:
            return
