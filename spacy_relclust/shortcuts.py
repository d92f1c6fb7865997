"""Shortcuts through a dependency tree, by which many wordings of a relation get one path.

"A said it agreed to buy all the shares of B" has the path of "A bought B". Clusters and rules
both take these shortcuts, so that what was named as one cluster is matched by one rule.
"""

from collections.abc import Sequence

from spacy.tokens import Span, Token

from .cues import Cues
from .holdings import controlling_holding
from .lemmas import lemma_of

VERBS = frozenset({"VERB", "AUX"})
SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "nsubj:pass", "sb"})
_PRONOUNS = frozenset({"it", "they", "he", "she"})
#: These leave it to their object to say what happens: "made a bid for", "completed its sale of".
_LIGHT_VERBS = frozenset(
    {
        *("make", "complete", "conclude", "finalize", "finalise", "launch", "start", "begin"),
        *("commence", "announce", "plan", "close", "consummate"),
    }
)
#: Nouns that do a verb's work: "its purchase of B" says that it bought B.
_ACTS = frozenset(
    {
        *("acquisition", "purchase", "takeover", "buyout", "merger", "sale", "offer", "bid"),
        *("agreement", "deal", "plan", "proposal", "investment", "partnership", "lawsuit"),
        "application",
    }
)
_REVISIONS = frozenset({"extend", "raise", "increase", "amend", "sweeten", "renew"})
#: These pass judgement on another party's deal.
_RULINGS = frozenset(
    {
        *("approve", "clear", "authorize", "authorise", "allow", "overturn", "block", "enjoin"),
        *("oppose", "review", "investigate", "challenge", "dismiss", "deny", "reject"),
    }
)
_AGREEMENTS = frozenset({"agreement", "deal", "contract", "letter", "intent", "principle"})
_MEMBERS = frozenset({"company", "firm", "concern", "subsidiary", "unit", "affiliate", "division"})
#: These act in a company's name: "A said its board agreed to buy B".
_AGENTS = _MEMBERS | {"board", "director", "shareholder", "stockholder"}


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


def subject_of(verb: Token) -> Token | None:
    return next((child for child in verb.lefts if child.dep_ in SUBJECTS), None)


def sharing_subject(descent: Sequence[Token]) -> list[int]:
    """Of the words on a way down from a verb, the positions of those that have its subject."""
    sharing: list[int] = []
    if descent and _is_reported_ruling(descent[0].head):
        return sharing
    is_shared = True
    for position, word in enumerate(descent):
        if word.pos_ == "PROPN" or _has_other_owner(word):
            break
        if _is_own_act(word, descent[0].head):
            is_shared = True
            sharing.append(position)
        elif word.dep_ in SUBJECTS:
            is_shared = False
        elif word.pos_ in VERBS:
            is_shared = is_shared and _shares_subject(word)
            sharing += [position] * is_shared
        elif is_shared and _is_subjects_act(word):
            sharing.append(position)
    return sharing


def standing_for(descent: Sequence[Token], mention: Span) -> int:
    """Of the words on a way down to a company, how many at the end only spell it out.

    They are "maker" in "tyre maker B", and "all of", "shares" and "of" in "all of the shares of B".
    """
    if mention.label_ != "ORG" or not descent:
        return 0
    last, role = descent[-1], head_of(mention).dep_
    if role == "appos" and last.pos_ == "NOUN" and lemma_of(last) not in _ACTS:
        count = 1
    elif role in ("compound", "nmod") and lemma_of(last) in _MEMBERS:
        count = int(not _is_indefinite(last))
    elif last.lower_ == "of" and len(descent) > 1 and _acts_for_parent(descent[-2]):
        return 2
    else:
        count = 0
    return count + controlling_holding(descent[: len(descent) - count], mention)


def _acts_for_parent(noun: Token) -> bool:
    """As in "a unit of A bought" and "sold to a unit of A", but not in "bought a unit of A"."""
    is_party = noun.dep_ == "nsubj" or noun.head.lower_ in ("by", "to", "into")
    return is_party and lemma_of(noun) in _MEMBERS and _is_indefinite(noun)


def _is_indefinite(noun: Token) -> bool:
    return any(child.lower_ in ("a", "an") for child in noun.lefts)


def is_doer(word: Token, below: Token) -> bool:
    """Whether `word` is its head's subject, or is to `below` as A is in "A's plan to buy"."""
    return word.dep_ in SUBJECTS or (word.dep_ == "poss" and below.dep_ in ("acl", "relcl"))


