"""Learns a small set of general rules from evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..errors import RelclustError
from .belief import believe
from .clues import find_clues
from .defaults import MAX_RULES, PRECISION
from .drafting import Draft, draft_rules
from .evidence import Evidence, Fact
from .index import CandidateIndex
from .report import Learned, report_on
from .rule import VERSION, Json, Rule, count_literals, fingerprint
from .ruleset import RuleSet
from .selection import ROUNDS, Rounds, choose
from .synonyms import synonyms_in, with_synonyms
from .table import MAX_LITERALS, Amounts, ClueTable
from .tokens import Flags, Rows
from .wordings import presume

#: With fewer documents than this, single candidates are held out.
_FEW_SOURCES = 10
_EXAMPLE_LENGTH = 160
#: A rule that adds less than this share of its label's candidates is not worth reading.
_LEAST_SHARE = 0.003


class _Effort(NamedTuple):
    #: For each pair of types, the most candidates of one kind (a fact, unrelated, undecided).
    sample: int
    clues: int
    rounds: Rounds


class _Proposal(NamedTuple):
    draft: Draft
    fact: Fact
    #: The evidence's rows with the rule's pair of types, and an index of those.
    rows: list[int]
    candidates: CandidateIndex


_THOROUGH, _BRISK = _Effort(2500, 5000, ROUNDS), _Effort(500, 2000, ROUNDS[-2:])
#: Candidates to read, over all pairs of types.
_THOROUGH_UP_TO = 15_000


def learn_rules(
    evidence: Evidence,
    *,
    precision: float = PRECISION,
    max_rules: int = MAX_RULES,
    keep: Iterable[Rule] = (),
    settings: Json | None = None,
) -> Learned:
    """Rules for every label in the evidence, each as precise as asked on held-out candidates.

    `max_rules` is for each label. The rules in `keep` stay as they are, and the new ones cover
    what those leave. `settings`, from `settings_json`, are written into the new rules.
    """
    if not 0 < precision <= 1 or max_rules < 1:
        raise RelclustError("The precision must be above 0 and at most 1, and max_rules above 0.")
    if not any(evidence.facts):
        raise RelclustError(
            "There is no relation to learn from. Name a cluster with `relclust decide`, or give "
            'records with "entities" and labelled "relations".'
        )
    kept = list(keep)
    settled = [(rule, evidence.index.matches(rule)) for rule in kept]
    by_types: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for row, types in enumerate(evidence.index.types):
        by_types[tuple(map(str.upper, types))].append(row)
    wanted = [rows for _, rows in sorted(by_types.items()) if any(evidence.facts[r] for r in rows)]
    is_large = sum(min(len(rows), 2 * _THOROUGH.sample) for rows in wanted) > _THOROUGH_UP_TO
    effort = _BRISK if is_large else _THOROUGH
    found = [
        proposal
        for rows in wanted
        for proposal in _learn_for_types(evidence, rows, precision, settled, effort)
    ]
    synonyms: dict[str, list[frozenset[str]]] = defaultdict(list)
    for proposal in found:
        synonyms[proposal.fact[0]] += synonyms_in(proposal.draft.conditions)
    lines = (_write(evidence, proposal, synonyms[proposal.fact[0]]) for proposal in found)
    drafted = [line for line in lines if line]
    drafted.sort(key=lambda line: (line["label"], -line["support"]))
    taken, counts, rules = {rule.id for rule in kept}, Counter[str](), list(kept)
    for line in drafted:
        label = line["label"]
        counts[label] += 1
        if counts[label] <= max_rules:
            identifier = next(name for n in count(1) if (name := f"{label}-{n}") not in taken)
            taken.add(identifier)
            stamp = {"learned": fingerprint(line), "version": VERSION}
            carried = {"settings": settings} if settings else {}
            rules.append(Rule.from_json({"id": identifier, **line, **stamp, **carried}))
    return report_on(RuleSet(rules), evidence)


def _learn_for_types(
    evidence: Evidence,
    all_rows: list[int],
    precision: float,
    settled: list[tuple[Rule, Flags]],
    effort: _Effort,
) -> Iterator[_Proposal]:
    index = evidence.index.take(np.array(all_rows))
    presumed = presume(index, [evidence.facts[row] for row in all_rows])
    counts = Counter(fact for row in all_rows for fact in evidence.facts[row] or ())
    floors = {fact: _LEAST_SHARE * evidence.label_counts[fact[0]] for fact in counts}
    wanted = [fact for fact in sorted(counts) if counts[fact] + presumed[fact].sum() > floors[fact]]
    if not wanted:
        return
    akin = {all_rows[i] for chances in presumed.values() for i in chances.nonzero()[0].tolist()}
    rows, weights = _sample(evidence, all_rows, akin, effort.sample)
    facts = [evidence.facts[row] for row in rows.tolist()]
    related = np.array([bool(known) for known in facts])
    table = ClueTable(*find_clues(evidence.index.take(rows), evidence.names, related, effort.clues))
    groups = evidence.sources[rows]
    if len(set(groups[related].tolist())) < _FEW_SOURCES:
        groups = np.arange(len(rows))
    for fact in wanted:
        is_open = np.ones(len(rows), dtype=bool)
        for rule, matched in settled:
            if rule.label == fact[0] or rule.vetoes(fact[0]):
                is_open &= ~matched[rows]
        truth = believe(
            evidence, rows, fact, table, presumed[fact][np.searchsorted(all_rows, rows)]
        )
        # A true row counts as one, so that a sample does not pass for more evidence than it is.
        unit = weights[truth == 1].mean()
        counted = weights * is_open / unit
        least = floors[fact] / unit
        choices = choose(table, truth, counted, groups, precision, effort.rounds, least)
        for draft in draft_rules(choices, table.clues):
            yield _Proposal(draft, fact, all_rows, index)


def _sample(evidence: Evidence, rows: list[int], akin: set[int], size: int) -> tuple[Rows, Amounts]:
    """Distinct candidates in an order that depends on content alone, and their weights.

    The undecided rows that are `akin` to true ones are a kind of their own.
    """
    kinds: dict[str, dict[tuple[str, int], int]] = defaultdict(dict)
    for row in rows:
        facts = evidence.facts[row]
        kind = "akin" if row in akin else repr(facts and sorted(facts))
        kinds[kind].setdefault((evidence.texts[row], int(evidence.sources[row])), row)
    chosen, weights = [], []
    for _, distinct in sorted(kinds.items()):
        keys = sorted(distinct, key=lambda key: (crc32(repr(key).encode()), key))[:size]
        chosen += [distinct[key] for key in keys]
        weights += [len(distinct) / len(keys)] * len(keys)
    return np.array(chosen, dtype=np.intp), np.array(weights, dtype=np.float32)


def _write(evidence: Evidence, proposal: _Proposal, synonyms: list[frozenset[str]]) -> Json | None:
    """The rule's line with its evidence, unless nothing that a person confirmed supports it."""
    draft, fact, rows, index = proposal
    label, head_first = fact
    types = min(index.types)
    head, tail = types if head_first else types[::-1]
    line = {"label": label, "head": head, "tail": tail, "first": "head" if head_first else "tail"}

    def matching(conditions: Json) -> list[int]:
        flags = index.matches(Rule.from_json(line | conditions))
        return [rows[i] for i in flags.nonzero()[0].tolist()]

    conditions, matched = draft.conditions, matching(draft.conditions)
    widened = with_synonyms(conditions, synonyms)
    if widened != conditions and count_literals(widened) <= MAX_LITERALS:
        wider = matching(widened)
        gained = (evidence.facts[row] for row in set(wider).difference(matched))
        if all(known is None or fact in known for known in gained):
            conditions, matched = widened, wider
    right = [row for row in matched if fact in (evidence.facts[row] or ())]
    if not right:
        return None
    texts = sorted((evidence.texts[row] for row in right), key=lambda text: (len(text), text))
    return (
        line
        | conditions
        | {
            "support": len(right),
            "precision": round(min(1.0, draft.right / draft.matched), 2),
            "basis": _basis(evidence, matched),
            "example": texts[len(texts) // 3][:_EXAMPLE_LENGTH],
        }
    )


def _basis(evidence: Evidence, matched: list[int]) -> str:
    by_cluster = {bool(evidence.by_cluster[r]) for r in matched if evidence.facts[r] is not None}
    if by_cluster == {False}:
        return "labels"
    return "cluster verdicts alone" if by_cluster == {True} else "labels and cluster verdicts"
