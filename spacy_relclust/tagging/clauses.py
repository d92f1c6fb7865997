"""Who does what in the clauses that hold two mentions."""

import numpy as np

from .batch import Array
from .columns import Column, counts, named
from .lexicon import word_classes
from .syntax import Syntax

_DESCRIBING = ("relcl", "acl", "acl:relcl", "rc")
_WITHIN_PHRASE = ("conj", "appos", "poss", "compound", "amod", "nmod", "flat")
_SUBJECT_IS = (
    *("a noun", "none", "itself", "the other"),
    *("its phrase", "the other's phrase", "a pronoun", "a third"),
)


def clause_columns(syntax: Syntax) -> dict[str, Column]:
    """A row for each candidate."""
    batch, is_subject = syntax.batch, syntax.is_subject
    token, head = np.arange(batch.size), batch.head
    is_verb = syntax.is_verb & (batch.mention_at < 0)
    is_pronoun = batch.is_one_of("POS", ("PRON",))
    is_relative = batch.is_word(word_classes(batch.lang).get("relative", ()))
    predicate = _follow(np.where(is_verb, token, head))
    own = np.full(batch.size, -1)
    own[head[is_subject]] = token[is_subject]
    # "A, who won" and "A, winning" speak of A; "and won" and "to win" borrow a subject.
    describes = is_verb & batch.is_one_of("DEP", _DESCRIBING) & ((own < 0) | is_relative[own])
    own = np.where(describes, head, own)
    lender = _follow(np.where(own >= 0, token, predicate[head]))
    bearer = _follow(np.where(syntax.is_sideways & ~is_verb, head, token))
    phrase = _follow(np.where(batch.is_one_of("DEP", _WITHIN_PHRASE) & ~is_verb, head, token))

    first, second = batch.root[batch.first], batch.root[batch.second]
    one_subject = lender[predicate[first]] == lender[predicate[second]]
    columns = {
        "clauses": named(
            ("two subjects", "one subject", "one verb"),
            np.where(predicate[first] == predicate[second], 2, one_subject),
        ),
        "subjects_between": counts(batch.count_between(is_subject & ~is_pronoun), 1, 2),
        "pronouns_between": counts(batch.count_between(is_subject & is_pronoun), 1, 2),
    }
    for side, this, other in (("1", first, second), ("2", second, first)):
        verb = predicate[this]
        subject = own[lender[verb]]
        cases = [
            subject < 0,
            *(top[subject] == top[root] for top in (bearer, phrase) for root in (this, other)),
            is_pronoun[subject],
            batch.mention_at[subject] >= 0,
        ]
        below = batch.depth[bearer[this]] - batch.depth[verb]
        columns |= {
            f"subject{side}": named(_SUBJECT_IS, np.select(cases, range(1, len(cases) + 1))),
            f"verb{side}": syntax.word[verb],
            f"verb_class{side}": syntax.word_class[verb],
            f"verb_role{side}": syntax.role[verb],
            f"below_verb{side}": counts(below, 2, 3, 4, 5, 7),
        }
    return columns


def _follow(pointer: Array) -> Array:
    """Where each chain of pointers ends, or has got to after 32 steps."""
    for _ in range(5):
        pointer = pointer[pointer]
    return pointer
