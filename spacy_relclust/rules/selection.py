"""Chooses among conjunctions by how they do on rows that did not produce them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .growing import Amounts, Conjunction, Grower
from .tokens import Flags

#: Each grows rules on one half of the documents and then on the other, aiming at this precision.
AIMS = (0.8, 0.9, 0.95)
#: The estimate of a rule's precision starts from this many imagined matches, half of them right.
DOUBT = 2.0
CLUE_COST = 0.5


class Choice(NamedTuple):
    conjunction: Conjunction
    #: Among its matches that were held out: how many were right, and how many there were.
    right: float
    matched: float


def choose(
    grower: Grower, truth: Amounts, weights: Amounts, groups: NDArray[np.int64], precision: float
) -> list[Choice]:
    """Few conjunctions that together cover most true rows, each adding rows at this precision."""
    held_out = _grow_on_halves(grower, truth, weights, groups, precision)
    if not held_out:
        return []
    pool = list(held_out)
    matches = np.array([grower.rows_of(conjunction) for conjunction in pool])
    unseen = matches & np.array(list(held_out.values()))
    hits = truth * weights
    right, matched = unseen @ hits, unseen @ weights
    # With few examples there is little to be sure of, and yet the user wants a rule.
    scale = min(1.0, float(hits.sum()) / 20)
    estimate = (right + scale * DOUBT / 2) / (matched + scale * DOUBT)
    optimism = np.maximum(0, (matches @ hits) / (matches @ weights) - estimate)
    costs = scale * CLUE_COST * np.array([len(c.needs) + len(c.bars) for c in pool])
    amounts = matches.astype(np.float32)
    chosen: list[int] = []

    def add_best(bar: float) -> bool:
        left = ~matches[chosen].any(axis=0)
        gained, added = amounts @ (hits * left), amounts @ (weights * left)
        profit = (gained - (bar + optimism) * added) / max(1 - bar, 0.02) - costs
        profit[estimate < bar] = 0
        if profit.max() > 0:
            chosen.append(int(profit.argmax()))
        return bool(profit.max() > 0)

    # The purest first, so that a broad rule is judged by what it adds to them.
    for bar in [*(bar for bar in (0.95, 0.9, 0.85, 0.8) if bar > precision), precision]:
        while add_best(bar):
            pass
    for _ in range(3):
        for member in list(chosen):
            chosen.remove(member)
            add_best(precision)
    return [Choice(pool[i], float(right[i]), float(matched[i])) for i in chosen]


def _grow_on_halves(
    grower: Grower, truth: Amounts, weights: Amounts, groups: NDArray[np.int64], precision: float
) -> dict[Conjunction, Flags]:
    """Each conjunction found, with the rows of every half that it was found without."""
    codes = np.unique(groups, return_inverse=True)[1]
    is_fruitful = np.bincount(codes, truth > 0.5) > 0
    random = np.random.default_rng(0)
    held_out: dict[Conjunction, Flags] = {}
    for aim in AIMS:
        # Dealt in turn, so that both halves get their share of the groups with true rows.
        order = np.lexsort((random.random(len(is_fruitful)), is_fruitful))
        in_first = (order.argsort() % 2 == 0)[codes]
        for half in (in_first, ~in_first):
            for found in grower.cover(truth, weights * half, max(aim, min(precision, 0.98))):
                held_out[found] = held_out.get(found, ~half) | ~half
    return held_out
