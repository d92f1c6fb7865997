"""The main job: from records to a run."""

import json
import shutil
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from ..annotation.fingerprint import fingerprint
from ..annotation.settings import Settings
from ..errors import RelclustError
from ..formats.inputs import ReadReport
from ..record import Record
from .ingest import Corpus, as_records, pending, stage, stored_record
from .methods import Clustering, make_clusterer, save_clusterer
from .partition import save_clusters
from .relations import collapse, load_items
from .run import Run
from .store import DISCOVER_LOCK, Store, check_writable
from .workers import CRASHED, Shard, map_records

if TYPE_CHECKING:
    from .shards import Stored

#: Called with a stage's name, how much of it is done, and its total if that is known.
Progress = Callable[[str, int, int | None], None]


def no_progress(stage: str, done: int, total: int | None) -> None:
    """For callers that show none."""


def discover(
    documents: Iterable[Record | dict[str, Any] | str],
    output: str | Path,
    settings: Settings | None = None,
    clustering: Clustering | None = None,
    *,
    sample: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Run:
    """Find and cluster the relations in texts or records, and keep them in the folder `output`.

    The run then holds exactly these documents. Annotation that it already has is reused, also
    after an interruption, and its earlier results stay readable until the new ones are complete.
    """
    folder = Path(output)
    settings = replace(settings or Settings(), quick=True)
    options = (clustering or Clustering()).resolve(settings.preset, directed=settings.listed_pairs)
    if sample is not None and sample < 1:
        raise RelclustError(f"A sample needs at least 1 document, not {sample}.")
    annotation_key = fingerprint(settings)

    def is_unfiltered(record: Record) -> bool:
        # A record that singles out its pairs asks which type they have, not whether they have one.
        singles_out = settings.listed_pairs or len(record.entities or ()) == 2
        return options["method"] == "semantic" and settings.filter and singles_out

    check_writable(folder)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / DISCOVER_LOCK).acquire(timeout=0)
    except Timeout:
        raise RelclustError(f"Another discover is writing {folder}. Let it finish.") from None

    with lock, closing(Store(folder, create=True)) as store:
        try:
            progress("Reading", 0, None)
            corpus = stage(store, as_records(documents), annotation_key, sample, is_unfiltered)
            is_changed = corpus.digest != store.get("corpus")
            if is_changed or options != store.get("clustering"):
                # Made first, so that a bad option or a missing extra shows before the long wait.
                clusterer = make_clusterer(options, folder, partial(progress, "Encoding"))
                annotated = _annotate(store, settings, annotation_key, jobs, scheduler, progress)
                progress("Clustering", 0, None)
                with store.transaction(write=True):
                    if is_changed:
                        _adopt(store, corpus, annotation_key)
                    save_clusters(store, clusterer.fit(load_items(store)))
                    if options["method"] == "signature":
                        save_clusterer(store, clusterer)
                    store.put(clustering=options, annotated=annotated, model=settings.model)
            else:
                with store.transaction(write=True):
                    store.put(annotated=0, removed=0, model=settings.model)
        except RelclustError:
            if is_new and not store.value("SELECT count(*) FROM annotations"):
                store.close()
                shutil.rmtree(folder, ignore_errors=True)
            raise
    return Run(folder)


def _annotate(
    store: Store, settings: Settings, key: str, jobs: int, scheduler: str | None, progress: Progress
) -> int:
    """Annotate the staged texts that need it, committing each shard. Returns how many did."""
    ids, total = pending(store)
    records = (stored_record(store, text_id) for text_id in ids)
    done = 0
    progress("Annotating", done, total)
    work = partial(_work, settings, key)
    for shard in map_records(work, records, jobs=jobs, scheduler=scheduler):
        with store.transaction(write=True) as db:
            for record, stored in shard:
                problems = {CRASHED: 1} if stored is None else stored.problems
                row = (record.id, json.dumps(problems), stored and stored.passages)
                db.execute("INSERT INTO annotations VALUES (?, ?, ?)", row)
                if stored is not None:
                    db.executemany(
                        f"INSERT INTO candidates VALUES (NULL, {record.id}{', ?' * 15})",
                        stored.candidates,
                    )
                    store.put(**{f"pipeline {key}": stored.pipeline})
                done += len(record.text)
        progress("Annotating", done, total)
    return len(ids)


def _work(settings: Settings, key: str, shard: Shard) -> "list[Stored]":
    from .shards import annotate_for_run  # imports spaCy, which an unchanged run never needs

    return annotate_for_run(settings, key, shard)


def _adopt(store: Store, corpus: Corpus, annotation_key: str) -> None:
    """Make the staged corpus the run's own, and forget texts that are no longer in the input."""
    db = store.db
    id_of = "json_extract(fields, '$.id')"
    removed = store.value(
        f"SELECT count(*) FROM (SELECT {id_of} FROM documents EXCEPT SELECT {id_of} FROM staged)"
    )
    db.execute("DELETE FROM documents")
    db.execute("INSERT INTO documents SELECT * FROM staged")
    stale = "SELECT id FROM texts WHERE key NOT IN offered"
    db.execute(f"DELETE FROM candidates WHERE text_id IN ({stale})")
    db.execute(f"DELETE FROM annotations WHERE text_id IN ({stale})")
    db.execute(f"DELETE FROM texts WHERE id IN ({stale})")
    collapse(store)

    stages = db.execute(
        "SELECT rejected_by, count(*) FROM documents JOIN candidates USING (text_id) GROUP BY 1"
    )
    problems = ReadReport()
    for document, found in db.execute(
        f"""SELECT {id_of}, problems FROM documents JOIN annotations USING (text_id)
        WHERE problems != '{{}}' ORDER BY position"""
    ):
        for problem, count in json.loads(found).items():
            problems.add(problem, str(document), count)
    store.put(
        corpus=corpus.digest,
        documents=corpus.documents,
        unsampled=corpus.unsampled,
        removed=removed,
        stages=[tuple(row) for row in stages],
        problems=problems.lines(),
        pipeline=store.get(f"pipeline {annotation_key}") or {},
    )
