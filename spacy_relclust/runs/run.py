"""A finished run: look at its clusters, decide on them, and take the results out."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..errors import RelclustError
from ..record import Record
from . import documents
from .attachment import describe_content
from .decisions import CandidateDecision, ClusterDecision, Decision, DecisionFile
from .methods import METHODS, load_signature_clusterer
from .partition import ORPHAN, Partition, save_clusters
from .relations import Member, excerpt, load_items, relation_rows, texts_of
from .store import REPORT, RULES, Store
from .summary import Summary, summarize
from .view import RunCluster, View

if TYPE_CHECKING:
    from ..clustering.items import Item


class Run:
    """The folder that `discover` wrote. It follows changes that other processes make."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.rules_path = self.path / RULES
        self.report_path = self.path / REPORT
        self.store = Store(self.path)
        self._decisions = DecisionFile(self.path)
        self._lock = threading.RLock()
        self._view: View | None = None
        self._stamp: tuple[int, ...] = ()
        self._clusterer: tuple[str, Any] | None = None
        if self.store.get("generation") is None:
            raise RelclustError(f"{path} is not finished. Repeat the discover command to resume.")

    @contextmanager
    def reading(self) -> Iterator[View]:
        """One consistent state of clusters and decisions, for as long as the block lasts."""
        with self._lock, self.store.transaction():
            view, stamp = self._view, self._decisions.stamp()
            if view is None or view.partition.generation != self.store.get("generation"):
                view = View(Partition.load(self.store), self._decisions.read())
            elif stamp != self._stamp:
                view = View(view.partition, self._decisions.read())
            self._view, self._stamp = view, stamp
            yield view

    def summary(self) -> Summary:
        with self.reading() as view:
            return summarize(self.store, view.partition)

    def clusters(self) -> list[RunCluster]:
        """Largest first, each with what the decisions say about it."""
        with self.reading() as view:
            return [view.cluster(number) for number in range(len(view.verdicts))]

    def members(
        self,
        cluster: int,
        *,
        signature: str | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Member]:
        """A cluster's distinct relations (-1: the orphans), in a fixed random order."""
        with self.reading() as view:
            ids = _member_ids(view.partition, cluster, signature)[offset:][:limit]
            rows = relation_rows(self.store, ids.tolist())
            return [view.member(row, texts_of(row), row["count"]) for row in rows]

    def variants(self, cluster: int) -> list[tuple[str, int]]:
        """The signatures in a cluster, each with its size, largest first."""
        with self.reading() as view:
            partition = view.partition
            held = partition.signature_ids[_member_ids(partition, cluster)]
            ids, sizes = np.unique(held, return_counts=True)
            names = [partition.signatures[i] for i in ids.tolist()]
            return sorted(zip(names, sizes.tolist(), strict=True), key=lambda v: (-v[1], v[0]))

    def items(self, cluster: int | None = None, *, limit: int | None = None) -> "list[Item]":
        """What the clusterer saw: of every relation, or of a cluster in the order of `members`."""
        with self.reading() as view:
            if cluster is None:
                return load_items(self.store)[:limit]
            return load_items(self.store, _member_ids(view.partition, cluster)[:limit].tolist())

    def decide(
        self,
        cluster: int,
        *,
        name: str | None = None,
        flip: bool | None = None,
        reject: bool = False,
        generation: str | None = None,
    ) -> ClusterDecision:
        """Name, flip or reject a cluster. What is not given stays as it was.

        `flip=True` makes the second mention the head. Without `flip`, a new name gets the
        direction in which its other clusters have these entity types. A caller that may be out
        of date passes the `generation` that its cluster numbers came from.
        """
        if reject and name is not None:
            raise RelclustError("A cluster cannot be both named and rejected. Choose one.")
        if name is not None and not name.strip():
            raise RelclustError("The name is empty. Give one such as founder_of.")
        if name is None and flip is None and not reject:
            raise RelclustError("Nothing was decided. Name, flip or reject the cluster.")
        with self.reading() as view:
            if generation not in (None, view.partition.generation):
                raise RelclustError("The clusters have changed since you looked. Reload them.")
            _check_cluster(view.partition, cluster)
            old = view.cluster(cluster)
            reject = reject or (old.state == "rejected" and name is None)
            label = None if reject else old.label if name is None else name.strip()
            if flip is None:
                flip = old.flip if label in (None, old.label) else _agreeing_flip(view, old, label)
            flip = flip and not reject
            content = describe_content(view.partition, cluster, flip)
            decision = ClusterDecision(label, reject, flip, old.name, old.types, *content)
            self._decisions.add(decision)
        return decision

    def judge(
        self,
        candidate_id: int,
        verdict: str | None,
        *,
        label: str | None = None,
        nature: str | None = None,
        reference: str | None = None,
        head_first: bool | None = None,
    ) -> CandidateDecision:
        """Say of a candidate and its duplicates: "true", "false", "entity_error", or None.

        This replaces anything said of it before, and outweighs the verdict on its cluster.
        """
        with self.reading():
            query = (
                "SELECT c.*, text FROM candidates c JOIN texts t ON t.id = text_id WHERE c.id = ?"
            )
            row = self.store.db.execute(query, (candidate_id,)).fetchone()
            if row is None:
                raise RelclustError(f"The run has no candidate {candidate_id}. Reload it.")
            _, first, between, second, _ = excerpt(row["text"], row)
            text, key = f"[{first}]{between}[{second}]", f"{row['key']:016x}"
            decision = CandidateDecision(verdict, label, nature, reference, text, key, head_first)
            self._decisions.add(decision)
        return decision

    def undo(self, decision_id: str | None = None) -> Decision:
        """Take a decision back: by default the latest."""
        return self._decisions.remove(decision_id)

    def detached_decisions(self) -> list[ClusterDecision]:
        """Decisions that apply to no cluster now. They are kept, and may apply again."""
        with self.reading() as view:
            return view.detached

    def signature_clusterer(self) -> Any:
        """The fitted `SignatureClusterer`, at the run's current thresholds."""
        with self.reading() as view:
            options = self.store.get("clustering")
            if options["method"] != "signature":
                raise RelclustError(
                    f"Thresholds belong to signature clusters, and this run has {options['method']}"
                    " clusters. Run discover again with --method signature."
                )
            if self._clusterer is None or self._clusterer[0] != view.partition.generation:
                clusterer = load_signature_clusterer(self.store)
                saved = {name: options[name] for name in METHODS["signature"] if name in options}
                if any(getattr(clusterer, name) != value for name, value in saved.items()):
                    clusterer.rethreshold(**saved)
                self._clusterer = view.partition.generation, clusterer
            return self._clusterer[1]

    def rethreshold(self, **thresholds: float) -> None:
        """Cluster again with another `min_size`, `drop_threshold` or `merge_threshold`."""
        with self._lock, self.store.transaction(write=True):
            clusterer = self.signature_clusterer()
            self._clusterer = None  # until the change is stored, it is ahead of the database
            clusterer.rethreshold(**thresholds)
            save_clusters(self.store, clusterer)
            self.store.put(clustering=self.store.get("clustering") | thresholds)
            self._clusterer = self.store.get("generation"), clusterer

    def records(self, *, rejected: bool = False) -> Iterator[dict[str, Any]]:
        """Each document as an output record, with the decisions applied."""
        with self.reading() as view:
            yield from documents.output_records(self.store, view, rejected=rejected)

    def labelled_records(self, *, by_cluster: bool = True) -> Iterator[Record]:
        """The decisions as labels. `by_cluster=False` keeps only those on single candidates."""
        with self.reading() as view:
            yield from documents.labelled_records(self.store, view, by_cluster=by_cluster)

    def judged_candidates(self) -> Iterator[documents.JudgedCandidate]:
        """Every candidate, rejected or not, on its annotated Doc and with what was decided."""
        with self.reading() as view:
            yield from documents.judged_candidates(self.store, view)

    @property
    def model(self) -> str:
        """The name or folder of the spaCy pipeline that annotated the run."""
        return self.store.get("model")

    @property
    def pairing(self) -> dict[str, Any]:
        return self.store.get("pipeline").get("pairing", {})

    @property
    def entity_settings(self) -> dict[str, Any] | None:
        return self.store.get("pipeline").get("entity_settings")

    def close(self) -> None:
        self.store.close()


def _agreeing_flip(view: View, cluster: RunCluster, label: str | None) -> bool:
    def directed(other: RunCluster, flip: bool) -> list[str]:
        return other.types[::-1] if flip else other.types

    named = (view.cluster(n) for n, verdict in enumerate(view.verdicts) if verdict.label == label)
    used = [directed(other, other.flip) for other in named]
    as_is, turned = (directed(cluster, flip) in used for flip in (cluster.flip, not cluster.flip))
    return cluster.flip != (turned and not as_is)


def _check_cluster(partition: Partition, cluster: int) -> None:
    count = len(partition.clusters)
    if not 0 <= cluster < count:
        held = f"clusters 0 to {count - 1}" if count else "no clusters"
        raise RelclustError(f"There is no cluster {cluster}: the run has {held}.")


def _member_ids(
    partition: Partition, cluster: int, signature: str | None = None
) -> NDArray[np.int64]:
    if cluster != ORPHAN:
        _check_cluster(partition, cluster)
    ids = np.flatnonzero(partition.labels == cluster)
    if signature is None:
        return ids
    wanted = [i for i, name in enumerate(partition.signatures) if name == signature]
    return ids[np.isin(partition.signature_ids[ids], wanted)]
