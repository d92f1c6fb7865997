"""What lies between two mentions once coordination is distributed: in the text, and in the tree."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..entities.short_names import is_same_name
from ..relation import entities_of
from ..shortcuts import (
    SUBJECTS,
    head_of,
    is_doer,
    sharing_subject,
    standing_for,
    subject_of,
)

_CONJUNCTIONS = frozenset({"and", "or", "nor", "&", "und", "oder"})
_LIST_WORDS = _CONJUNCTIONS | {",", "a", "an", "the"}
_ALIAS_WORDS = frozenset({"(", '"', "“", "the", "formerly", "now", "known", "as", "named"})

Bounds = tuple[int, int]


class Arc(NamedTuple):
    """One step along a dependency path."""

    reached: int
    #: The token whose dependency label names the step.
    child: int
    up: bool
    #: What rules see in place of that label and of the lemma reached, if not empty.
    role: str = ""
    lemma: str = ""


class Syntax:
    """One Doc's lists of mentions and its dependency tree."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.mentions = entities_of(doc)
        self.is_parsed = doc.has_annotation("DEP")
        self._ancestries: dict[Bounds, list[int]] = {}

    def widen(self, first: Span, second: Span) -> tuple[Bounds, Bounds]:
        """Each mention's whole list: in "A and B founded C", only "founded" parts A from C."""
        own = (first.start, first.end), (second.start, second.end)
        wide = self._lists.get(own[0], own[0]), self._lists.get(own[1], own[1])
        return wide if wide[0][1] <= wide[1][0] else own

    def path(self, first: Span, second: Span) -> list[Arc]:
        """From the first mention's root to the second's. Empty across sentences."""
        if not self.is_parsed:
            return []
        rising, falling = self._ancestry(first), self._ancestry(second)
        if rising[-1] != falling[-1]:
            return []
        shared = len(set(rising).intersection(falling)) - 1
        rising, falling = rising[: len(rising) - shared], falling[: len(falling) - shared]
        conjuncts = self._conjuncts
        # A conjunct takes the place of the word that it is joined to.
        arcs = [
            Arc(head, child, True)
            for child, head in pairwise(rising)
            if child not in conjuncts or head == rising[-1]
        ]
        for child in falling[-2::-1]:
            if child in conjuncts and arcs and self._stands_in(child, arcs[-1]):
                arcs[-1] = arcs[-1]._replace(reached=child)
            else:
                arcs.append(Arc(child, child, False))
        return arcs

    def core_path(self, first: Span, second: Span, path: list[Arc] | None = None) -> list[Arc]:
        """The path with its shortcuts taken. Only status tells "agreed to buy" from "bought"."""
        arcs, doc = path or self.path(first, second), self.doc
        above = [doc[arc.reached] for arc in arcs if arc.up][:-1]
        arcs = arcs[standing_for(above[::-1], first) :]
        below = [doc[arc.reached] for arc in arcs if not arc.up][:-1]
        if (count := standing_for(below, second)) and below[-count].dep_ not in SUBJECTS:
            arcs = [*arcs[: -count - 1], arcs[-count - 1]._replace(reached=arcs[-1].reached)]
        # It is someone else who buys in "B said it received an offer to buy B".
        if len(arcs) < 3 or arcs[1].up or is_same_name(first, second):
            return arcs
        start, descent = arcs[0], [doc[arc.reached] for arc in arcs[1:-1]]
        role = doc[start.child]
        has_doer = is_doer(role, descent[0]) if start.up else role.dep_ == "relcl"
        sharing = sharing_subject(descent) if has_doer else []
        if not sharing:
            return arcs
        subject = subject_of(descent[sharing[-1]]) if start.up else None
        child = start.child if subject is None else subject.i
        return [Arc(descent[sharing[-1]].i, child, start.up), *arcs[sharing[-1] + 2 :]]

    def _stands_in(self, conjunct: int, previous: Arc) -> bool:
        """A verb shares the subject of the one before it, unless it has its own."""
        doc = self.doc
        return not previous.up or (
            doc[previous.child].dep_ in SUBJECTS
            and not any(child.dep_ in SUBJECTS for child in doc[conjunct].lefts)
        )

    def _ancestry(self, mention: Span) -> list[int]:
        line = self._ancestries.setdefault((mention.start, mention.end), [])
        if not line:
            heads = self._heads
            line.append(head_of(mention).i)
            while heads[line[-1]] != line[-1]:
                line.append(heads[line[-1]])
        return line

    @cached_property
    def _heads(self) -> list[int]:
        return (self.doc.to_array("HEAD").astype(np.int64) + np.arange(len(self.doc))).tolist()

    @cached_property
    def _conjuncts(self) -> set[int]:
        conj = self.doc.vocab.strings["conj"]
        return set(np.flatnonzero(self.doc.to_array("DEP") == conj).tolist())

    @cached_property
    def _lists(self) -> dict[Bounds, Bounds]:
        """Mentions of one type with commas between and a conjunction before the last.

        Another name in brackets, as in 'Norvik AB ("Norvik")', stands with the one before it.
        """
        lists: dict[Bounds, Bounds] = {}
        run: list[Span] = []
        end = 0
        for mention in self.mentions:
            joint = self._joint(run[-1], end, mention) if run else []
            closing = self._closing(mention) if joint[:1] == ["("] else None
            if closing and _ALIAS_WORDS.issuperset(joint):
                run.append(mention)
                end = closing
                start = lists.get((run[-2].start, run[-2].end), (run[-2].start,))[0]
                lists.update({(m.start, m.end): (start, end) for m in run if m.start >= start})
                continue
            run = [*run, mention] if joint and _LIST_WORDS.issuperset(joint) else [mention]
            end = mention.end
            if len(run) > 1 and not _CONJUNCTIONS.isdisjoint(joint):
                if self._starts_clause(run):
                    run = [mention]
                else:
                    lists.update({(m.start, m.end): (run[0].start, end) for m in run})
        return lists

    def _joint(self, left: Span, end: int, right: Span) -> list[str]:
        if left.label != right.label or not 0 < right.start - end <= 5:
            return []
        return [token.lower_ for token in self.doc[end : right.start] if not token.is_space]

    def _closing(self, mention: Span) -> int | None:
        """The end of the brackets, if the mention is the last thing in them."""
        for token in self.doc[mention.end : mention.end + 2]:
            if not token.is_quote:
                return token.i + 1 if token.text == ")" else None
        return None

    def _starts_clause(self, run: Sequence[Span]) -> bool:
        """As C does in "A bought B and C bought D"."""
        doc, start, end = self.doc, run[0].start, run[-1].end
        if self.is_parsed:
            return run[-1].root.dep_ in SUBJECTS and run[-2].root.head.i < start
        return start > 0 and end < len(doc) and doc[start - 1].lower == doc[end].lower
