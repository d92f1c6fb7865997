"""Shortcuts through a dependency tree, by which many wordings of a relation get one path.

"A said it agreed to buy all the shares of B" has the path of "A bought B". Clusters and rules
both take these shortcuts, so that what was named as one cluster is matched by one rule.
"""

from collections.abc import Sequence

from spacy.tokens import Span, Token

from .lemmas import lookup_lemma

VERBS = frozenset({"VERB", "AUX"})
SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "nsubj:pass", "sb"})
_PRONOUNS = frozenset({"it", "they", "he", "she"})
#: These leave it to their object to say what happens: "made a bid for", "completed its sale of".
_LIGHT_VERBS = frozenset(
    {
        *("make", "complete", "conclude", "finalize", "finalise", "launch", "start", "begin"),
        *("commence", "announce", "plan"),
    }
)
#: All of these is the company itself.
_HOLDINGS = frozenset({"share", "stock", "equity", "capital", "asset"})
_MEMBERS = frozenset({"company", "firm", "concern", "subsidiary", "unit", "affiliate", "division"})


def head_of(mention: Span) -> Token:
    """The word that holds most of a mention, or the bracket or ticker that holds that word.

    A parser may hang a stray "Inc." anywhere, and take the "NRV" of "Norvik <NRV>" for the name.
    """
    doc, start, end = mention.doc, mention.start, mention.end
    if start and doc[start - 1].text == "<":
        start, end = start - 1, end + 1
    elif end + 2 < len(doc) and doc[end].text == "<" and doc[end + 2].text == ">":
        end += 3
    held: dict[int, float] = {}
    for i in reversed(range(mention.start, mention.end)):
        word = doc[i]
        weight = 0.1 if word.dep_ == "punct" else 1
        while word.head.i != word.i and start <= word.head.i < end:
            word = word.head
        held[word.i] = held.get(word.i, 0) + weight
    return doc[max(held, key=held.__getitem__)]


def lemma_of(word: Token) -> str:
    return word.lemma_.lower() or lookup_lemma(word.text, word.lang_)


def subject_of(verb: Token) -> Token | None:
    return next((child for child in verb.lefts if child.dep_ in SUBJECTS), None)


def sharing_subject(descent: Sequence[Token]) -> list[int]:
    """Of the words on a way down from a verb, the positions of those that have its subject."""
    sharing = []
    for position, word in enumerate(descent):
        if word.pos_ == "PROPN" or word.dep_ in SUBJECTS or _has_other_owner(word):
            break
        if word.pos_ in VERBS:
            if not _shares_subject(word):
                break
            sharing.append(position)
        elif word.dep_ == "dobj" and lemma_of(word.head) in _LIGHT_VERBS:
            sharing.append(position)
    return sharing


def standing_for(descent: Sequence[Token], mention: Span) -> int:
    """Of the words on a way down to a company, how many at the end only spell it out.

    They are "maker" in "tyre maker B", and "all of", "shares" and "of" in "all of the shares of B".
    """
    if mention.label_ != "ORG" or not descent:
        return 0
    last, role = descent[-1], head_of(mention).dep_
    if role == "appos":
        return int(last.pos_ == "NOUN")
    if role in ("compound", "nmod") and lemma_of(last) in _MEMBERS:
        return int(all(child.lower_ not in ("a", "an") for child in last.lefts))
    words = [lemma_of(word) for word in descent]
    count = 1 + (words[-1] == "of")
    if len(words) < count:
        return 0
    if words[-count] not in _HOLDINGS:
        return count if count == 2 and _is_all(descent[-count]) else 0
    if words[-count - 2 : -count][1:] == ["of"]:
        return count + 2 if _is_all(descent[-count - 2]) else 0
    return count if _is_all(descent[-count]) else 0


def _is_all(noun: Token) -> bool:
    """True for "all", "100 percent", "all shares" and "the outstanding shares"."""
    words = {noun.lower_, *(child.lower_ for child in noun.lefts)}
    if lemma_of(noun) not in _HOLDINGS:
        return noun.lower_ == "all" or ("100" in words and noun.lower_ in ("%", "percent", "pct"))
    is_counted = any(child.like_num or child.dep_ == "nummod" for child in noun.lefts)
    return "all" in words or ({"the", "outstanding"} <= words and not is_counted)


def is_doer(word: Token, below: Token) -> bool:
    """Whether `word` is its head's subject, or is to `below` as A is in "A's plan to buy"."""
    return word.dep_ in SUBJECTS or (word.dep_ == "poss" and below.dep_ in ("acl", "relcl"))


def _has_other_owner(noun: Token) -> bool:
    """As the offer has in "A rejected B's offer to buy C"."""
    return any(child.dep_ == "poss" and child.pos_ != "PRON" for child in noun.lefts)


def _shares_subject(verb: Token) -> bool:
    subject, first = subject_of(verb), verb
    # A conjunct takes the place of the verb that it is joined to.
    while first.dep_ == "conj":
        first = first.head
    if subject is not None:
        return first.dep_ == "ccomp" and subject.lower_ in _PRONOUNS
    if verb.dep_ == "conj":
        return True
    if verb.dep_ == "xcomp":  # but it is the board that buys in "urged the board to buy"
        return not any(child.dep_ == "dobj" for child in verb.head.children)
    return verb.dep_ == "pcomp" or any(child.tag_ == "TO" for child in verb.lefts)
