import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_relclust.pairing import Pairing
from spacy_relclust.relation import Relation
from spacy_relclust.rules import CandidateIndex, Rule, RuleSet
from tests.markup import BLANK, marked_doc

GAP = {"OP": "*"}


def matched(markup, nlp=None, **conditions):
    candidates = Pairing()(marked_doc(markup, nlp))
    flags = CandidateIndex.of(candidates).matches(Rule.from_json({"label": "x", **conditions}))
    return [f"{c.head} {c.tail}" for c, flag in zip(candidates, flags, strict=True) if flag]


def candidate(words):
    doc = Doc(BLANK.vocab, ["X", *words, "Y"], ents=["B-A", *"O" * len(words), "B-B"])
    return Relation(*doc.ents)


contexts = st.lists(st.text("abc", max_size=7), min_size=1, max_size=8)
steps = st.lists(
    st.tuples(
        st.sampled_from(["a", "b", "ac", "abc"]),
        st.sampled_from(["{1}", "?", "*", "+", "!", "{2}", "{1,3}", "{2,}", "{,2}"]),
    ),
    max_size=4,
)


def as_tokens(pattern):
    return [{"LOWER": {"IN": list(letters)}, "OP": operator} for letters, operator in pattern]


@given(contexts, steps, st.sampled_from(["between", "contains"]))
def test_patterns_match_as_regular_expressions_do(texts, pattern, key):
    regex = "".join(f"[^{x}]" if op == "!" else f"[{x}]{op}" for x, op in pattern)
    test = re.fullmatch if key == "between" else re.search
    index = CandidateIndex.of(map(candidate, texts))
    rule = Rule.from_json({"label": "x", key: as_tokens(pattern)})
    expected = [test(regex, text) is not None for text in texts]
    assert index.matches(rule).tolist() == expected
    rows = np.arange(len(texts))[::-2]
    assert index.take(rows).matches(rule).tolist() == expected[::-2]


@given(contexts, st.lists(steps, max_size=5))
def test_looking_rules_up_by_word_misses_none(texts, patterns):
    rules = [
        Rule.from_json({"label": f"l{n}", "between": as_tokens(p)}) for n, p in enumerate(patterns)
    ]
    for one in map(candidate, texts):
        index = CandidateIndex.of([one])
        labels = [r.label for r in RuleSet(rules).apply([one]) if not r.rejected_by]
        assert labels == [rule.label for rule in rules if index.matches(rule)[0]]


def test_a_chain_of_optional_tokens_does_not_backtrack():
    rule = Rule.from_json({"label": "x", "between": [{"OP": "?"}, GAP] * 60 + [{"LOWER": "b"}]})
    index = CandidateIndex.of([candidate("a" * 300), candidate("a" * 300 + "b")])
    assert index.matches(rule).tolist() == [False, True]


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"between": [{"LEMMA": "Found"}]}, ["Ada Norvik"]),
        ({"between": [{"TEXT": "Founded"}]}, []),
        ({"within": 1, "head": "person"}, ["Ada Norvik"]),
        ({"within": 9, "head": ["PERSON", "GPE"], "first": "tail"}, ["Ada Oslo", "Norvik Oslo"]),
        ({"contains": [{"ENT_TYPE": "org"}]}, ["Ada Oslo"]),
        ({"head": "PERSON", "unless": [{"contains": [{"IS_TITLE": True}]}]}, ["Ada Norvik"]),
        ({"before": [{"LIKE_NUM": True}, {}], "within": 1}, ["Ada Norvik"]),
        ({"after": [{"LOWER": {"REGEX": "^i"}}]}, ["Ada Norvik"]),
        ({"after": [{}, {"SHAPE": "Xxxx"}]}, ["Ada Norvik"]),
        ({"after": [GAP, {"LOWER": "well"}]}, []),
        ({"between": [{"LOWER": {"NOT_IN": ["in"]}}]}, ["Ada Norvik"]),
    ],
)
def test_conditions(conditions, expected):
    text = "In 1990, [Ada:PERSON] founded [Norvik:ORG] in [Oslo:GPE]. It went well."
    assert matched(text, **conditions) == expected


def test_line_breaks_count_only_for_patterns_that_mention_them():
    text = "[Norvik:ORG] was\n  founded \n by [Ada:PERSON]"
    assert matched(text, between=[{"LOWER": w} for w in ("was", "founded", "by")])
    assert matched(text, within=3)
    assert matched(text, contains=[{"LOWER": "was"}, {"LOWER": "\n"}])
    assert not matched(text, contains=[{"LOWER": "\n\n"}])
    assert not matched(text, between=[{"IS_SPACE": False, "OP": "*"}])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Ada:PERSON] and [Bo:PERSON] founded [Tell:ORG]", ["Ada Tell", "Bo Tell"]),
        ("[A:PERSON] founded [B:ORG], [C:ORG], and the [D:ORG]", ["A B", "A C", "A D"]),
        ("[A:ORG] founded [B:ORG] and [C:ORG] founded [D:ORG]", ["A B", "C D"]),
        ("After [Ada:PERSON], [Bo:PERSON] founded [Tell:ORG]", ["Bo Tell"]),
        ('[Tell AB:ORG] ("[Tell:ORG]") founded [Vik:ORG]', ["Tell AB Vik", "Tell Vik"]),
        ("[Ada:PERSON] founded [Tell:ORG] ([OSE:ORG]: TL)", ["Ada Tell"]),
    ],
)
def test_coordination_is_distributed(text, expected):
    assert matched(text, between=[{"LOWER": "founded"}]) == expected


def test_paths_distribute_over_mentions_and_verbs(english):
    path = [{"UP": "nsubj", "LEMMA": "buy"}, {"DOWN": "dobj"}]
    text = "[Ada:PERSON] and [John:PERSON] sold [Norvik:ORG] and later bought [Tellus:ORG]."
    assert matched(text, english, path=path) == ["Ada Tellus", "John Tellus"]
    text = "[Ada:PERSON] sold the [house:ORG], and [John:PERSON] bought [Tellus:ORG]."
    assert matched(text, english, path=path) == ["John Tellus"]


def test_an_empty_index_matches_nothing():
    rule = Rule.from_json({"label": "x", "path": [{"UP": "nsubj"}], "within": 2})
    assert CandidateIndex.of([]).covered([rule]).tolist() == []


@pytest.mark.parametrize(
    ("wording", "count"),
    [
        ("said it bought", 1),
        ("agreed to buy", 1),
        ("said it signed an agreement to buy", 1),
        ("denied buying", 1),
        ("said the government bought", 0),
        ("urged the government to buy", 0),
    ],
)
def test_a_subject_is_handed_down_to_the_verb_that_shares_it(english, wording, count):
    path = [{"UP": "nsubj", "LEMMA": "buy"}, {"DOWN": "dobj"}]
    assert len(matched(f"[Norvik:ORG] {wording} [Tellus:ORG].", english, path=path)) == count
