"""Features that need only tokens and entities."""

import numpy as np

from .batch import Array, Batch, ranges
from .columns import Column, counts, flags, named
from .layout import Layout
from .lexicon import word_classes
from .wording import Wording

_LISTED = ("alone", "first item", "later item", "last item")
_PLACING = (
    *("apart", "one list", "aside to it", "one aside"),
    *("aside ends", "aside starts", "asides"),
)
_CASES = ("Capitalised", "lower case", "ends in lower case", "ACRONYM", "number")
_BREAKING_MARKS = (";", ":", '"', "-", "--")
_BREAKING_CLASSES = ("discourse", "subordinator", "relative", "coordinator")


def surface_columns(batch: Batch, wording: Wording, layout: Layout) -> dict[str, Column]:
    """A row for each candidate. Names that end in 1 or 2 describe the first or second mention."""
    first, second = batch.first, batch.second
    # The gap is the context without the other items of either mention's list.
    one_list = layout.leader[layout.host[first]] == layout.leader[layout.host[second]]
    near, far = layout.last[layout.host[first]], layout.leader[layout.host[second]]
    near, far = np.where(one_list | (near >= far), (first, second), (near, far))

    aside1, aside2 = layout.aside[batch.start[first]], layout.aside[batch.start[second]]
    placings = [
        layout.leader[first] == layout.leader[second],
        layout.host[second] == first,
        (aside1 >= 0) & (aside1 == aside2),
        (aside1 >= 0) & (aside2 < 0),
        (aside1 < 0) & (aside2 >= 0),
        aside1 >= 0,
    ]
    alike = np.where(batch.is_unlabelled[first], 2, batch.label[first] == batch.label[second])
    return {
        "kinds": wording.kind[first] & wording.kind[second],
        "labels": wording.label[first] & wording.label[second],
        "same_label": named(("no", "yes", "unlabelled"), alike),
        "same_text": flags(batch.mention_text[first] == batch.mention_text[second]),
        "placing": named(_PLACING, np.select(placings, range(1, len(_PLACING)))),
        "one_list": flags(one_list),
        "length": counts(batch.right - batch.left, 1, 2, 3, 4, 6, 9, 13, 20, 30),
        "mentions": counts(second - first - 1, 1, 2, 3, 5),
        "context": wording.spelled(wording.masked_word, batch.left, batch.right),
        **_gap_columns(batch, wording, layout, near, far),
        **_side_columns(batch, wording, layout, near, far),
    }


def _gap_columns(
    batch: Batch, wording: Wording, layout: Layout, near: Array, far: Array
) -> dict[str, Column]:
    left = batch.end[near]
    right = np.maximum(left, batch.start[far])
    coarse, in_mention = wording.masked_coarse, batch.mention_at >= 0
    visible = (layout.aside < 0) & ~batch.flag("IS_SPACE")
    words = visible & ~in_mention
    is_leader = layout.leader == np.arange(len(batch.start))
    leads = visible & batch.starts_mention & is_leader[batch.mention_at]
    classes = word_classes(batch.lang)
    breaks = (*_BREAKING_MARKS, *(w for name in _BREAKING_CLASSES for w in classes.get(name, ())))
    bones = named(("[]",), np.zeros(batch.size)).where(in_mention, coarse)

    def in_gap(mask: Array) -> Array:
        total = np.concatenate(([0], np.cumsum(mask)))
        return total[right] - total[left]

    def spelled(column: Column, keep: Array) -> Column:
        return wording.spelled(column, left, right, keep)

    return {
        "gap_length": counts(in_gap(words), 1, 2, 3, 5, 8, 13, 21),
        "gap_mentions": counts(in_gap(leads), 1, 2, 3),
        "commas": counts(in_gap(words & batch.is_word((",",))), 1, 2, 3),
        "breaks": spelled(coarse, words & batch.is_word(breaks)),
        "gap": spelled(coarse, visible),
        "skeleton": spelled(bones, visible & (in_mention | batch.flag("IS_PUNCT"))),
        "between": spelled(coarse, leads),
    }


def _side_columns(
    batch: Batch, wording: Wording, layout: Layout, near: Array, far: Array
) -> dict[str, Column]:
    mentions = np.arange(len(batch.start))
    listed = np.select(
        [layout.leader == layout.last, layout.leader == mentions, layout.last != mentions],
        [0, 1, 2],
        3,
    )
    lower, last = batch.flag("IS_LOWER"), batch.end - 1
    cases = [batch.flag("LIKE_NUM")[last], batch.flag("IS_UPPER")[last]]
    case = np.select([*cases, lower[last] & lower[batch.start], lower[last]], [4, 3, 1, 2])
    sentence = batch.sentence[batch.start]
    opening, closing = (np.searchsorted(sentence, sentence, side) for side in ("left", "right"))  # type: ignore[call-overload]
    # How many mentions of each class come before each mention: a rival may be the better partner.
    kind = np.unique(wording.kind.ids, return_inverse=True)[1]
    seen = np.zeros((kind.max() + 1, len(kind) + 1), np.intp)
    np.cumsum(kind == np.arange(len(seen))[:, None], axis=1, out=seen[:, 1:])

    columns = {"crowd": counts((closing - opening)[batch.first], 3, 4, 6, 9)}
    for side, own in (("1", batch.first), ("2", batch.second)):
        rivals = seen[kind[own], np.maximum(far, near + 1)] - seen[kind[own], near + 1]
        peers = seen[kind[own], closing[own]] - seen[kind[own], opening[own]]
        columns |= {
            f"kind{side}": wording.kind[own],
            f"listed{side}": named(_LISTED, listed[own]),
            f"rivals{side}": counts(rivals, 1, 2),
            f"peers{side}": counts(peers, 2, 3),
            f"rank{side}": counts((mentions - opening)[layout.leader[own]], 1, 2),
            f"case{side}": named(_CASES, case[own]),
            f"ending{side}": wording.coarse[last[own]],
        }
        start, end = batch.start[layout.leader[own]], last[layout.last[own]]
        for name, token, step in (
            *(("before", start, -1), ("before_before", start, -2)),
            *(("after", end, 1), ("after_after", end, 2)),
        ):
            columns[f"{name}{side}"] = wording.nearby(wording.masked_coarse, token, step)
            columns[f"word_{name}{side}"] = wording.nearby(wording.masked_word, token, step)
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
    start, last = batch.start, batch.end - 1
    shape, letters = wording.attribute("SHAPE"), batch.tokens["LENGTH"][last].view(np.int64)
    return {
        "label": wording.label,
        # Three letters of a short word would give the name away.
        "suffix": wording.attribute("SUFFIX")[last].where(letters > 5, shape[last]),
        "letters": counts(letters, 2, 3, 4, 5, 7, 10),
        "size": counts(batch.end - start, 2, 3, 4, 6),
        "spelling": wording.spelled(wording.coarse, start, batch.end),
        "first_shape": shape[start],
        "last_shape": shape[last],
        "left_shape": wording.nearby(shape, start, -1),
        "right_shape": wording.nearby(shape, last, 1),
        "first_word": wording.word[start],
        "last_word": wording.word[last],
        "left": wording.nearby(wording.masked_coarse, start, -1),
        "right": wording.nearby(wording.masked_coarse, last, 1),
        "far_left": wording.nearby(wording.masked_coarse, start, -2),
        "far_right": wording.nearby(wording.masked_coarse, last, 2),
        "shapes": wording.spelled(shape, start, batch.end),
        "left_word": wording.nearby(wording.masked_word, start, -1),
        "right_word": wording.nearby(wording.masked_word, last, 1),
    }
