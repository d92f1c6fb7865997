from itertools import product

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForMaskedLM, BertTokenizer

from spacy_relclust import RelclustError, SemanticClusterer
from spacy_relclust.clustering.items import Item
from spacy_relclust.clustering.semantic_encoder import ARCHITECTURES, Encoder
from spacy_relclust.clustering.semantic_layers import IntegerLinear, number_type
from spacy_relclust.clustering.semantic_passages import Passage
from spacy_relclust.clustering.semantic_vectors import SLOTS, VectorSource

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "ada", "park", "met", "then", "bo"]
SHORT = Passage("", "Ada Park", "met", "Bo", ".")
LONG = Passage("then " * 900, "Ada " * 900, "met " * 900, "Bo", "then " * 900)

needs_integers = pytest.mark.skipif(number_type() != torch.int8, reason="needs an x86 CPU")


def tiny_model(folder, architecture="bert"):
    torch.manual_seed(0)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(VOCABULARY),
        hidden_size=16,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.5,
        pad_token_id=0,
    )
    AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    BertTokenizer({word: i for i, word in enumerate(VOCABULARY)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def in_floats(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)


def vectors(encoder, *passages):
    rows = {i: v for batch in encoder.encode(passages) for i, v in zip(*batch, strict=True)}
    return np.stack([rows[index] for index in range(len(passages))])


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_with_no_margins_the_vectors_are_the_models_own(tmp_path, in_floats, architecture):
    encoder = Encoder(tiny_model(tmp_path, architecture))
    given = encoder._input([], [6, 7], [8], [10], [])
    parts = torch.tensor(given.parts)
    hidden = parts[:, None] * parts[None] == 2
    *_, lower, last = AutoModelForMaskedLM.from_pretrained(tmp_path)(
        input_ids=torch.tensor([given.ids]),
        position_ids=torch.tensor([given.positions])
        + ("roberta" in architecture or architecture == "camembert"),
        attention_mask=hidden[None, None] * -1e9,
        output_hidden_states=True,
    ).hidden_states
    forward, backward, first, second, context = map(list, given.spans)
    views = [(last, forward), (last, backward)]
    views += [(lower, span) for span in (first, second, forward, backward, context)]
    expected = [layer[0, span].mean(dim=0).tolist() for layer, span in views]
    np.testing.assert_allclose(vectors(encoder, SHORT._replace(after=""))[0], expected, atol=0.01)


def test_the_margins_are_still_read(tmp_path):
    passages = [SHORT._replace(before=f"{word} then then then") for word in ("met", "Bo")]
    one, two = vectors(Encoder(tiny_model(tmp_path)), *passages)
    assert one.shape == (SLOTS, 16)
    assert abs(one - two).max() > 0.05


@needs_integers
def test_integers_are_close_to_floats_whatever_the_other_rows():
    torch.manual_seed(0)
    linear = torch.nn.Linear(256, 8).requires_grad_(False)
    # The largest weights by the largest inputs would overflow a careless kernel.
    linear.weight[0], linear.weight[1] = 1, 0
    rows = torch.cat([torch.randn(3, 256), torch.full((1, 256), 1e4), torch.zeros(1, 256)])
    errors = (IntegerLinear(linear.weight, linear.bias)(rows) - linear(rows)).norm(dim=1)
    assert (errors <= 0.03 * rows.norm(dim=1)).all()


@needs_integers
def test_a_vector_does_not_depend_on_its_batch():
    encoder = Encoder(SemanticClusterer().model)
    others = [SHORT._replace(between=word) for word in ("left", "saw", "hired", "wrote to")]
    assert (vectors(encoder, LONG, *others, SHORT)[-1] == vectors(encoder, SHORT)[0]).all()


@needs_integers
def test_integers_and_floats_are_cached_apart(tmp_path, request):
    model, totals = tiny_model(tmp_path / "model"), []

    def encode():
        VectorSource(model, tmp_path, lambda done, total: totals.append(done)).vectors([SHORT])

    encode()
    encode()
    assert sum(totals) == 1
    request.getfixturevalue("in_floats")
    encode()
    assert sum(totals) == 2


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_neither_prompt_is_favoured(tmp_path, in_floats, architecture):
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
