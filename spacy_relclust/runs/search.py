"""Search by field over a run's distinct relations, after Wang et al. 2011."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .store import Store

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Query:
    """Every field that is given must match.

    A text is a phrase in any case, whose last word may be unfinished. Punctuation beside words
    is ignored; alone it is looked for as it is. Nothing is read as search syntax.
    """

    head: str = ""
    tail: str = ""
    head_type: str = ""
    tail_type: str = ""
    before: str = ""
    between: str = ""
    after: str = ""


class SearchIndex:
    """For the relations that the store holds now."""

    def __init__(self, store: Store, size: int) -> None:
        self._store = store
        self._size = size
        self._typed: dict[tuple[str, str], Flags] = {}

    def matching(self, query: Query, head_first: Flags) -> Flags:
        """For each relation, whether it matches, given which of its mentions is the head."""
        found = self._containing(before=query.before, between_=query.between, after=query.after)
        forward = self._containing(first=query.head, second=query.tail)
        forward &= self._having(first_type=query.head_type, second_type=query.tail_type)
        backward = self._containing(first=query.tail, second=query.head)
        backward &= self._having(first_type=query.tail_type, second_type=query.head_type)
        return found & np.where(head_first, forward, backward)

    def _containing(self, **texts: str) -> Flags:
        found = np.ones(self._size, dtype=bool)
        phrases = []
        for column, given in texts.items():
            text = "".join(c if c.isprintable() else " " for c in given).strip()
            if any(map(str.isalnum, text)):
                quoted = text.replace('"', '""')
                phrases.append(f'{column}: "{quoted}"*')
            elif text:  # the full-text index holds no punctuation
                found &= self._where(f"relations WHERE instr({column}, ?)", text)
        if phrases:
            found &= self._where("search WHERE search MATCH ?", " AND ".join(phrases))
        return found

    def _having(self, **types: str) -> Flags:
        found = np.ones(self._size, dtype=bool)
        for column, name in types.items():
            if name:
                if (column, name) not in self._typed:
                    self._typed[column, name] = self._where(f"relations WHERE {column} = ?", name)
                found &= self._typed[column, name]
        return found

    def _where(self, clause: str, parameter: str) -> Flags:
        # As one string, since a common word would otherwise cost a Python object for each hit.
        ids = self._store.value(f"SELECT group_concat(rowid) FROM {clause}", parameter) or ""
        flags = np.zeros(self._size, dtype=bool)
        flags[np.fromstring(ids, dtype=np.int64, sep=",")] = True
        return flags
