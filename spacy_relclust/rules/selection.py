"""Chooses among conjunctions by how they do on rows that did not produce them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .belief import second_opinion
from .growing import cover, strictness
from .table import Amounts, ClueTable, Conjunction
from .tightening import tighten
from .tokens import Flags

#: Each round deals the documents into parts, and grows rules without each part in turn: aiming
#: at this precision, and from plain clues alone or from all.
ROUNDS = ((0.8, True), (0.7, False), (0.8, False), (0.9, False), (0.75, False), (0.85, False))
Rounds = Sequence[tuple[float, bool]]
_PARTS = 3
#: How far a row's own label counts against the second opinion on it: where it was held out from
#: the rule, and where the rule may have been fitted to it.
_TRUST_HELD_OUT, _TRUST_SEEN = 0.35, 0.15
#: Growing has charged for each clue already.
_COST_SHARE = 0.45
#: No estimate is steady enough to ask more than this of the few rows that one rule adds.
_HIGHEST_BAR = 0.9
#: The second opinion hedges even on clear cases, so it is let off this share of what is asked
#: beyond this precision.
_HEDGE, _CONFIDENT = 0.2, 0.7


class Choice(NamedTuple):
    conjunction: Conjunction
    #: Among its matches that were held out: how many were right, and how many there were.
    right: float
    matched: float


def choose(
    table: ClueTable,
    truth: Amounts,
    weights: Amounts,
    groups: NDArray[np.int64],
    precision: float,
    rounds: Rounds,
    least_added: float,
) -> list[Choice]:
    """Few conjunctions that together cover most true rows, each at this held-out precision."""
    codes = np.unique(groups, return_inverse=True)[1]
    # The candidates of one document tend to be right or wrong together, so each says less.
    damping = np.bincount(codes)[codes] ** -0.5
    votes = (weights * damping / damping.mean()).astype(np.float32)
    held_out = _grow_on_parts(table, truth, votes, codes, precision, rounds)
    scale = strictness(truth, weights)

    def judged(conjunction: Conjunction, unseen: Flags) -> Choice | None:
        return _judge(
            conjunction, weights * (table.rows_of(conjunction) & unseen), truth, precision, scale
        )

    pool = [conjunction for conjunction, unseen in held_out.items() if judged(conjunction, unseen)]
    shape = len(pool), len(truth)
    matches = np.array([table.rows_of(c) for c in pool], dtype=bool).reshape(shape)
    trust = np.where([held_out[c] for c in pool], _TRUST_HELD_OUT, _TRUST_SEEN).reshape(shape)
    opinion = second_opinion(table, truth, weights, codes)
    bar = min(precision, _HIGHEST_BAR)
    hedged = precision - _HEDGE * max(0, precision - _CONFIDENT)
    by_label, by_opinion = truth - bar, opinion - hedged
    margin = by_label + scale * (1 - trust) * (by_opinion - by_label)
    pay = (matches * votes * margin / (1 - bar)).astype(np.float32)
    costs = scale * _COST_SHARE * np.array([table.costs[c.clues].sum() for c in pool])
    choices = [
        choice
        for i in (_best_set(matches, pay, costs) if pool else ())
        for conjunction in tighten(table, pool[i], truth, weights)
        if (choice := judged(conjunction, held_out[pool[i]]))
    ]
    least = max(scale, least_added) * (1 - bar)
    choices = _without_idlers(table, choices, weights * (truth - bar), least)
    choices += list(_single_wordings(table, choices, truth, weights, codes, precision, least))
    return _without_idlers(table, choices, weights * (truth - bar), least)


def _judge(
    conjunction: Conjunction, unseen: Amounts, truth: Amounts, precision: float, scale: float
) -> Choice | None:
    """`unseen` has the weights of the matches that were held out, and 0 for other rows."""
    right, matched = float(unseen @ truth), float(unseen.sum())
    # An imagined match of either kind keeps one lucky hit from passing for precision.
    is_likely = (right + scale) / (matched + 2 * scale) >= precision - 0.05
    is_precise = matched and right >= precision * matched
    return Choice(conjunction, right, matched) if is_precise and is_likely else None


def _single_wordings(
    table: ClueTable,
    choices: list[Choice],
    truth: Amounts,
    weights: Amounts,
    groups: NDArray[np.intp],
    precision: float,
    least: float,
) -> Iterator[Choice]:
    """Paths and contexts, each a rule by itself, for the true rows that `choices` leave.

    One row is enough to give such a rule, so all rows of other groups are held out from it.
    """
    left = weights.copy()
    for choice in choices:
        left[table.rows_of(choice.conjunction)] = 0
    is_path = table.is_whole_path
    is_wording = is_path | [clue.is_whole_context for clue in table.clues]
    if np.isin(truth, (0, 1)).all():  # else nothing shows that a gap is right about the undecided
        is_wording |= table.is_telling & [clue.is_end_of_path for clue in table.clues]
    usable = is_wording.nonzero()[0].tolist()
    margin, scale = truth - min(precision, _HIGHEST_BAR), strictness(truth, weights)
    while usable:
        earned = table.holds[usable] @ (left * margin)
        best = int((earned + 0.01 * is_path[usable] - 0.01 * table.costs[usable]).argmax())
        if earned[best] <= least:
            return
        clue = usable.pop(best)
        rows = table.holds[clue]
        witnesses = groups[rows & (left > 0) & (truth == 1)]
        if len(set(witnesses.tolist())) > 1:
            unseen = weights * (rows & (groups != witnesses[0]))
            if found := _judge(Conjunction(frozenset({clue})), unseen, truth, precision, scale):
                left[rows] = 0
                yield found


def _without_idlers(
    table: ClueTable, choices: list[Choice], pay: Amounts, least: float
) -> list[Choice]:
    """Drop, worst first, each choice that earns no more than `least` on rows that it alone has."""
    kept = list(choices)
    while len(kept) > 1:
        matches = np.array([table.rows_of(choice.conjunction) for choice in kept])
        earned = matches @ (pay * (matches.sum(axis=0) == 1))
        if earned.min() > least + 1e-3:
            break
        del kept[int(earned.argmin())]
    return kept


def _best_set(matches: Flags, pay: Amounts, costs: Amounts) -> list[int]:
    """Add the conjunction that pays most on uncovered rows, and try each again given the rest."""
    chosen: list[int] = []

    def add_best() -> bool:
        profit = pay @ (~matches[chosen].any(axis=0)).astype(np.float32) - costs
        if profit.max() > 0:
            chosen.append(int(profit.argmax()))
        return bool(profit.max() > 0)

    for _ in range(3):
        while add_best():
            pass
        for member in list(chosen):
            chosen.remove(member)
            add_best()
    return chosen


def _grow_on_parts(
    table: ClueTable,
    truth: Amounts,
    weights: Amounts,
    groups: NDArray[np.intp],
    precision: float,
    rounds: Rounds,
) -> dict[Conjunction, Flags]:
    """Each conjunction found, with the rows of every part that it was found without."""
    is_fruitful = np.bincount(groups, truth > 0.5) > 0
    random = np.random.default_rng(0)
    held_out: dict[Conjunction, Flags] = {}
    for aim, plain in rounds:
        # Dealt in turn, so that each part gets its share of the groups with true rows.
        turns = np.lexsort((random.random(len(is_fruitful)), is_fruitful)).argsort()
        aim = max(aim, min(precision, 0.98))
        for part in range(_PARTS):
            unseen = (turns % _PARTS == part)[groups]
            for found in cover(table, truth, weights * ~unseen, aim, plain=plain):
                held_out[found] = held_out.get(found, unseen) | unseen
    return held_out
