import json
from itertools import combinations
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.sparse import csr_array
from sklearn.metrics import normalized_mutual_info_score

from spacy_relclust import RelclustError
from spacy_relclust.clustering.items import Item
from spacy_relclust.evaluation.cluster_agreement import PairCounts, agreement, orphans_apart
from spacy_relclust.evaluation.cluster_cohesion import cohesion, connectivity, expected_density
from spacy_relclust.evaluation.cluster_reliability import reliability
from spacy_relclust.evaluation.clusters import UNKNOWN, score_clusters

#: A triangle, and a pair that hangs from it by a weak link.
UPPER = csr_array(([1, 0.9, 0.8, 0.5, 0.7], ([0, 0, 1, 2, 3], [1, 2, 2, 3, 4])), shape=(5, 5))
GRAPH = UPPER + UPPER.T


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((469, 404, 3221, 27784), (0.8863, 0.5372, 0.1271, 0.2056)),
        ((866, 774, 3051, 28979), (0.8864, 0.5280, 0.2211, 0.3117)),
    ],
)
def test_wangs_table_8(counts, expected):
    pairs = PairCounts(*counts)
    assert (pairs.rand_index, pairs.precision, pairs.recall, pairs.f1) == approx(expected, abs=5e-5)


@given(st.lists(st.tuples(st.integers(-1, 3), st.sampled_from("abc")), min_size=2, max_size=20))
def test_agreement_follows_the_definitions(rows):
    labels, classes = zip(*rows, strict=True)
    scores, everyone = agreement(labels, classes), range(len(rows))

    def together(i, j):
        return i == j or labels[i] == labels[j] != -1

    kinds = [(together(i, j), classes[i] == classes[j]) for i, j in combinations(everyone, 2)]
    assert scores.pairs == PairCounts(*map(kinds.count, [(1, 1), (1, 0), (0, 1), (0, 0)]))
    mates = [[classes[j] for j in everyone if together(i, j)] for i in everyone]
    shared = np.array([mates[i].count(classes[i]) for i in everyone])
    assert scores.bcubed_precision == approx(np.mean(shared / list(map(len, mates))))
    assert scores.bcubed_recall == approx(np.mean(shared / list(map(classes.count, classes))))
    assert scores.purity == approx(np.mean([max(map(m.count, m)) / len(m) for m in mates]))
    expected = normalized_mutual_info_score(classes, orphans_apart(labels))
    assert scores.normalized_mutual_information == approx(expected)


def test_mutual_information_is_in_nats():
    assert agreement([0, 0, 1, 1], "aabb").mutual_information == approx(log(2))


def test_reliability_counts_true_and_false_clusters_but_not_small_ones():
    labels = [0] * 5 + [1] * 5 + [2] * 10 + [3] * 4 + [-1] * 6
    related = [True] * 5 + [False] * 5 + [True] * 9 + [False] + [True] * 10
    scores = reliability(labels, related)
    assert (scores.average, scores.coverage) == approx((19 / 20, 20 / 30))
    assert scores.reliable_share == approx(10 / 30)  # exactly 0.9 is not above 0.9
    assert [entry.clusters for entry in scores.histogram] == [0, 0, 0, 1, 2]


def test_expected_density_in_both_forms():
    overall, triangle, pair = log(8.9) / log(5), log(5.7) / log(3), log(2.7) / log(2)
    assert expected_density([0, 0, 0, 1, 1], GRAPH) == approx(
        (
            0.6 * 3 ** (triangle - overall) + 0.4 * 2 ** (pair - overall),
            (0.6 * triangle + 0.4 * pair) / overall,
        )
    )
    assert expected_density([0] * 5, GRAPH) == approx((1, 1))
    assert expected_density([-1] * 5, GRAPH) == approx((1, 1 / overall))


def test_connectivity_counts_one_for_each_near_neighbour_elsewhere():
    assert connectivity([0, 0, 0, 1, 1], GRAPH) == 2
    assert connectivity([0, 0, 0, 1, 1], GRAPH, neighbours=2) == 1
    assert connectivity([-1] * 5, GRAPH) == 10


def test_cohesion_samples_the_same_items_in_any_order():
    items, labels = [Item((f"w{n % 5}", f"w{n % 7}")) for n in range(60)], np.arange(60) % 5
    forward = cohesion(labels, items, sample_size=30)
    assert forward == cohesion(labels[::-1], items[::-1], sample_size=30)
    assert forward.sample_size == 30


def test_a_partial_reference_is_enough():
    labels, contexts = [0, 0, 0, 1, -1], [["a"], ["a"], ["a", "b"], ["c"], ["d"]]
    scores = score_clusters(labels, ["x", "x", UNKNOWN, None, "x"], contexts)
    assert scores == score_clusters(labels, {0: "x", 1: "x", 3: None, 4: "x"}, contexts)
    assert (scores.related, scores.unrelated, scores.clusters, scores.orphans) == (3, 1, 2, 1)
    assert scores.agreement.pairs == PairCounts(1, 0, 2, 0)
    assert (
        json.loads(json.dumps(scores.to_json(), allow_nan=False))["cohesion"]["connectivity"] == 0
    )


def test_what_cannot_be_measured_is_none():
    empty = score_clusters([], [], [])
    assert (empty.reliability, empty.agreement, empty.cohesion) == (None, None, None)
    assert score_clusters([-1], ["x"], [["a"]]).reliability.average is None


@pytest.mark.parametrize("arguments", [(["x"],), ({2: "x"},), (["x", "y"], [["a"]])])
def test_mismatched_lengths_are_refused(arguments):
    with pytest.raises(RelclustError):
        score_clusters([0, 0], *arguments)
