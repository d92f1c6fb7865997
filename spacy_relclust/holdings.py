"""Tells a holding that amounts to a company, such as "80% of B", from one that is a part of it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from spacy.tokens import Span, Token

from .lemmas import lemma_of

BIDS = frozenset({"offer", "bid"})
#: All of these is the company itself.
_HOLDINGS = frozenset({"share", "stock", "equity", "capital", "asset"})
#: With any other word before it, a holding is only a part: "the oil assets".
_WHOLE = frozenset(
    {
        *("the", "all", "substantially", "outstanding", "issued", "entire", "whole", "and"),
        *("common", "ordinary", "voting", "share", "capital", "operating"),
    }
)
_STAKES = frozenset({"stake", "interest"})
_PARTS = _STAKES | {"some", "part", "portion", "half", "block", "any", "all"}
_MOST = frozenset({"most", "majority", "control", "controlling", "remaining", "remainder", "rest"})
_PERCENT = frozenset({"%", "percent", "pct", "per", "cent"})
#: "The 45 percent of B that it does not already own" is the rest of B.
_NOT_OWNED = re.compile(r"\b(not|n't|n’t) (already |yet |now |currently )?own")


def controlling_holding(descent: Sequence[Token], mention: Span) -> int:
    """How many words at the end say how much of the company, if that is enough to control it."""
    top = len(descent)
    for position in reversed(range(len(descent))):
        word = descent[position]
        if _is_portion(word):
            top = position
        elif word.lower_ not in ("of", "in"):
            break
    # "B's stake" is in some other company.
    if top == len(descent) or (descent[-1].i >= mention.end and descent[-1].lower_ in _STAKES):
        return 0
    after = " ".join(word.lower_ for word in mention.doc[mention.end : mention.end + 12])
    is_enough = _gives_control(descent[top], mention) or _NOT_OWNED.search(after)
    return len(descent) - top if is_enough else 0


def _is_portion(word: Token) -> bool:
    lemmas = {lemma_of(each) for each in (word, *word.conjuncts)}
    return word.like_num or not lemmas.isdisjoint(_HOLDINGS | _PARTS | _MOST | _PERCENT)


def _gives_control(noun: Token, mention: Span) -> bool:
    """True for "all shares", "the assets", "80 percent" and "a majority stake"."""
    phrase = noun.doc[noun.left_edge.i : noun.i + 1]
    words = [word.lower_ for word in phrase]
    for number, unit in pairwise(words):
        if unit in _PERCENT and number.replace(".", "", 1).isdecimal():
            return float(number) > 50
    lemmas = {lemma_of(each) for each in (noun, *noun.conjuncts)}
    # A bid for a company's shares is a bid for the company.
    is_bid = noun.head.lower_ == "for" and noun.head.head.lower_ in BIDS
    if not _MOST.isdisjoint(words) or (is_bid and lemma_of(noun) in ("share", "stock")):
        return True
    if noun.lower_ == "all" or lemmas.isdisjoint(_HOLDINGS):
        return noun.lower_ == "all"
    if noun.i >= mention.end:  # "the B shares" are any that were mentioned before
        return "all" in words and "its" not in words
    return words[0] in ("the", "all", "substantially") and _WHOLE.issuperset(words[:-1])
