"""Kinds of pair that a tagger cannot judge unless its training showed them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from .batch import Array, Batch

#: Entity classes whose relations are worded like no others.
SPECIAL_CLASSES = ("contact", "position")
#: A shorter line belongs to a signature, an address or a table, not to wrapped prose.
SHORT_LINE = 45
#: So many examples of a kind, or this share of all, teach the tagger that kind.
ENOUGH, ENOUGH_SHARE = 200, 0.05


def untaught_kinds(batches: Sequence[Batch]) -> tuple[str, ...]:
    """The special kinds of pair that these training examples show too seldom."""
    seen: Counter[str] = Counter()
    for batch in batches:
        seen.update({kind: int(mask.sum()) for kind, mask in special_kinds(batch).items()})
    needed = min(ENOUGH, ENOUGH_SHARE * sum(map(len, batches)))
    return tuple(kind for kind, count in seen.items() if count < needed)


def special_kinds(batch: Batch) -> dict[str, Array]:
    """Which candidates are of each kind."""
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
