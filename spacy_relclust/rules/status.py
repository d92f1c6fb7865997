"""Whether a text asserts a relation, plans it, leaves it open or negates it."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Token

from ..cues import CUES, Cues
from ..lemmas import lemma_of
from ..relation import Relation
from ..shortcuts import SUBJECTS, VERBS, is_denial
from .index import is_contact
from .syntax import Syntax

ASSERTED, PLANNED, POSSIBLE, NEGATED = "asserted", "planned", "possible", "negated"

_COMPLEMENTS = frozenset({"xcomp", "ccomp", "pcomp", "acl", "relcl", "prep", "dobj", "acomp", "oc"})
_MODIFIERS = frozenset({"aux", "neg", "ng", "advmod", "mark", "det", "amod"})
#: Without a parse, cues count within this many words of the second mention.
_REACH = 8


def status_of(relation: Relation, syntax: Syntax) -> str:
    """Read the cues that govern the wording of the relation. Other languages are asserted."""
    first, second = relation.first, relation.second
    cues = CUES.get(relation.doc.lang_)
    # "Do not call Ada on 555-0100" still gives her number.
    if cues is None or is_contact(first.label_, second.label_):
        return ASSERTED
    if path := syntax.path(first, second):
        doc = relation.doc
        on_path = [first.root, *(doc[arc.reached] for arc in path)]
        words = _governing_words(on_path, cues)
    else:
        words = [token for token in relation.context if not token.is_space][-_REACH:]
    return _read(sorted(set(words)), cues)


def _governing_words(on_path: Sequence[Token], cues: Cues) -> list[Token]:
    """The words of the path, the cues above it, and the small words that hang on either."""
    inner = list(on_path[1:-1])
    heads = list(inner)
    for word in inner:
        if word.pos_ in VERBS:
            heads += _governors(word, cues)
    words = list(heads)
    for head in heads:
        for child in head.children:
            if child.dep_ in _MODIFIERS:
                words += [child, *(word for word in child.children if word.dep_ == "neg")]
            elif child.dep_ in SUBJECTS:
                words += [word for word in child.lefts if word.dep_ == "preconj"]
            elif child.text == "?":
                words.append(child)
    return words


def _governors(word: Token, cues: Cues) -> Iterator[Token]:
    """From "bought", the words "reports" and "denied" in "She denied reports that A bought B"."""
    while word.dep_ in _COMPLEMENTS:
        word = word.head
        said = [word, *(child for child in word.rights if child.dep_ == "acomp")]  # "is untrue"
        if word.pos_ != "ADP" and not any(cues.governs(lemma_of(each)) for each in said):
            return
        yield from said


def _read(words: Sequence[Token], cues: Cues) -> str:
    words = [word for word in words if not _is_name(word)]
    lemmas = {lemma_of(word) for word in words} | {word.lower_ for word in words}
    denials = sum(is_denial(word, cues) for word in words)
    negations = sum(word.lower_ in cues.negations and not _is_idiom(word, cues) for word in words)
    if bool(negations) != bool(denials):
        return NEGATED
    if negations or lemmas & cues.doubts:  # "did not deny buying"
        return POSSIBLE
    return PLANNED if lemmas & cues.plans and lemmas.isdisjoint(cues.completions) else ASSERTED


def _is_name(word: Token) -> bool:
    """May and Will are no modals."""
    return word.pos_ == "PROPN" if word.pos_ else word.is_title


def _is_idiom(word: Token, cues: Cues) -> bool:
    return word.i + 1 < len(word.doc) and word.nbor().lower_ in cues.after_empty_negation
