"""The whole `discover` process beside plain `nlp.pipe`, and the candidates that it finds."""

import tempfile
from itertools import islice
from pathlib import Path

import spacy
import srsly

from spacy_relclust import Run, read_records
from spacy_relclust.annotation.settings import DEFAULT_MODEL

from .harness import option_parser, python, relclust, show

PLAIN = f"""
import sys, spacy, srsly
texts = (record["text"] for record in srsly.read_jsonl(sys.argv[1]))
for doc in spacy.load("{DEFAULT_MODEL}").pipe(texts):
    pass
"""


def share_of_candidates(source: Path, run: Run, articles: int) -> float:
    """Of an ordinary pipeline's candidates, those that the run has with equal offsets and types."""
    found = {
        (record["id"], *(tuple(record["entities"][i].values()) for i in (r["head"], r["tail"])))
        for record in run.records(rejected=True)
        for r in record["relations"]
    }
    nlp = spacy.load(DEFAULT_MODEL)
    nlp.add_pipe("relation_candidates")
    texts = ((record.text, record.id) for record in islice(read_records(source), articles))
    expected = {
        (name, *((span.start_char, span.end_char, span.label_) for span in (r.head, r.tail)))
        for doc, name in nlp.pipe(texts, as_tuples=True, batch_size=16)
        for r in doc._.rels
    }
    return len(expected & found) / len(expected)


def main() -> None:
    options = option_parser(__doc__).parse_args()
    articles = 3000 if options.full else 1000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = folder / "news.jsonl"
        srsly.write_jsonl(source, islice(srsly.read_jsonl(options.corpus), articles))
        plain = python("-c", PLAIN, source)
        ours = relclust("discover", source, "-o", folder / "run")
        share = share_of_candidates(source, Run(folder / "run"), articles // 4)
    show(
        f"Whole process on {articles:,} news articles",
        ["", "CPU s", "wall s", "MB", "CPU against plain", "target"],
        [
            ("nlp.pipe", plain.cpu, plain.wall, plain.megabytes, 1.0, ""),
            ("discover", ours.cpu, ours.wall, ours.megabytes, ours.cpu / plain.cpu, "at most 0.5"),
        ],
    )
    show("Candidates", ["", "share", "target"], [("of an ordinary pipeline's", share, 0.95)])


if __name__ == "__main__":
    main()
