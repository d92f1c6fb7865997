"""Scores a run's clusters against labelled records."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from ..annotation.gold import gold_pairs
from ..annotation.passage import Annotated
from ..errors import RelclustError
from ..evaluation.cluster_cohesion import cohesion
from ..evaluation.clusters import ClusterScores, score_clusters
from ..record import Offsets, Record
from .partition import ORPHAN
from .run import Run
from .store import content_key

Pair = tuple[Offsets, Offsets]


@dataclass(frozen=True)
class RunScores:
    #: Labelled records whose text the run holds, and those whose text it does not.
    records: int
    records_not_in_run: int
    scores: ClusterScores


def score_run(run: Run, labelled: Iterable[Record]) -> RunScores:
    """A labelled pair that the run missed or rejected counts as an orphan."""
    labels: list[int] = []
    reference: list[Hashable] = []
    matched = unmatched = 0
    with run.reading() as view:
        db = run.store.db
        # A text may be in the run more than once, each time with other entities or pairs.
        texts: dict[int, list[tuple[object, int]]] = defaultdict(list)
        for text_id, fields, text in db.execute(
            "SELECT text_id, fields, text FROM documents JOIN texts ON id = text_id"
        ):
            texts[content_key(text)].append((json.loads(fields)["id"], text_id))
        for record in labelled:
            copies = texts.get(content_key(record.text), [])
            matched, unmatched = matched + bool(copies), unmatched + (not copies)
            clusters: dict[Pair, int] = {}
            for text_id in [t for name, t in copies if name == record.id] or [t for _, t in copies]:
                for row in db.execute("SELECT * FROM candidates WHERE text_id = ?", (text_id,)):
                    first = row["first_start"], row["first_end"]
                    second = row["second_start"], row["second_end"]
                    cluster = view.outcome(row).cluster
                    clusters[first, second] = ORPHAN if cluster is None else cluster
            for pair, label in _truth(record, clusters) if copies else ():
                labels.append(clusters.get(pair, ORPHAN))
                reference.append(label)
        if not labels:
            raise RelclustError(
                f"No labelled pair is in a text that {run.path} holds. Run discover on the "
                "labelled file, with --listed-pairs to cluster just its pairs."
            )
        scores = score_clusters(labels, reference)
        if items := run.items():
            scores = replace(scores, cohesion=cohesion(view.partition.labels, items))
    return RunScores(matched, unmatched, scores)


def _truth(record: Record, candidates: Iterable[Pair]) -> Iterator[tuple[Pair, str | None]]:
    """Each pair whose truth the record states, with the first of its labels."""
    listed = gold_pairs(Annotated(record, []))
    known = {(p.first, p.second): min(p.facts).label if p.facts else None for p in listed}
    yield from known.items()
    if record.exhaustive:
        yield from ((pair, None) for pair in candidates if pair not in known)
