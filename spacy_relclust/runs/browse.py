"""Further questions to ask of a run: all that the explorer shows beyond its clusters."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import RelclustError
from ..record import Record
from .decisions import CandidateDecision
from .partition import ORPHAN
from .relations import Member, excerpt, relation_rows, texts_of
from .run import Run
from .search import Query, SearchIndex
from .view import View

PAGE_SIZE = 25
#: Themes are drawn from at most this many of a cluster's members, a random sample.
THEME_SAMPLE = 2000
#: The most characters of a document that are given on either side of a candidate.
SOURCE_MARGIN = 20_000

_CANDIDATES = "SELECT c.*, text FROM candidates c JOIN texts t ON t.id = c.text_id"
_DETAILS = ("label", "nature", "reference", "head_first")
_IN_RUN = "text_id IN (SELECT text_id FROM documents)"


@dataclass(frozen=True)
class Page:
    """Some of `total` candidates, in a fixed random order."""

    total: int
    members: list[Member]
    #: Of a search: how many of all its results each cluster holds, most first (-1: orphans).
    clusters: list[tuple[int, int]] = field(default_factory=list)


class Source(NamedTuple):
    """One of the `total` places where a candidate or its duplicates occur."""

    total: int
    document: str | int
    #: The document around the candidate's five texts, which are in the middle.
    texts: tuple[str, str, str, str, str, str, str]
    #: Characters of the document that are outside `texts`.
    omitted: int


class ClusterTheme(NamedTuple):
    keywords: tuple[str, ...]
    candidate_ids: list[int]


class Tally(NamedTuple):
    true: int
    judged: int


class Browser:
    """Reads a run page by page. `labelled` records add to what `precision` knows."""

    def __init__(self, run: Run, labelled: Iterable[Record] = ()) -> None:
        self.run = run
        #: By a candidate's key, whether the labelled records call it a relation.
        self.gold = _gold_by_key(run, labelled)
        self._index: tuple[str, SearchIndex] | None = None

    def members(
        self, cluster: int, *, signature: str | None = None, offset: int = 0, limit: int = PAGE_SIZE
    ) -> Page:
        """A cluster's relations (-1: the orphans), or those of one of its variants."""
        with self.run.reading() as view:
            members = self.run.members(cluster, signature=signature, offset=offset, limit=limit)
            if signature is not None:
                return Page(dict(self.run.variants(cluster)).get(signature, 0), members)
            return Page(int(np.count_nonzero(view.partition.labels == cluster)), members)

    def search(self, query: Query, *, offset: int = 0, limit: int = PAGE_SIZE) -> Page:
        """The relations that match. Head and tail are as the decisions have directed them."""
        store = self.run.store
        with self.run.reading() as view:
            partition, corpus = view.partition, store.get("corpus")
            if self._index is None or self._index[0] != corpus:
                self._index = corpus, SearchIndex(store, len(partition.keys))
            ids = np.flatnonzero(self._index[1].matching(query, _head_first(view)))
            rows = relation_rows(store, ids[offset:][:limit].tolist())
            clusters, sizes = np.unique(partition.labels[ids], return_counts=True)
            order = np.argsort(-sizes, kind="stable")
            return Page(
                len(ids),
                [view.member(row, texts_of(row), row["count"]) for row in rows],
                list(zip(clusters[order].tolist(), sizes[order].tolist(), strict=True)),
            )

    def reversed_clusters(self) -> list[int]:
        """Those whose head is the later mention before any flip, as listed pairs can be."""
        with self.run.reading() as view:
            partition = view.partition
        balance = np.bincount(partition.labels + 1, np.where(partition.head_first, 1, -1))
        return np.flatnonzero(balance[1:] < 0).tolist()

    def entity_types(self) -> list[str]:
        """Those that a search can ask for."""
        query = "SELECT DISTINCT first_type, second_type FROM relations"
        with self.run.reading():
            return sorted({name for pair in self.run.store.db.execute(query) for name in pair})

    def rejected(self, stage: str, *, offset: int = 0, limit: int = PAGE_SIZE) -> Page:
        """The distinct candidates that a stage of `Run.summary` rejected."""
        return self._distinct("rejected_by = ?", stage, offset, limit)

    def references(self) -> dict[str, int]:
        """The size of each reference cluster."""
        with self.run.reading() as view:
            names = [d.reference for d in view.judged.values() if d.reference]
        return dict(Counter(sorted(names)).most_common())

    def marked(
        self, reference: str | None = None, *, offset: int = 0, limit: int = PAGE_SIZE
    ) -> Page:
        """The candidates that have a verdict of their own, or those of one reference cluster."""
        with self.run.reading() as view:
            keys = [
                key
                for key, said in view.judged.items()
                if (said.verdict if reference is None else said.reference == reference)
            ]
            condition = "key IN (SELECT value FROM json_each(?))"
            return self._distinct(condition, json.dumps(keys), offset, limit)

    def candidates(self, candidate_ids: Iterable[int]) -> list[Member]:
        with self.run.reading() as view:
            return [_member(view, self._row(number)) for number in candidate_ids]

    def amend(self, candidate_id: int, **changes: Any) -> CandidateDecision:
        """`Run.judge`, keeping what is not given. Only a true candidate has more than a verdict."""
        with self.run.reading() as view:
            own = view.judged.get(self._row(candidate_id)["key"])
            if "verdict" in changes and changes["verdict"] != "true":
                return self.run.judge(candidate_id, changes["verdict"])
            details = {name: changes.get(name, getattr(own, name, None)) for name in _DETAILS}
            return self.run.judge(candidate_id, "true", **details)

    def source(self, candidate_id: int, occurrence: int = 0) -> Source:
        """A document that holds the candidate: first its own, then those of its duplicates."""
        db = self.run.store.db
        with self.run.reading():
            given = self._row(candidate_id)
            # Only relations are indexed by key, so the test for NULL is spelled out.
            stage = "IS NULL" if given["rejected_by"] is None else "IS NOT NULL"
            places = db.execute(
                f"""SELECT c.id, position FROM candidates c JOIN documents USING (text_id)
                WHERE key = ? AND rejected_by {stage} ORDER BY c.id != ?, position, c.id""",
                (given["key"], candidate_id),
            ).fetchall()
            if not places:
                raise RelclustError(f"Candidate {candidate_id} is outside the run's sample.")
            number, position = places[occurrence % len(places)]
            row = self._row(number)
            query = "SELECT json_extract(fields, '$.id') FROM documents WHERE position = ?"
            document = self.run.store.value(query, position)
        text, start, end = row["text"], row["start"], row["end"]
        earlier, later = text[:start][-SOURCE_MARGIN:], text[end : end + SOURCE_MARGIN]
        omitted = len(text) - len(earlier) - len(later) - (end - start)
        return Source(len(places), document, (earlier, *excerpt(text, row), later), omitted)

    def themes(self, cluster: int) -> list[ClusterTheme]:
        """What the sentences around a cluster's members are about, largest theme first."""
        from ..clustering.themes import themes  # imports scikit-learn

        with self.run.reading():
            items = self.run.items(cluster, limit=THEME_SAMPLE)
            members = self.run.members(cluster, limit=THEME_SAMPLE)
            lang = self.run.store.get("pipeline").get("lang", "xx")
        return [
            ClusterTheme(theme.keywords, [members[i].candidate_id for i in theme.members])
            for theme in themes(items, lang=lang)
        ]

    def precision(self) -> dict[int, Tally]:
        """For each cluster with any, its relations that were marked or labelled one by one."""
        with self.run.reading() as view:
            said = {key: d.verdict == "true" for key, d in view.judged.items() if d.verdict}
            truths, partition = self.gold | said, view.partition
        keys = np.fromiter(truths, dtype=np.int64, count=len(truths))
        places = partition.keys.searchsorted(keys)
        is_held = np.append(partition.keys, -1)[places] == keys
        verdicts = np.fromiter(truths.values(), dtype=bool, count=len(truths))[is_held]
        clusters = partition.labels[places[is_held]]
        true, judged = Counter(clusters[verdicts].tolist()), Counter(clusters.tolist())
        return {c: Tally(true[c], count) for c, count in judged.items() if c != ORPHAN}

    def _distinct(self, condition: str, parameter: str, offset: int, limit: int) -> Page:
        with self.run.reading() as view:
            rows = self.run.store.db.execute(
                f"""SELECT min(id), count(*), count(*) OVER () FROM candidates
                WHERE {condition} AND {_IN_RUN} GROUP BY key ORDER BY key LIMIT ? OFFSET ?""",
                (parameter, limit, offset),
            ).fetchall()
            members = [_member(view, self._row(number), count) for number, count, _ in rows]
            return Page(rows[0][2] if rows else 0, members)

    def _row(self, candidate_id: int) -> sqlite3.Row:
        row = self.run.store.db.execute(f"{_CANDIDATES} WHERE c.id = ?", (candidate_id,)).fetchone()
        if row is None:
            raise RelclustError(f"The run has no candidate {candidate_id}. Reload it.")
        return row


