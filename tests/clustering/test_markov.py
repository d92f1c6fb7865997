import random
import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import adjusted_rand_score

from spacy_relclust import MarkovClusterer, RelclustError
from spacy_relclust.clustering import markov_expansion, markov_flow
from spacy_relclust.clustering.items import Item, as_items
from spacy_relclust.clustering.markov_flow import markov_groups
from spacy_relclust.clustering.similarity import similarity_graph, unit_vectors
from spacy_relclust.evaluation.cluster_agreement import orphans_apart
from spacy_relclust.pairing import Pairing
from tests.markup import marked_doc

FOUNDING = ["founded", "founded", "who founded", "co founded"]
VISITING = ["will visit", "may visit", "will soon visit"]
CONTEXTS = [text.split() for text in [*FOUNDING, *VISITING, "sued"]]


def dense_mcl(graph, inflation):
    """The textbook algorithm: one node for each item, and no pruning."""
    strongest = graph.max(axis=1)
    flow = graph + np.diag(np.where(strongest > 0, strongest, 1))
    for _ in range(40):
        flow /= flow.sum(axis=1, keepdims=True)
        flow = (flow @ flow) ** inflation
        flow[flow < 1e-100] = 0  # denormal numbers are slow
    return connected_components(flow > flow.max(axis=1, keepdims=True) / 100, directed=False)[1]


def random_contexts(seed, count, words=40):
    generator, vocabulary = random.Random(seed), [f"w{n}" for n in range(words)]
    weights = [1 / (rank + 2) for rank in range(words)]
    return [generator.choices(vocabulary, weights, k=generator.randint(1, 5)) for _ in range(count)]


def agreement_with_dense(contexts):
    graph = similarity_graph(unit_vectors(contexts), 0.45).toarray().astype(float)
    labels = orphans_apart(MarkovClusterer().fit_predict(contexts))
    return adjusted_rand_score(dense_mcl(graph, 2.0), labels)


@pytest.mark.parametrize("inflation", [1.5, 2.0, 4.0])
@pytest.mark.parametrize("seed", range(5))
def test_counted_nodes_equal_dense_mcl_on_every_item(seed, inflation):
    generator = np.random.default_rng(seed)
    graph = np.triu(generator.uniform(0.45, 1, (50, 50)) * (generator.random((50, 50)) < 0.07), 1)
    graph += graph.T
    counts = generator.choice([1, 1, 1, 2, 6], 50)
    nodes = np.repeat(np.arange(50), counts)
    by_item = (graph + np.eye(50))[np.ix_(nodes, nodes)] - np.eye(len(nodes))
    groups = markov_groups(csr_array(graph.astype(np.float32)), counts, inflation)
    assert adjusted_rand_score(dense_mcl(by_item, inflation), groups[nodes]) == 1


@pytest.mark.parametrize("seed", range(5))
def test_random_contexts_cluster_as_under_dense_mcl(seed):
    assert agreement_with_dense(random_contexts(seed, 200)) == 1


def test_sampled_expansion_stays_close_to_dense_mcl(monkeypatch):
    monkeypatch.setattr(markov_expansion, "_CHEAP_PRODUCTS", 300_000)
    monkeypatch.setattr(markov_expansion, "_AMPLE_ROWS", 1)
    monkeypatch.setattr(markov_expansion, "_BLOCK_ROWS", 128)
    monkeypatch.setattr(markov_flow, "_FIRST_ROUND", markov_expansion.Effort(120, 48))
    assert agreement_with_dense(random_contexts(0, 700, words=25)) > 0.9


def test_wordings_that_share_words_meet_under_the_most_typical():
    clusterer = MarkovClusterer().fit(CONTEXTS)
    assert clusterer.labels_.tolist() == [0, 0, 0, 0, 1, 1, 1, -1]
    assert [cluster.name for cluster in clusterer.clusters_] == ["founded", "will visit"]
    assert clusterer.clusters_[0].variants == (
        ("founded", 2),
        ("co founded", 1),
        ("who founded", 1),
    )


