"""Grows conjunctions of clues that pick out the rows where a relation holds."""

from collections.abc import Iterator

import numpy as np

from .table import Amounts, ClueTable, Conjunction
from .tokens import Flags, Rows

_BEAM, _DEPTH = 4, 5
_MAX_CONJUNCTIONS = 30
#: An option must go with the truth by this many standard errors over all rows. Else a rule
#: sheds its last few errors by exceptions that mean nothing.
_SIGNIFICANCE = 2.0
#: Imagined false rows, which keep the search from starting with a tiny pure group.
_SMOOTHING = 4.0
_AMPLE = 30
_NOTHING = 1e-3


def strictness(truth: Amounts, weights: Amounts) -> float:
    """1 with ample examples. With few there is little to be sure of, yet the user wants a rule."""
    return min(1.0, float(truth @ weights) / _AMPLE)


def cover(
    table: ClueTable, truth: Amounts, weights: Amounts, aim: float, *, plain: bool = False
) -> Iterator[Conjunction]:
    """One conjunction after another, each for rows that the earlier ones left.

    A match pays as it exceeds the precision `aim`. With `plain`, only plain clues are used.
    """
    weights = weights.copy()
    scale = strictness(truth, weights)
    if not scale:
        return
    if (1 - truth) @ weights < 0.5:  # no counterexample shows how far a rule may reach
        usable = np.concatenate([table.is_wording, np.zeros(len(table.clues), dtype=bool)])
    else:
        usable = _association(table, truth, weights) > _SIGNIFICANCE * scale
    if plain:
        usable &= np.tile(table.is_plain, 2)
    for _ in range(_MAX_CONJUNCTIONS):
        found = _grow(table, truth, weights, aim, usable, scale)
        if found is None:
            return
        yield found
        weights[table.rows_of(found)] = 0


def _association(table: ClueTable, truth: Amounts, weights: Amounts) -> Amounts:
    right, size = table.totals(weights.nonzero()[0], truth * weights, weights)
    total = weights.sum()
    rate = truth @ weights / total
    variance = np.maximum(rate * (1 - rate) * size * (1 - size / total), _NOTHING)
    return (right - rate * size) / np.sqrt(variance)


def _grow(
    table: ClueTable, truth: Amounts, weights: Amounts, aim: float, usable: Flags, scale: float
) -> Conjunction | None:
    """Beam search for the conjunction whose matches pay most, less the cost of its clues."""
    beam = [(Conjunction(), weights.nonzero()[0], 0.0)]
    best, most = None, _NOTHING
    hits, option_costs = truth * weights, scale * np.tile(table.costs, 2)
    for _ in range(_DEPTH):
        promising = []
        for conjunction, rows, cost in beam:
            right, size = table.totals(rows, hits, weights)
            costs = cost + option_costs
            options = (usable & table.options(conjunction) & (right - costs > most)).nonzero()[0]
            if not len(options):
                continue
            right, size, costs = right[options], size[options], costs[options]
            profit = (right - aim * size) / (1 - aim) - costs
            if profit.max() > most:
                best, most = table.extend(conjunction, int(options[profit.argmax()])), profit.max()
            # Worth refining: many true rows, at a precision that is on its way up.
            promise = right * (right / (size + _SMOOTHING * scale)) ** 2 - costs
            is_open = (size - right > _NOTHING) & (size < weights[rows].sum() - _NOTHING)
            ranked = np.argsort(-promise, kind="stable")
            promising += [
                (promise[i], table.extend(conjunction, int(options[i])), costs[i])
                for i in ranked[is_open[ranked]][:_BEAM]
            ]
        distinct: dict[bytes, tuple[Conjunction, Rows, float]] = {}
        for _, conjunction, cost in sorted(promising, key=lambda entry: -entry[0]):
            rows = (table.rows_of(conjunction) & (weights > 0)).nonzero()[0]
            distinct.setdefault(rows.tobytes(), (conjunction, rows, cost))
            if len(distinct) == _BEAM:
                break
        beam = list(distinct.values())
    return best
