from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_relclust.clustering import similarity
from spacy_relclust.clustering.similarity import similarity_graph, unit_vectors


def all_cosines(bags):
    counters = [Counter(bag or [""]) for bag in bags]
    words = sorted(set().union(*counters))
    vectors = np.array([[counter[word] for word in words] for counter in counters], dtype=float)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors @ vectors.T - np.eye(len(bags))


@given(
    st.lists(st.lists(st.sampled_from("abcdefghij"), max_size=6), min_size=1, max_size=30),
    st.sampled_from([0.1, 0.45, 0.5, 1.0]),
)
def test_search_equals_brute_force(bags, threshold):
    expected = all_cosines(bags)
    expected[expected < threshold - 1e-9] = 0
    with pytest.MonkeyPatch.context() as patch:
        # Small enough that there are rare words, and several blocks and strips.
        patch.setattr(similarity, "_COMMON_WORDS", 3)
        patch.setattr(similarity, "_BLOCK_CELLS", 100)
        patch.setattr(similarity, "_STRIP_ROWS", 12)
        found = similarity_graph(unit_vectors(bags), threshold)
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-6)


def test_a_graph_too_large_loses_only_links_of_its_busiest_nodes(monkeypatch):
    monkeypatch.setattr(similarity, "MAX_ENTRIES", 2000)
    monkeypatch.setattr(similarity, "_STRIP_ROWS", 10)
    bags = [["quiet", "pair"], ["quiet"], *(["of", "the", str(n)] for n in range(200))]
    graph = similarity_graph(unit_vectors(bags), 0.45)
    assert 500 < graph.nnz <= 2000
    assert (graph != graph.T).nnz == 0
    assert graph[0, 1] == pytest.approx(0.5**0.5)
    assert np.diff(graph.indptr).min() > 0
