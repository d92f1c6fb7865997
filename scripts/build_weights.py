"""Rebuild the weights that ship in the package, from the labels in assets/.

python -m scripts.build_weights --corpus corpus/news.jsonl --data DIR
"""

import argparse
from dataclasses import replace
from pathlib import Path

import spacy

from scripts.labelled_records import RANDOM, join, split_news
from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.settings import Settings
from spacy_relclust.files import replacing
from spacy_relclust.record import Record
from spacy_relclust.tagging.features import FEATURES
from spacy_relclust.tagging.fitting import fit_weights
from spacy_relclust.tagging.lexicon import DATA
from spacy_relclust.training.examples import labelled_docs
from spacy_relclust.training.pipeline import passing

#: Files of labels, and where the data folder has their text.
OTHER_TEXT = {
    "redocred": "redocred/dev.jsonl.gz",
    "wiki_bios": "wiki_bios/en.jsonl.gz",
    "reuters21578": "reuters21578/train.jsonl.gz",
}
#: Set for precision: on raw news, about five in six of the kept relations are then true.
THRESHOLD = 0.63
WANG_THRESHOLD = 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("corpus/news.jsonl"))
    parser.add_argument("--data", type=Path, required=True, help="see docs/model-card.md")
    options = parser.parse_args()

    rows, _ = split_news(options.corpus)
    for asset, file in OTHER_TEXT.items():
        rows += join(asset, options.data / file)
    # The scores are calibrated for news, on the pairs that were drawn from it at random.
    docs = [
        doc._replace(is_typical=item.record.given["asset"] == RANDOM)
        for item in Annotator(Settings(filter=False, labelled=True))(map(Record.from_json, rows))
        for doc in labelled_docs(item)
    ]
    heuristics = spacy.blank("en").add_pipe("relation_filter", config={"preset": "wang2011"})
    for features in FEATURES:
        is_wang = features != "default"
        taught = passing(heuristics, docs) if is_wang else docs  # type: ignore[arg-type]
        weights = fit_weights(taught, features, tailored=False)
        weights = replace(weights, threshold=WANG_THRESHOLD if is_wang else THRESHOLD)
        with replacing(DATA / f"{features}.crf") as scratch:
            size = scratch.write_bytes(weights.to_bytes())
        print(f"{features}: {sum(len(doc.truth) for doc in taught):,} pairs, {size:,} bytes")


if __name__ == "__main__":
    main()
