"""Clusters and rules take the same shortcuts through a parse."""

import pytest
from spacy.tokens import Doc, Span

from spacy_relclust import Relation
from spacy_relclust.clustering.items import items_of
from spacy_relclust.clustering.signature_names import name_of
from spacy_relclust.clustering.signature_wording import split_wording
from spacy_relclust.rules.syntax import Syntax
from spacy_relclust.shortcuts import head_of
from tests.markup import BLANK, marked_doc


def wording_and_path(text, nlp):
    doc = marked_doc(text.replace("Norvik", "[Norvik:ORG]").replace("Telmo", "[Telmo:ORG]"), nlp)
    first, second = doc.ents
    (item,) = items_of([Relation(first, second)])
    path = [doc[arc.reached].text for arc in Syntax(doc).core_path(first, second)[:-1]]
    return name_of(list(split_wording(item.wording)[0])), " ".join(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Norvik said it signed an agreement to buy Telmo for cash.", "buy"),
        ("Norvik agreed to buy all of the shares of Telmo for cash.", "buy"),
        ("Norvik bought all the common stock of Telmo for cash.", "bought"),
        ("Norvik bought 100 percent of Telmo for cash.", "bought"),
        ("Norvik bought a small shipyard, Telmo, for cash.", "bought"),
        ("They praised Norvik's plan to buy Telmo for cash.", "buy"),
        ("Norvik said it made a new offer for Telmo yesterday.", "offer for"),
        ("Norvik bought the assets of Telmo for cash.", "bought"),
        ("Norvik bought 80 percent of the common stock of Telmo for cash.", "bought"),
        ("Norvik bought a majority stake in Telmo for cash.", "bought"),
        ("Norvik bought the 45 percent of Telmo that it did not already own.", "bought"),
        ("Norvik said its board agreed to buy Telmo for cash.", "buy"),
        ("A unit of Norvik bought Telmo for cash.", "bought"),
        ("Norvik said regulators cleared its purchase of Telmo.", "purchase of"),
        ("Norvik signed an agreement for the purchase of Telmo.", "purchase of"),
        ("Norvik bought a unit of Telmo for cash.", "bought unit of"),
        ("Norvik bought the oil assets of Telmo for cash.", "bought assets of"),
        ("Norvik bought 20 percent of Telmo for cash.", "bought percent of"),
        ("Norvik made an offer for shares of Telmo yesterday.", "offer for"),
        ("Norvik bought 500 shares of Telmo for cash.", "bought shares of"),
        ("Norvik bought some of the shares of Telmo for cash.", "bought some of shares of"),
        ("Norvik urged the board to buy Telmo for cash.", "urged buy"),
    ],
)
def test_wordings_and_paths_agree(english, text, expected):
    assert wording_and_path(text, english) == (expected, expected)


@pytest.mark.parametrize(
    "text",
    [
        "Norvik said it refused to buy Telmo for cash.",
        "Norvik dropped its plan to buy Telmo for cash.",
        "Norvik said its rival agreed to buy Telmo for cash.",
        "Norvik plans to buy all of Telmo's stake for cash.",
        "Norvik does not want to buy Telmo for cash.",
        "Norvik praised the bank's plan to buy Telmo for cash.",
    ],
)
def test_a_denial_or_another_party_stays_out_of_the_plain_verb(english, text):
    assert wording_and_path(text, english)[0] != "buy"


def test_a_company_does_not_buy_itself(english):
    doc = marked_doc("[Telmo Inc:ORG] said it received an offer to buy [Telmo:ORG].", english)
    (item,) = items_of([Relation(*doc.ents)])
    assert "received" in item.wording
    assert doc[Syntax(doc).core_path(*doc.ents)[0].reached].text == "said"


def test_an_act_with_another_doer_is_not_the_subjects(english):
    text = "[Norvik:ORG] announced the purchase of [Telmo:ORG] of Oslo, Norway, by [Ixa:ORG]."
    doc = marked_doc(text, english)
    assert doc[Syntax(doc).core_path(*doc.ents[:2])[0].reached].text == "announced"


def test_a_stray_word_or_a_ticker_does_not_detach_a_mention():
    words = ["bought", "Telmo", "Steel", "Inc.", "and", "Ixa", "<", "IXA", ">"]
    heads = [0, 2, 0, 0, 2, 7, 7, 2, 7]
    deps = ["ROOT", "compound", "dobj", "punct", "cc", "nmod", "punct", "conj", "punct"]
    doc = Doc(BLANK.vocab, words, heads=heads, deps=deps)
    assert [head_of(Span(doc, *span)).text for span in ((1, 4), (5, 6))] == ["Steel", "IXA"]


def test_a_deal_belongs_to_the_speaker_and_not_to_whoever_rules_on_it(english):
    text = "[Norvik:ORG] said [Ofcom:ORG] approved its acquisition of [Telmo:ORG] last week."
    doc = marked_doc(text, english)
    *parties, target = doc.ents
    turns = [doc[Syntax(doc).core_path(party, target)[0].reached].text for party in parties]
    assert turns == ["acquisition", "approved"]
