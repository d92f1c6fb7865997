"""Restates a path as a plain clause would have it, so that one rule covers many constructions.

"A's purchase of B" reads as "A purchased B", and "the purchase of B by A" as "B was purchased by
A". A relative clause or a participle keeps its own path, and has the plain one as a second reading.
"""

from spacy.tokens import Doc, Token

from ..holdings import BIDS
from ..lemmas import lemma_of
from ..shortcuts import subject_of
from .syntax import Arc

#: The verb behind each noun whose "of" brings that verb's object.
_VERB_OF = {
    **dict.fromkeys(("acquisition", "takeover", "buyout"), "acquire"),
    "purchase": "purchase",
    "sale": "sell",
    "merger": "merge",
    "creation": "create",
    "founding": "found",
    "appointment": "appoint",
    "hiring": "hire",
    "killing": "kill",
    "murder": "murder",
    "assassination": "assassinate",
}
_RELATIVES = frozenset({"which", "who", "that"})
_PROPOSALS = BIDS | {"proposal"}


def plain_path(doc: Doc, arcs: list[Arc]) -> list[Arc]:
    if len(arcs) < 2:
        return arcs
    arcs = _from_act(doc, arcs)
    first, verb = arcs[0], doc[arcs[0].reached]
    if not first.up or verb.pos_ != "VERB":
        return arcs
    # The subject that was handed down in "A's plan to buy" and "B agreed to be bought".
    doer = doc[first.child]
    if not first.role and doer.head.i != verb.i and doer.dep_ in ("poss", "nsubj", "nsubjpass"):
        first = first._replace(role=_subject_role(verb))
    if _is_taking_over(verb, arcs[1]):
        first = first._replace(lemma="acquire")
    return [first, *arcs[1:]]


def _subject_role(verb: Token) -> str:
    is_passive = any(child.dep_ in ("auxpass", "agent") for child in verb.children)
    return "nsubjpass" if is_passive else "nsubj"


def role_in_clause(doc: Doc, arc: Arc) -> str:
    """For the step from A to "bought" in "A, which bought", the role that A has in that clause."""
    clause = doc[arc.child]
    if arc.up or clause.dep_ not in ("relcl", "acl"):
        return ""
    if clause.dep_ == "relcl":
        subject = subject_of(clause)
        if subject is None or subject.lower_ not in _RELATIVES:
            return ""
    elif clause.tag_ not in ("VBN", "VBD", "VBG"):
        return ""
    elif clause.tag_ != "VBG" and not any(word.dep_ == "dobj" for word in clause.rights):
        return "nsubjpass"
    return _subject_role(doc[arc.reached])


def _from_act(doc: Doc, arcs: list[Arc]) -> list[Arc]:
    """Where the path turns at a noun like "purchase", both mentions get their verb's roles."""
    turn = sum(arc.up for arc in arcs) - 1
    if not 0 <= turn < min(2, len(arcs) - 2):
        return arcs
    noun, down, rest = doc[arcs[turn].reached], arcs[turn + 1], arcs[turn + 2 :]
    lemma, link = lemma_of(noun), doc[down.reached]
    if noun.pos_ != "NOUN" or (lemma not in _VERB_OF and lemma not in _PROPOSALS):
        return arcs
    tie = doc[arcs[0].reached].lower_ if turn else doc[arcs[0].child].dep_
    is_doer = tie in ("poss", "nsubj", "nsubjpass", "by") or (tie == "from" and lemma in _PROPOSALS)
    act = Arc(noun.i, arcs[0].child, True, "nsubj", _VERB_OF.get(lemma, ""))
    if lemma in _PROPOSALS:
        if is_doer and link.tag_ == "VB" and link.dep_ in ("acl", "relcl"):  # "a bid by A to buy"
            return [act._replace(reached=link.i, role=_subject_role(link)), *rest]
        return [act, down, *rest] if is_doer else arcs
    if link.lower_ == "by" and (is_doer or tie == "of"):
        return [act._replace(role="nsubjpass"), down._replace(role="agent"), *rest]
    if link.lower_ == "of" and is_doer and doc[rest[0].child].dep_ == "pobj":
        return [act, rest[0]._replace(role="dobj"), *rest[1:]]
    if link.dep_ == "prep" and tie == "of":
        return [act._replace(role="dobj"), down, *rest]
    # It is not A that merges in "A's merger of its unit into B".
    if link.dep_ == "prep" and is_doer and all(word.lower_ != "of" for word in noun.rights):
        return [act, down, *rest]
    return arcs


def _is_taking_over(verb: Token, onward: Arc) -> bool:
    """As in "took over B", and in "took control of B", where the path has skipped the control."""
    if lemma_of(verb) != "take" or verb.doc[onward.reached].ent_type_ not in ("ORG", ""):
        return False
    has_skipped = onward.child != onward.reached and verb.doc[onward.reached].dep_ == "pobj"
    return has_skipped or any(w.lower_ == "over" and w.dep_ == "prt" for w in verb.rights)
