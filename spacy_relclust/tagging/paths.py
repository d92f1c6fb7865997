"""The way through the dependency tree from one token to another, for many pairs at once."""

from typing import NamedTuple

import numpy as np

from .batch import Array, Batch, ranges

#: A longer climb is cut short. Only long lists and broken parses get there.
MAX_CLIMB = 32
UP, TOP, DOWN = range(3)


class Paths(NamedTuple):
    """The tokens of all the paths, ends included, one path after another."""

    owner: Array
    token: Array
    #: UP on the climb from the first token, TOP where the two climbs meet, DOWN after that.
    slope: Array
    #: For each path, where it has its first token, its top and its last token.
    first: Array
    top: Array
    last: Array


def find_paths(batch: Batch, source: Array, target: Array) -> Paths:
    """Tokens in different trees get the way over the first one's root."""
    count = len(source)
    ends = np.concatenate((source, target))
    depth = batch.depth[ends]
    ancestors = [ends]
    for _ in range(min(int(depth.max()), MAX_CLIMB)):
        ancestors.append(batch.head[ancestors[-1]])
    above = np.stack(ancestors)
    highest = len(above) - 1

    # The deeper token gets a head start, and then both climb in step until they meet.
    lead = np.maximum(depth - np.roll(depth, count), 0)
    level = np.minimum(np.arange(len(above))[:, None] + lead, highest)
    abreast = np.take_along_axis(above, level, axis=0)
    apart = (abreast[:, :count] != abreast[:, count:]).sum(axis=0)
    climb = np.minimum(lead + np.tile(apart, 2), np.minimum(depth, highest))
    up, down = climb[:count], climb[count:]

    owner, step = ranges(np.zeros_like(up), up + down + 1)
    slope = np.sign(step - up[owner]) + TOP
    descends = slope == DOWN
    token = above[np.where(descends, (up + down)[owner] - step, step), owner + descends * count]
    first = np.searchsorted(owner, np.arange(count))
    return Paths(owner, token, slope, first, first + up, first + up + down)