def is_denial(word: Token, cues: Cues) -> bool:
    """True for "refused", and for "dropped" in "dropped its bid" but not in "dropped the vase"."""
    if lemma_of(word) not in cues.endings:
        return lemma_of(word) in cues.denials
    ended = {lemma_of(child) for child in word.children if child.dep_ in ("dobj", "nsubjpass")}
    return not ended.isdisjoint(_ACTS | cues.plans | cues.doubts)


def _has_other_owner(noun: Token) -> bool:
    """As the offer has in "A rejected B's offer to buy C" and in "the offer by B"."""
    return any(
        (child.dep_ == "poss" and child.pos_ != "PRON" and not _is_the_company(child))
        or (child.lower_ == "by" and lemma_of(noun) in _ACTS)
        for child in noun.children
    )


def _is_reported_ruling(verb: Token) -> bool:
    """As in "A said the Fed approved its plan", where the plan is A's."""
    if verb.dep_ != "ccomp" or lemma_of(verb) not in _RULINGS:
        return False
    subjects = subject_of(verb), subject_of(verb.head)
    return all(subject is not None and subject.pos_ == "PROPN" for subject in subjects)


def _is_bystander(name: Token) -> bool:
    """Whether "its" passes over this company: one that rules on a deal, or lends for it."""
    while name.head.ent_type_ == "ORG" or (name.dep_ == "pobj" and name.head.head.ent_type_):
        if name.head.i == name.i:
            break
        name = name.head
    is_judge = name.dep_ == "nsubj" and _is_reported_ruling(name.head)
    return is_judge or name.head.lower_ == "from"


def _is_the_company(noun: Token) -> bool:
    return noun.doc[noun.left_edge.i : noun.i + 1].text == "the company"


def _is_its(noun: Token) -> bool:
    return any(child.lower_ == "its" for child in noun.lefts)


def _is_own_act(noun: Token, verb: Token) -> bool:
    """As in "A said a court cleared its purchase of B". After another company, "its" is unclear."""
    if lemma_of(noun) not in _ACTS or noun.pos_ != "NOUN":
        return False
    before = noun.doc[verb.i : noun.i]
    if any(word.ent_type_ == "ORG" and not _is_bystander(word) for word in before):
        return False
    # By the words, for the parser gives the "its" of "its $9 a share offer" to the share.
    for word in reversed(before):
        if word.dep_ == "poss" and _is_the_company(word):
            return True
        if word.lower_ in ("its", "the", "an") or word.tag_ in ("VB", "VBZ", "TO", "CC"):
            return word.lower_ == "its"
        if word.pos_ == "ADP" and word.lower_ != "per":
            break
    return False


def _is_subjects_act(noun: Token) -> bool:
    """As in "made an offer" and "signed an agreement for the purchase"."""
    rest = noun.doc[noun.i : noun.sent.end]
    if lemma_of(noun) in _ACTS and any(
        word.lower_ == "by" and word.nbor(-1).pos_ in ("PROPN", "PUNCT") for word in rest
    ):
        return False  # wherever the parser hung the "by C" of "announced the purchase of B by C"
    if noun.dep_ == "dobj":
        verb = lemma_of(noun.head)
        return verb in _LIGHT_VERBS or (verb in _REVISIONS and lemma_of(noun) in _ACTS)
    return lemma_of(noun) in _ACTS and lemma_of(noun.head.head) in _AGREEMENTS


def _shares_subject(verb: Token) -> bool:
    subject, first = subject_of(verb), verb
    # A conjunct takes the place of the verb that it is joined to.
    while first.dep_ == "conj":
        first = first.head
    if subject is not None:
        is_agent = subject.dep_ == "nsubj" and lemma_of(subject) in _AGENTS and _is_its(subject)
        is_agent = is_agent or _is_the_company(subject)
        is_said = first.dep_ == "ccomp" or lemma_of(first.head) in _AGREEMENTS
        return is_said and (subject.lower_ in _PRONOUNS or is_agent)
    if verb.dep_ == "conj":
        return True
    if verb.dep_ == "xcomp":  # but it is the board that buys in "urged the board to buy"
        return not any(child.dep_ == "dobj" for child in verb.head.children)
    if verb.dep_ == "pcomp":  # but it is B that buys in "barred B from buying"
        objects = (word for word in verb.head.head.rights if word.dep_ == "dobj")
        has_other = any(word.pos_ == "PROPN" or word.ent_type_ for word in objects)
        return not (has_other and verb.head.lower_ in ("from", "of", "for"))
    return any(child.tag_ == "TO" for child in verb.lefts)
