"""From a grouping of items to the list of clusters that a user reads."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, TypeVar
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

ORPHAN = -1
EXAMPLES = 5

Labels = NDArray[np.int64]
Value = TypeVar("Value", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Cluster:
    #: The position in `clusters_`.
    id: int
    name: str
    size: int
    #: A few members, with the mentions in square brackets.
    examples: tuple[str, ...] = ()
    #: The labels of the two mentions in text order: the commonest pair, where types mix.
    types: tuple[str, str] = ("", "")
    #: The members' own signatures, each with its size, largest first.
    variants: tuple[tuple[str, int], ...] = ()


class Members(NamedTuple):
    """What a summary shows of each item, however the items are grouped."""

    examples: list[str]
    #: Each example's checksum: a shuffle that is the same for any order of input.
    draws: Labels
    types: list[tuple[str, str]]
    #: Each item's position in `types`.
    type_ids: Labels

    @classmethod
    def of(cls, examples: list[str], types: Iterable[tuple[str, str]]) -> "Members":
        draws = (crc32(example.encode(errors="replace")) for example in examples)
        return cls(examples, np.fromiter(draws, np.int64, len(examples)), *numbered(types))


def numbered(values: Iterable[Value]) -> tuple[list[Value], Labels]:
    """The distinct values, and each value's position among them."""
    numbers: defaultdict[Value, int] = defaultdict(count().__next__)
    positions = np.fromiter(map(numbers.__getitem__, values), np.int64)
    return list(numbers), positions


def summarize(
    groups: Labels,
    members: Members,
    variants: Labels,
    name_variants: Callable[[Labels], Sequence[str]],
    name_groups: Callable[[Labels], Sequence[str]] | None,
    limit: int | None,
) -> tuple[list[Cluster], Labels]:
    """The `limit` largest clusters, and `ids` such that `ids[groups]` labels the items.

    `groups` and `variants` hold a number for each item. Names are asked for only where needed.
    """
    inside = np.flatnonzero(groups != ORPHAN)

    def tally(values: Labels) -> tuple[Labels, Labels, Labels, list[slice]]:
        """Each group's distinct values: the value, an item with it, its count, and the groups."""
        pairs = groups[inside] << 32 | values[inside]
        pairs, firsts, counts = np.unique(pairs, return_index=True, return_counts=True)
        edges = [*np.flatnonzero(np.diff(pairs >> 32, prepend=-1)).tolist(), len(pairs)]
        return pairs & 0xFFFFFFFF, inside[firsts], counts, list(map(slice, edges, edges[1:]))

    def ranked(
        values: Labels, name: Callable[[Labels], Sequence[Value]]
    ) -> list[list[tuple[int, Value]]]:
        distinct, _, counts, parts = tally(values)
        entries = list(zip((-counts).tolist(), name(distinct), strict=True))
        return [sorted(entries[part]) for part in parts]

    present, sizes = np.unique(groups[inside], return_counts=True)
    signatures = ranked(variants, name_variants)
    types = ranked(members.type_ids, lambda ids: [members.types[i] for i in ids.tolist()])
    _, drawn, _, parts = tally(members.draws)
    found = zip(
        (-sizes).tolist(),
        name_groups(present) if name_groups else [ranking[0][1] for ranking in signatures],
        [ranking[0][1] for ranking in types],
        [tuple(members.examples[i] for i in drawn[part][:EXAMPLES].tolist()) for part in parts],
        [tuple((name, -size) for size, name in ranking) for ranking in signatures],
        present.tolist(),
        strict=True,
    )
    ids = np.full(int(groups.max(initial=ORPHAN)) + 2, ORPHAN, dtype=np.int64)
    clusters: list[Cluster] = []
    for size, name, pair, examples, listed, group in sorted(found)[:limit]:
        ids[group] = len(clusters)
        clusters.append(Cluster(len(clusters), name, -size, examples, pair, listed))
    return clusters, ids
