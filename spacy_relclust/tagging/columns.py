"""Features as columns of 64-bit ids, which can still be put into words for an explanation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from .batch import Array, scramble, sequence_ids
from .lexicon import string_ids

_FACTOR = np.uint64(0xD1342543DE82EF95)


@dataclass(frozen=True, slots=True)
class Column:
    ids: Array
    #: The value in one row, in words.
    show: Callable[[int], str]

    def __getitem__(self, rows: Array) -> "Column":
        return Column(self.ids[rows], lambda i: self.show(rows[i]))

    def __and__(self, other: "Column") -> "Column":
        """Both values as one."""
        ids = scramble(self.ids) * _FACTOR + other.ids
        return Column(ids, lambda i: f"{self.show(i)}/{other.show(i)}")

    def where(self, mask: Array, other: "Column") -> "Column":
        """This column where the mask holds, and the other elsewhere."""
        return Column(
            np.where(mask, self.ids, other.ids), lambda i: (self if mask[i] else other).show(i)
        )

    def joined(self, owner: Array, count: int) -> "Column":
        """`count` rows, each the sequence of the rows that it owns."""
        return Column(
            sequence_ids(self.ids, owner, count),
            lambda i: " ".join(map(self.show, np.flatnonzero(owner == i).tolist())) or "nothing",
        )


def named(names: Sequence[str], index: Array) -> Column:
    """In each row, one of a few names."""
    return Column(_name_ids(tuple(names))[index.astype(np.intp)], lambda i: names[int(index[i])])


def flags(mask: Array) -> Column:
    return named(("no", "yes"), mask)


def counts(values: Array, *lower_bounds: int) -> Column:
    """Numbers from zero up, in bins that start at 0 and at each bound."""
    return named(_bin_names(lower_bounds), np.searchsorted(lower_bounds, values, side="right"))


@dataclass(frozen=True)
class Block:
    """Rows that each get one feature from each template.

    A template names some columns, and its feature is their values taken together.
    """

    #: The sequence of each row, in ascending order.
    sequence: Array
    #: The row's item among those that the CRF tags between the two mentions, from 0.
    item: Array
    columns: Mapping[str, Column]
    templates: tuple[str, ...]

    def ids(self) -> Array:
        """The features, with a row for each template."""
        names, parts, salts = _compile(self.templates)
        values = np.zeros((len(names) + 1, len(self.sequence)), np.uint64)
        values[1:] = scramble(np.stack([self.columns[name].ids for name in names]))
        ids = values[parts[0]]
        for part in parts[1:]:
            ids *= _FACTOR
            ids += values[part]
        return ids + salts

    def describe(self, template: int, row: int) -> str:
        names = self.templates[template].split()
        return ", ".join(f"{name}={self.columns[name].show(row)}" for name in names)


@cache
def _compile(templates: tuple[str, ...]) -> tuple[list[str], Array, Array]:
    """The columns in use, each template's columns counted from 1, and each template's own id."""
    split = [template.split() for template in templates]
    names = sorted({name for parts in split for name in parts})
    # Padded at the front, a template's ids stay the same when a longer template joins it.
    parts = np.zeros((max(map(len, split)), len(split)), np.intp)
    for number, used in enumerate(split):
        parts[-len(used) :, number] = [names.index(name) + 1 for name in used]
    return names, parts, string_ids(templates)[:, None]


@cache
def _name_ids(names: tuple[str, ...]) -> Array:
    return string_ids(names)


@cache
def _bin_names(lower_bounds: tuple[int, ...]) -> tuple[str, ...]:
    bins = zip((0, *lower_bounds), lower_bounds, strict=False)
    closed = (str(low) if high == low + 1 else f"{low}-{high - 1}" for low, high in bins)
    return (*closed, f"{lower_bounds[-1]}+")
