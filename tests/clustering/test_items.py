import pytest
from spacy.tokens import Doc

from spacy_relclust import Relation, RelclustError
from spacy_relclust.clustering.items import MARGIN, Item, as_items, items_of, wordings_of
from spacy_relclust.pairing import Pairing
from tests.markup import BLANK, marked_doc


def paired(markup):
    doc = marked_doc(markup)
    Pairing()(doc)
    return doc


def test_an_item_holds_its_sentence_in_five_parts():
    doc = paired("It rained. Then [Ada Park:PERSON] Founded  the\n[Norvik:ORG] firm. It grew.")
    (item,) = as_items([doc])
    assert item.words == ("founded", "the", "\n")
    assert item.phrase == ("founded",)
    assert item.kind == ("PERSON", "ORG", True)
    assert item[4:] == ("Then ", "Ada Park", " Founded  the\n", "Norvik", " firm.")
    assert item.example == "Then [Ada Park] Founded  the\n[Norvik] firm."
    assert wordings_of(doc._.rels) == [(item.words, item.wording)]


def test_types_are_in_text_order_whichever_is_the_head():
    ada, norvik = marked_doc("[Ada:PERSON] runs [Norvik:ORG]").ents
    (item,) = items_of([Relation(norvik, ada)])
    assert (item.first, item.kind) == ("Ada", ("PERSON", "ORG", False))


def test_a_long_sentence_is_cut():
    (item,) = as_items(paired("so " * 200 + "[Ada:PERSON] runs [Norvik:ORG]" + " on" * 200))
    assert len(item.before) == len(item.after) == MARGIN
    assert item.example.startswith("…so ")
    assert item.example.endswith(" on…")


def test_docs_relations_and_contexts_give_the_same_items():
    docs = [paired("[Ada:PERSON] runs [Norvik:ORG] in [Oslo:GPE]."), paired("[Bo:PERSON] [Ix:ORG]")]
    relations = [relation for doc in docs for relation in doc._.rels]
    items = list(as_items(docs))
    assert len(items) == 4
    assert list(as_items(relations)) == list(as_items(r.context for r in relations)) == items


def test_rejected_candidates_are_left_out():
    doc = marked_doc("[Ada:PERSON] runs [Norvik:ORG]")
    doc._.rel_candidates = [Relation(*doc.ents, rejected_by="distance")]
    assert list(as_items([doc])) == []


def test_any_span_or_token_list_is_a_context():
    span = BLANK("a Founder of b")[1:3]
    words = [
        item.words for item in as_items([span, ["Founder", " ", "of"], ("\r\n",), Item(("x",))])
    ]
    assert words == [("founder", "of"), ("founder", "of"), ("\n",), ("x",)]


@pytest.mark.parametrize("inner", [(0, 1), (1, 2), (2, 4), (0, 3)])
def test_overlapping_mentions_have_an_empty_context(english, inner):
    doc = english("Oslo University Press staff left")
    (item,) = items_of([Relation(doc[0:3], doc[slice(*inner)])])
    assert item.words == ()
    assert item.wording


@pytest.mark.parametrize(
    ("inputs", "cure"),
    [
        (["Ada runs Norvik."], "nlp.pipe"),
        ("Ada runs Norvik.", "nlp.pipe"),
        ([Doc(BLANK.vocab, ["Ada"])], "relation_filter"),
        ([[["nested"]]], "token strings"),
        ([[1, 2]], "token strings"),
        ([None], "NoneType"),
        (7, "list of Docs"),
    ],
)
def test_bad_input_names_the_cure(inputs, cure):
    with pytest.raises(RelclustError, match=cure):
        list(as_items(inputs))
