from itertools import combinations

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_relclust import RelclustError
from spacy_relclust.lemmas import lemmas_of
from spacy_relclust.pairing import Pairing, candidates_for
from spacy_relclust.relation import pairing_note
from tests.markup import BLANK, marked_doc

STORY = (
    "[Ada:PERSON] joined [Norvik:ORG] in [May:DATE]. [Tern:ORG] hired [Bo:PERSON] in [Oslo:GPE]."
)


def pairs(markup, **settings):
    return [f"{r.head}-{r.tail}" for r in Pairing(**settings)(marked_doc(markup))]


def test_by_default_names_in_one_sentence_pair():
    assert pairs(STORY) == ["Ada-Norvik", "Tern-Bo", "Tern-Oslo", "Bo-Oslo"]


def test_types_pair_in_either_order_and_any_letter_case():
    assert pairs(STORY, pairs=["person:Org"]) == ["Ada-Norvik", "Tern-Bo"]
    assert pairs(STORY, pairs="GPE:*, ORG:DATE") == ["Norvik-May", "Tern-Oslo", "Bo-Oslo"]


def test_a_window_crosses_sentences():
    assert pairs(STORY, pairs=["ORG:ORG"], window=3) == ["Norvik-Tern"]
    assert pairs(STORY, pairs=["ORG:ORG"], window=2) == []


def test_only_contacts_cross_sentences_by_default():
    block = "Thanks, [Ada:PERSON].\n[Norvik:ORG].\nCall [5550100:PHONE]"
    assert pairs(block) == ["Ada-5550100", "Norvik-5550100"]


def test_a_list_of_names_is_skipped_and_counted():
    doc = marked_doc("[Ada:PERSON], " * 5000 + "all came. [Bo:PERSON] met [Eva:PERSON].")
    assert len(Pairing()(doc)) == 1
    assert pairing_note(doc).crowded_sentences == 1


def test_no_default_candidates_follow_an_earlier_empty_result():
    doc = marked_doc(STORY)
    Pairing(pairs=("GPE:GPE",))(doc)
    assert candidates_for(doc) == []
    assert len(candidates_for(marked_doc(STORY))) == 4


def test_a_missing_annotation_names_the_component_to_add():
    doc = BLANK("Ada joined Norvik")
    with pytest.raises(RelclustError, match="'ner'"):
        Pairing()(doc)
    doc.ents = [Span(doc, 0, 1, "PERSON"), Span(doc, 2, 3, "ORG")]
    with pytest.raises(RelclustError, match="'sentencizer'"):
        Pairing()(doc)
    with pytest.raises(RelclustError, match="'span_ruler'"):
        Pairing(spans_key="terms")(doc)
    with pytest.raises(RelclustError, match="PERSON:ORG"):
        Pairing(pairs=("PERSON-ORG",))


def test_lemmas_come_from_a_table_without_a_lemmatizer():
    assert lemmas_of(BLANK("Founded companies")) == ["found", "company"]
    assert lemmas_of(spacy.blank("xx")("Founded")) == ["founded"]


@given(
    st.sets(st.tuples(st.integers(0, 57), st.integers(1, 3), st.sampled_from(["A", "B", "PHONE"]))),
    st.sets(st.integers(1, 59), min_size=1, max_size=6),
    st.none() | st.integers(0, 20),
)
def test_overlapping_spans_pair_as_brute_force_says(mentions, breaks, window):
    doc = Doc(BLANK.vocab, ["w"] * 60, sent_starts=[i == 0 or i in breaks for i in range(60)])
    spans = sorted((start, start + length, label) for start, length, label in mentions)
    doc.spans["terms"] = [Span(doc, *span) for span in spans]

    def belong_together(a, b):
        reach = 40 if window is None and "PHONE" in (a[2], b[2]) else window
        near = doc[a[0]].sent == doc[b[0]].sent if reach is None else b[0] - a[1] <= reach
        return a[1] <= b[0] and near

    Pairing(window=window, spans_key="terms")(doc)
    found = [tuple((s.start, s.end, s.label_) for s in (r.head, r.tail)) for r in doc._.rels]
    assert sorted(found) == [pair for pair in combinations(spans, 2) if belong_together(*pair)]


def test_a_list_of_phone_numbers_is_paired_and_not_counted_as_skipped():
    doc = marked_doc("[Ada:PERSON] [x4410:PHONE] [Bo:PERSON] [x4411:PHONE]")
    assert len(Pairing(pairs=("PERSON:PHONE",), max_entities=2)(doc)) == 4
    assert pairing_note(doc).crowded_sentences == 0
