"""What each rule adds on the evidence, and what the rules leave uncovered."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from .evidence import Evidence
from .rule import Rule
from .ruleset import RuleSet
from .tokens import Flags

_UNCOVERED = 10


@dataclass(frozen=True)
class Gain:
    """One rule, added to those before it with its label. Undecided candidates count for neither."""

    rule: Rule
    #: Candidates that it adds: all of them, and those known to be right.
    added: int
    right: int
    #: Of the label's rules up to this one.
    precision: float
    recall: float


@dataclass(frozen=True)
class Uncovered:
    """A cluster that nobody rejected, most of which no rule matches."""

    cluster: int
    #: Its candidates that no rule matches.
    size: int
    label: str | None
    example: str


@dataclass(frozen=True)
class Learned:
    rules: RuleSet
    #: By label, and within a label the rule that adds most first.
    gains: list[Gain]
    #: Largest first.
    uncovered: list[Uncovered]
    #: Labels in the evidence that got no rule.
    labels_without_rules: list[str]


def report_on(rules: RuleSet, evidence: Evidence) -> Learned:
    """Measure any rules, learned or not, on the evidence."""
    index = evidence.index
    decided = np.array([facts is not None for facts in evidence.facts], dtype=bool)
    true: dict[tuple[str, bool], Flags] = defaultdict(lambda: np.zeros(len(index), dtype=bool))
    for row, facts in enumerate(evidence.facts):
        for fact in facts or ():
            true[fact][row] = True
    labels = {label for label, _ in true}
    ruled = {rule.label for rule in rules if not rule.negative}
    gains, covered = [], np.zeros(len(index), dtype=bool)
    for label in sorted(ruled):
        is_open = np.ones(len(index), dtype=bool)
        for rule in rules:
            if rule.vetoes(label):
                is_open &= ~index.matches(rule)
        waiting = [(r, index.matches(r)) for r in rules if r.label == label and not r.negative]
        total = int(true[label, True].sum() + true[label, False].sum())
        right = judged = 0
        while waiting:
            counts = [int((m & is_open & true[label, r.head_first]).sum()) for r, m in waiting]
            rule, matched = waiting.pop(counts.index(max(counts)))
            added = matched & is_open
            is_open &= ~matched
            covered |= added
            right, judged = right + max(counts), judged + int((added & decided).sum())
            shares = right / max(1, judged), right / max(1, total)
            gains.append(Gain(rule, int(added.sum()), max(counts), *shares))
    return Learned(rules, gains, _uncovered(evidence, covered), sorted(labels - ruled))


def _uncovered(evidence: Evidence, covered: Flags) -> list[Uncovered]:
    sizes = Counter(evidence.clusters.tolist())
    left: dict[int, list[int]] = defaultdict(list)
    for row in (~covered & (evidence.clusters >= 0)).nonzero()[0].tolist():
        if evidence.facts[row] != frozenset():
            left[int(evidence.clusters[row])].append(row)
    found = [
        Uncovered(
            cluster,
            len(rows),
            min((label for row in rows for label, _ in evidence.facts[row] or ()), default=None),
            min((evidence.texts[row] for row in rows), key=lambda text: (len(text), text)),
        )
        for cluster, rows in left.items()
        if 2 * len(rows) > sizes[cluster]
    ]
    return sorted(found, key=lambda entry: (-entry.size, entry.cluster))[:_UNCOVERED]
