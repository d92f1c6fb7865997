"""A run's clusters and a person's decisions, put together."""

import sqlite3
from dataclasses import dataclass
from typing import NamedTuple

from .attachment import Verdict, attach
from .decisions import CandidateDecision, ClusterDecision, Decision
from .partition import ORPHAN, Partition
from .relations import Member

REJECTED_BY_PERSON = "decision"


@dataclass(frozen=True)
class RunCluster:
    id: int
    name: str
    #: Distinct relations.
    size: int
    #: Relations with their duplicates.
    mentions: int
    types: list[str]
    examples: list[str]
    #: See `Verdict` for these four.
    state: str
    label: str | None
    flip: bool
    note: str | None


class Outcome(NamedTuple):
    """What stands for one candidate once every decision is applied."""

    cluster: int | None
    signature: str | None
    head_first: bool
    #: The name that a person gave it or its cluster.
    name: str | None
    rejected_by: str | None
    #: True or False where a person has said whether it is a relation.
    is_related: bool | None
    own: CandidateDecision | None

    @property
    def facts(self) -> frozenset[tuple[str, bool]] | None:
        """(label, head first), to learn rules from: none if unrelated, and None if not known."""
        if self.name:
            return frozenset([(self.name, self.head_first)])
        return frozenset() if self.is_related is False else None

    @property
    def by_cluster(self) -> bool:
        """Whether `is_related` rests on the verdict of its cluster alone."""
        return self.is_related is not None and not (self.own and self.own.verdict)


class View:
    def __init__(self, partition: Partition, decisions: list[Decision]) -> None:
        self.partition = partition
        self.decisions = decisions
        attachment = attach([d for d in decisions if isinstance(d, ClusterDecision)], partition)
        self.verdicts = attachment.verdicts
        self.detached = attachment.detached
        #: The latest decision on each candidate, by its key.
        self.judged = {int(d.key, 16): d for d in decisions if isinstance(d, CandidateDecision)}

    def cluster(self, number: int) -> RunCluster:
        return RunCluster(number, *self.partition.clusters[number], **vars(self.verdicts[number]))

    def outcome(self, row: sqlite3.Row) -> Outcome:
        """For a row of the table `candidates`."""
        partition, rejected_by, head_first = self.partition, row["rejected_by"], row["head_first"]
        cluster = signature = None
        verdict = Verdict()
        if rejected_by is None and (index := partition.index_of(row["key"])) is not None:
            signature = partition.signatures[partition.signature_ids[index]]
            if (number := int(partition.labels[index])) != ORPHAN:
                cluster, verdict = number, self.verdicts[number]
                head_first ^= bool(partition.flipped[index]) ^ verdict.flip
        own = self.judged.get(row["key"])
        if own and own.head_first is not None:
            head_first = own.head_first
        is_related = {"named": True, "rejected": False}.get(verdict.state)
        if own and own.verdict:
            is_related = own.verdict == "true"
        if is_related is not None:
            rejected_by = None if is_related else rejected_by or REJECTED_BY_PERSON
        name = ((own and own.label) or verdict.label) if is_related else None
        return Outcome(cluster, signature, bool(head_first), name, rejected_by, is_related, own)

    def member(
        self, row: sqlite3.Row, texts: tuple[str, str, str, str, str], count: int = 1
    ) -> Member:
        outcome = self.outcome(row)
        own = outcome.own
        return Member(
            row["id"],
            *texts,
            types=(row["first_type"], row["second_type"]),
            head_first=outcome.head_first,
            score=row["score"],
            count=count,
            cluster=outcome.cluster,
            signature=outcome.signature,
            label=outcome.name,
            rejected_by=outcome.rejected_by,
            verdict=own.verdict if own else None,
            nature=own.nature if own else None,
            reference=own.reference if own else None,
        )
