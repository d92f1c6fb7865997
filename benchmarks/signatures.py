"""Signature clusters against TF-IDF and k-means: reliability, speed, scaling and memory."""

import re
import resource
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.gold import gold_pairs
from spacy_relclust.annotation.settings import Settings
from spacy_relclust.clustering.base import Labels
from spacy_relclust.clustering.items import Item, items_of
from spacy_relclust.clustering.signature import SignatureClusterer
from spacy_relclust.evaluation.cluster_reliability import reliability
from spacy_relclust.formats.inputs import read_records

from .harness import cpu_timed, fastest, option_parser, show

WINDOW = 40
MOST_CENTRES = 1000
TOKEN = re.compile(r"\w+|'s|\n|\S")


def news_contexts(corpus: Path) -> Iterator[list[str]]:
    """The tokens between any two runs of capitalised words, which need no model to find."""
    for record in read_records(corpus):
        tokens = list(map(sys.intern, TOKEN.findall(record.text)))
        capitals = np.array([token[0].isupper() for token in tokens], dtype=np.int8)
        names = np.flatnonzero(np.diff(capitals, prepend=0, append=0)).reshape(-1, 2).tolist()
        for number, (_, end) in enumerate(names, 1):
            for start, _ in names[number : number + WINDOW]:
                if start - end <= WINDOW:
                    yield tokens[end:start]


def k_means(contexts: Sequence[Sequence[str]], k: int, method: Any = KMeans) -> Labels:
    vectors = TfidfVectorizer(analyzer=partial(map, str.lower)).fit_transform(contexts)
    return method(min(k, MOST_CENTRES), n_init=1, random_state=0).fit_predict(vectors)


def labelled_items(folder: Path) -> tuple[list[Item], list[bool]]:
    annotate = Annotator(Settings(filter=False, listed_pairs=True))
    records = read_records(sorted(folder.glob("*.jsonl.gz")))
    pairs = [pair for annotated in annotate(records) for pair in gold_pairs(annotated)]
    found = [(relation, bool(pair.facts)) for pair in pairs for relation in pair.candidates]
    return items_of(relation for relation, _ in found), [related for _, related in found]


def as_a_run(clusterer: SignatureClusterer, items: list[Item]) -> Labels:
    """Fit on the distinct relations, and give each duplicate its representative's cluster."""
    keys = [(item.first, item.second, item.kind, item.words) for item in items]
    distinct = dict(zip(keys, items, strict=True))
    labels = dict(zip(distinct, clusterer.fit_predict(list(distinct.values())), strict=True))
    return np.array([labels[key] for key in keys])


def show_reliability(data: Path) -> None:
    rows = []
    for name in "person_phone", "position_org":
        items, related = labelled_items(data / name)
        contexts = [item.words for item in items]
        ours = as_a_run(SignatureClusterer(), items)
        for system, labels, target in [
            ("default", ours, "0.50 in at most 120 clusters"),
            ("default, on bare tokens", SignatureClusterer().fit_predict(contexts), ""),
            ("preset li2011", as_a_run(SignatureClusterer(preset="li2011"), items), ""),
            ("k-means, same k", k_means(contexts, ours.max() + 1), ""),
        ]:
            score = reliability(labels, related)
            rows.append(
                (name, system, labels.max() + 1, score.coverage, score.reliable_share, target)
            )
    show("Reliable share", ["set", "system", "clusters", "coverage", "share", "target"], rows)


def show_speed(contexts: list[list[str]]) -> None:
    rows = []
    for count, target in (5_000, "1"), (50_000, "25"):
        sample, clusterer = contexts[:count], SignatureClusterer()
        ours = fastest(partial(clusterer.fit, sample))
        k = len(clusterer.clusters_)
        peer, _ = cpu_timed(partial(k_means, sample, k))
        batched, _ = cpu_timed(partial(k_means, sample, k, MiniBatchKMeans))
        rows.append((len(sample), k, ours, peer, peer / ours, target, batched, batched / ours))
    columns = ["contexts", "clusters", "ours", "KMeans", "ratio", "target", "MiniBatch", "ratio"]
    show("CPU seconds to cluster", columns, rows)


def show_scaling(contexts: list[list[str]]) -> None:
    counts = [5_000, 50_000, 500_000]
    times = [fastest(partial(SignatureClusterer().fit, contexts[:n]), 2) for n in counts]
    rows = [(counts[i], times[i], times[i] / times[i - 1], "at most 13") for i in (1, 2)]
    show("Scaling", ["contexts", "seconds", "times a tenth as many", "target"], rows)


def show_rethresholding(contexts: list[list[str]]) -> None:
    sample = contexts[:50_000]
    rows: list[tuple[str, float, float | str, str]] = []
    changes: list[dict[str, Any]] = [
        {"min_size": 10},
        {"merge_threshold": 0.5},
        {"drop_threshold": 0.8},
        {"drop_threshold": 0.4},
        {"drop_threshold": 0.2},
    ]
    for change in changes:
        fitted = [cpu_timed(partial(SignatureClusterer().fit, sample)) for _ in range(3)]
        again = min(cpu_timed(partial(c.rethreshold, **change))[0] for _, c in fitted)
        rows.append((str(change), again, again / min(t for t, _ in fitted), "at most 0.2"))
    with tempfile.TemporaryDirectory() as folder:
        SignatureClusterer().fit(contexts[:200_000]).to_disk(folder)
        seconds = fastest(lambda: SignatureClusterer.from_disk(folder).rethreshold(min_size=10))
    rows.append(("load 200,000 and re-threshold", seconds, "", ""))
    show("Re-thresholding 50,000 contexts", ["change", "seconds", "of a fit", "target"], rows)


def show_memory(contexts: list[list[str]]) -> None:
    # The corpus has fewer than a million contexts; read backwards, they are new ones.
    million = [*contexts, *(context[::-1] for context in contexts)][:1_000_000]
    seconds, _ = cpu_timed(partial(SignatureClusterer().fit, million))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    columns = ["contexts", "seconds", "peak GB, whole process", "target"]
    show("Memory", columns, [(len(million), seconds, peak, "at most 3")])


def main() -> None:
    options = option_parser(__doc__).parse_args()
    if options.data:
        show_reliability(options.data)
    contexts = list(islice(news_contexts(options.corpus), 1_000_000))
    show_speed(contexts)
    show_scaling(contexts)
    show_rethresholding(contexts)
    if options.full:
        show_memory(contexts)


if __name__ == "__main__":
    main()
