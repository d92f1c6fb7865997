"""The second level: what the members of one cluster are about."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from spacy.util import get_lang_class

from .items import Item

MAX_THEMES = 10
KEYWORDS = 5
_WORD = re.compile(r"[^\W\d_]{3,}")


@dataclass(frozen=True, slots=True)
class Theme:
    #: The most telling first. Empty for the members that fit no theme.
    keywords: tuple[str, ...]
    #: Positions in the items given, ascending.
    members: tuple[int, ...]


def themes(items: Sequence[Item], *, lang: str = "en") -> list[Theme]:
    """Group items by the words before and after their two mentions, largest theme first.

    Every item is in exactly one theme. Those that fit none come last, in a theme with no keywords.
    `lang` chooses the stop words.
    """
    stop_words = get_lang_class(lang).Defaults.stop_words
    rests = [
        frozenset(_WORD.findall(f"{item.before} {item.after}".lower())) - stop_words
        for item in items
    ]
    keywords_of = _keywords_by_rest(set(rests))
    members: dict[tuple[str, ...], list[int]] = {}
    for position, rest in enumerate(rests):
        members.setdefault(keywords_of.get(rest, ()), []).append(position)
    found = [Theme(keywords, tuple(positions)) for keywords, positions in members.items()]
    return sorted(found, key=lambda t: (not t.keywords, -len(t.members), t.keywords))


def _keywords_by_rest(distinct: set[frozenset[str]]) -> dict[frozenset[str], tuple[str, ...]]:
    """Factorise the TF-IDF matrix: each factor is a theme, and a sentence joins its strongest."""
    holders = Counter(word for rest in distinct for word in rest)
    shared = {word for word, count in holders.items() if count > 1}
    rests = sorted((rest for rest in distinct if not rest.isdisjoint(shared)), key=sorted)
    if not rests:
        return {}
    vectorizer = TfidfVectorizer(analyzer=sorted)
    matrix = vectorizer.fit_transform(rests)
    words = np.array(sorted(shared))
    matrix = matrix[:, [vectorizer.vocabulary_[word] for word in words]]
    count = min(MAX_THEMES, isqrt(len(rests)), len(words))
    model = NMF(count, init="nndsvd", max_iter=40, random_state=0)
    with warnings.catch_warnings():
        # Memberships settle long before the factors do.
        warnings.simplefilter("ignore", ConvergenceWarning)
        strengths = model.fit_transform(matrix) * np.linalg.norm(model.components_, axis=1)
    strongest = strengths.argmax(axis=1)
    keywords_of: dict[frozenset[str], tuple[str, ...]] = {}
    for number, factor in enumerate(model.components_):
        joined = [rests[row] for row in np.flatnonzero(strongest == number)]
        held = Counter(word for rest in joined for word in rest)
        ranked = words[np.argsort(-factor.round(9), kind="stable")[: KEYWORDS * 4]].tolist()
        keywords = tuple(word for word in ranked if held[word] > 1)[:KEYWORDS]
        keywords_of.update((rest, keywords) for rest in joined if not rest.isdisjoint(keywords))
    return keywords_of
