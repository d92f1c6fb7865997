"""What a tagger has seen in training, and so what it can judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .batch import Array, Batch

#: Stands for every entity label that training did not show.
UNSEEN_LABEL = "?"
#: Entity classes whose relations are worded like no others.
SPECIAL_CLASSES = ("contact", "position")
#: A shorter line belongs to a signature, an address or a table, not to wrapped prose.
SHORT_LINE = 45
#: So many examples of a kind, or this share of all, teach the tagger that kind.
ENOUGH, ENOUGH_SHARE = 200, 0.05


@dataclass(frozen=True)
class Scope:
    labels: tuple[str, ...]
    #: The kinds of pair, among those of `_special_kinds`, that training did not show.
    untaught: tuple[str, ...]

    @classmethod
    def of(cls, batches: Sequence[Batch]) -> "Scope":
        seen: Counter[str] = Counter()
        for batch in batches:
            seen.update({kind: int(mask.sum()) for kind, mask in _special_kinds(batch).items()})
        needed = min(ENOUGH, ENOUGH_SHARE * sum(map(len, batches)))
        return cls(
            tuple(sorted({label for batch in batches for label in batch.labels})),
            tuple(kind for kind, count in seen.items() if count < needed),
        )

    def familiar(self, batch: Batch) -> Batch:
        """The batch, with unseen labels as training showed them. No label stays no label."""
        labels = (x if x in self.labels or not x else UNSEEN_LABEL for x in batch.labels)
        return batch.relabelled(labels, batch.classes)

    def covers(self, batch: Batch) -> Array:
        """Whether each candidate is of a kind that the tagger can judge."""
        kinds = _special_kinds(batch)
        return ~np.any([np.zeros(len(batch), bool), *map(kinds.get, self.untaught)], axis=0)


def _special_kinds(batch: Batch) -> dict[str, Array]:
    kinds = {}
    for name in SPECIAL_CLASSES:
        special = batch.is_class(name)
        kinds[name] = special[batch.first] | special[batch.second]
    kinds["across sentences"] = (
        batch.sentence[batch.left - 1] != batch.sentence[batch.start[batch.second]]
    )
    kinds["across short lines"] = batch.count_between(_ends_short_line(batch)) > 0
    return kinds


def _ends_short_line(batch: Batch) -> Array:
    spaces = np.flatnonzero(batch.flag("IS_SPACE"))
    words, inverse = np.unique(batch.tokens["LOWER"][spaces], return_inverse=True)
    is_break = np.array(["\n" in batch.strings[word] for word in words.tolist()], bool)
    breaks = spaces[is_break[inverse]]
    doc_start = batch.doc_starts[np.searchsorted(batch.doc_starts, breaks, side="right") - 1]
    line_start = np.maximum(doc_start, np.concatenate(([0], breaks + 1))[:-1])
    short = np.zeros(batch.size, bool)
    short[breaks] = batch.tokens["IDX"][breaks] - batch.tokens["IDX"][line_start] < SHORT_LINE
    return short
