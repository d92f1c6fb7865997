"""Join the labels in assets/ to their text, and write records to train on and to evaluate on.

    python scripts/labelled_records.py corpus/news.jsonl output/train.jsonl output/dev.jsonl

Each record is one labelled sentence. No article is in both files.
"""

import sys
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any
from zlib import crc32

import srsly

from spacy_relclust.formats.inputs import read_records

ASSETS = Path(__file__).parents[1] / "assets"
RANDOM, UNCERTAIN = "news_random", "news_uncertain"
HELD_OUT_ONE_IN = 6
_VERDICTS: dict[str, dict[str, Any]] = {
    "R": {"label": "related"},
    "U": {"label": None},
    "E": {"label": None, "entity_error": True},
}


def join(asset: str, corpus: Path) -> Iterator[dict[str, Any]]:
    """The sentences of one file of labels, as records."""
    records = {record.id: record for record in read_records(corpus)}
    for row in srsly.read_jsonl(ASSETS / f"{asset}.jsonl"):
        if row["id"] not in records:
            sys.exit(f"{corpus} has no document {row['id']}: it is not what {asset} labels.")
        record, start = records[row["id"]], row.get("start", 0)
        # A row with no entities of its own labels those that the corpus gives.
        entities = row.get("entities") or map(astuple, record.entities or ())
        yield {
            "id": f"{row['id']}@{start}",
            "document": row["id"],
            "asset": asset,
            "text": record.text[start : row.get("end")],
            "entities": [{"start": a, "end": b, "label": label} for a, b, label in entities],
            "relations": [{"head": a, "tail": b, **_VERDICTS[v]} for a, b, v in row["pairs"]],
        }


def split_news(corpus: Path) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Records for training, and the randomly drawn ones of the articles that are held out."""
    random, uncertain = list(join(RANDOM, corpus)), list(join(UNCERTAIN, corpus))
    return [r for r in random + uncertain if not _held_out(r)], list(filter(_held_out, random))


def _held_out(record: dict[str, Any]) -> bool:
    return crc32(record["document"].encode()) % HELD_OUT_ONE_IN == 0


def main(corpus: Path, train_path: Path, dev_path: Path) -> None:
    train, dev = split_news(corpus)
    # The tagger trusts entities that come with a record, so the wrong ones are no test for it.
    for record in dev:
        record["relations"] = [pair for pair in record["relations"] if "entity_error" not in pair]
    for path, records in ((train_path, train), (dev_path, [r for r in dev if r["relations"]])):
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_jsonl(path, records)
        print(f"Wrote {sum(len(r['relations']) for r in records):,} labelled pairs to {path}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
