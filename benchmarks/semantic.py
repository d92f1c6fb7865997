"""Relation types against PromptORE: B-cubed F1 and the CPU time of the whole process.

By default the peer encodes a sample, from which its time is extrapolated. With --full it encodes
everything, and more sets are scored.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.gold import gold_pairs
from spacy_relclust.annotation.settings import Settings
from spacy_relclust.clustering.items import Item, items_of
from spacy_relclust.clustering.semantic import SemanticClusterer
from spacy_relclust.clustering.summary import ORPHAN
from spacy_relclust.evaluation.cluster_agreement import agreement
from spacy_relclust.formats.inputs import read_records
from spacy_relclust.runs.store import VECTORS

from .harness import cpu_timed, option_parser, show

#: Each set with its targets, with the direction given and hidden.
SETS = {
    "wiki80/dev": "0.60, 0.48",
    "fewrel/val_nyt": "0.65",
    "kbp37/dev": "",
    "semeval2010/train": "",
}
NO_RELATION = {"no_relation", "Other"}
SPEED_TARGET = 5
PEER_STRIDE = 25
#: Direction is judged among at least this many members of one relation in one type.
FEW = 10


def python(*arguments: object) -> str:
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def labelled_items(path: Path) -> tuple[list[Item], list[str]]:
    annotate = Annotator(Settings(filter=False, listed_pairs=True))
    pairs = [pair for annotated in annotate(read_records([path])) for pair in gold_pairs(annotated)]
    found = [(r, min(pair.facts).label) for pair in pairs if pair.facts for r in pair.candidates]
    found = [(relation, label) for relation, label in found if label not in NO_RELATION]
    return items_of(relation for relation, _ in found), [label for _, label in found]


def consistency(clusterer: SemanticClusterer, items: list[Item], classes: list[str]) -> float:
    """The share of members that point the same way as most of their relation in their type."""
    right = clusterer.flipped_ != np.array([item.head_first for item in items])
    inside = clusterer.labels_ != ORPHAN
    cells = np.stack([clusterer.labels_, np.unique(classes, return_inverse=True)[1]])[:, inside]
    _, cell, sizes = np.unique(cells, axis=1, return_inverse=True, return_counts=True)
    forward = np.bincount(cell.ravel(), right[inside])
    return float(
        np.maximum(forward, sizes - forward)[sizes >= FEW].sum() / sizes[sizes >= FEW].sum()
    )


def quality(name: str, path: Path, cache: Path) -> list[list[object]]:
    items, classes = labelled_items(path)
    in_text_order = [item._replace(head_first=True) for item in items]
    rows: list[list[object]] = []
    for direction, given in (("given", items), ("hidden", in_text_order)):
        ours = SemanticClusterer(cache=cache).fit(given)
        complete = SemanticClusterer(cache=cache, min_agreement=0).fit(given)
        rows.append(
            [
                *(name, len(set(classes)), direction, len(ours.clusters_)),
                agreement(ours.labels_, classes).bcubed_f1,
                SETS[name],
                float(np.mean(ours.labels_ == ORPHAN)),
                agreement(complete.labels_, classes).bcubed_f1,
                "" if ours.directed_ else consistency(ours, items, classes),
            ]
        )
    return rows


def show_speed(path: Path, run: Path, full: bool) -> None:
    k = len({pair.label for record in read_records([path]) for pair in record.relations})
    discover = ("spacy_relclust", "discover", path, "-o", run, "--method", "semantic")
    ours, _ = cpu_timed(lambda: python(*discover, "--listed-pairs", "--no-filter", "--jobs", 1))
    stride = 1 if full else PEER_STRIDE
    seconds, printed = cpu_timed(lambda: python("benchmarks.semantic_peer", path, k, stride))
    peer = json.loads(printed)
    seconds += peer["seconds_skipped"]
    score = agreement(peer["labels"], peer["classes"]).bcubed_f1 if full else "with --full"
    show(
        "Whole process on wiki80 dev, CPU seconds" + ("" if full else "; PromptORE's extrapolated"),
        ["discover", "PromptORE", "ratio", "target", "PromptORE's F1, told k"],
        [[ours, seconds, seconds / ours, SPEED_TARGET, score]],
    )


def main() -> None:
    parser = option_parser(__doc__)
    options = parser.parse_args()
    if options.data is None:
        parser.error("give --data")
    paths = {name: options.data / f"{name}.jsonl.gz" for name in SETS}
    names = list(SETS) if options.full else ["wiki80/dev"]
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder, "run")
        show_speed(paths["wiki80/dev"], run, options.full)
        show(
            "B-cubed F1 with the number of clusters not given; each orphan is a cluster",
            [
                *("set", "relations", "direction", "types", "F1", "targets", "orphans"),
                *("F1, no orphans", "consistent direction"),
            ],
            [row for name in names for row in quality(name, paths[name], run / VECTORS)],
        )


if __name__ == "__main__":
    main()
