import random
import sqlite3
import sys
from zlib import crc32

import numpy as np
import pytest

from spacy_relclust import Relation, RelclustError, SemanticClusterer
from spacy_relclust.clustering import semantic_encoder
from spacy_relclust.clustering.items import Item
from spacy_relclust.clustering.semantic_names import name_types
from spacy_relclust.clustering.semantic_vectors import CACHE_FILE, SLOTS
from tests.markup import marked_doc

#: Each wording's relation, and whether its head comes first.
WORDINGS = {
    "founded": (0, True),
    "was started by": (0, False),
    "lives in": (1, True),
    "is home to": (1, False),
    "bought": (2, True),
    "was sold to": (2, False),
}


class PlantedEncoder:
    """Gives each relation a vector for either direction, with noise that depends on the text."""

    def __init__(self):
        self.seen = []

    def encode(self, passages):
        self.seen += passages
        for index, passage in enumerate(passages):
            relation, head_first = WORDINGS[passage.between]
            vectors = np.random.default_rng(relation).normal(size=(SLOTS, 16))
            if not head_first:
                vectors = vectors[[1, 0, 3, 2, 5, 4, 6]]
            noise = np.random.default_rng(crc32(repr(passage).encode())).normal(size=vectors.shape)
            yield [index], (vectors + 0.3 * noise)[None].astype(np.float16)


@pytest.fixture(autouse=True)
def encoder(monkeypatch):
    planted = PlantedEncoder()
    monkeypatch.setattr(semantic_encoder, "Encoder", lambda model: planted)
    return planted


def item(wording, number, head_first=True):
    texts = {"first": f"A{number}", "between": f" {wording} ", "second": f"B{number}"}
    return Item(tuple(wording.split()), head_first=head_first, **texts)


def corpus(start=0, directed=False):
    """Of each relation, 30 with the head first and 20 with the tail first."""
    return [
        item(wording, number, head_first or not directed)
        for wording, (_, head_first) in WORDINGS.items()
        for number in range(start, start + (30 if head_first else 20))
    ]


def assert_planted_types(clusterer, items):
    found = set(
        zip(clusterer.labels_, (WORDINGS[i.between.strip()][0] for i in items), strict=True)
    )
    assert len(found) == len(clusterer.clusters_) == 3
    assert -1 not in clusterer.labels_


def test_paraphrases_in_either_order_meet_and_are_turned_one_way():
    items = corpus()
    clusterer = SemanticClusterer().fit(items)
    assert_planted_types(clusterer, items)
    assert clusterer.flipped_.tolist() == [not WORDINGS[i.between.strip()][1] for i in items]
    founding = clusterer.clusters_[clusterer.labels_[0]]
    assert founding.name == "founded / was started by"
    assert founding.variants == (("founded", 30), ("was started by", 20))


def test_a_given_direction_is_used_unless_told_otherwise():
    items = corpus(directed=True)
    clusterer = SemanticClusterer().fit(items)
    assert clusterer.directed_ and not clusterer.flipped_.any()
    assert_planted_types(clusterer, items)
    assert not SemanticClusterer(directed=False).fit(items).directed_


def test_a_relation_and_its_inverse_differ_when_directed():
    clusterer = SemanticClusterer(directed=True, n_clusters=6).fit(corpus())
    assert [len(cluster.variants) for cluster in clusterer.clusters_] == [1] * 6


def test_flipping_is_relative_to_each_items_own_head():
    items = corpus(directed=True)
    items[0] = items[0]._replace(head_first=False)
    assert np.flatnonzero(SemanticClusterer(directed=False).fit(items).flipped_).tolist() == [0]


@pytest.mark.parametrize("wanted", [1, 2, 3, 7, 40])
def test_the_number_of_clusters_is_honoured(wanted):
    assert len(SemanticClusterer(n_clusters=wanted).fit(corpus()).clusters_) == wanted


@pytest.mark.parametrize("max_encoded", [1000, 90])
def test_input_order_changes_nothing(max_encoded):
    items = corpus() + corpus()[:7]
    order = random.Random(0).sample(range(len(items)), len(items))
    one = SemanticClusterer(max_encoded=max_encoded, n_clusters=8).fit(items)
    two = SemanticClusterer(max_encoded=max_encoded, n_clusters=8).fit([items[i] for i in order])
    assert one.clusters_ == two.clusters_
    assert (one.labels_[order] == two.labels_).all() and (one.flipped_[order] == two.flipped_).all()
    assert (one.labels_[:7] == one.labels_[-7:]).all()


def test_representatives_speak_for_their_signature(encoder):
    items = corpus() * 2
    clusterer = SemanticClusterer(max_encoded=90).fit(items)
    assert len(encoder.seen) == 90
    assert_planted_types(clusterer, items)
    assert clusterer.flipped_.tolist() == [not WORDINGS[i.between.strip()][1] for i in items]
    assert (clusterer.predict(items) == clusterer.labels_).all()


