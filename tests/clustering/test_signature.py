import os
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_relclust import RelclustError, SignatureClusterer
from spacy_relclust.clustering.items import Item
from spacy_relclust.clustering.signature_wording import FALLBACK


def repeated(**counts):
    return [phrase.split("_") for phrase, count in counts.items() for _ in range(count)]


def worded(phrase, count=1, *, fallback="", **fields):
    words = tuple(phrase.split())
    wording = (*words, FALLBACK, *fallback.split()) if fallback else words
    return [Item(words, wording, **fields)] * count


def table(clusterer):
    return [(cluster.name, cluster.size) for cluster in clusterer.clusters_]


def test_names_read_in_text_order_even_where_a_word_was_dropped():
    contexts = repeated(founder_of=9, was_born_in=7) + [
        [f"w{n}", "Founder", "of"] for n in range(3)
    ]
    assert table(SignatureClusterer().fit(contexts)) == [("founder of", 12), ("was born in", 7)]


def test_phrases_that_share_a_preposition_stay_apart():
    contexts = repeated(founder_of=10, head_of=10) + [[f"verb{n % 20}"] for n in range(200)]
    assert {"founder of", "head of"} < set(dict(table(SignatureClusterer().fit(contexts))))


@pytest.mark.parametrize(
    ("context", "name"),
    [
        ([], "(adjacent)"),
        ([","], "(comma)"),
        (["("], "(in brackets)"),
        (["\n\n", "Tel", ":"], "⏎ tel:"),
        (["'s", "heir", ","], "'s heir,"),
    ],
)
def test_contexts_with_few_letters_have_readable_names(context, name):
    assert table(SignatureClusterer().fit([context] * 5)) == [(name, 5)]


@pytest.mark.parametrize("preset", [None, "li2011"])
def test_contexts_with_nothing_frequent_are_orphans_and_adjacent_mentions_are_not(preset):
    rare = [[f"{letter}{n}" for letter in "abcde"] for n in range(20)]
    labels = SignatureClusterer(preset=preset).fit_predict(rare + [[]] * 6)
    assert labels.tolist() == [-1] * 20 + [0] * 6


def test_a_very_long_context_is_not_mined():
    long = [f"w{n}" for n in range(20_000)]
    assert set(SignatureClusterer(preset="li2011").fit_predict([long] * 20)) == {-1}


def test_types_and_directions_mix_only_on_request():
    items = [
        *worded("of", 7, types=("PERSON", "ORG")),
        *worded("of", 6, types=("ORG", "PERSON")),
        *worded("of", 5, types=("ORG", "PERSON"), head_first=False),
    ]
    clusterer = SignatureClusterer().fit(items)
    assert [cluster.size for cluster in clusterer.clusters_] == [7, 6, 5]
    assert clusterer.predict(worded("of", types=("ORG", "GPE"))).tolist() == [-1]
    (mixed,) = SignatureClusterer(mix_types=True).fit(items).clusters_
    assert (mixed.size, mixed.types) == (18, ("ORG", "PERSON"))


def test_a_merge_may_differ_in_a_common_word_but_not_in_a_rare_one():
    items = worded("of", 200) + worded("owner", 6) + worded("owner of") + worded("rival of")
    clusterer = SignatureClusterer(min_size=5).fit(items)
    assert table(clusterer) == [("of", 200), ("owner", 7)]
    assert clusterer.clusters_[1].variants == (("owner", 6), ("owner of", 1))
    assert clusterer.signatures_[-2:] == ["owner of", "rival of"]
    assert clusterer.predict(worded("of owner") + worded("unheard of")).tolist() == [1, -1]


def test_only_would_be_orphans_fall_back():
    items = worded("head of", 6, fallback="… of")
    for noun in "dean", "owner", "patron", "coach", "editor":
        items += worded(f"{noun} of", fallback="… of")
    clusterer = SignatureClusterer(min_size=5).fit(items)
    assert table(clusterer) == [("head of", 6), ("… of", 5)]
    assert clusterer.predict(worded("warden of", fallback="… of")).tolist() == [1]


def test_long_bare_contexts_fall_back_on_their_ends():
    middles = [[f"m{n}", f"m{n + 1}"] for n in range(8)]
    contexts = [[",", "who", *middle, "at"] for middle in middles] + repeated(at=40)
    clusterer = SignatureClusterer(min_size=5, merge_threshold=1, drop_threshold=1).fit(contexts)
    assert table(clusterer) == [("at", 40), (", who … at", 8)]


