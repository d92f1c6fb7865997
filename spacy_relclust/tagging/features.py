"""The sequences that the CRF tags: a mention, some items, and the other mention.

In the default features the first item is the link between the mentions. It is no token, carries
all that describes the pair, and lets adjacent mentions get a score. The other items are the
context's tokens on the dependency path.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import srsly

from .batch import Array, Batch, ranges
from .clauses import clause_columns
from .columns import Block, Column, named
from .layout import Layout
from .lexicon import DATA
from .surface import context_columns, mention_columns, surface_columns
from .syntax import PairPaths, Syntax
from .wording import Wording

#: What a user can ask for, and the feature sets behind it. A Doc gets the first that it allows.
FEATURES = {
    "default": ("syntax", "surface"),
    "wang2011": ("wang2011",),
    "wang2011-untyped": ("wang2011-untyped",),
}
_WANG_REACH = 6


@dataclass(frozen=True)
class Sequences:
    blocks: list[Block]
    #: How many items each candidate has: at least one.
    lengths: Array
    #: The candidate and the token of each item that is a token, in text order.
    owner: Array
    token: Array


class Features:
    """One batch as one feature set sees it."""

    def __init__(self, batch: Batch, feature_set: str) -> None:
        self.batch, self.feature_set = batch, feature_set
        self.wording = Wording(batch, lemmas=feature_set == "syntax")

    def pairs(self, *, tailored: bool = False) -> Sequences:
        """A sequence for each candidate.

        tailored: add what fits only one corpus: its names, and more of its own entity labels.
        """
        batch = self.batch
        if self.feature_set not in FEATURES["default"]:
            return _wang_sequences(batch, self.wording, typed=self.feature_set == "wang2011")
        candidates = np.arange(len(batch))
        layout = Layout(batch)
        pair = surface_columns(batch, self.wording, layout)
        owner, words = context_columns(batch, self.wording)
        blocks = [self._block("context", owner, words, pair)]
        owner = token = candidates[:0]
        lengths = np.ones_like(candidates)
        if self.feature_set == "syntax":
            path = PairPaths(self.syntax, layout)
            pair |= path.pair_columns() | clause_columns(self.syntax)
            owner, token, steps = path.token_columns()
            between = (batch.left[owner] <= token) & (token < batch.right[owner])
            order = np.flatnonzero(between)[np.lexsort((token[between], owner[between]))]
            lengths += np.bincount(owner[order], minlength=len(batch))
            # A token of the path that lies outside the context speaks through the link.
            item = np.zeros_like(owner)
            item[order] = ranges(np.ones_like(lengths), lengths)[1]
            blocks.append(replace(self._block("path", owner, steps, pair), item=item))
            owner, token = owner[order], token[order]
        if tailored:
            name = self.wording.attribute("LOWER")[batch.end - 1]
            pair |= {"name1": name[batch.first], "name2": name[batch.second]}
            blocks.append(self._block("tailored", candidates, pair, {}))
        blocks.append(self._block("pair", candidates, pair, {}))
        return Sequences(blocks, lengths, owner, token)

    def mentions(self, chosen: Array) -> Sequences:
        """A sequence of one item for each chosen mention, to tell sound ones from errors."""
        columns = mention_columns(self.batch, self.wording)
        if self.feature_set == "syntax":
            columns |= self.syntax.mention_columns()
        rows = np.arange(len(chosen))
        block = self._block("mention", rows, {n: c[chosen] for n, c in columns.items()}, {})
        return Sequences([block], np.ones_like(rows), rows[:0], rows[:0])

    @cached_property
    def syntax(self) -> Syntax:
        return Syntax(self.batch, self.wording)

    def _block(
        self, name: str, owner: Array, columns: dict[str, Column], pair: dict[str, Column]
    ) -> Block:
        templates = _templates(name, self.feature_set == "syntax")
        shared = {part for template in templates for part in template.split()} & pair.keys()
        columns = columns | {part: pair[part][owner] for part in shared}
        return Block(owner, np.zeros_like(owner), columns, templates)


@cache
def _templates(block: str, parsed: bool) -> tuple[str, ...]:
    lists = srsly.read_json(DATA / "templates.json")
    return (*lists["surface"].get(block, ()), *(lists["syntax"].get(block, ()) if parsed else ()))


def _wang_sequences(batch: Batch, wording: Wording, *, typed: bool) -> Sequences:
    """Section 3.2.2 of Wang et al. 2011. Every token of the context is an item.

    The paper tags the rest of the sentence too, but its tags are the same whatever the verdict.
    """
    batch.require("TAG", "Wang's tagger", "'tagger'")
    lengths = np.maximum(batch.right - batch.left, 1)
    # Between adjacent mentions, the first token of the second one stands in.
    owner, token = ranges(batch.left, batch.left + lengths)
    token = np.minimum(token, batch.size - 1)
    tag = wording.attribute("TAG")
    at = batch.mention_at
    entity = named(("NULL", "NE"), at >= 0)
    if typed:
        entity = wording.kind[at].where(at >= 0, entity)
    columns = {f"pos[{step}]": wording.nearby(tag, token, step) for step in range(-2, 2)}
    reach = range(-_WANG_REACH, _WANG_REACH + 1)
    columns |= {f"entity[{step}]": wording.nearby(entity, token, step) for step in reach}
    templates = (
        *(f"pos[{step}]" for step in (-1, 0, 1)),
        *(f"pos[{step - 1}] pos[{step}]" for step in (-1, 0, 1)),
        *(f"entity[{step}]" for step in reach),
    )
    block = Block(owner, token - batch.left[owner], columns, templates)
    inside = token < batch.right[owner]
    return Sequences([block], lengths, owner[inside], token[inside])
