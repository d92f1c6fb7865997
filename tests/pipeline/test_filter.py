import pickle
from dataclasses import replace

import pytest
import spacy

from spacy_relclust.errors import RelclustError
from spacy_relclust.pairing import Pairing
from spacy_relclust.relation import Relation
from tests.markup import BLANK, marked_doc

WANG = {"preset": "wang2011"}
TEN_WORDS = "[Ada:PERSON] visited, in the late spring, the small head office of [Norvik:ORG]."
LONG = "[Ada:PERSON] saw " + "very " * 30 + "[Ben:PERSON]."


def verdicts(doc, **config):
    doc = BLANK.create_pipe("relation_filter", config=config)(doc)
    return [candidate.rejected_by for candidate in doc._.rel_candidates]


@pytest.mark.parametrize(
    ("markup", "config", "expected"),
    [
        ("[Ada:PERSON] founded [Norvik:ORG].", {}, None),
        ("[Norvik:ORG] chief [Ada:PERSON] resigned.", {}, None),
        ("We thanked [Ada:PERSON] and [Ben:PERSON].", {}, "list_items"),
        ("We thanked [Ada:PERSON] and [Ben:PERSON].", {"list_items": False}, None),
        ("[Ada:PERSON] and [Ben:PERSON] met on Monday.", {}, None),
        ("Talks between [Norvik:ORG] and [Brixa:ORG] failed.", {}, None),
        ("She lives in [Austin:GPE], [Texas:GPE].", {}, None),
        ("[Ada:PERSON] said that nobody trusts [Ben:PERSON].", {}, "reported_speech"),
        ("[Norvik:ORG] said it agreed to buy [Brixa:ORG].", {}, None),
        ("[Ada:PERSON] said that her firm sued [Brixa:ORG].", {}, None),
        ("[Ada:PERSON] said in [Oslo:GPE] that it rained.", {}, None),
        (LONG, {}, "max_words"),
        (LONG, {"max_words": None}, None),
        (LONG, {"max_words": "31"}, None),
        ("[Ada:PERSON] hates [Ben:PERSON].", {"discourse_verbs": ["Hate"]}, "discourse_verbs"),
        ("[Ada:PERSON] has been visiting [Norvik:ORG].", WANG, None),
        ("[Norvik:ORG] chief [Ada:PERSON] resigned.", WANG, "require_verb"),
        ("[Norvik:ORG] chief [Ada:PERSON] resigned.", {**WANG, "require_verb": False}, None),
        ("[Norway:GPE] welcomed [Ada:PERSON].", WANG, "no_place_first"),
        ("[Ada:PERSON] said [Ben:PERSON] was busy.", WANG, "discourse_verbs"),
        ("[Ada:PERSON] decided to visit [Norvik:ORG].", WANG, "max_verbs"),
        (TEN_WORDS, WANG, None),
        (TEN_WORDS.replace("small", "small old"), WANG, "max_words"),
        (LONG, {"preset": "li2011"}, None),
    ],
)
def test_each_heuristic(english, markup, config, expected):
    assert verdicts(marked_doc(markup, english), **config) == [expected]


def test_works_without_a_tagger_and_in_any_language():
    assert verdicts(marked_doc("Ask [Ada:PERSON] or [Ben:PERSON].")) == ["list_items"]
    for lang, expected in (("de", "list_items"), ("fi", None)):
        doc = spacy.blank(lang)("Ada und Ben")
        doc.ents = [doc.char_span(0, 3, "PER"), doc.char_span(8, 11, "PER")]
        Pairing(window=5)(doc)
        assert verdicts(doc) == [expected]


def test_two_mentions_without_labels_may_be_an_address():
    doc = BLANK("Austin, Texas")
    pair = Relation(doc[:1], doc[2:])
    doc.ents = []
    assert BLANK.create_pipe("relation_filter").judge(doc, [pair]) == [pair]


def test_counting_verbs_names_the_missing_component():
    with pytest.raises(RelclustError, match="'tagger'"):
        verdicts(marked_doc("[Ada:PERSON] met [Ben:PERSON]."), **WANG)


def test_a_negative_limit_is_refused():
    with pytest.raises(RelclustError, match="max_verbs"):
        BLANK.create_pipe("relation_filter", config={"max_verbs": -1})


def test_judge_keeps_direction_earlier_verdicts_and_the_doc():
    doc = marked_doc("Ask [Ada:PERSON] or [Ben:PERSON].")
    backwards = Relation(doc.ents[1], doc.ents[0])
    earlier = replace(backwards, rejected_by="mine")
    component = pickle.loads(pickle.dumps(BLANK.create_pipe("relation_filter")))
    assert component.judge(doc, [earlier, backwards]) == [
        earlier,
        replace(backwards, rejected_by="list_items"),
    ]
    assert not doc.user_data


def test_an_error_handler_sees_only_the_failing_doc():
    component, failed = BLANK.create_pipe("relation_filter"), []
    component.set_error_handler(lambda name, proc, docs, error: failed.extend(docs))
    good, bad = marked_doc("[Ada:PERSON] met [Ben:PERSON]."), BLANK("No entities were marked.")
    assert list(component.pipe([bad, good])) == [good]
    assert failed == [bad]
