import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, silhouette_score

from spacy_relclust.clustering import semantic_space
from spacy_relclust.clustering.semantic_graph import _silhouette, find_types
from spacy_relclust.clustering.semantic_passages import representatives
from spacy_relclust.clustering.semantic_space import Points, nearest


def blobs(kinds, each, noise, directed=True):
    rng = np.random.default_rng(0)
    truth = np.arange(kinds).repeat(each)
    halves = rng.normal(size=(2, kinds, 24))[:, truth] + noise * rng.normal(
        size=(2, len(truth), 24)
    )
    return Points(*halves.astype(np.float32), directed).normalized(), truth


@pytest.mark.parametrize("directed", [True, False])
def test_search_in_blocks_equals_brute_force(monkeypatch, directed):
    monkeypatch.setattr(semantic_space, "_BLOCK", 7 * 60)
    points, _ = blobs(3, 20, noise=3, directed=directed)
    as_given = np.hstack([points.symmetric, points.signed])
    swapped = np.hstack([points.symmetric, points.signed if directed else -points.signed])
    similarities = np.maximum(as_given @ as_given.T, as_given @ swapped.T)
    np.fill_diagonal(similarities, -np.inf)
    assert (nearest(points, points, 5) == np.argsort(-similarities, axis=1)[:, :5]).all()


def test_silhouette_equals_scikit_learns():
    points, truth = blobs(4, 15, noise=1)
    expected = silhouette_score(np.hstack(points[:2]), truth, metric="cosine")
    assert _silhouette(points, truth) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kinds, each", [(3, 150), (40, 20)])
def test_the_resolution_follows_the_data(kinds, each):
    points, truth = blobs(kinds, each, noise=0.7)
    assert adjusted_rand_score(truth, find_types(points, None, 0)) > 0.98


def test_orphans_are_the_members_most_often_misplaced():
    points, truth = blobs(6, 60, noise=2.2)
    everyone, agreed = find_types(points, 6, 0), find_types(points, 6, 0.5)
    kept = agreed != -1
    assert -1 not in everyone and 0.5 < kept.mean() < 1
    assert (agreed[kept] == everyone[kept]).all()
    assert adjusted_rand_score(truth[kept], agreed[kept]) > adjusted_rand_score(truth, everyone)


@given(st.lists(st.integers(-1, 5), max_size=40), st.integers(1, 50))
def test_representatives_are_distinct_and_within_the_limit(families, limit):
    chosen = representatives(np.array(families, dtype=np.int64), limit)
    assert len(set(chosen)) == len(chosen) == min(limit, len(families))


def test_a_common_wording_does_not_crowd_out_a_rare_one():
    families = np.array([0] * 10_000 + [1] * 100)
    assert np.bincount(families[representatives(families, 55)]).tolist() == [50, 5]
