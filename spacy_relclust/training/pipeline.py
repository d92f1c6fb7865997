"""From labelled records to a saved pipeline with a trained tagger."""

import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import srsly
from spacy.language import Language

from ..annotation.annotator import Annotator
from ..annotation.assembly import FILTER, JUDGES, TAGGER, assemble
from ..annotation.gold import gold_pairs
from ..annotation.models import BASE_MODEL, without_tagger
from ..annotation.settings import Settings
from ..errors import RelclustError
from ..pipeline.filter import RelationFilter
from ..pipeline.tagger import RelationTagger
from ..record import Record
from ..tagging.fitting import LabelledDoc, Truth
from .examples import labelled_docs

#: The key in meta.json by which a folder is known to hold one of our pipelines.
MARK = "relclust_train"


@dataclass(frozen=True)
class Trained:
    nlp: Language
    tagger: RelationTagger
    #: How many pairs of each kind the tagger learned from.
    pairs: Counter[Truth]
    #: What was skipped or adjusted, counted by a phrase that a user can read.
    problems: Counter[str]


def train_pipeline(
    records: Iterable[Record], settings: Settings | None = None, *, from_scratch: bool = False
) -> Trained:
    """The pipeline of `settings` with a newly trained tagger.

    It has a filter only under the preset wang2011: a trained tagger does better alone.
    """
    settings = settings or Settings()
    if settings.preset not in (None, "wang2011"):
        raise RelclustError(f"The preset {settings.preset!r} has no tagger. Choose wang2011.")
    problems: Counter[str] = Counter()
    docs = collect_labelled(records, settings, problems)
    nlp = assemble(replace(settings, filter=False)).nlp
    nlp.meta[BASE_MODEL] = without_tagger(settings.model)
    for name, factory in nlp.pipe_factories.items():
        if factory in JUDGES:
            nlp.remove_pipe(name)
    if settings.preset:
        heuristics = nlp.add_pipe(FILTER, config={"preset": settings.preset})
        before = sum(len(doc.candidates) for doc in docs)
        docs = passing(heuristics, docs)  # type: ignore[arg-type]
        problems["pairs that the filter rejects"] += before - sum(len(d.candidates) for d in docs)
    tagger: RelationTagger = nlp.add_pipe(TAGGER, config={"preset": settings.preset})  # type: ignore[assignment]
    tagger.fit(docs, from_scratch=from_scratch)
    return Trained(nlp, tagger, Counter(truth for doc in docs for truth in doc.truth), +problems)


def collect_labelled(
    records: Iterable[Record], settings: Settings, problems: Counter[str] | None = None
) -> list[LabelledDoc]:
    """Annotate the records, and keep the candidates whose truth they state."""
    problems = Counter() if problems is None else problems

    def is_labelled(record: Record) -> bool:
        labelled = record.entities is not None and (record.exhaustive or bool(record.relations))
        problems["records without labelled pairs skipped"] += not labelled
        return labelled

    docs: list[LabelledDoc] = []
    annotate = Annotator(replace(settings, filter=False, labelled=True))
    for annotated in annotate(filter(is_labelled, records)):
        docs += labelled_docs(annotated)
        problems.update(annotated.problems)
        missed = sum(not pair.candidates for pair in gold_pairs(annotated))
        problems["labelled pairs that are no candidates, as across sentences, skipped"] += missed
    return docs


def passing(heuristics: RelationFilter, docs: list[LabelledDoc]) -> list[LabelledDoc]:
    """The Docs with only the candidates that the filter keeps."""
    kept = []
    for item, judged in zip(docs, heuristics.judge_many([d[:2] for d in docs]), strict=True):
        rows = [i for i, candidate in enumerate(judged) if candidate.rejected_by is None]
        candidates, truth = [judged[i] for i in rows], [item.truth[i] for i in rows]
        kept.append(item._replace(candidates=candidates, truth=truth))
    return kept


def check_replaceable(folder: Path) -> None:
    """Refuse to write over anything but an empty folder or a pipeline that we saved."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        meta = srsly.read_json(folder / "meta.json")
        ours = {"meta.json", "config.cfg", "tokenizer", "vocab", *meta["components"]}
        replaceable = meta[MARK] and {path.name for path in folder.iterdir()} <= ours
    except (ValueError, OSError, KeyError, TypeError):
        replaceable = False
    if not replaceable:
        raise RelclustError(
            f"{folder} holds files that 'relclust train' did not write. Choose another -o."
        )


def save_pipeline(nlp: Language, folder: Path) -> None:
    """An earlier pipeline in the folder stays until the new one is complete."""
    check_replaceable(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    nlp.meta[MARK] = True
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        nlp.to_disk(Path(scratch, "new"))
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        Path(scratch, "new").rename(folder)
