"""Annotation beside plain `nlp.pipe`, and `relation_entities` beside plain NER."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.settings import DEFAULT_MODEL, Settings
from spacy_relclust.entities import EntitySettings
from spacy_relclust.entities.finder import EntityFinder
from spacy_relclust.formats.inputs import read_records
from spacy_relclust.pairing import Pairing
from spacy_relclust.record import Record

from .harness import cpu_timed, option_parser, show

#: Each set, with the labels that it marks.
LABELLED = {"person_phone": ("PERSON", "PHONE"), "position_org": ("POSITION", "ORG")}
JOBS = {"reuters21578": "ORG:ORG", "enron": "PERSON:PHONE", "sec_bios": "POSITION:ORG"}


def sample(path: Path, count: int, step: int) -> list[Record]:
    return list(islice(read_records([path]), 0, count * step, step))


def found_by(annotator: Annotator, records: list[Record]) -> tuple[float, set[tuple]]:
    seconds, results = cpu_timed(lambda: list(annotator(records)))
    return seconds, {
        (number, head, tail)
        for number, result in enumerate(results)
        for _, head, tail in result.candidates()
    }


def against_plain(nlp: Language, records: list[Record]) -> Iterator[list[object]]:
    plain, docs = cpu_timed(lambda: list(nlp.pipe(record.text for record in records)))
    tokens = sum(map(len, docs))
    expected = {
        (number, *((span.start_char, span.end_char) for span in (pair.head, pair.tail)))
        for number, doc in enumerate(docs)
        for pair in Pairing()(doc)
    }
    yield ["nlp.pipe", round(plain / tokens * 1e6), 1.0, 1.0, ""]
    for quick in (False, True):
        seconds, found = found_by(Annotator(Settings(filter=False, quick=quick)), records)
        yield [
            *(f"Annotator, quick={quick}", round(seconds / tokens * 1e6), plain / seconds),
            *(len(found & expected) / len(expected), "over 2 and 0.95" if quick else ""),
        ]


def quick_on_jobs(nlp: Language, data: Path, count: int) -> Iterator[list[object]]:
    for name, pair in JOBS.items():
        records = sample(data / name, count, 1)
        whole, quick = (Settings(pairs=(pair,), filter=False, quick=q) for q in (False, True))
        whole_seconds, expected = found_by(Annotator(whole, nlp), records)
        seconds, found = found_by(Annotator(quick, nlp), records)
        yield [name, pair, whole_seconds / seconds, len(found & expected) / len(expected)]


def precision_and_recall(records: list[Record], docs: Iterable[Doc], label: str) -> list[float]:
    gold, found = set(), set()
    for number, (record, doc) in enumerate(zip(records, docs, strict=True)):
        gold |= {(number, e.start, e.end) for e in record.entities or () if e.label == label}
        found |= {(number, e.start_char, e.end_char) for e in doc.ents if e.label_ == label}
    return [len(gold & found) / max(1, len(found)), len(gold & found) / len(gold)]


def entity_scores(nlp: Language, data: Path) -> Iterator[list[object]]:
    finder = EntityFinder(nlp, EntitySettings())
    for name, labels in LABELLED.items():
        records = list(read_records([data / name]))
        texts = [record.text for record in records]
        plain, docs = cpu_timed(lambda: list(nlp.pipe(texts)))  # noqa: B023
        before = {label: precision_and_recall(records, docs, label) for label in labels}
        added, docs = cpu_timed(lambda: list(map(finder, docs)))  # noqa: B023
        for label in labels:
            after = precision_and_recall(records, docs, label)
            yield [name, label, *before[label], *after, f"{added / plain:.1%}"]


def main() -> None:
    options = option_parser(__doc__).parse_args()
    nlp = spacy.load(DEFAULT_MODEL)
    count, step = (1000, 3) if options.full else (150, 25)
    show(
        "Annotating news with the default entity types",
        ["", "µs a token", "times as fast", "candidates found", "target"],
        against_plain(nlp, sample(options.corpus, count, step)),
    )
    if options.data:
        show(
            "Quick annotation beside whole annotation",
            ["set", "pairs", "times as fast", "candidates found"],
            quick_on_jobs(nlp, options.data, 2 * count),
        )
        show(
            "Entities with exact edges: plain NER, then with relation_entities",
            ["set", "label", "NER precision", "NER recall", "precision", "recall", "time added"],
            entity_scores(nlp, options.data),
        )


if __name__ == "__main__":
    main()
