"""Brackets and lists, found without a parser, which goes wrong most on exactly these."""

import numpy as np

from .batch import Array, Batch
from .lexicon import word_classes


class Layout:
    """In "A founded B (BC), D and E", BC is an aside to B, and B, D and E are one list.

    Whatever joins A to B joins it to the others too.
    """

    def __init__(self, batch: Batch) -> None:
        mentions = np.arange(len(batch.start))
        plain = batch.mention_at < 0
        #: For each token, the opening bracket of the aside that holds it, or -1.
        self.aside = _asides(batch, plain)
        outer = self.aside[batch.start] < 0
        previous = np.maximum.accumulate(np.where(outer, mentions, 0))
        follows = ~outer & (batch.end[previous] == self.aside[batch.start])
        #: For each mention in an aside that follows a mention, that one; otherwise itself.
        self.host = np.where(follows, previous, mentions)

        classes = word_classes(batch.lang)
        joins = plain & batch.is_word(classes.get("coordinator", ()))
        commas = plain & batch.is_word((",", ";"))
        filler = batch.flag("IS_PUNCT") | batch.flag("IS_SPACE") | batch.flag("LIKE_NUM")
        other = ~joins & ~filler & ~batch.is_word(classes.get("article", ()))

        # The mentions of each aside are chained apart from those around it.
        order = np.argsort(self.aside[batch.start], kind="stable")
        before, after = order[:-1], order[1:]
        level = self.aside[batch.start[after]]

        def between(mask: Array) -> Array:
            totals = np.zeros((2, batch.size + 1), np.intp)
            totals[:, 1:] = np.cumsum([mask & (self.aside < 0), mask], axis=1)
            row = (level >= 0).astype(np.intp)
            return totals[row, batch.start[after]] - totals[row, batch.end[before]]

        joined = between(joins) > 0
        linked = (
            (level == self.aside[batch.start[before]])
            & (batch.sentence[batch.start[before]] == batch.sentence[batch.start[after]])
            & (between(other) == 0)
            & (joined | (between(commas) > 0))
        )
        # Commas alone also make appositions and addresses, so a list needs an "and" or length.
        chain = np.concatenate(([0], np.cumsum(~linked)))
        sizes = np.bincount(chain)
        # Two mentions alone around ", and" are the ends of two clauses or appositions.
        closes = linked & joined & ((between(commas) == 0) | (sizes[chain[1:]] > 2))
        is_list = (np.bincount(chain[1:], closes, len(sizes)) > 0) | (sizes > 3)
        chain = np.concatenate(([0], np.cumsum(~(linked & is_list[chain[1:]]))))
        #: For each mention, the first and the last item of its list; itself if it is in none.
        self.leader, self.last = np.empty_like(mentions), np.empty_like(mentions)
        self.leader[order] = order[np.searchsorted(chain, chain)]
        self.last[order] = order[np.searchsorted(chain, chain, side="right") - 1]


def _asides(batch: Batch, plain: Array) -> Array:
    token = np.arange(batch.size)
    opens, closes = (plain & batch.is_word(marks) for marks in (("(", "["), (")", "]")))
    opened = np.maximum.accumulate(np.where(opens, token, -1))
    closed = np.maximum.accumulate(np.where(closes, token, -1))
    inside = (opened > closed) | ((closed == token) & (opened > np.roll(closed, 1)))
    return np.where(inside & (batch.sentence[opened] == batch.sentence), opened, -1)