def _member(view: View, row: sqlite3.Row, count: int = 1) -> Member:
    return view.member(row, excerpt(row["text"], row), count)


def _head_first(view: View) -> NDArray[np.bool_]:
    partition = view.partition
    flips = np.array([*(verdict.flip for verdict in view.verdicts), False])
    is_clustered = partition.labels != ORPHAN
    head_first = partition.head_first ^ (partition.flipped & is_clustered) ^ flips[partition.labels]
    for key, own in view.judged.items():
        if own.head_first is not None and (index := partition.index_of(key)) is not None:
            head_first[index] = own.head_first
    return head_first


def _gold_by_key(run: Run, labelled: Iterable[Record]) -> dict[int, bool]:
    """Records are matched to the run's documents by their text, and pairs by their offsets."""
    records: dict[str, list[Record]] = defaultdict(list)
    for record in labelled:
        records[record.text].append(record)
    gold: dict[int, bool] = {}
    if not records:
        return gold
    with run.reading():
        for text_id, text in run.store.db.execute("SELECT id, text FROM texts"):
            for record in records.get(text, ()):
                spans = [(entity.start, entity.end) for entity in record.entities or ()]
                listed: dict[frozenset[tuple[int, int]], bool] = defaultdict(bool)
                for pair in record.relations:
                    listed[frozenset((spans[pair.head], spans[pair.tail]))] |= bool(pair.label)
                query = """SELECT key, first_start, first_end, second_start, second_end
                    FROM candidates WHERE text_id = ?"""
                for key, a, b, c, d in run.store.db.execute(query, (text_id,)):
                    if (ends := frozenset(((a, b), (c, d)))) in listed or record.exhaustive:
                        gold[key] = gold.get(key, False) or listed[ends]
    if not gold:
        raise RelclustError(
            "The labelled records say nothing of this run's candidates. Their texts and offsets "
            "must be those that discover read."
        )
    return gold
