"""What every clusterer promises, on a corpus whose wordings have a long tail."""

import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from spacy_relclust import MarkovClusterer, SemanticClusterer, SignatureClusterer
from spacy_relclust.clustering import semantic_encoder
from spacy_relclust.clustering.items import Item
from tests.clustering.test_semantic import WORDINGS, PlantedEncoder

METHODS = [SignatureClusterer, MarkovClusterer, SemanticClusterer]


def corpus():
    """Half of the contexts have a word that occurs nowhere else. Some items come twice."""
    rng, items = random.Random(0), []
    for number in range(300):
        wording = rng.choice(list(WORDINGS))
        words = (f"rare{number}",) * (number % 2) + tuple(wording.split())
        items.append(Item(words, first=f"A{number}", between=f" {wording} ", second="B"))
    return items + items[:20]


@pytest.fixture(params=METHODS)
def fitted(request, monkeypatch):
    monkeypatch.setattr(semantic_encoder, "Encoder", lambda model: PlantedEncoder())
    return request.param().fit(corpus())


def test_rare_words_make_few_orphans(fitted):
    assert np.mean(fitted.labels_ == -1) < 0.1
    assert len(fitted.clusters_) >= 3


def test_each_item_is_in_one_cluster_with_its_duplicates(fitted):
    assert fitted.labels_[-20:].tolist() == fitted.labels_[:20].tolist()
    sizes = Counter(label for label in fitted.labels_.tolist() if label != -1)
    assert {cluster.id: cluster.size for cluster in fitted.clusters_} == sizes


def test_predict_repeats_the_fit_after_a_save_and_a_load(fitted, tmp_path):
    fitted.to_disk(tmp_path)
    loaded = type(fitted).from_disk(tmp_path)
    assert loaded.predict(corpus()[::-1]).tolist() == fitted.labels_.tolist()[::-1]
    assert loaded.clusters_ == fitted.clusters_


def test_neither_the_hash_seed_nor_the_order_matters():
    script = """
import sys
from tests.clustering.test_every_method import *
semantic_encoder.Encoder = lambda model: PlantedEncoder()
for method in METHODS:
    print(method().fit(corpus()[:: int(sys.argv[1])]).clusters_)
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, step],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed, step in [("1", "1"), ("2", "-1")]
    )
    assert first == second
    assert first.count(b"Cluster(id=2") == len(METHODS)
