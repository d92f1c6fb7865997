"""spaCy's attribute ruler, with its verdict on each kind of token remembered."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc
from spacy.tokens._retokenize import set_token_attrs

_COLUMNS: list[Any] = ["LOWER", "ORTH", "TAG", "DEP", "POS", "MORPH", "IS_SPACE"]
_WORD_COLUMNS = _COLUMNS[:2]


class RememberedRules:
    """Nearly all rules look at one token's tag and at a few listed words, yet the ruler tries
    every rule on every token. Here it tries those once for each combination that occurs."""

    def __init__(self, ruler: AttributeRuler) -> None:
        self._ruler = ruler
        self._simple, self._other = Matcher(ruler.vocab), Matcher(ruler.vocab)
        words = {0}
        rules: list[Any] = ruler.patterns
        for number, rule in enumerate(rules):
            for pattern in rule["patterns"]:
                listed = _listed_words(pattern)
                matcher = self._other if listed is None else self._simple
                matcher.add(str(number), [pattern])
                words.update(ruler.vocab.strings.add(word) for word in listed or ())
        self._words = np.array(sorted(words), np.uint64)
        self._known: dict[tuple[int, ...], tuple[list[int], dict[Any, Any]]] = {}

    def __call__(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        for doc in docs:
            self._annotate(doc)
        return docs

    def _annotate(self, doc: Doc) -> None:
        columns = doc.to_array(_COLUMNS)
        words = columns[:, : len(_WORD_COLUMNS)]
        words[self._words[self._words.searchsorted(words, "right") - 1] != words] = 0
        verdicts = []
        for i, kind in enumerate(map(tuple, columns.tolist())):
            if kind not in self._known:
                matches = self._simple(doc[i : i + 1], allow_missing=True) if self._simple else ()
                self._known[kind] = self._verdict([self._number(key) for key, _, _ in matches])
            verdicts.append(self._known[kind])
        more = defaultdict(list)
        for key, start, end in self._other(doc, allow_missing=True) if self._other else ():
            number = self._number(key)
            more[range(start, end)[self._ruler.indices[number]]].append(number)
        for i, numbers in more.items():
            verdicts[i] = self._verdict(verdicts[i][0] + numbers)
        for token, (_, attributes) in zip(doc, verdicts, strict=True):
            set_token_attrs(token, attributes)

    def _number(self, key: int) -> int:
        return int(self._ruler.vocab.strings[key])

    def _verdict(self, numbers: list[int]) -> tuple[list[int], dict[Any, Any]]:
        """Later rules overwrite earlier ones."""
        attrs = self._ruler.attrs
        return numbers, {name: value for n in sorted(numbers) for name, value in attrs[n].items()}


def _listed_words(pattern: list[dict[str, Any]]) -> list[str] | None:
    """The words that a one-token pattern names. None if `_COLUMNS` do not settle its match."""
    if len(pattern) != 1 or not pattern[0].keys() <= set(_COLUMNS):
        return None
    words = []
    for value in (pattern[0][name] for name in _WORD_COLUMNS if name in pattern[0]):
        if isinstance(value, str):
            words.append(value)
        elif value.keys() == {"IN"}:
            words += value["IN"]
        else:
            return None
    return words
