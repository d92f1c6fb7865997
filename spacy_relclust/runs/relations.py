"""Collapses a run's duplicate relations, and reads the distinct ones back."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .partition import save_numbers
from .store import Store, content_key

if TYPE_CHECKING:
    from ..clustering.items import Item

#: Joins each distinct relation to the candidate that stands for it.
_SELECT = """SELECT r.id AS relation_id, r.count, r.before, r.first, r.between_, r.second, r.after,
    c.* FROM relations r JOIN candidates c ON c.id = r.candidate_id"""


@dataclass(frozen=True)
class Member:
    """A candidate in its sentence, which the five texts give when joined."""

    #: What `Run.judge` takes.
    candidate_id: int
    before: str
    first: str
    between: str
    second: str
    after: str
    types: tuple[str, str]
    head_first: bool
    score: float
    #: How often the same mentions occur with the same context.
    count: int
    cluster: int | None
    signature: str | None
    label: str | None
    rejected_by: str | None
    #: What a person said of this very candidate.
    verdict: str | None
    nature: str | None
    reference: str | None

    @property
    def head(self) -> str:
        return self.first if self.head_first else self.second

    @property
    def tail(self) -> str:
        return self.second if self.head_first else self.first

    @property
    def marked(self) -> str:
        """The sentence, with the mentions in square brackets."""
        return f"{self.before}[{self.first}]{self.between}[{self.second}]{self.after}"


def relation_key(first: str, between: str, second: str, a: str, b: str, head_first: bool) -> int:
    """Equal for duplicates: the same mentions, types and context, whatever the white space."""
    texts = " ".join(first.split()), _fold(between), " ".join(second.split())
    return content_key(*texts, a, b, "" if head_first else "reversed")


def excerpt(text: str, row: sqlite3.Row) -> tuple[str, str, str, str, str]:
    """Before, first mention, context, second mention and after, for a row of `candidates`."""
    a, b, c, d = row["first_start"], row["first_end"], row["second_start"], row["second_end"]
    return text[row["start"] : a], text[a:b], text[b:c], text[c:d], text[max(b, d) : row["end"]]


def collapse(store: Store) -> None:
    """Rebuild `relations`, its search index and its arrays from the run's documents."""
    db = store.db
    counts: Counter[int] = Counter()
    chosen: dict[int, tuple[Any, ...]] = {}
    for text_id, copies in db.execute("SELECT text_id, count(*) FROM documents GROUP BY text_id"):
        query = "SELECT * FROM candidates WHERE text_id = ? AND rejected_by IS NULL"
        rows = db.execute(query, (text_id,)).fetchall()
        text = store.value("SELECT text FROM texts WHERE id = ?", text_id) if rows else ""
        for row in rows:
            key = row["key"]
            counts[key] += copies
            # Content alone picks the representative, so the order of the input cannot.
            entry = (
                *(-row["score"], excerpt(text, row), row["wording"]),
                *(row["first_type"], row["second_type"], row["head_first"], row["id"]),
            )
            chosen[key] = min(entry, chosen.get(key, entry))
    keys = sorted(chosen)
    entries = [chosen[key] for key in keys]
    db.execute("DELETE FROM relations")
    db.executemany(
        "INSERT INTO relations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (number, candidate_id, counts[keys[number]], a, b, *texts)
            for number, (_, texts, _, a, b, _, candidate_id) in enumerate(entries)
        ),
    )
    db.execute("INSERT INTO search (search) VALUES ('rebuild')")
    save_numbers(
        store,
        keys=keys,
        counts=[counts[key] for key in keys],
        contexts=[content_key(_fold(texts[2]), a, b) for _, texts, _, a, b, _, _ in entries],
        head_first=[entry[5] for entry in entries],
    )


def relation_rows(store: Store, ids: Iterable[int] | None = None) -> Iterator[sqlite3.Row]:
    """The given relations in the given order, or else all of them."""
    if ids is None:
        return store.db.execute(f"{_SELECT} ORDER BY r.id")
    query = f"{_SELECT} JOIN json_each(?) j ON j.value = r.id ORDER BY j.key"
    return store.db.execute(query, (json.dumps(list(ids)),))


def texts_of(row: sqlite3.Row) -> tuple[str, str, str, str, str]:
    return row["before"], row["first"], row["between_"], row["second"], row["after"]


def load_items(store: Store, ids: Iterable[int] | None = None) -> "list[Item]":
    from ..clustering.items import Item  # imports spaCy, which reading a run does not need

    items = []
    for row in relation_rows(store, ids):
        words, wording = json.loads(row["wording"])
        types = row["first_type"], row["second_type"]
        items.append(
            Item(tuple(words), tuple(wording), types, bool(row["head_first"]), *texts_of(row))
        )
    return items


def _fold(context: str) -> str:
    return " ".join(context.casefold().split())