def test_each_option_has_an_effect():
    contexts = random_contexts(0, 200)

    def clusters(**options):
        return len(MarkovClusterer(**{"min_size": 1, **options}).fit(contexts).clusters_)

    assert clusters(inflation=1.3) < clusters() < clusters(inflation=30)
    assert clusters(min_size=10) < clusters() < clusters(threshold=0.8)
    assert clusters(n_clusters=3) == 3


@pytest.mark.parametrize("preset", [None, "wang2011"])
def test_the_order_of_the_input_does_not_matter(preset):
    contexts = random_contexts(1, 200)
    forward = MarkovClusterer(preset=preset).fit(contexts)
    backward = MarkovClusterer(preset=preset).fit(contexts[::-1])
    assert forward.clusters_ == backward.clusters_
    assert forward.labels_.tolist() == backward.labels_[::-1].tolist()


def test_a_context_that_occurs_very_often_is_one_node():
    labels = MarkovClusterer().fit_predict([["founded"]] * 100_000 + CONTEXTS)
    assert labels.tolist() == [0] * 100_004 + [1, 1, 1, -1]


def test_the_preset_counts_duplicates_once_and_gives_them_one_label():
    contexts = random_contexts(2, 100)
    duplicates = [contexts[0] * times for times in range(1, 30)] * 10
    preset = MarkovClusterer(preset="wang2011", min_size=1)
    alone, labels = preset.fit_predict(contexts), preset.fit_predict(contexts + duplicates)
    assert adjusted_rand_score(alone, labels[:100]) == 1
    assert set(labels[100:]) == {labels[0]}
    weighted = MarkovClusterer(min_size=1).fit_predict(contexts + duplicates)
    assert adjusted_rand_score(alone, weighted[:100]) < 1


def test_types_mix_only_on_request():
    items = [Item(("in",), types=types) for types in [("ORG", "GPE"), ("PERSON", "GPE")] * 2]
    assert MarkovClusterer().fit_predict(items).tolist() == [0, 1, 0, 1]
    assert MarkovClusterer(mix_types=True).fit_predict(items).tolist() == [0] * 4


def test_predict_repeats_the_fit_and_places_new_contexts_after_a_load(tmp_path):
    MarkovClusterer(threshold=0.5).fit(CONTEXTS).to_disk(tmp_path)
    loaded = MarkovClusterer.from_disk(tmp_path)
    assert loaded.predict(CONTEXTS).tolist() == loaded.labels_.tolist()
    new = ["had founded", "visit", "married", "a b c d founded"]
    assert loaded.predict([text.split() for text in new]).tolist() == [0, 1, -1, -1]
    assert loaded.predict([Item(("founded",), types=("ORG", "ORG"))]).tolist() == [-1]


def test_no_items_and_adjacent_mentions():
    assert MarkovClusterer().fit([]).clusters_ == []
    clusterer = MarkovClusterer().fit([[], [], ["met"]])
    assert clusterer.labels_.tolist() == [0, 0, -1]
    assert clusterer.clusters_[0].name


def test_parsed_sentences_meet_by_their_content_words(english):
    sentences = [
        "[Ada Park:PERSON] founded [Norvik:ORG].",
        "[Lena Ruiz:PERSON], the founder of [Altamar:ORG], has retired.",
        "[Omar Said:PERSON] works for [Norvik:ORG].",
        "[Jon Berg:PERSON] now works at [Altamar:ORG].",
    ]
    relations = [Pairing()(marked_doc(text, english))[0] for text in sentences]
    assert MarkovClusterer().fit_predict(as_items(relations)).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "options",
    [{"threshold": 0}, {"threshold": 45}, {"inflation": 1}, {"min_size": 0}, {"preset": "li2011"}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(RelclustError):
        MarkovClusterer(**options)


def test_17000_linked_contexts_take_far_less_memory_than_their_dense_matrix():
    rng = random.Random(0)
    contexts = [["of", f"a{n % 170}", f"b{rng.randrange(500)}", f"c{n}"] for n in range(17_000)]
    tracemalloc.start()
    try:
        clusterer = MarkovClusterer().fit(contexts)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(clusterer.clusters_) == 170
    assert peak < 17_000**2 * 4 / 2
