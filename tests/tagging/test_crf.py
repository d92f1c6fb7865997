import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn_crfsuite import CRF

from spacy_relclust.pairing import Pairing
from spacy_relclust.tagging.batch import Batch, scramble
from spacy_relclust.tagging.crf import Crf
from spacy_relclust.tagging.crfsuite import CrfsuiteExamples, tagging
from spacy_relclust.tagging.examples import Examples
from spacy_relclust.tagging.features import Features
from spacy_relclust.tagging.rivals import rivalry
from spacy_relclust.tagging.weights import shipped_weights
from tests.markup import marked_doc

TEXT = (
    "[Ada:PERSON] of [Norvik:ORG] met the head of [Brixa:ORG] in [Oslo:GPE]. "
    "The [Danish:NORP] [Ben:PERSON] said that [Ada:PERSON] had left [Norvik:ORG] for [Elkin:ORG]."
)


@pytest.fixture(scope="module")
def batch(english):
    doc = marked_doc(TEXT, english)
    return Batch([(doc, Pairing().find(doc)[0])])


@pytest.mark.parametrize("feature_set", ["syntax", "wang2011"])
def test_decoding_agrees_with_crfsuite(batch, feature_set):
    sequences = Features(batch, feature_set).pairs()
    examples = CrfsuiteExamples([sequences])
    rows = np.arange(len(batch))
    items = list(examples.items(rows))
    tags = list(map(tagging, examples.lengths, rows % 3 == 0))
    peer = CRF(c2=0.5, all_possible_transitions=True).fit(items, tags)
    expected = []
    for sequence, length in zip(items, examples.lengths, strict=True):
        peer.tagger_.set(sequence)
        related, unrelated = (peer.tagger_.probability(tagging(length, x)) for x in (True, False))
        expected.append(math.log(related / unrelated))

    crf, log_odds = examples.export(peer)
    assert log_odds == pytest.approx(expected, abs=1e-3)
    stored = Crf.from_bytes(crf.to_model().to_bytes()).to_model()
    assert stored.predict(sequences) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("builds_on", [False, True])
def test_a_fit_learns_its_examples_and_decodes_as_it_was_fitted(batch, builds_on):
    sequences = Features(batch, "syntax").pairs()
    prior = shipped_weights("default").scorers["syntax"].pairs if builds_on else None
    rows = np.arange(len(batch))
    related = rows % 3 == 0
    crf, log_odds = Examples([sequences], prior).fit(rows, related, l2=1.0)
    assert ((log_odds > 0) == related).all()
    # Building on other weights drops the negligible ones.
    assert crf.log_odds(sequences) == pytest.approx(log_odds, abs=0.5 if builds_on else 1e-3)


@given(st.sets(st.integers(0, 300)), st.booleans())
def test_lookup_finds_exactly_the_known_features(known, crowded):
    wanted = np.arange(301, dtype=np.uint64) if crowded else scramble(np.arange(301))
    numbers = np.array(sorted(known, key=wanted.__getitem__), dtype=int)
    weights = np.stack((numbers + 1, -numbers), axis=1).astype(np.float32)
    crf = Crf(wanted[numbers], weights, np.zeros((4, 4), np.float32))
    found = crf.feature_weights(wanted[None], np.zeros(301, int))[0]
    assert found.tolist() == [n + 1 if n in known else 0 for n in range(301)]


def test_rivals_match_a_search(batch):
    scores = np.random.default_rng(0).random(len(batch))
    found = rivalry(batch, scores)
    pairs = list(zip(batch.first, batch.second, strict=True))
    for number, pair in enumerate(pairs):
        for column, mention in enumerate(pair, 2):
            others = [s for p, s in zip(pairs, scores, strict=True) if mention in p and p != pair]
            assert found[number, column] == max(others)
    assert found[:, 1].sum() == 2  # one best pair in each sentence
