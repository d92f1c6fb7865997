"""The dependency path between two mentions, as words that read like the sentence."""

from spacy.tokens import Span, Token

from ..cues import CUES
from ..entities.short_names import is_same_name
from ..shortcuts import (
    SUBJECTS,
    head_of,
    is_denial,
    is_doer,
    sharing_subject,
    standing_for,
)
from .signature_tokens import VERBAL, Tokens, Unit, label_ids

# The labels of spaCy's English and German pipelines, and of Universal Dependencies.
_CONJUNCT = label_ids("conj")
_APPOSITION = label_ids("appos app")
_RELATIVE_CLAUSE = label_ids("relcl acl:relcl rc")
_SUBJECT = label_ids("nsubj nsubjpass nsubj:pass")
_MARKER = label_ids("case prt compound:prt svp neg ng")
_CONJUNCTION = label_ids("cc")
_AGENT = label_ids("agent sbp")


def path_between(tokens: Tokens, one: Unit, two: Unit) -> list[Unit] | None:
    """The path in text order, both mentions included. None where the parse does not join them."""
    if not tokens.parsed:
        return None
    first, second = (Span(tokens.doc, u.start, u.end, u.label or "") for u in (one, two))
    up, down = _ancestors(tokens, first), _ancestors(tokens, second)
    if up[-1] != down[-1]:
        return None
    ends = {up[0], down[0]}
    while up and down and up[-1] == down[-1]:
        top = up.pop()
        down.pop()

    heads, deps = tokens.heads, tokens.deps
    meeting = top
    up, top, down = _shortened(first, up, top, down, second)
    kept = {*up, *down, top}
    joints = []
    for index in up + down:
        head = heads[index]
        if deps[index] in _CONJUNCT:
            if head == top and _stands_alone(tokens, index, one):
                joints.append(("and", _conjunction(tokens, head, index)))
            else:  # a conjunct takes the place of the one that it is joined to
                kept.discard(head)
        elif deps[index] in _RELATIVE_CLAUSE and deps[head] in _APPOSITION:
            kept.discard(head)  # "X, a bank, where she was Y"
    for index in up + down:
        if deps[index] in _APPOSITION and index in kept and heads[index] in kept:
            joints.append((",", heads[index]))
    # The "'s" of "A's plan to buy" goes with the plan.
    for index in range(
        one.end if top == meeting else max(one.end, meeting), min(len(heads), max(two.end + 1, top))
    ):
        if deps[index] in _MARKER and heads[index] in kept:
            kept.add(index)

    placed: dict[float, Unit] = {one.start: one, two.start: two}
    for index in kept - ends:
        if not (one.start <= index < one.end or two.start <= index < two.end):
            unit = tokens.unit_at(index)
            if unit.word.strip():
                placed.setdefault(unit.start, unit)
    for word, index in joints:
        end = tokens.unit_at(index).end
        if not (one.start < end < one.end or two.start < end <= two.end):
            placed[end - 0.5] = Unit(word, end - 1, end - 1)
    return _glued(tokens, [placed[position] for position in sorted(placed)])


def _ancestors(tokens: Tokens, mention: Span) -> list[int]:
    index, heads = head_of(mention).i, tokens.heads
    chain = [index]
    while heads[index] != index and len(chain) <= len(heads):
        index = heads[index]
        chain.append(index)
    return chain


def _shortened(
    first: Span, up: list[int], top: int, down: list[int], second: Span
) -> tuple[list[int], int, list[int]]:
    """With the shortcuts taken, but for those that would skip a denial."""
    doc = first.doc
    above, below = [doc[i] for i in up[:0:-1]], [doc[i] for i in down[:0:-1]]
    is_subject = bool(up and below) and is_doer(doc[up[-1]], below[0])
    is_subject = is_subject and not is_same_name(first, second)
    spelling = standing_for(above, first)
    if (count := standing_for(below, second)) and below[-count].dep_ not in SUBJECTS:
        down, below = down[:1] + down[count + 1 :], below[:-count]
    line, start = [doc[top], *below], 0
    for position in sharing_subject(below) if is_subject and spelling == len(above) else ():
        if any(map(_denies, line[start : position + 1])):
            break
        start = position + 1
    return up[:1] + up[spelling + 1 :], line[start].i, down[: len(down) - start]


def _denies(word: Token) -> bool:
    cues = CUES.get(word.lang_)
    return cues is not None and (
        is_denial(word, cues) or any(child.lower_ in cues.negations for child in word.children)
    )


def _stands_alone(tokens: Tokens, conjunct: int, one: Unit) -> bool:
    """Whether a conjunct at the top of the path shares nothing with the one before it."""
    head = tokens.heads[conjunct]
    if tokens.pos[conjunct] not in VERBAL:
        return conjunct >= one.end
    between = range(head, conjunct)
    return any(tokens.heads[i] == conjunct and tokens.deps[i] in _SUBJECT for i in between)


def _conjunction(tokens: Tokens, head: int, conjunct: int) -> int:
    """Where the last "and" before a conjunct is, or else its head."""
    return next((i for i in range(conjunct, head, -1) if tokens.deps[i] in _CONJUNCTION), head)


def _glued(tokens: Tokens, path: list[Unit]) -> list[Unit]:
    """A passive or a negation is one word with its verb, so that no rule or merge parts them."""
    glued = path[:1]
    for unit in path[1:]:
        last = glued[-1]
        belongs = last.word == "not" or tokens.deps[unit.start] in _AGENT
        if belongs and last.label is None and unit.label is None:
            glued[-1] = last._replace(word=f"{last.word} {unit.word}")
        else:
            glued.append(unit)
    return glued
