"""The text that the language model reads for a relation, and which relations it reads."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import RelclustError
from .items import Item
from .summary import ORPHAN, Labels

#: Checksums of content. Work is done in their order, which the order of the input cannot change.
Keys = NDArray[np.uint64]


class Passage(NamedTuple):
    before: str
    first: str
    between: str
    second: str
    after: str

    @classmethod
    def of(cls, item: Item) -> "Passage":
        if item.words and not (item.first or item.between):
            raise RelclustError(
                "Semantic clustering reads whole sentences, not lists of tokens; pass Docs, "
                "relations or context Spans."
            )
        texts = (item.before, item.first, item.between, item.second, item.after)
        # The tokenizer refuses lone surrogates.
        return cls(*(" ".join(text.encode(errors="replace").decode().split()) for text in texts))

    def checksum(self, salt: str) -> bytes:
        return blake2b("\n".join((salt, *self)).encode(errors="replace"), digest_size=16).digest()


def keys_of(items: Sequence[Item], *, directed: bool) -> Keys:
    """Items with one key are the same to the clusterer."""
    checksums = (Passage.of(item).checksum(str(directed and item.head_first)) for item in items)
    return np.frombuffer(b"".join(checksum[:8] for checksum in checksums), dtype="<u8")


def representatives(families: Labels, limit: int) -> Labels:
    """At most `limit` positions, taken from each family as the square root of its size.

    So rare wordings get a turn before common ones have had their proportional share. An item in
    no family counts as a family of one.
    """
    order = np.argsort(families, kind="stable")
    _, starts, sizes = np.unique(families[order], return_index=True, return_counts=True)
    turns = np.empty(len(families))
    turns[order] = (np.arange(len(families)) - starts.repeat(sizes) + 1) / sizes.repeat(
        sizes
    ) ** 0.5
    turns[families == ORPHAN] = 1
    return np.sort(np.argsort(turns, kind="stable")[:limit])


def commonest_by_family(families: Labels, voters: Labels, votes: Labels) -> Labels:
    """For each item, the commonest vote among the `voters` of its family, or else -1."""
    ballots, counts = np.unique(np.stack([families[voters], votes]), axis=1, return_counts=True)
    winners = dict(ballots[:, np.argsort(counts, kind="stable")].T.tolist())
    winners.pop(ORPHAN, None)
    return np.array([winners.get(family, ORPHAN) for family in families.tolist()], dtype=np.int64)
