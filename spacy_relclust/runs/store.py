"""A run's folder and its SQLite database.

The database holds only what was computed, so deleting it loses time and nothing else.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any

from ..annotation.settings import RULES
from ..errors import RelclustError

FORMAT_VERSION = 1
DATABASE = "run.sqlite"
DECISIONS = "decisions.jsonl"
REPORT = "report.html"
VECTORS = "vectors"
DISCOVER_LOCK = ".discover.lock"
_APPLICATION_ID = int.from_bytes(b"RELC", "big")

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Each distinct input, keyed by its content and by the settings that annotate it.
CREATE TABLE texts (id INTEGER PRIMARY KEY, key BLOB UNIQUE, content TEXT, doc BLOB, text TEXT);
CREATE TABLE annotations (text_id INTEGER PRIMARY KEY, problems TEXT, passages BLOB);
-- Ids are never reused, so a page that is out of date cannot judge the wrong candidate.
CREATE TABLE candidates (
    id INTEGER PRIMARY KEY AUTOINCREMENT, text_id INTEGER, key INTEGER,
    start INTEGER, first_start INTEGER, first_end INTEGER,
    second_start INTEGER, second_end INTEGER, end INTEGER,
    first_type TEXT, second_type TEXT, head_first INTEGER,
    label TEXT, rule TEXT, score REAL, rejected_by TEXT, wording TEXT
);
CREATE INDEX candidates_by_text ON candidates (text_id);
CREATE INDEX candidates_by_key ON candidates (key) WHERE rejected_by IS NULL;

-- The tables below describe the last finished run, and change together.
CREATE TABLE documents (position INTEGER PRIMARY KEY, text_id INTEGER, fields TEXT);
CREATE INDEX documents_by_text ON documents (text_id);
-- One row for each set of duplicates. Its id is its place in the arrays.
CREATE TABLE relations (
    id INTEGER PRIMARY KEY, candidate_id INTEGER, count INTEGER,
    first_type TEXT, second_type TEXT,
    before TEXT, first TEXT, between_ TEXT, second TEXT, after TEXT
);
CREATE VIRTUAL TABLE search USING fts5(
    before, first, between_, second, after, content=relations, content_rowid=id, columnsize=0
);
CREATE TABLE arrays (name TEXT PRIMARY KEY, value BLOB);

PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def content_key(*parts: str) -> int:
    """A 63-bit name for some content, the same in every run."""
    return int.from_bytes(blake2b("\x1f".join(parts).encode(), digest_size=8).digest(), "big") >> 1


def is_run(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


def check_writable(folder: Path) -> None:
    """Refuse anything but a run, an empty folder, or a run's files without their database."""
    if is_run(folder) or not folder.exists():
        return
    if folder.is_dir():
        names = {entry.name for entry in folder.iterdir() if not entry.name.startswith(".")}
        is_remnant = DECISIONS in names or (folder / DISCOVER_LOCK).exists()
        if not names or (is_remnant and names <= {DECISIONS, RULES, REPORT, VECTORS}):
            return
    raise RelclustError(f"{folder} exists and is not a run. Give a new or an empty folder.")


class Store:
    """One connection to a run's database."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.path = folder / DATABASE
        if not create and not is_run(folder):
            raise RelclustError(f"{folder} is not a run. Make one: relclust discover INPUT -o RUN")
        self.db = sqlite3.connect(
            self.path, timeout=60, isolation_level=None, check_same_thread=False
        )
        self.db.row_factory = sqlite3.Row
        with self._explained():
            if create and not self.value("SELECT count(*) FROM sqlite_master"):
                # With a write-ahead log the explorer can read while `discover` writes.
                self.db.execute("PRAGMA journal_mode = WAL")
                self.db.executescript(_SCHEMA)
            self.db.execute("PRAGMA synchronous = NORMAL")
            self.db.execute("PRAGMA cache_size = -65536")
            if self.value("PRAGMA application_id") != _APPLICATION_ID:
                raise RelclustError(f"{self.path} is not the database of a run.")
            if (version := self.value("PRAGMA user_version")) != FORMAT_VERSION:
                raise RelclustError(
                    f"{folder} has run format {version}, and this release reads "
                    f"{FORMAT_VERSION}. Upgrade spacy-relclust."
                )

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing for a writer; one unchanging view for a reader. It may be nested."""
        if self.db.in_transaction:
            yield self.db
            return
        with self._explained():
            self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self.db:
                yield self.db

    def value(self, query: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        row = self.db.execute(query, parameters).fetchone()
        return row and row[0]

    def get(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM meta WHERE name = ?", name) or "null")

    def put(self, **values: Any) -> None:
        rows = [(name, json.dumps(value)) for name, value in values.items()]
        self.db.executemany("REPLACE INTO meta VALUES (?, ?)", rows)

    def get_blob(self, name: str) -> bytes:
        return self.value("SELECT value FROM arrays WHERE name = ?", name)

    def put_blobs(self, **values: bytes) -> None:
        self.db.executemany("REPLACE INTO arrays VALUES (?, ?)", values.items())

    def damage(self, symptom: str) -> RelclustError:
        return RelclustError(
            f"{self.path} is damaged ({symptom}). Delete that file and run discover again; "
            "decisions and rules are kept."
        )

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise RelclustError(
                f"Cannot use {self.path}: {error}. Check the free space and the permissions, "
                "then repeat the command; finished work is kept."
            ) from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:  # a subclass means a fault of ours
                raise
            raise self.damage(str(error)) from error
