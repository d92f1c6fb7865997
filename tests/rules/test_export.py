import pytest
from spacy.matcher import DependencyMatcher, Matcher

from spacy_relclust.pairing import Pairing
from spacy_relclust.rules import Rule, RuleSet, export_patterns
from tests.markup import marked_doc

TEXTS = [
    "[Ada Park:PERSON] founded [Norvik Labs:ORG] in [Oslo:GPE].",
    "[Tellus:ORG] was founded by [John Lind:PERSON], who left [Norvik:ORG].",
    "Yesterday [John Lind:PERSON] told [Ada Park:PERSON] about [Tellus Group:ORG].",
    "[Maria Berg:PERSON], the president of [Tellus:ORG], visited [Oslo:GPE].",
]
PAIR = {"label": "x", "head": "PERSON", "tail": "ORG"}


def exported_matches(patterns, doc):
    mention = {token.i: span.start for span in doc.ents for token in span}
    found = set()
    for entry in patterns.matcher:
        matcher = Matcher(doc.vocab, validate=True)
        matcher.add(entry["id"], [entry["pattern"]])
        for _, start, _, steps in matcher(doc, with_alignments=True):
            found.add(tuple(mention[start + steps.index(entry[end])] for end in ("head", "tail")))
    for entry in patterns.dependency_matcher:
        matcher = DependencyMatcher(doc.vocab, validate=True)
        matcher.add(entry["id"], [entry["pattern"]])
        found |= {(mention[t[entry["head"]]], mention[t[entry["tail"]]]) for _, t in matcher(doc)}
    return found


@pytest.mark.parametrize(
    "conditions",
    [
        {"between": [{"LEMMA": "found"}]},
        {"first": "tail", "between": [{"OP": "?"}, {"LEMMA": {"IN": ["found"]}}, {"LOWER": "BY"}]},
        {"contains": [{"POS": "VERB"}], "unless": [{"contains": [{"ENT_TYPE": "PERSON"}]}]},
        {"within": 4, "tail": "*", "unless": [{"contains": [{"LEMMA": "tell"}]}]},
        {"before": [{"LOWER": "yesterday"}]},
        {"within": 5, "after": [{"LOWER": "in"}]},
        {"path": [{"UP": "nsubj", "LEMMA": "found"}, {"DOWN": "dobj"}]},
        {"first": "tail", "path": [{"UP": "nsubjpass"}, {"DOWN": "agent"}, {"DOWN": "pobj"}]},
        {"path": [{"DOWN": "appos", "POS": "NOUN"}, {"DOWN": "prep"}, {"DOWN": "pobj"}]},
    ],
)
def test_the_patterns_agree_with_the_ruler(english, conditions):
    rules = RuleSet([Rule.from_json(PAIR | conditions)])
    patterns, total = export_patterns(rules), 0
    for doc in (marked_doc(text, english) for text in TEXTS):
        ours = {(r.head.start, r.tail.start) for r in rules.apply(Pairing()(doc)) if r.rule}
        assert exported_matches(patterns, doc) == ours
        total += len(ours)
    assert total


def test_rules_that_cannot_be_expressed_are_named():
    lines = {
        "gap": {"path": [{"OP": "*"}, {"DOWN": "dobj"}]},
        "both": {"path": [{"DOWN": "dobj"}], "within": 3},
        "phrase": {"within": 3, "unless": [{"contains": [{"LOWER": "a"}, {"LOWER": "b"}]}]},
        "veto": {"label": "y", "negative": True, "within": 1},
        "vetoed": {"label": "y", "within": 3},
        "fine": {"within": 3},
    }
    patterns = export_patterns(Rule.from_json(PAIR | {"id": k} | v) for k, v in lines.items())
    assert list(patterns.inexpressible) == list(lines)[:-1]
    assert [entry["id"] for entry in patterns.matcher] == ["fine"]
