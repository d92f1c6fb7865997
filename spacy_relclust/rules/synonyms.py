"""Words that stand for each other in one of a label's rules may do so in its other rules.

From "A acquired B", "A bought B" and "B was acquired by A" follows "B was bought by A".
"""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import pairwise

from .rule import Json


def synonyms_in(conditions: Json) -> list[frozenset[str]]:
    """The sets of words that share a step on a whole path."""
    return [words for _, words in _words(conditions) if len(words) > 1]


def with_synonyms(conditions: Json, synonyms: Iterable[frozenset[str]]) -> Json:
    widened = deepcopy(conditions)
    for step, words in _words(widened):
        united = words.union(*(others for others in synonyms if others & words))
        if united != words:
            step["LEMMA"] = {"IN": sorted(united)}
    return widened


def _words(conditions: Json) -> Iterator[tuple[Json, frozenset[str]]]:
    """Prepositions are left out: "by" is "of" after "owned", and not after "purchase"."""
    steps = conditions.get("path", [])
    if not any("OP" in step for step in steps):
        for step, following in pairwise(steps):
            is_preposition = step.get("UP") == "pobj" or following.get("DOWN") == "pobj"
            if "LEMMA" in step and not is_preposition:
                lemma = step["LEMMA"]
                yield step, frozenset(lemma["IN"] if isinstance(lemma, dict) else [lemma])
