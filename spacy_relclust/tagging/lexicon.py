"""Classes of words and of entity labels, read from the lists in data/."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.strings import get_string_id

DATA = Path(__file__).parent / "data"
#: The class of an entity label that no list holds.
UNKNOWN_CLASS = "entity"


def string_ids(strings: Iterable[str]) -> NDArray[np.uint64]:
    """The ids under which spaCy stores these strings."""
    return np.array([get_string_id(string) for string in strings], dtype=np.uint64)


@cache
def sorted_ids(strings: tuple[str, ...]) -> NDArray[np.uint64]:
    """Ready for a binary search: the largest possible id ends them."""
    return np.append(np.sort(string_ids(strings)), ~np.uint64(0))


@cache
def word_classes(lang: str) -> dict[str, tuple[str, ...]]:
    """Lemmas by class. A language without lists has no classes."""
    lists = srsly.read_json(DATA / "word_classes.json").get(lang, {})
    return {name: tuple(words.split()) for name, words in lists.items()}


@cache
def calendar_words(lang: str) -> tuple[str, ...]:
    return tuple(srsly.read_json(DATA / "calendar.json").get(lang, "").split())


def entity_class(label: str) -> str:
    """What label sets have in common: PERSON, Peop and politician are all "person"."""
    return _entity_classes().get(label.lower(), UNKNOWN_CLASS)


@cache
def _entity_classes() -> dict[str, str]:
    lists = srsly.read_json(DATA / "entity_classes.json")
    return {label: name for name, labels in lists.items() for label in labels.split()}
