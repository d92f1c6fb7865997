from contextlib import nullcontext
from itertools import product

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForMaskedLM, BertTokenizer

from spacy_relclust import RelclustError, SemanticClusterer
from spacy_relclust.clustering.items import Item
from spacy_relclust.clustering.semantic_encoder import ARCHITECTURES, Encoder
from spacy_relclust.clustering.semantic_passages import Passage
from spacy_relclust.clustering.semantic_vectors import SLOTS

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "ada", "park", "met", "then", "bo"]
SHORT = Passage("", "Ada Park", "met", "Bo", ".")
LONG = Passage("then " * 900, "Ada " * 900, "met " * 900, "Bo", "then " * 900)


def tiny_model(folder, architecture="bert"):
    torch.manual_seed(0)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(VOCABULARY),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.5,
        pad_token_id=0,
    )
    AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    BertTokenizer({word: i for i, word in enumerate(VOCABULARY)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def without_bfloat16(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)


def vectors(encoder, *passages):
    rows = {i: v for batch in encoder.encode(passages) for i, v in zip(*batch, strict=True)}
    return np.stack([rows[index] for index in range(len(passages))])


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_neither_padding_nor_the_short_cut_changes_a_vector(
    tmp_path, without_bfloat16, architecture
):
    encoder = Encoder(tiny_model(tmp_path, architecture))
    padded = vectors(encoder, LONG, SHORT)[1]
    encoder._finishing_only = lambda wanted: nullcontext()
    assert padded.shape == (SLOTS, 16)
    np.testing.assert_allclose(padded, vectors(encoder, SHORT)[0], atol=0.01)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_neither_prompt_is_favoured(tmp_path, without_bfloat16, architecture):
    encoder = Encoder(tiny_model(tmp_path, architecture))
    alike, unlike = vectors(encoder, Passage("", "Bo", "met", "Bo", "."), SHORT)
    np.testing.assert_allclose(alike[0], alike[1], atol=0.01)
    assert abs(unlike[0] - unlike[1]).max() > 0.1


def test_odd_text_is_only_text(tmp_path):
    items = [
        Item((), first="[MASK]", between=" [SEP] \ud800\n", second="Bo"),
        Item((), first="\u200b", second="Bo"),
        Item(("met",), between="met"),
        Item(()),
    ]
    clusterer = SemanticClusterer(model=tiny_model(tmp_path), n_clusters=2).fit(items)
    assert len(clusterer.clusters_) == 2


def test_a_folder_with_no_model_or_the_wrong_kind_is_an_error(tmp_path):
    with pytest.raises(RelclustError, match=r"Cannot load .* masked language model"):
        Encoder(str(tmp_path))
    with pytest.raises(RelclustError, match="albert model; give one of"):
        Encoder(tiny_model(tmp_path, "albert"))


def test_the_default_model_joins_active_and_passive():
    people = ["Anna Lind", "Tom Baker", "Maria Costa", "Peter Novak"]
    forms = [
        (["Norvik Labs", "Acme Systems", "Brill Software"], "founded", "was started by"),
        (["Oslo", "Lisbon", "Denver"], "was born in", "is the birthplace of"),
    ]
    items = [
        Item(tuple(words.split()), first=first, between=f" {words} ", second=second, after=".")
        for others, active, passive in forms
        for person, other in product(people, others)
        for first, words, second in [(person, active, other), (other, passive, person)]
    ]
    clusterer = SemanticClusterer(n_clusters=2).fit(items)
    assert {frozenset(dict(cluster.variants)) for cluster in clusterer.clusters_} == {
        frozenset(form[1:]) for form in forms
    }
    assert (clusterer.flipped_[::2] != clusterer.flipped_[1::2]).all()
