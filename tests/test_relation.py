import pickle
import warnings
from dataclasses import replace

import pytest
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin

from spacy_relclust.pairing import Pairing
from spacy_relclust.relation import Relation, pairing_note
from tests.markup import marked_doc


def judged_doc(
    markup="It rained. Then [Ada Park:PERSON] sold [Norvik:ORG] to [Lund Mills:ORG] too.",
):
    doc = marked_doc(markup)
    sold, other, rest = Pairing()(doc)
    doc._.rel_candidates = [
        replace(sold, label="sold", score=0.75, rule="sold-1", status="asserted", marks=((9, 13),)),
        Relation(other.tail, other.head, "bought_from", marks=()),
        replace(rest, rejected_by="tagger"),
    ]
    return doc


def summary(doc):
    return [
        (
            *(r.head.text, r.head.label_, r.tail.text, r.tail.label_),
            *(r.label, r.score, r.rejected_by, r.rule, r.status, r.marks),
        )
        for r in doc._.rel_candidates
    ]


def test_a_relation_knows_its_sentence():
    sold, bought = judged_doc()._.rels
    assert [sold.before.text, sold.context.text, sold.after.text] == [
        "Then",
        "sold",
        "to Lund Mills too.",
    ]
    assert [tag for _, tag in sold.tags] == ["NE", "NE", "B-REL", "NE"]
    assert (bought.head.text, bought.first.text) == ("Lund Mills", "Ada Park")
    assert bought.context.text == "sold Norvik to"


def through_docbin(doc):
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(stored).get_docs(doc.vocab))


@pytest.mark.parametrize(
    "trip",
    [
        through_docbin,
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(doc.vocab).from_json(doc.to_json(underscore=["rel_rows"])),
        lambda doc: doc[3:].as_doc(copy_user_data=True),
        Doc.copy,
        merge_entities,
    ],
)
def test_candidates_survive(trip):
    expected = summary(judged_doc())
    assert len(expected) == 3
    assert summary(trip(judged_doc())) == expected


def test_merged_docs_keep_the_candidates_of_each():
    other = "[Bo Lind:PERSON] sold [Fjord:ORG] to [Tern:ORG]."
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        merged = Doc.from_docs([judged_doc(), judged_doc(other)])
    assert summary(merged) == summary(judged_doc()) + summary(judged_doc(other))


def test_rows_from_outside_a_span_never_land_on_other_text():
    opening = judged_doc()[:3].as_doc(copy_user_data=True)
    merged = Doc.from_docs([opening, marked_doc("Then Eva Berg sold Tarvik to Holm Works too.")])
    assert merged._.rel_candidates == []


def test_a_mention_survives_a_merge_across_its_edge():
    doc = judged_doc()
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert [r.first.text for r in doc._.rels] == ["Then Ada Park"] * 2


def test_finding_nothing_differs_from_not_looking():
    doc = marked_doc("[Ada:PERSON] slept.")
    assert pairing_note(doc) is None
    Pairing()(doc)
    assert pairing_note(through_docbin(doc)) is not None
