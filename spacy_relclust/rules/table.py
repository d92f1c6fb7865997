"""Where each clue holds, and conjunctions of clues."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .clues import Clue
from .tokens import Flags

MAX_LITERALS = 20
#: What a clue must earn, in right matches. A kind of clue that offers more choices fits noise
#: more easily, so it costs more.
_PLAIN_COST, _COST, _POS_COST, _OUTSIDE_COST, _LITERAL_COST = 0.3, 0.8, 0.6, 2.5, 0.03

Amounts = NDArray[np.float32]


class Conjunction(NamedTuple):
    """Positions among the clues: those that must hold, and those that must not."""

    needs: frozenset[int] = frozenset()
    bars: frozenset[int] = frozenset()

    @property
    def clues(self) -> list[int]:
        return sorted(self.needs | self.bars)


class ClueTable:
    """An option is a clue to need, or, counting on from the last of those, a clue to bar."""

    def __init__(self, clues: Sequence[Clue], holds: Flags) -> None:
        self.clues = clues
        #: For each clue, the rows where it holds.
        self.holds = holds
        self.by_row = csr_array(holds.T).astype(np.float32)
        #: About distance and other mentions only.
        self.is_plain = np.array([clue.attributes <= {"ENT_TYPE"} for clue in clues])
        self.is_outside = np.array([clue.key in ("before", "after") for clue in clues])
        #: Quotes a word that joins the mentions.
        self.is_wording = np.array(["LEMMA" in c.attributes for c in clues]) & ~self.is_outside
        #: Such a word, that says more than "of" or "was".
        self.is_telling = np.array([clue.is_telling for clue in clues]) & self.is_wording
        self.is_whole_path = np.array([clue.is_whole_path for clue in clues])
        #: Several words anywhere between the mentions.
        self.is_phrase = np.array([c.key == "contains" and c.literals > 1 for c in clues])
        self.commonness = holds.mean(axis=1)
        #: The options that cap the distance, the path's length or the mentions between.
        self.is_limit = np.array(
            [clue.key == "within" for clue in clues]
            + [not c.attributes - {"ENT_TYPE"} and c.key in ("contains", "path") for c in clues]
        )
        self._keys = np.unique([clue.key for clue in clues], return_inverse=True)[1]
        self._literals = np.array([clue.literals for clue in clues])
        by_pos = np.array(["POS" in clue.attributes for clue in clues])
        dear = _COST + _POS_COST * by_pos + _OUTSIDE_COST * self.is_outside
        self.costs = np.where(self.is_plain, _PLAIN_COST, dear) + _LITERAL_COST * self._literals

    def rows_of(self, conjunction: Conjunction) -> Flags:
        needs, bars = self.holds[list(conjunction.needs)], self.holds[list(conjunction.bars)]
        return np.logical_and(needs.all(axis=0), ~bars.any(axis=0))

    def totals(self, rows: NDArray[np.intp], *amounts: Amounts) -> Amounts:
        """For each of the amounts and each option, the sum over those of `rows` that it keeps."""
        chosen = np.stack([amount[rows] for amount in amounts], axis=1)
        inside = self.by_row[rows].T @ chosen
        return np.concatenate([inside, chosen.sum(axis=0) - inside]).T

    def options(self, conjunction: Conjunction) -> Flags:
        """Which options can extend a conjunction and leave it a readable rule."""
        used = self._literals[conjunction.clues].sum()
        # One literal is left for the "between" that a rule with nothing but exceptions gets.
        barrable = self._literals < MAX_LITERALS - used
        needable = barrable.copy()
        for clue in conjunction.needs:
            needable &= self._keys != self._keys[clue]
        if not conjunction.clues:  # a rule starts from what joins the mentions
            needable &= ~self.is_outside
            barrable &= ~self.is_outside & self.is_plain
        return np.concatenate([needable, barrable])

    def extend(self, conjunction: Conjunction, option: int) -> Conjunction:
        barred, clue = divmod(option, len(self.clues))
        needs, bars = conjunction
        return Conjunction(needs, bars | {clue}) if barred else Conjunction(needs | {clue}, bars)
