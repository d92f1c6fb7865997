"""Scores of a pipeline's relations against labelled records."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import tee

import numpy as np

from ..annotation.gold import Fact, GoldPair, gold_pairs
from ..annotation.passage import Annotated
from ..record import DEFAULT_LABEL, Offsets, Record
from ..relation import Relation

#: The stage that loses a true pair which never became a candidate.
PAIRING = "pairing"
WRONG_LABEL = "label or direction"
CALIBRATION_BINS = 10
MISTAKES = 20
_MARGIN = 60
_RELATED = frozenset({Fact(DEFAULT_LABEL, True)})


@dataclass(frozen=True)
class Scores:
    precision: float
    recall: float
    f1: float
    f05: float
    true_positives: int
    false_positives: int
    false_negatives: int

    @classmethod
    def from_counts(cls, right: int, extra: int, missed: int) -> "Scores":
        def f_measure(beta: float) -> float:
            weighted = (1 + beta**2) * right
            return weighted / (weighted + beta**2 * missed + extra) if right else 0.0

        precision, recall = (right / max(1, right + wrong) for wrong in (extra, missed))
        return cls(precision, recall, f_measure(1), f_measure(0.5), right, extra, missed)


@dataclass(frozen=True)
class Mistake:
    #: "false positive" or "false negative"
    kind: str
    record: str | int
    #: The pair in its surroundings, with each mention in [[brackets]].
    text: str
    #: The label that was wrongly given, or missed.
    label: str
    #: None if the pair was never scored.
    score: float | None
    #: The rule behind a false positive, or the stage that lost a false negative.
    cause: str | None


@dataclass(frozen=True)
class PairReport:
    """`dataclasses.asdict` makes JSON of it."""

    records: int
    #: Pairs whose truth is known: the candidates, and the listed pairs that never became one.
    pairs: int
    overall: Scores
    #: By the two entity labels in alphabetical order, commonest first.
    by_type_pair: dict[str, Scores]
    #: By relation label. Empty unless typed.
    by_label: dict[str, Scores]
    #: How many true relations each stage lost.
    lost: dict[str, int]
    #: Over the pairs that the tagger scored; None if there were none.
    calibration_error: float | None
    #: The most confident mistakes first.
    mistakes: list[Mistake]


def score_pairs(
    annotated: Iterable[Annotated], *, typed: bool = False, mistakes: int = MISTAKES
) -> PairReport:
    """Score every pair whose truth its record states. A pair that any stage drops is a "no".

    With `typed`, a relation is right only if its label and direction are.
    """
    by_types: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    by_label: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    lost: Counter[str] = Counter()
    scores: list[float] = []
    truth: list[bool] = []
    worst: list[Mistake] = []
    records = pairs = 0
    for item in annotated:
        records += 1
        labels = {(e.start, e.end): e.label for e in item.record.entities or ()}
        for pair in gold_pairs(item):
            pairs += 1
            kept = [c for c in pair.candidates if c.rejected_by is None]
            given = frozenset(Fact(c.label, c.head_first) for c in kept)
            gold = pair.facts
            if not typed:
                given, gold = (_RELATED if facts else facts for facts in (given, gold))
            types = _type_pair(pair, labels)
            for outcome, facts in enumerate((given & gold, given - gold, gold - given)):
                for fact in facts:
                    by_types[types][outcome] += 1
                    by_label[fact.label][outcome] += 1
            found = _mistakes(item.record, pair, kept, given - gold, gold - given)
            lost.update(m.cause for m in found if m.kind == "false negative" and m.cause)
            if found:
                worst = heapq.nsmallest(mistakes, worst + found, key=_badness)
            if pair.candidates and pair.candidates[0].marks is not None:
                scores.append(pair.candidates[0].score)
                truth.append(bool(pair.facts))
    return PairReport(
        records=records,
        pairs=pairs,
        overall=Scores.from_counts(*(sum(c[i] for c in by_types.values()) for i in range(3))),
        by_type_pair=_commonest_first(by_types),
        by_label=_commonest_first(by_label) if typed else {},
        lost=dict(sorted(lost.items(), key=lambda item: (-item[1], item[0]))),
        calibration_error=calibration_error(scores, truth) if scores else None,
        mistakes=worst,
    )


def score_end_to_end(
    records: Iterable[Record],
    annotate: Callable[[Iterable[Record]], Iterable[Annotated]],
    *,
    typed: bool = False,
    mistakes: int = MISTAKES,
) -> PairReport:
    """Like `score_pairs`, but the pipeline must find the entities itself.

    A mention that it finds stands for the given entity that it overlaps most, of any label.
    """
    gold, shown = tee(records)
    hidden = (replace(r, entities=None, relations=(), exhaustive=True) for r in shown)
    matched = (
        _Matched(record, found.passages, found.problems)
        for record, found in zip(gold, annotate(hidden), strict=True)
    )
    return score_pairs(matched, typed=typed, mistakes=mistakes)


def calibration_error(scores: Sequence[float], truth: Sequence[bool]) -> float:
    """The mean gap between score and share of true pairs, in bins of equal width."""
    bins = np.minimum(np.multiply(scores, CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    gaps = np.bincount(bins, np.subtract(scores, truth, dtype=float))
    return float(np.abs(gaps).sum() / len(scores))


class _Matched(Annotated):
    def candidates(self) -> Iterator[tuple[Relation, Offsets, Offsets]]:
        for relation, head, tail in super().candidates():
            yield relation, self._given(head), self._given(tail)

    def _given(self, found: Offsets) -> Offsets:
        start, end = found
        overlaps = [
            ((min(end, e.end) - max(start, e.start)) / (max(end, e.end) - min(start, e.start)), e)
            for e in self.record.entities or ()
            if e.start < end and start < e.end
        ]
        if not overlaps:
            return found
        best = max(overlaps, key=lambda overlap: overlap[0])[1]
        return best.start, best.end


def _type_pair(pair: GoldPair, given: dict[Offsets, str]) -> str:
    found = [(c.first.label_, c.second.label_) for c in pair.candidates[:1]] or [("", "")]
    ends = zip((pair.first, pair.second), found[0], strict=True)
    return ":".join(sorted(given.get(offsets, label) for offsets, label in ends))


def _mistakes(
    record: Record,
    pair: GoldPair,
    kept: list[Relation],
    extra: frozenset[Fact],
    missed: frozenset[Fact],
) -> list[Mistake]:
    if not extra and not missed:
        return []
    (a, b), (c, d), text = pair.first, pair.second, record.text
    shown = f"{text[max(0, a - _MARGIN) : a]}[[{text[a:b]}]]{text[b:c]}[[{text[c:d]}]]"
    shown = " ".join((shown + text[d : d + _MARGIN]).split())
    found = []
    for fact in sorted(extra):
        relation = next((r for r in kept if r.label == fact.label), kept[0])
        found.append(
            Mistake("false positive", record.id, shown, fact.label, relation.score, relation.rule)
        )
    for fact in sorted(missed):
        stage, score = PAIRING, None
        for candidate in pair.candidates[:1]:
            stage = WRONG_LABEL if kept else str(candidate.rejected_by)
            score = None if candidate.marks is None else candidate.score
        found.append(Mistake("false negative", record.id, shown, fact.label, score, stage))
    return found


def _badness(mistake: Mistake) -> tuple[float, str]:
    # A miss that was never scored ranks with the doubtful cases.
    score = 0.5 if mistake.score is None else mistake.score
    return (1 - score if mistake.kind == "false positive" else score), mistake.text


def _commonest_first(counts: dict[str, list[int]]) -> dict[str, Scores]:
    ordered = sorted(counts.items(), key=lambda item: (-item[1][0] - item[1][2], item[0]))
    return {name: Scores.from_counts(*outcomes) for name, outcomes in ordered}
