"""Companies get their whole names, and their place in the sentence."""

import pytest
from spacy.tokens import Doc

from spacy_relclust.entities.attachment import reattach_names
from tests.entities.test_finder import FINDER, marked
from tests.markup import BLANK, marked_doc


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "at [Lind Savings:ORG] and [Loan Association:ORG]",
            "at [Lind Savings and Loan Association:ORG]",
        ),
        ("to buy Lind and [Park Inc:ORG] now", "to buy [Lind and Park Inc:ORG] now"),
        ("[Lind:ORG] and [Lind Co:ORG] fell", "[Lind and Lind Co:ORG] fell"),
        ("[Norvik:ORG] bought [Telmo:PERSON] for cash", "[Norvik:ORG] bought [Telmo:ORG] for cash"),
        ("to acquire tyre maker Telmo in May", "to acquire tyre maker [Telmo:ORG] in May"),
        ("Lind Works said it has agreed", "[Lind Works:ORG] said it has agreed"),
        ("[Peru:GPE] said it signed", None),
        ("[Norvik:ORG] bought Telmo trucks", None),
        ("she bought Telmo for cash", None),
        ("to acquire [Tromsby:GPE] , [Ohio:GPE] , land", None),
        ("[Oslo - based Norvik:ORG] fell", "Oslo - based [Norvik:ORG] fell"),
        ("[LONDON - Norvik Plc:ORG] fell", "LONDON - [Norvik Plc:ORG] fell"),
        ("a yard in Tromsby and [Park Inc:ORG]", None),
        ("[Lind Bancorp:ORG] of [Ohio Inc:ORG] fell", "[Lind Bancorp of Ohio Inc:ORG] fell"),
        ("[Financial Corp:ORG] of [Ohio:GPE] fell", "[Financial Corp of Ohio:ORG] fell"),
        ("[Tessel Corp:ORG] of [Ohio:GPE] fell", None),
        ("[Tessel Inc:ORG] ([NYSE:ORG]: [TES:ORG]) fell", "[Tessel Inc:ORG] (NYSE: TES) fell"),
        ("to buy Lind of [Ohio Inc:ORG] now", "to buy [Lind of Ohio Inc:ORG] now"),
        ("Lind and [Park:ORG] said it agreed", "[Lind and Park:ORG] said it agreed"),
        ("[Lind:PERSON] and [Park:PERSON] said it was late", None),
        ("sold [Tessel Inc to Norvik:ORG]", "sold [Tessel Inc:ORG] to Norvik"),
        ("sold [Tessel Corp Holdings Ltd:ORG]", None),
        (
            'Norvik Steel Inc ("Norsteel") fell. Then [Norsteel:PERSON] rose',
            '[Norvik Steel Inc:ORG] ("[Norsteel:ORG]") fell. Then [Norsteel:ORG] rose',
        ),
        ("[Norvik Steel Inc:ORG] ([UK:GPE]) fell", None),
    ],
)
def test_edges_and_aliases(before, after):
    assert marked(FINDER(marked_doc(before))) == (after or before)


def test_a_name_that_was_taken_for_a_full_stop_becomes_the_object():
    doc = Doc(
        BLANK.vocab,
        ["She", "said", "it", "bought", "Telmo", "Corp."],
        heads=[1, 1, 3, 1, 5, 1],
        deps=["nsubj", "ROOT", "nsubj", "ccomp", "compound", "punct"],
        pos=["PRON", "VERB", "PRON", "VERB", "PROPN", "PROPN"],
        ents=["O", "O", "O", "O", "B-ORG", "I-ORG"],
    )
    reattach_names(doc)
    assert (doc[5].head.text, doc[5].dep_) == ("bought", "dobj")


def test_the_for_of_a_bid_goes_back_to_it():
    doc = Doc(
        BLANK.vocab,
        ["an", "offer", "of", "cash", "for", "Telmo"],
        heads=[1, 1, 1, 2, 3, 4],
        deps=["det", "ROOT", "prep", "pobj", "prep", "pobj"],
        pos=["DET", "NOUN", "ADP", "NOUN", "ADP", "PROPN"],
        ents=["O", "O", "O", "O", "O", "B-ORG"],
    )
    reattach_names(doc)
    assert doc[4].head.text == "offer"


def test_the_buyer_goes_back_to_the_sale():
    doc = Doc(
        BLANK.vocab,
        ["completed", "the", "sale", "of", "Telmo", "to", "Norvik"],
        heads=[0, 2, 0, 2, 3, 0, 5],
        deps=["ROOT", "det", "dobj", "prep", "pobj", "dative", "pobj"],
        pos=["VERB", "DET", "NOUN", "ADP", "PROPN", "ADP", "PROPN"],
        ents=["O", "O", "O", "O", "B-ORG", "O", "B-ORG"],
    )
    reattach_names(doc)
    assert (doc[5].head.text, doc[5].dep_) == ("sale", "prep")


def test_an_owner_is_not_the_object():
    doc = Doc(
        BLANK.vocab,
        ["bought", "Telmo", "'s", "<", "TEL", ">", "yard"],
        heads=[0, 0, 1, 4, 0, 4, 0],
        deps=["ROOT", "dobj", "case", "punct", "dep", "punct", "dep"],
        ents=["O", "B-ORG", "O", "O", "O", "O", "O"],
    )
    reattach_names(doc)
    assert doc[1].dep_ == "poss"


def test_a_company_is_not_joined_to_the_town_of_another():
    doc = Doc(
        BLANK.vocab,
        ["bought", "Telmo", "of", "Oslo", "and", "Ixa"],
        heads=[0, 0, 1, 2, 3, 3],
        deps=["ROOT", "dobj", "prep", "pobj", "cc", "conj"],
        ents=["O", "B-ORG", "O", "B-GPE", "O", "B-ORG"],
    )
    reattach_names(doc)
    assert doc[5].head.text == "Telmo"
