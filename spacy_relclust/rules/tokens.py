"""The tokens of many Docs as columns, and which of them pass a test."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..lemmas import lemmas_of
from .pattern import ARCS, Test
from .syntax import Syntax

COLUMNS = ("LOWER", "LEMMA", "ORTH", "ENT_TYPE", "POS", "TAG", "DEP")

Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]
Columns = dict[str, NDArray[np.uint64]]


def column_for(attribute: str) -> str:
    """The column that answers a test. What spaCy keeps on the lexeme follows from the text."""
    return attribute if attribute in COLUMNS else "DEP" if attribute in ARCS else "ORTH"


def read_columns(syntax: Syntax, names: Collection[str]) -> tuple[Columns, Flags]:
    """A Doc's string ids for each named column, and which of its tokens are white space."""
    doc = syntax.doc
    add = doc.vocab.strings.add
    columns: dict[str, NDArray[Any]] = {
        name: doc.to_array(name) for name in names if name not in ("LEMMA", "ENT_TYPE")
    }
    spaces = doc.to_array("IS_SPACE").astype(bool)
    if "LEMMA" in names:
        columns["LEMMA"] = np.array(list(map(add, lemmas_of(doc))), dtype=np.uint64)
    if "ENT_TYPE" in names:
        types = columns["ENT_TYPE"] = np.zeros(len(doc), dtype=np.uint64)
        for mention in syntax.mentions:
            types[mention.start : mention.end] = add(mention.label_.upper())
    if "LOWER" in names:
        for position in spaces.nonzero()[0].tolist():
            breaks = min(doc[position].text.count("\n"), 2)
            columns["LOWER"][position] = add("\n" * breaks or " ")
    return columns, spaces


class StandIns:
    """Copies of a Doc's tokens with one attribute changed, for the steps of restated paths."""

    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        self._positions: dict[tuple[int, str, str], int] = {}

    def position(self, token: int, column: str, value: str) -> int:
        """Where the copy will be, or the token itself if there is no `value` to give it."""
        if not value:
            return token
        following = len(self._doc) + len(self._positions)
        return self._positions.setdefault((token, column, value), following)

    def after(self, columns: Columns, spaces: Flags) -> tuple[Columns, Flags]:
        """The Doc's own columns with the copies at their end."""
        if not self._positions:
            return columns, spaces
        rows = np.append(np.arange(len(spaces)), [token for token, _, _ in self._positions])
        columns = {name: column[rows] for name, column in columns.items()}
        for (_, name, value), position in self._positions.items():
            if name in columns:
                columns[name][position] = self._doc.vocab.strings.add(value)
        return columns, spaces[rows]


@dataclass(frozen=True)
class Tokens:
    columns: Columns
    spaces: Flags
    #: Those of the Docs, for the text behind an id.
    vocabs: list[Vocab]

    def text(self, value: int) -> str:
        return self._vocab_of(value).strings[value]

    def passing(self, test: Test) -> Flags:
        column = self.columns[column_for(test.attribute)]
        values: Collection[int] = test.values
        if test.regex is not None or test.attribute not in (*COLUMNS, *ARCS):
            values = [value for value in np.unique(column).tolist() if self._passes(value, test)]
        if len(values) > 8:
            found = np.isin(column, np.array(list(values), dtype=np.uint64))
        else:
            found = np.zeros(len(column), dtype=bool)
            for value in values:
                found |= column == value
        return ~found if test.negated else found

    def take(self, positions: Rows) -> "Tokens":
        columns = {name: column[positions] for name, column in self.columns.items()}
        return Tokens(columns, self.spaces[positions], self.vocabs)

    def _passes(self, value: int, test: Test) -> bool:
        vocab = self._vocab_of(value)
        if test.attribute == "SHAPE":
            value = vocab[value].shape
        elif test.regex is None:
            value = getattr(vocab[value], test.attribute.lower())
        if test.regex is None:
            return value in test.values
        return re.search(test.regex, vocab.strings[value]) is not None

    def _vocab_of(self, value: int) -> Vocab:
        return next((vocab for vocab in self.vocabs if value in vocab.strings), self.vocabs[0])  # type: ignore[operator]
