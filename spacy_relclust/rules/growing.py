"""Grows conjunctions of clues that pick out the rows where a relation holds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .clues import Clue
from .tokens import Flags

MAX_LITERALS = 20
BEAM = 4
DEPTH = 5
#: What one more clue must earn, in correct matches. It keeps rules short and general.
CLUE_COST = 1.0
LITERAL_COST = 0.03
SMOOTH = 4.0
SIGN = 2
LEX = 0
BAR = 0
POW = 2
_MAX_RULES = 40

Amounts = NDArray[np.float32]


class Conjunction(NamedTuple):
    """Positions among the clues: those that must hold, and those that must not."""

    needs: frozenset[int] = frozenset()
    bars: frozenset[int] = frozenset()


class Grower:
    def __init__(self, clues: Sequence[Clue], table: Flags) -> None:
        self.clues = clues
        #: For each clue, the rows where it holds.
        self.table = table
        self._by_row = csr_array(table.T).astype(np.float32)
        self._keys = np.unique([clue.key for clue in clues], return_inverse=True)[1]
        self._literals = np.array([clue.literals for clue in clues])
        self._lex = np.array(["LEMMA" in str(c.value) for c in self.clues])
        self._costs = (CLUE_COST + LITERAL_COST * self._literals).astype(np.float32)

    def rows_of(self, conjunction: Conjunction) -> Flags:
        needs, bars = self.table[list(conjunction.needs)], self.table[list(conjunction.bars)]
        return needs.all(axis=0) & ~bars.any(axis=0)

    def cover(self, truth: Amounts, weights: Amounts, threshold: float) -> Iterator[Conjunction]:
        """One conjunction after another, each for the rows that the earlier ones left."""
        weights = weights.copy()
        scale = min(1.0, float(truth @ weights) / 20)
        inside = self._by_row.T @ np.stack([truth * weights, weights], axis=1)
        total = weights.sum()
        rate = truth @ weights / total
        z = (inside[:, 0] - rate * inside[:, 1]) / np.sqrt(
            1e-6 + np.maximum(0, rate * (1 - rate) * inside[:, 1] * (1 - inside[:, 1] / total))
        )
        self._sign = np.concatenate([z > SIGN, z < -SIGN]) if SIGN is not None else True
        lex = self._lex
        self._c2 = np.concatenate([self._costs + LEX * lex, self._costs + LEX * lex + BAR]).astype(
            np.float32
        )
        for _ in range(_MAX_RULES):
            found = self._grow(truth, weights, threshold, scale)
            if found is None:
                return
            yield found
            weights[self.rows_of(found)] = 0

    def _grow(
        self, truth: Amounts, weights: Amounts, threshold: float, scale: float
    ) -> Conjunction | None:
        """Beam search for the most profit: each true row pays 1 - threshold, each false costs it."""
        live = weights.nonzero()[0]
        beam = [(Conjunction(), live, 0.0)]
        best, most = None, 0.0
        hits = truth * weights
        for _ in range(DEPTH):
            options = []
            for conjunction, rows, cost in beam:
                amounts = np.stack([hits[rows], weights[rows]], axis=1)
                inside = self._by_row[rows].T @ amounts
                total = amounts.sum(axis=0)
                right, size = np.concatenate([inside, total - inside]).T
                costs = cost + scale * self._c2
                allowed = self._allowed(conjunction) & (size < total[1] - 1e-3) & (right > 1e-3)
                profit = (right - threshold * size) / (1 - threshold) - costs
                profit[~allowed] = 0
                top = int(profit.argmax())
                if profit[top] > most:
                    best, most = self._extend(conjunction, top), profit[top]
                # Worth refining: many true rows, at a precision that is on its way up.
                promise = right * (np.maximum(right, 0) / (size + SMOOTH * scale)) ** POW - costs
                promise[~allowed | (right - costs <= most) | (size - right < 1e-3)] = -np.inf
                count = min(BEAM, len(promise))
                for i in np.sort(np.argpartition(-promise, count - 1)[:count]).tolist():
                    if promise[i] > -np.inf:
                        options.append((-promise[i], len(options), conjunction, rows, i, costs[i]))
            beam, seen = [], set()
            for _, _, conjunction, rows, i, cost in sorted(options):
                barred, clue = divmod(i, len(self.clues))
                kept = rows[self.table[clue, rows] != barred]
                if len(beam) < BEAM and kept.tobytes() not in seen:
                    seen.add(kept.tobytes())
                    beam.append((self._extend(conjunction, i), kept, cost))
        return best

    def _extend(self, conjunction: Conjunction, option: int) -> Conjunction:
        barred, clue = divmod(option, len(self.clues))
        needs, bars = conjunction
        return Conjunction(needs, bars | {clue}) if barred else Conjunction(needs | {clue}, bars)

    def _allowed(self, conjunction: Conjunction) -> Flags:
        """Which clues may be needed, then which may be barred. A rule has each key once."""
        used = self._literals[list(conjunction.needs | conjunction.bars)].sum()
        fits = self._literals <= MAX_LITERALS - used
        free = fits.copy()
        for clue in conjunction.needs:
            free &= self._keys != self._keys[clue]
        return np.concatenate([free, fits]) & self._sign
