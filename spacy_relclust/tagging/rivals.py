"""How a candidate's score compares with the others in its sentence."""

import numpy as np

from .batch import Array, Batch
from .layout import Layout

NAMES = (
    "best other pair in the sentence",
    "no better pair in the sentence",
    "best other pair of the first mention",
    "best other pair of the second mention",
    "both mentions have other partners",
    "other items of the list score higher",
    "share of the sentence's scores",
    "share of the first mention's scores",
    "share of the second mention's scores",
)


def rivalry(batch: Batch, scores: Array) -> Array:
    """A row for each candidate, with a column for each of `NAMES`."""
    count = len(batch)
    sentence = batch.sentence[batch.start[batch.first]]
    ends, twice = np.concatenate((batch.first, batch.second)), np.tile(scores, 2)
    in_sentence, by_mention = _best_other(sentence, scores), _best_other(ends, twice)
    first, second = by_mention[:count], by_mention[count:]
    leader = Layout(batch).leader
    lists = leader[batch.first] * len(leader) + leader[batch.second]
    _, group, sizes = np.unique(lists, return_inverse=True, return_counts=True)
    fellows = (np.bincount(group, scores) / sizes)[group] - scores
    columns = (
        in_sentence,
        scores >= in_sentence,
        first,
        second,
        np.minimum(first, second),
        fellows,
        _share(sentence, scores),
        *_share(ends, twice).reshape(2, count),
    )
    return np.stack(columns, axis=1)


def has_every_pair(batches: list[Batch]) -> bool:
    """Whether the candidates are nearly all the pairs in their sentences, as rivalry assumes."""
    possible = 0
    for batch in batches:
        sentence = batch.sentence[batch.start]
        sizes = np.bincount(sentence)[np.unique(sentence[batch.first])]
        possible += int((sizes * (sizes - 1) // 2).sum())
    return sum(map(len, batches)) >= 0.9 * possible


def _share(group: Array, scores: Array) -> Array:
    return scores / np.maximum(np.bincount(group, scores)[group], np.finfo(float).tiny)


def _best_other(group: Array, scores: Array) -> Array:
    """For each entry, the highest score among the others of its group, or 0."""
    order = np.lexsort((-scores, group))
    group, scores = np.append(group[order], -1), np.append(scores[order], 0)
    best = np.searchsorted(group[:-1], group[:-1])
    other = best + (best == np.arange(len(best)))
    result = np.empty(len(best))
    result[order] = np.where(group[other] == group[:-1], scores[other], 0)
    return result
