"""Markov clustering against sparse_dot_topn and the `mcl` program: speed, agreement and memory.

The targets are set at 40,000 contexts, where the peer takes minutes: use --full.
"""

import random
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import triu
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

from spacy_relclust.clustering.base import ORPHAN, Labels
from spacy_relclust.clustering.markov import MarkovClusterer
from spacy_relclust.clustering.similarity import THRESHOLD
from spacy_relclust.evaluation.cluster_agreement import orphans_apart

from .harness import cpu_timed, option_parser, python, show
from .signatures import news_contexts

MEMORY_CONTEXTS = 200_000


def sampled_contexts(corpus: Path, count: int) -> list[list[str]]:
    """Lower-case words, without punctuation."""
    drawn = random.Random(0).sample(list(news_contexts(corpus)), count * 2)
    contexts = ([token.lower() for token in context if token.isalpha()] for context in drawn)
    return [context for context in contexts if context][:count]


def peer_labels(contexts: list[list[str]]) -> Labels:
    vectors = normalize(CountVectorizer(analyzer=list).fit_transform(contexts).astype(float))
    cosines = sp_matmul_topn(vectors, vectors.T.tocsr(), len(contexts), threshold=THRESHOLD)
    edges = triu(cosines, k=1)
    rows = zip(edges.row.tolist(), edges.col.tolist(), edges.data.tolist(), strict=True)
    labels = np.full(len(contexts), ORPHAN)
    with tempfile.TemporaryDirectory() as folder:
        graph, result = Path(folder, "graph"), Path(folder, "clusters")
        with graph.open("w") as file:
            file.writelines(f"{a} {b} {cosine:.6f}\n" for a, b, cosine in rows)
        subprocess.run(["mcl", graph, "--abc", "-o", result], check=True, capture_output=True)
        for number, line in enumerate(result.read_text().splitlines()):
            labels[list(map(int, line.split()))] = number
    return labels


def main() -> None:
    options = option_parser(__doc__).parse_args()
    if not shutil.which("mcl"):
        sys.exit("The peer is missing: apt-get install mcl")
    rows = []
    for count, target in [(8_000, ""), (40_000, "20 times, ARI 0.90")][: 1 + options.full]:
        contexts = sampled_contexts(options.corpus, count)
        ours, labels = cpu_timed(partial(MarkovClusterer().fit_predict, contexts))
        peer, expected = cpu_timed(partial(peer_labels, contexts))
        index = adjusted_rand_score(orphans_apart(expected), orphans_apart(labels))
        rows.append((len(contexts), ours, peer, peer / ours, index, target))
    show("CPU seconds", ["contexts", "ours", "peer", "ratio", "ARI", "target"], rows)
    if options.full:
        fit = "MarkovClusterer().fit(sampled_contexts(sys.argv[1], MEMORY_CONTEXTS))"
        used = python("-c", f"from benchmarks.markov import *; {fit}", options.corpus)
        columns = ["contexts", "CPU seconds", "peak MB, whole process", "target"]
        show("Memory", columns, [(MEMORY_CONTEXTS, used.cpu, used.megabytes, "at most 4,000")])


if __name__ == "__main__":
    main()