@pytest.mark.parametrize("directed", [False, True])
def test_predict_agrees_with_fit_after_loading(tmp_path, directed):
    items = corpus(directed=directed)
    fitted = SemanticClusterer(progress=lambda done, total: None).fit(items)
    fitted.to_disk(tmp_path)
    loaded = SemanticClusterer.from_disk(tmp_path)
    assert loaded.clusters_ == fitted.clusters_ and loaded.directed_ == directed
    assert (loaded.predict(items) == fitted.labels_).all()
    assert (loaded.predict(corpus(start=100, directed=directed)) == fitted.labels_).all()


@pytest.mark.parametrize("n_clusters", [None, 2])
@pytest.mark.parametrize("size", range(6))
def test_tiny_inputs(tmp_path, size, n_clusters):
    items = corpus()[::25][:size]
    clusterer = SemanticClusterer(n_clusters=n_clusters).fit(items)
    clusterer.to_disk(tmp_path)
    labels = SemanticClusterer.from_disk(tmp_path).predict([*items, item("bought", 999)])
    assert labels[:-1].tolist() == clusterer.labels_.tolist()
    if n_clusters:
        assert len(clusterer.clusters_) == min(size, n_clusters)
    else:
        assert all(cluster.size > 1 for cluster in clusterer.clusters_)


def test_docs_relations_and_spans_are_accepted_but_not_token_lists():
    docs = [marked_doc(f"[Ada{n}:PERSON] founded [Norvik:ORG].") for n in range(3)]
    for doc in docs:
        doc._.rels = [Relation(*doc.ents)]
    inputs = [docs[0], docs[1]._.rels[0], docs[2]._.rels[0].context]
    assert SemanticClusterer(n_clusters=1).fit(inputs).clusters_[0].size == 3
    with pytest.raises(RelclustError, match="not lists of tokens"):
        SemanticClusterer().fit([["founded"]])


def test_only_what_is_new_is_encoded(tmp_path, encoder):
    calls = []
    first = SemanticClusterer(cache=tmp_path, progress=lambda *c: calls.append(c)).fit(corpus())
    assert calls[0] == (0, 150) and calls[-1] == (150, 150)
    assert SemanticClusterer(cache=tmp_path).fit(corpus()).clusters_ == first.clusters_
    SemanticClusterer(cache=tmp_path).fit([*corpus(directed=True), item("bought", 999)])
    assert len(encoder.seen) == 151
    SemanticClusterer(cache=tmp_path, model="another").fit(corpus())
    assert len(encoder.seen) == 301


def test_a_model_changed_in_place_is_not_served_from_the_cache(tmp_path, encoder):
    for weights in ("old", "newer"):
        (tmp_path / "model.safetensors").write_text(weights)
        SemanticClusterer(cache=tmp_path / "cache", model=tmp_path).fit(corpus()[:5])
    assert len(encoder.seen) == 10


def test_an_interrupted_job_resumes(tmp_path, encoder):
    def interrupt(done, total):
        if done == 40:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        SemanticClusterer(cache=tmp_path, progress=interrupt).fit(corpus())
    encoder.seen.clear()
    SemanticClusterer(cache=tmp_path).fit(corpus())
    assert len(encoder.seen) == 110


def test_a_newer_or_damaged_cache_is_an_error(tmp_path):
    db = sqlite3.connect(tmp_path / CACHE_FILE)
    db.execute("PRAGMA user_version = 2")
    db.close()
    with pytest.raises(RelclustError, match="newer"):
        SemanticClusterer(cache=tmp_path).fit(corpus())
    (tmp_path / CACHE_FILE).write_text("not a database" * 20)
    with pytest.raises(RelclustError, match="delete it"):
        SemanticClusterer(cache=tmp_path).fit(corpus())


def test_without_the_extra_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(RelclustError, match=r'pip install "\.\[semantic\]"'):
        SemanticClusterer()


@pytest.mark.parametrize("option", [{"min_agreement": 2}, {"max_encoded": 0}, {"n_clusters": 0}])
def test_bad_options(option):
    with pytest.raises(RelclustError, match="must be"):
        SemanticClusterer(**option)


def test_types_with_no_word_of_their_own_are_named_by_an_example():
    wordings = ["of", "of", "visited", "visited", "visited", "visited"]
    items = [item(wording, number) for number, wording in enumerate(wordings)]
    assert name_types(items, wordings, np.array([0, 0, 1, 1, 2, 2])) == [
        "as in “A0 of B0”",
        "visited, as in “A2 visited B2”",
        "visited, as in “A4 visited B4”",
    ]
