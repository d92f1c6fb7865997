import json
import pickle
from dataclasses import replace
from itertools import permutations

import pytest
import spacy

from spacy_relclust import RelclustError
from tests.markup import marked_doc

FOUNDED_BY = {
    **{"id": "founder_of-1", "label": "founder_of", "head": "PERSON", "tail": "ORG"},
    **{"first": "tail", "support": 41, "precision": 0.95},
    "between": [{"LEMMA": {"IN": ["found", "start"]}}, {"LOWER": "by"}],
}
TEXT = "[Norvik:ORG] started by [Ada:PERSON] is in [Oslo:GPE]."


def pipeline(*rules, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("relation_ruler", config=config).add_patterns(rules)
    return nlp


def ruler(*rules, **config):
    return pipeline(*rules, **config).get_pipe("relation_ruler")


def facts(doc):
    return [(r.head.text, r.label, r.tail.text, r.rule) for r in doc._.rels]


def test_a_file_of_one_written_rule(tmp_path):
    (tmp_path / "rules.jsonl").write_text(json.dumps(FOUNDED_BY))
    doc = ruler().from_disk(tmp_path / "rules.jsonl")(marked_doc(TEXT))
    assert facts(doc) == [("Ada", "founder_of", "Norvik", "founder_of-1")]
    assert (doc._.rels[0].score, doc._.rels[0].status) == (0.95, "asserted")
    assert [c.rejected_by for c in doc._.rel_candidates] == [None, "no_rule", "no_rule"]


@pytest.mark.parametrize(
    ("text", "first", "between"),
    [
        ("C was founded by P", "tail", "was founded by"),
        ("P is the founder of C", "head", "is the founder of"),
        ("P, founder of C", "head", ", founder of"),
        ("C founder P", "tail", "founder"),
        ("C's P", "tail", "'s"),
        ("P of C", "head", "of"),
        ("P, who founded C", "head", ", who founded"),
        ("P (C)", "head", "("),
        ("P\nC", "head", ""),
    ],
)
def test_constructions(text, first, between):
    rule = FOUNDED_BY | {"first": first, "between": [{"LOWER": word} for word in between.split()]}
    doc = marked_doc(text.replace("P", "[Ada:PERSON]").replace("C", "[Norvik:ORG]"))
    assert facts(ruler(rule)(doc)) == [("Ada", "founder_of", "Norvik", "founder_of-1")]


def test_order_does_not_matter_and_a_label_gets_one_direction():
    reverse = FOUNDED_BY | {"id": "r", "head": "ORG", "tail": "PERSON", "first": "head"}
    rules = [FOUNDED_BY, reverse | {"precision": 0.5}, reverse | {"id": "o", "label": "led_by"}]
    for ordered in permutations(rules):
        apply = ruler(*ordered)
        assert sorted(facts(apply(apply(marked_doc(TEXT))))) == [
            ("Ada", "founder_of", "Norvik", "founder_of-1"),
            ("Norvik", "led_by", "Ada", "o"),
        ]


@pytest.mark.parametrize(("label", "kept"), [("founder_of", 0), ("*", 0), ("other", 1)])
def test_a_negative_rule_overrules_its_label(label, kept):
    veto = {"id": "no", "label": label, "negative": True, "contains": [{"LOWER": "started"}]}
    doc = ruler(FOUNDED_BY, veto)(marked_doc(TEXT))
    assert len(doc._.rels) == kept
    assert kept or doc._.rel_candidates[0].rule == "no"


def test_negated_relations_are_left_out_but_can_be_counted():
    rule = {"label": "bought", "contains": [{"LEMMA": "buy"}]}
    text = "[Norvik:ORG] did not buy [Tellus:ORG]."
    (candidate,) = ruler(rule)(marked_doc(text))._.rel_candidates
    assert (candidate.label, candidate.status, candidate.rejected_by) == (
        "bought",
        *["negated"] * 2,
    )
    assert ruler(rule, keep_negated=True)(marked_doc(text))._.rels[0].status == "negated"


def test_rules_see_rejected_candidates():
    doc = ruler(FOUNDED_BY)(marked_doc(TEXT))
    doc._.rel_candidates = [replace(c, rejected_by="tagger") for c in doc._.rel_candidates]
    assert len(ruler(FOUNDED_BY)(doc)._.rels) == 1


def test_the_ruler_finds_entities_under_its_rules_settings(tmp_path):
    settings = {"pairs": ["TEAM:PHONE"], "entities": {"terms": {"TEAM": ["help desk"]}}}
    rule = {"label": "number", "head": "TEAM", "tail": "PHONE", "within": 3, "settings": settings}
    nlp = pipeline(rule | {"id": "a"}, rule | {"id": "b"})
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    loaded.get_pipe("relation_ruler").remove_by_id("a")
    text = "Ask the help desk.\nPhone: 713-555-0142"
    assert facts(loaded(text)) == [("help desk", "number", "713-555-0142", "b")]
    expected = facts(nlp(text))
    assert facts(pickle.loads(pickle.dumps(nlp))(text)) == expected
    assert [facts(doc) for doc in nlp.pipe([text] * 2, n_process=2)] == [expected] * 2


def test_methods_mirror_the_span_ruler():
    other = {"id": "b", "label": "near", "within": 2}
    component = ruler(FOUNDED_BY, other)
    assert component.patterns == [FOUNDED_BY, other]
    assert (len(component), component.labels, "near" in component) == (
        2,
        ("founder_of", "near"),
        True,
    )
    assert ruler().from_bytes(component.to_bytes()).patterns == component.patterns
    with pytest.raises(RelclustError, match="Rule 2"):
        component.add_patterns([other | {"id": "c"}, {"label": "x"}])
    component.remove("near")
    assert component.ids == ("founder_of-1",)
    with pytest.raises(ValueError, match="no rule with the id"):
        component.remove_by_id("b")
    component.initialize(list, patterns=[other])
    assert component.patterns == [other]
    component.clear()
    with pytest.warns(UserWarning, match="no rules"):
        assert not component(marked_doc(TEXT))._.rels


def test_what_would_find_nothing_says_why():
    with pytest.raises(RelclustError, match="a parser"):
        ruler({"label": "x", "path": [{"UP": "nsubj"}]})(marked_doc(TEXT))
    nlp = pipeline(FOUNDED_BY | {"tail": "COMPANY"})
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "PERSON", "pattern": "Ada"}])
    with pytest.warns(UserWarning, match="COMPANY, which no component marks"):
        nlp("Ada came.")