def test_each_option_has_an_effect():
    contexts = repeated(at=30, tomorrow_at=6, in_=40, near=3)
    sizes = [cluster.size for cluster in SignatureClusterer().fit(contexts).clusters_]
    assert sizes == [40, 30, 6, 3]
    for options, expected in [
        ({"n_clusters": 2}, [40, 30]),
        ({"min_size": 4}, [40, 30, 6]),
        ({"min_frequency": 7}, [40, 36]),
        ({"drop_threshold": 0.2}, [40, 36, 3]),
        ({"min_size": 7, "merge_threshold": 0.3}, [40, 36]),
    ]:
        assert [c.size for c in SignatureClusterer(**options).fit(contexts).clusters_] == expected


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "wang2011"},
        {"min_size": 0},
        {"max_length": 1.5},
        {"n_clusters": 0},
        {"drop_threshold": 0},
        {"merge_threshold": 75},
        {"drop_threshold": float("nan")},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(RelclustError):
        SignatureClusterer(**options)


def test_a_refused_threshold_changes_nothing():
    clusterer = SignatureClusterer().fit(repeated(of=9))
    with pytest.raises(RelclustError, match="drop_threshold"):
        clusterer.rethreshold(min_size=50, drop_threshold=2)
    assert table(clusterer.rethreshold()) == [("of", 9)]


phrases = st.lists(st.sampled_from(["a", "b", "c", "d", "e", ",", "\n"]), max_size=6).map(tuple)
bare_items = st.builds(Item, phrases, types=st.sampled_from([("A", "B"), ("B", "A")]))
worded_items = st.builds(
    lambda item, coarser: item._replace(wording=(*item.words, "f", FALLBACK, *coarser[:1], "…")),
    bare_items,
    phrases,
)
corpora = st.one_of(
    st.lists(st.tuples(items, st.sampled_from([1, 1, 2, 6, 15])), max_size=25)
    for items in (bare_items, worded_items)
).map(lambda entries: [item for item, repeats in entries for _ in range(repeats)])
presets = st.sampled_from([None, "li2011"])
thresholds = st.fixed_dictionaries(
    {},
    optional={
        "min_size": st.integers(1, 8),
        "drop_threshold": st.sampled_from([0.05, 0.3, 0.8, 1]),
        "merge_threshold": st.sampled_from([0.3, 0.6, 1]),
    },
)


@given(corpora, presets, thresholds, st.randoms())
def test_input_order_does_not_matter(items, preset, options, rng):
    order = rng.sample(range(len(items)), len(items))
    one = SignatureClusterer(preset=preset, **options).fit(items)
    other = SignatureClusterer(preset=preset, **options).fit([items[i] for i in order])
    assert other.clusters_ == one.clusters_
    assert other.labels_.tolist() == one.labels_[order].tolist()


@given(corpora, presets, thresholds, st.sampled_from([None, 2]))
def test_rethresholding_a_loaded_clusterer_equals_a_new_fit(
    tmp_path_factory, items, preset, options, n_clusters
):
    folder = tmp_path_factory.mktemp("clusterer")
    first = SignatureClusterer(preset=preset, n_clusters=n_clusters).fit(items)
    first.to_disk(folder)
    loaded = SignatureClusterer.from_disk(folder)
    assert loaded.predict(items).tolist() == first.labels_.tolist()

    loaded.rethreshold(**options)
    fresh = SignatureClusterer(preset=preset, n_clusters=n_clusters, **options).fit(items)
    assert loaded.clusters_ == fresh.clusters_
    assert loaded.signatures_ == fresh.signatures_
    assert loaded.labels_.tolist() == fresh.labels_.tolist() == loaded.predict(items).tolist()
    for cluster in fresh.clusters_:
        assert cluster.size == (fresh.labels_ == cluster.id).sum()
        assert cluster.size == sum(size for _, size in cluster.variants)


def test_order_does_not_matter_where_rules_come_from_a_sample():
    rng = random.Random(0)
    words = [f"w{n}" for n in range(60)]
    contexts = [rng.choices(words, k=rng.randint(1, 3)) for _ in range(55_000)]
    one, other = (
        SignatureClusterer(drop_threshold=0.01).fit(c) for c in (contexts, contexts[::-1])
    )
    assert len(contexts) > one.settings_.rule_sample
    assert one.labels_.tolist() == other.labels_[::-1].tolist()


def test_the_hash_seed_does_not_matter():
    script = (
        "import random; from spacy_relclust import SignatureClusterer; random.seed(0);"
        "contexts = [random.choices('abcdefgh', k=random.randint(0, 5)) for _ in range(500)];"
        "print(SignatureClusterer(drop_threshold=0.1).fit(contexts).clusters_)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1
    assert b"Cluster(id=3" in outputs.pop()
