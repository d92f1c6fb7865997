"""A labelled record's answer for each candidate."""

from collections import defaultdict
from typing import NamedTuple

from ..record import Offsets
from ..relation import Relation
from .passage import Annotated


class Fact(NamedTuple):
    label: str
    #: Whether the head is the mention that comes first in the text.
    head_first: bool


class GoldPair(NamedTuple):
    #: Empty for an unrelated pair.
    facts: frozenset[Fact]
    #: The pipeline's candidates for the pair: none if it missed it, several if rules gave it
    #: several labels.
    candidates: list[Relation]
    first: Offsets
    second: Offsets


def gold_pairs(annotated: Annotated) -> list[GoldPair]:
    """The pairs whose truth the record states: all of them if exhaustive, else the listed ones."""
    record = annotated.record
    facts: dict[tuple[Offsets, Offsets], set[Fact]] = defaultdict(set)
    for pair in record.relations:
        assert record.entities is not None
        ends = record.entities[pair.head], record.entities[pair.tail]
        head, tail = ((entity.start, entity.end) for entity in ends)
        known = facts[min(head, tail), max(head, tail)]
        if pair.label is not None:
            known.add(Fact(pair.label, head <= tail))
    found: dict[tuple[Offsets, Offsets], list[Relation]] = defaultdict(list)
    for relation, head, tail in annotated.candidates():
        found[min(head, tail), max(head, tail)].append(relation)
    keys = sorted(facts.keys() | found.keys() if record.exhaustive else facts)
    return [GoldPair(frozenset(facts[key]), found[key], *key) for key in keys]
