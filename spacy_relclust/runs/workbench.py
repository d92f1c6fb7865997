"""Tries rules on all of a run's candidates, which it reads once and then keeps in memory."""

import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..rules import Evidence, Rule, learn_rules
from ..rules.defaults import PRECISION
from ..rules.report import Learned
from ..rules.rule import Json
from .documents import JudgedCandidate
from .learning import run_settings
from .partition import ORPHAN
from .run import Run
from .view import Outcome, View

_NO_RELATION = -1


class Matches(NamedTuple):
    """The ids of the distinct candidates that a rule matches, apart by what is known of them."""

    #: They state the rule's relation, in its direction.
    true: list[int]
    false: list[int]
    undecided: list[int]
    #: How many of the true and the false were judged one by one, and not through their cluster.
    marked: int


@dataclass(frozen=True)
class _Candidates:
    """What no decision changes. One entry for each row of the evidence."""

    corpus: str
    evidence: Evidence
    rows: list[sqlite3.Row]
    keys: NDArray[np.int64]
    #: The place in the run's `Partition`, or -1 for one that a stage rejected.
    relations: NDArray[np.int64]


class Workbench:
    """It reads through a connection of its own, so its slow start holds up nobody else.

    `gold` is `Browser.gold`. It counts towards a rule's precision, and is never learned from.
    """

    def __init__(self, run: Run, gold: Mapping[int, bool] | None = None) -> None:
        self._run = Run(run.path)
        self._gold = gold or {}
        self._lock = threading.Lock()
        self._candidates: _Candidates | None = None
        self._outcomes: tuple[View, dict[int, Outcome]] | None = None

    def matches(self, rule: Rule) -> Matches:
        """Over all candidates, those that a stage rejected too, since the rule will meet them."""
        with self._reading() as (view, candidates):
            rows = np.flatnonzero(candidates.evidence.index.matches(rule))
            keys, firsts = np.unique(candidates.keys[rows], return_index=True)
            outcomes = self._decided(view, candidates)
        found: dict[bool | None, list[int]] = {True: [], False: [], None: []}
        marked = 0
        for key, row in zip(keys.tolist(), rows[firsts].tolist(), strict=True):
            outcome, truth = outcomes.get(row), self._gold.get(key)
            if outcome and (truth is None or not outcome.by_cluster):
                truth = _agrees(outcome, rule)
                marked += not outcome.by_cluster
            else:
                marked += truth is not None
            found[truth].append(candidates.rows[row]["id"])
        return Matches(found[True], found[False], found[None], marked)

    def coverage(self, rules: Iterable[Rule]) -> list[float]:
        """For each cluster, the share of its relations that the rules label."""
        with self._reading() as (view, candidates):
            covered = np.unique(candidates.relations[candidates.evidence.index.covered(rules)])
        labels = view.partition.labels
        sizes = np.bincount(labels[labels != ORPHAN])
        clusters = labels[covered[covered != _NO_RELATION]]
        return (np.bincount(clusters[clusters != ORPHAN], minlength=len(sizes)) / sizes).tolist()

    def propose(self, *, precision: float = PRECISION, keep: Iterable[Rule] = ()) -> Learned:
        """What `learn_from_run` gives, but with exactly the rules in `keep` kept."""
        with self._reading() as (view, candidates):
            facts: list[frozenset[tuple[str, bool]] | None] = [None] * len(candidates.rows)
            by_cluster = np.zeros(len(facts), dtype=bool)
            for row, outcome in self._decided(view, candidates).items():
                facts[row], by_cluster[row] = outcome.facts, outcome.by_cluster
            clusters = _clusters(view, candidates)
            evidence = replace(
                candidates.evidence, facts=facts, by_cluster=by_cluster, clusters=clusters
            )
            settings = run_settings(self._run)
            return learn_rules(evidence, precision=precision, keep=keep, settings=settings)

    @contextmanager
    def _reading(self) -> Iterator[tuple[View, _Candidates]]:
        with self._lock, self._run.reading() as view:
            corpus = self._run.store.get("corpus")
            if self._candidates is None or self._candidates.corpus != corpus:
                self._candidates = self._load(view, corpus)
            yield view, self._candidates

    def _load(self, view: View, corpus: str) -> _Candidates:
        query = "SELECT id, key, head_first, rejected_by FROM candidates"
        stored = {row["id"]: row for row in self._run.store.db.execute(query)}
        rows = []

        def noting_rows() -> Iterator[JudgedCandidate]:
            for candidate in self._run.judged_candidates():
                rows.append(stored[candidate.id])
                yield candidate

        evidence = Evidence.of(noting_rows())
        keys = np.array([row["key"] for row in rows], dtype=np.int64)
        is_kept = np.array([row["rejected_by"] is None for row in rows], dtype=bool)
        relations = np.where(is_kept, view.partition.keys.searchsorted(keys), _NO_RELATION)
        return _Candidates(corpus, evidence, rows, keys, relations)

    def _decided(self, view: View, candidates: _Candidates) -> dict[int, Outcome]:
        """By row, the outcome of each candidate that a decision calls related or unrelated."""
        if self._outcomes is None or self._outcomes[0] is not view:
            decided = [n for n, verdict in enumerate(view.verdicts) if verdict.state != "undecided"]
            is_touched = np.isin(_clusters(view, candidates), decided)
            is_touched |= np.isin(candidates.keys, list(view.judged))
            touched = np.flatnonzero(is_touched).tolist()
            outcomes = ((row, view.outcome(candidates.rows[row])) for row in touched)
            self._outcomes = view, {row: o for row, o in outcomes if o.is_related is not None}
        return self._outcomes[1]


def first_draft(run: Run, cluster: int) -> Json:
    """A rule for the commonest wording among a cluster's first members, to start editing from."""
    with run.reading() as view:
        items = run.items(cluster, limit=200)
        verdict = view.verdicts[cluster]
    wordings = Counter((item.types, item.head_first ^ verdict.flip, item.words) for item in items)
    (types, head_first, words), _ = wordings.most_common(1)[0]
    head, tail = types if head_first else types[::-1]
    return {
        "label": verdict.label or "related",
        "head": head,
        "tail": tail,
        "first": "head" if head_first else "tail",
        "between": [{"LOWER": word} for word in words if not word.isspace()],
    }


def _clusters(view: View, candidates: _Candidates) -> NDArray[np.int64]:
    return np.append(view.partition.labels, ORPHAN)[candidates.relations]


def _agrees(outcome: Outcome, rule: Rule) -> bool:
    """A candidate that is only marked true, with no name, agrees with any rule."""
    if not outcome.name:
        return bool(outcome.is_related)
    if rule.negative:
        return rule.vetoes(outcome.name)
    return (outcome.name, outcome.head_first) == (rule.label, rule.head_first)
