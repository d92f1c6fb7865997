"""Narrows a conjunction where that loses next to none of its true rows.

Growing stops as soon as the counterexamples at hand are shut out. Other text holds others.
"""

import numpy as np

from .table import Amounts, ClueTable, Conjunction
from .tokens import Flags

#: The share of its true rows that a conjunction may lose.
_SLACK = 0.06
#: Likewise for whole paths, which a parser's slips keep from fitting all.
_PATH_SLACK = 0.35
#: The share of all false rows that a limit must shut out, beyond the share of all true rows.
_WORTHWHILE = 0.03
_MAX_WORDINGS = 3
_MAX_LIMITS = 2


def tighten(
    table: ClueTable, conjunction: Conjunction, truth: Amounts, weights: Amounts
) -> list[Conjunction]:
    confirmed, hits = weights * (truth == 1), weights * truth
    if ((truth > 0) & (truth < 1)).any() and (paths := _as_paths(table, conjunction, confirmed)):
        return [_without_idle_clues(table, path, weights * (truth == 0)) for path in paths]
    worded = (
        _with_wordings(table, conjunction, confirmed, table.is_telling)
        or _with_wordings(table, conjunction, confirmed, table.is_wording)
        or [conjunction]
    )
    lean = [_without_idle_clues(table, each, weights - hits) for each in worded]
    for _ in range(_MAX_LIMITS):
        lean = [_with_limit(table, each, hits, weights - hits) for each in lean]
    return [each for each in lean if not _is_guess(table, each, truth, weights)]


def _is_guess(table: ClueTable, conjunction: Conjunction, truth: Amounts, weights: Amounts) -> bool:
    """Whether it quotes no telling word and most of its matches are undecided.

    The members of "merged into" say nothing of every other "into".
    """
    if table.is_telling[list(conjunction.needs)].any():
        return False
    matched = weights * table.rows_of(conjunction)
    return bool(matched @ ((truth > 0) & (truth < 1)) > matched @ (truth == 1))


def _without_idle_clues(table: ClueTable, conjunction: Conjunction, misses: Amounts) -> Conjunction:
    """Drop, dearest first, the clues that shut out no false row. The best wording stays."""
    worded = [clue for clue in conjunction.needs if table.is_wording[clue]]
    anchor = max(sorted(worded), key=lambda clue: table.is_telling[clue], default=None)
    admitted = misses @ table.rows_of(conjunction)
    for clue in sorted(conjunction.clues, key=lambda clue: -table.costs[clue]):
        rest = Conjunction(conjunction.needs - {clue}, conjunction.bars - {clue})
        if clue != anchor and rest.clues and misses @ table.rows_of(rest) < admitted + 1e-3:
            conjunction = rest
    return conjunction


def _as_paths(table: ClueTable, conjunction: Conjunction, confirmed: Amounts) -> list[Conjunction]:
    """The few whole paths that the confirmed rows have, if they are few.

    The members of a named cluster are all worded alike. While other candidates are undecided,
    nothing shows that a rule with a gap is right about those too.
    """
    count = len(table.clues)
    left = table.rows_of(conjunction) & (confirmed > 0)
    slack = _PATH_SLACK * confirmed[left].sum()
    paths = []
    for _ in range(_MAX_WORDINGS):
        (covered,) = table.totals(left.nonzero()[0], confirmed)[:, :count] * table.is_whole_path
        if covered.max() < 1.5:
            break
        paths.append(Conjunction(frozenset({int(covered.argmax())}), conjunction.bars))
        left &= ~table.holds[covered.argmax()]
    return paths if confirmed[left].sum() <= slack else []


def _with_wordings(
    table: ClueTable, conjunction: Conjunction, hits: Amounts, wordings: Flags
) -> list[Conjunction]:
    """If the true rows are all worded in a few ways, ask for those: not just any short context."""
    if wordings[list(conjunction.needs)].any():
        return [conjunction]
    count = len(table.clues)
    usable = table.options(conjunction)[:count] & wordings
    usable &= ~table.is_phrase
    # Among equals, the wording that is rarest elsewhere.
    left = table.rows_of(conjunction) & (hits > 0)
    slack = _SLACK * hits[left].sum()
    worded = []
    for _ in range(_MAX_WORDINGS):
        (covered,) = table.totals(left.nonzero()[0], hits)[:, :count]
        clue = int(np.where(usable, covered - table.commonness / 2, -1).argmax())
        if not usable[clue] or covered[clue] < min(2, hits[left].sum()) or covered[clue] <= slack:
            break
        worded.append(table.extend(conjunction, clue))
        left &= ~table.holds[clue]
        if hits[left].sum() <= slack:
            return worded
    return []


def _with_limit(
    table: ClueTable, conjunction: Conjunction, hits: Amounts, misses: Amounts
) -> Conjunction:
    """Add the limit on distance or on other mentions that best tells true rows from false."""
    if _is_exact(table, conjunction):
        return conjunction
    own = table.rows_of(conjunction).nonzero()[0]
    plain = set(table.is_plain.nonzero()[0].tolist())
    limited = table.rows_of(Conjunction(conjunction.needs & plain, conjunction.bars & plain))
    (own_kept,) = table.totals(own, hits)
    (false_kept,) = table.totals(limited.nonzero()[0], misses)
    (true_kept,) = table.totals(np.arange(len(hits)), hits)
    merit = (misses[limited].sum() - false_kept) / max(1, misses.sum()) - (
        1 - true_kept / hits.sum()
    )
    usable = table.options(conjunction) & table.is_limit
    usable &= own_kept >= (1 - _SLACK) * hits[own].sum()
    option = int(np.where(usable, merit, 0).argmax())
    if usable[option] and merit[option] >= _WORTHWHILE:
        return table.extend(conjunction, option)
    if {table.clues[i].key for i in conjunction.needs} - {"before", "after"} == {"contains"}:
        # A word anywhere between the mentions says too little without a distance.
        distances = [i for i, clue in enumerate(table.clues) if clue.key == "within" and usable[i]]
        return table.extend(conjunction, distances[0]) if distances else conjunction
    return conjunction


def _is_exact(table: ClueTable, conjunction: Conjunction) -> bool:
    """Whether it spells out the whole context or path, which leaves nothing to limit."""
    return any(
        clue.key in ("between", "path")
        and isinstance(clue.value, list)
        and not any("OP" in token and "DOWN" not in token for token in clue.value)
        for clue in map(table.clues.__getitem__, conjunction.needs)
    )
