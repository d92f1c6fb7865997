"""S2C+ against the figures of Li et al. (2011), and against a naive reading of its steps."""

from collections import Counter
from itertools import product
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_relclust import SignatureClusterer
from spacy_relclust.clustering import signature_mining
from spacy_relclust.clustering.signature_mining import (
    NONE,
    Contexts,
    DropRules,
    Sequences,
    signature_words,
)

IDS = {"\n": 0, "manager": 1, "tel:": 2}
FIGURE_3 = ["\n", "event", "manager", "\n", "tel:"]


def figure_3(rules):
    contexts = Contexts.of([FIGURE_3], IDS, NONE)
    sequences = Sequences.mine(contexts, np.array([1]), len(IDS), max_length=3, min_frequency=1)
    ids = {**IDS, "manager \n tel:": sequences.find(contexts)[2][2]}
    x, y = (np.array([ids[rule[side]] for rule in rules], dtype=int) for side in (0, 1))
    kept = signature_words(contexts, sequences, DropRules(x, y, np.ones(len(rules))))
    return np.flatnonzero(kept).tolist()


def test_figure_3_subsumption_is_by_position():
    assert figure_3([]) == [0, 2, 3, 4]


def test_figure_3_a_rule_drops_the_first_line_break():
    assert figure_3([("\n", "manager \n tel:")]) == [2, 3, 4]


def test_figure_3_the_rules_of_figure_4_apply_in_order_to_split_sequences():
    rules = [("manager", "tel:"), ("tel:", "manager"), ("\n", "manager \n tel:")]
    assert [FIGURE_3[i] for i in figure_3(rules)] == ["\n", "tel:"]


def test_a_subsumed_sequence_drops_nothing_until_it_is_split():
    ids = {"a": 0, "b": 1, "c": 2}
    contexts = Contexts.of([["a", "b", "?", "c"]], ids, NONE)
    sequences = Sequences.mine(contexts, np.array([1]), 3, max_length=2, min_frequency=1)
    drop_c_beside_a_then_ab_beside_c = DropRules(np.array([2, 3]), np.array([0, 2]), np.ones(2))
    kept = signature_words(contexts, sequences, drop_c_beside_a_then_ab_beside_c)
    assert kept.tolist() == [False, False, False, True]


def test_figure_6_merges_three_clusters_and_remembers_them():
    contexts = [["number"]] * 19 + [["domestic", "number"]] * 2 + [["number", "is"]]
    clusterer = SignatureClusterer(preset="li2011", min_frequency=1, drop_threshold=1)
    (cluster,) = clusterer.fit(contexts).clusters_
    assert (cluster.name, cluster.size) == ("number", 22)
    assert cluster.variants == (("number", 19), ("domestic number", 2), ("number is", 1))
    assert clusterer.rethreshold(merge_threshold=0.51).clusters_[0].size == 19


def naive_signatures(contexts, max_length, min_frequency, threshold):
    def occurrences(context):
        spans = product(range(len(context)), range(1, max_length + 1))
        return [(i, i + n, tuple(context[i : i + n])) for i, n in spans if i + n <= len(context)]

    counts = Counter(sequence for c in contexts for _, _, sequence in occurrences(c))
    found = [[o for o in occurrences(c) if counts[o[2]] >= min_frequency] for c in contexts]
    held = [{sequence for _, _, sequence in each} for each in found]

    def p(*sequences):
        return sum(each.issuperset(sequences) for each in held) / len(held)

    def u(x, y):
        if x == y or p(x) == 1:
            return 0
        return round(p(x, y) * log(p(x, y) / p(x) / p(y)) / (-p(x) * log(p(x))), 12)

    def rank(sequence):  # the paper leaves ties open
        return len(sequence), [(-counts[word,], len(word), word) for word in sequence]

    def after_rules(present):
        for x, y in sorted(product(present, present), key=lambda r: (-u(*r), *map(rank, r))):
            if u(x, y) > threshold and y in present:
                present = present - {x}
        return present

    signatures = []
    for context, each in zip(contexts, found, strict=True):
        longest = {
            s
            for a, b, s in each
            if not any(c <= a and b <= d and d - c > b - a for c, d, _ in each)
        }
        words = after_rules({(word,) for sequence in after_rules(longest) for word in sequence})
        signatures.append(frozenset(words) if words or not context else None)
    return signatures


corpora = st.lists(
    st.tuples(
        st.lists(st.sampled_from("abcdefg"), max_size=6), st.sampled_from([1, 1, 1, 2, 4, 12])
    ),
    min_size=1,
    max_size=16,
).map(lambda entries: [context for context, repeats in entries for _ in range(repeats)])


@given(corpora, st.integers(1, 4), st.integers(1, 8), st.sampled_from([0.1, 0.2, 0.5, 0.75, 1]))
def test_the_preset_equals_a_naive_oracle(contexts, max_length, min_frequency, threshold):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(signature_mining, "_BATCH", 5)
        patch.setattr(signature_mining, "_BLOCK", 7)
        clusterer = SignatureClusterer(
            preset="li2011",
            max_length=max_length,
            min_frequency=min_frequency,
            drop_threshold=threshold,
        ).fit(contexts)
    signatures = naive_signatures(contexts, max_length, min_frequency, threshold)
    sizes = Counter(signatures)
    label_of = dict(zip(signatures, clusterer.labels_.tolist(), strict=True))
    assert [label_of[signature] for signature in signatures] == clusterer.labels_.tolist()

    founders = [s for s in sizes if s is not None and sizes[s] >= 5]
    assert sorted(label_of[s] for s in founders) == list(range(len(clusterer.clusters_)))
    for signature in sizes.keys() - founders:
        hosts = []
        if signature and sizes[signature] < 3:
            hosts = [s for s in founders if sizes[s] > 10]
            hosts = [s for s in hosts if len(s & signature) / len(s | signature) >= 0.5]
        largest = [label_of[s] for s in hosts if sizes[s] == max(map(sizes.get, hosts))]
        assert label_of[signature] in (largest or [-1])
    for signature, shown in zip(signatures, clusterer.signatures_, strict=True):
        if signature:
            assert {(word,) for word in shown.split() if word != "…"} == signature
