import gc
import json

import numpy as np
import pytest

from spacy_relclust import MarkovClusterer, RelclustError, SignatureClusterer
from spacy_relclust.clustering.items import Item

CONTEXTS = [["founder", "of"]] * 6 + [["born", "in"]] * 8 + [["lone"]]


@pytest.fixture
def saved(tmp_path):
    SignatureClusterer(min_size=3).fit(CONTEXTS).to_disk(tmp_path)
    (file,) = tmp_path.iterdir()
    return file


def test_clusters_come_largest_first_and_a_stream_is_accepted():
    clusterer = SignatureClusterer()
    assert clusterer.fit_predict(iter(CONTEXTS)).tolist() == [1] * 6 + [0] * 8 + [-1]
    assert [(c.id, c.examples) for c in clusterer.clusters_] == [
        (0, ("born in",)),
        (1, ("founder of",)),
    ]
    assert clusterer.flipped_.tolist() == [False] * 15
    assert repr(clusterer) == "<SignatureClusterer: 15 items, 2 clusters, 1 orphans>"
    assert gc.isenabled()


def test_examples_are_a_few_different_members():
    items = [Item(("of",), first=f"P{n % 8}", between=" of ", second="Q") for n in range(30)]
    (cluster,) = SignatureClusterer().fit(items).clusters_
    assert len(set(cluster.examples)) == 5
    assert set(cluster.examples) < {f"[P{n}] of [Q]" for n in range(8)}


def test_nothing_to_cluster_is_no_error():
    clusterer = SignatureClusterer().fit([])
    assert clusterer.clusters_ == clusterer.signatures_ == []
    assert clusterer.predict(CONTEXTS[:2]).tolist() == [-1, -1]
    assert SignatureClusterer().fit(CONTEXTS).predict([]).tolist() == []


def test_use_before_fit_names_the_cure(tmp_path):
    clusterer = SignatureClusterer()
    for use in (
        clusterer.rethreshold,
        lambda: clusterer.predict([]),
        lambda: clusterer.to_disk(tmp_path),
    ):
        with pytest.raises(RelclustError, match="call fit"):
            use()


def test_loading_works_on_the_class_and_fills_an_instance(saved):
    instance = SignatureClusterer().fit([["other"]] * 5)
    assert instance.from_disk(saved.parent) is instance
    for loaded in instance, SignatureClusterer.from_disk(str(saved.parent)):
        assert loaded.min_size == 3
        assert loaded.clusters_ == SignatureClusterer().fit(CONTEXTS).clusters_
        assert loaded.predict([["Born", "in"], ["other"]]).tolist() == [0, -1]


@pytest.mark.parametrize("share", [0, 0.1, 0.9])
def test_a_cut_file_is_a_clear_error(saved, share):
    saved.write_bytes(saved.read_bytes()[: int(saved.stat().st_size * share)])
    with pytest.raises(RelclustError, match="damaged"):
        SignatureClusterer.from_disk(saved.parent)


def test_a_newer_format_is_a_clear_error(saved):
    np.savez(saved, _header=np.frombuffer(json.dumps({"version": 2}).encode(), dtype=np.uint8))
    with pytest.raises(RelclustError, match="newer"):
        SignatureClusterer.from_disk(saved.parent)


def test_the_wrong_path_or_class_is_a_clear_error(saved):
    with pytest.raises(RelclustError, match="no saved clusterer"):
        SignatureClusterer.from_disk(saved.parent / "missing")
    with pytest.raises(RelclustError, match="load it with SignatureClusterer"):
        MarkovClusterer.from_disk(saved.parent)


def test_a_notebook_shows_the_clusters_as_text():
    html = SignatureClusterer().fit([["<b>", "bold"]] * 5)._repr_html_()
    assert "bold" in html
    assert "<b>" not in html
