"""Kinds of pair that a tagger cannot judge unless its training showed them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from .batch import Array, Batch

#: Entity classes whose relations are worded like no others.
SPECIAL_CLASSES = ("contact", "position")
SIGNATURE_LINES = 5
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
    kinds["signature block"] = _in_signature(batch)
    return kinds


def _in_signature(batch: Batch) -> Array:
    """A person's name on a line of its own, and something else on one of the next few lines."""
    spaces = np.flatnonzero(batch.flag("IS_SPACE"))
    words, inverse = np.unique(batch.tokens["LOWER"][spaces], return_inverse=True)
    is_break = np.zeros(batch.size, bool)
    is_break[spaces] = np.array(["\n" in batch.strings[w] for w in words.tolist()], bool)[inverse]
    starts_line = np.roll(is_break, 1)
    starts_line[batch.doc_starts[:-1]] = True
    person = batch.is_class("person")
    ends_line = is_break[np.minimum(batch.left, batch.size - 1)] & (batch.right > batch.left)
    alone = person[batch.first] & starts_line[batch.start[batch.first]] & ends_line
    return alone & ~person[batch.second] & (batch.count_between(is_break) <= SIGNATURE_LINES)
