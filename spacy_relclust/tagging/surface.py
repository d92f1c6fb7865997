"""Features that need only tokens and entities."""

import numpy as np

from .batch import Array, Batch, ranges
from .columns import Column, counts, flags, named
from .layout import Layout
from .wording import Wording

_LISTED = ("alone", "first item", "later item", "last item")
_PLACING = ("apart", "one list", "aside to it", "one aside", "aside ends", "aside starts", "asides")
_CASES = ("Capitalised", "lower case", "ends in lower case", "ACRONYM", "number")


def surface_columns(batch: Batch, wording: Wording, layout: Layout) -> dict[str, Column]:
    """A row for each candidate. Names that end in 1 or 2 describe the first or second mention."""
    first, second = batch.first, batch.second
    word, coarse = wording.masked(wording.word), wording.masked(wording.coarse)
    plain = batch.mention_at < 0
    mentions = np.arange(len(batch.start))

    # The gap is the context without the other items of either mention's list.
    one_list = layout.leader[layout.host[first]] == layout.leader[layout.host[second]]
    near, far = layout.last[layout.host[first]], layout.leader[layout.host[second]]
    near, far = (
        np.where(one_list | (near >= far), own, x) for own, x in ((first, near), (second, far))
    )
    left = batch.end[near]
    right = np.maximum(left, batch.start[far])
    visible = (layout.aside < 0) & ~batch.flag("IS_SPACE")

    def in_gap(mask: Array) -> Array:
        total = np.concatenate(([0], np.cumsum(mask)))
        return total[right] - total[left]

    aside1, aside2 = layout.aside[batch.start[first]], layout.aside[batch.start[second]]
    placing = np.select(
        [
            layout.leader[first] == layout.leader[second],
            layout.host[second] == first,
            (aside1 >= 0) & (aside1 == aside2),
            (aside1 >= 0) & (aside2 < 0),
            (aside1 < 0) & (aside2 >= 0),
            aside1 >= 0,
        ],
        range(1, 7),
    )
    unlabelled = np.array([not label for label in batch.labels])[batch.label[first]]
    alike = np.where(unlabelled, 2, batch.label[first] == batch.label[second])
    leads = batch.starts_mention & (layout.leader == mentions)[batch.mention_at] & visible
    columns = {
        "kinds": wording.kind[first] & wording.kind[second],
        "labels": wording.label[first] & wording.label[second],
        "same_label": named(("no", "yes", "unlabelled"), alike),
        "same_text": flags(batch.mention_text[first] == batch.mention_text[second]),
        "placing": named(_PLACING, placing),
        "one_list": flags(one_list),
        "length": counts(batch.right - batch.left, 1, 2, 3, 4, 6, 9, 13, 20, 30),
        "gap_length": counts(in_gap(plain & visible), 1, 2, 3, 5, 8, 13, 21),
        "mentions": counts(second - first - 1, 1, 2, 3, 5),
        "gap_mentions": counts(in_gap(leads), 1, 2, 3),
        "commas": counts(in_gap(plain & visible & batch.is_word((",",))), 1, 2, 3),
        "context": wording.spelled(word, batch.left, batch.right),
        "gap": wording.spelled(coarse, left, right, visible),
        "skeleton": wording.spelled(
            named(("[]",), np.zeros(batch.size)).where(~plain, coarse),
            left,
            right,
            visible & (~plain | batch.flag("IS_PUNCT")),
        ),
        "between": wording.spelled(coarse, left, right, leads),
    }

    listed = (layout.leader != layout.last) * (
        1 + (layout.leader != mentions) * (1 + (layout.last == mentions))
    )
    sentence = batch.sentence[batch.start]
    rank = mentions - np.searchsorted(sentence, sentence)
    size = np.bincount(sentence)[sentence]
    columns["crowd"] = counts(size[first], 3, 4, 6, 9)
    kind = np.unique(wording.kind.ids, return_inverse=True)[1]
    # How many mentions of each class come before each mention: a rival may be the better partner.
    seen = np.cumsum(kind == np.arange(kind.max() + 1)[:, None], axis=1)
    lower = batch.flag("IS_LOWER")
    case = np.select(
        [
            batch.flag("LIKE_NUM")[batch.end - 1],
            batch.flag("IS_UPPER")[batch.end - 1],
            lower[batch.end - 1] & lower[batch.start],
            lower[batch.end - 1],
        ],
        [4, 3, 1, 2],
    )
    for side, own, inner in (("1", first, near), ("2", second, far)):
        start, end = batch.start[layout.leader[own]], batch.end[layout.last[own]] - 1
        rivals = seen[kind[own], np.maximum(far - 1, near)] - seen[kind[own], near]
        in_sentence = (
            seen[kind[own], own - rank[own] + size[own] - 1]
            - seen[kind[own], own - rank[own]]
            + (kind[own - rank[own]] == kind[own])
        )
        columns |= {
            f"kind{side}": wording.kind[own],
            f"listed{side}": named(_LISTED, listed[own]),
            f"rivals{side}": counts(rivals, 1, 2),
            f"peers{side}": counts(in_sentence, 2, 3),
            f"rank{side}": counts(rank[layout.leader[own]], 1, 2),
            f"case{side}": named(_CASES, case[own]),
            f"ending{side}": wording.coarse[batch.end[own] - 1],
            f"before{side}": wording.nearby(coarse, start, -1),
            f"before_before{side}": wording.nearby(coarse, start, -2),
            f"after{side}": wording.nearby(coarse, end, 1),
            f"after_after{side}": wording.nearby(coarse, end, 2),
            f"word_before{side}": wording.nearby(word, start, -1),
            f"word_before_before{side}": wording.nearby(word, start, -2),
            f"word_after{side}": wording.nearby(word, end, 1),
            f"word_after_after{side}": wording.nearby(word, end, 2),
        }
    return columns


def context_columns(batch: Batch, wording: Wording) -> tuple[Array, dict[str, Column]]:
    """A row for each distinct word of each context, and the candidate that it belongs to."""
    plain = np.flatnonzero((batch.mention_at < 0) & ~batch.flag("IS_SPACE"))
    words = wording.word.ids[plain]
    order = np.argsort(words, kind="stable")
    repeats = words[order[1:]] == words[order[:-1]]
    last_seen = np.full(len(plain), -1)
    last_seen[order[1:][repeats]] = order[:-1][repeats]
    starts = np.searchsorted(plain, batch.left)
    owner, position = ranges(starts, np.searchsorted(plain, batch.right))
    new = last_seen[position] < starts[owner]
    token = plain[position[new]]
    return owner[new], {"word_between": wording.word[token], "class_between": wording.coarse[token]}


def mention_columns(batch: Batch, wording: Wording) -> dict[str, Column]:
    """A row for each mention: signs that the recogniser got it wrong."""
    last = batch.end - 1
    shape = wording.attribute("SHAPE")
    return {
        "label": wording.label,
        "kind": wording.kind,
        "size": counts(batch.end - batch.start, 2, 3, 4, 6),
        "spelling": wording.spelled(wording.coarse, batch.start, batch.end),
        "first_shape": shape[batch.start],
        "last_shape": shape[last],
        "first_word": wording.word[batch.start],
        "last_word": wording.word[last],
        "left": wording.nearby(wording.masked(wording.coarse), batch.start, -1),
        "right": wording.nearby(wording.masked(wording.coarse), last, 1),
        "left_word": wording.nearby(wording.masked(wording.word), batch.start, -1),
        "right_word": wording.nearby(wording.masked(wording.word), last, 1),
    }
