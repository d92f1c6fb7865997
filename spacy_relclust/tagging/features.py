"""The sequences that the CRF tags: a mention, some items, and the other mention.

In the default features the first item is the link between the mentions. It is no token, carries
all that describes the pair, and lets adjacent mentions get a score. The other items are the
context's tokens on the dependency path.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import srsly

from .batch import Array, Batch, ranges
from .columns import Block, Column, named
from .layout import Layout
from .lexicon import DATA
from .surface import context_columns, mention_columns, surface_columns
from .syntax import Syntax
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


def make_sequences(batch: Batch, feature_set: str) -> Sequences:
    if feature_set in FEATURES["default"]:
        return _default_sequences(batch, parsed=feature_set == "syntax")
    return _wang_sequences(batch, typed=feature_set == "wang2011")


def _default_sequences(batch: Batch, *, parsed: bool) -> Sequences:
    wording, layout = Wording(batch), Layout(batch)
    candidates = np.arange(len(batch))
    pair = surface_columns(batch, wording, layout)
    mention = mention_columns(batch, wording)

    def block(
        name: str, owner: Array, columns: dict[str, Column], item: Array | None = None
    ) -> Block:
        templates = _templates(name, parsed)
        shared = {part for template in templates for part in template.split()} - columns.keys()
        columns = columns | {part: pair[part][owner] for part in shared}
        return Block(owner, np.zeros_like(owner) if item is None else item, columns, templates)

    blocks = [block("context", *context_columns(batch, wording))]
    owner = token = candidates[:0]
    lengths = np.ones_like(candidates)
    if parsed:
        syntax = Syntax(batch, wording, layout)
        pair |= syntax.pair_columns()
        mention |= syntax.mention_columns()
        owner, token, columns = syntax.path_columns()
        between = (batch.left[owner] <= token) & (token < batch.right[owner])
        order = np.flatnonzero(between)[np.lexsort((token[between], owner[between]))]
        lengths += np.bincount(owner[order], minlength=len(batch))
        # A token of the path that lies outside the context speaks through the link.
        item = np.zeros_like(owner)
        item[order] = ranges(np.ones_like(lengths), lengths)[1]
        blocks.append(block("path", owner, columns, item))
        owner, token = owner[order], token[order]
    ends = np.stack((batch.first, batch.second), axis=1).ravel()
    mention = {name: column[ends] for name, column in mention.items()}
    blocks += [block("pair", candidates, pair), block("mention", candidates.repeat(2), mention)]
    return Sequences(blocks, lengths, owner, token)


@cache
def _templates(block: str, parsed: bool) -> tuple[str, ...]:
    lists = srsly.read_json(DATA / "templates.json")
    return (*lists["surface"].get(block, ()), *(lists["syntax"].get(block, ()) if parsed else ()))


def _wang_sequences(batch: Batch, *, typed: bool) -> Sequences:
    """Section 3.2.2 of Wang et al. 2011. Every token of the context is an item.

    The paper tags the rest of the sentence too, but its tags are the same whatever the verdict.
    """
    batch.require("TAG", "Wang's tagger", "'tagger'")
    wording = Wording(batch)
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
