"""One rule covers a relative clause, a participle and a noun, as it does the plain verb."""

import numpy as np
import pytest

from spacy_relclust import Relation
from spacy_relclust.rules.index import CandidateIndex
from spacy_relclust.rules.rule import Rule
from spacy_relclust.rules.ruleset import RuleSet
from tests.markup import marked_doc

VERBS = {"IN": ["buy", "acquire", "purchase"]}
PATHS = {
    "active": [{"UP": "nsubj", "LEMMA": VERBS}, {"DOWN": "dobj"}],
    "passive": [{"UP": "nsubjpass", "LEMMA": VERBS}, {"DOWN": "agent"}, {"DOWN": "pobj"}],
    "sale": [{"UP": "dobj", "LEMMA": "sell"}, {"DOWN": "prep"}, {"DOWN": "pobj"}],
    "bid": [{"UP": "nsubj", "LEMMA": "bid"}, {"DOWN": "prep"}, {"DOWN": "pobj"}],
}
CASES = [
    ("Norvik, which bought Telmo last year, made a loss.", "active"),
    ("They praised Norvik's takeover of Telmo.", "active"),
    ("They praised Norvik's plan to buy Telmo for cash.", "active"),
    ("Norvik completed the purchase of Telmo last year.", "active"),
    ("Norvik took over Telmo last year.", "active"),
    ("Norvik took a majority stake in Telmo last year.", "active"),
    ("Telmo, which was bought by Norvik last year, made a loss.", "passive"),
    ("Telmo, acquired by Norvik last year, made a loss.", "passive"),
    ("The acquisition of Telmo by Norvik was a success.", "passive"),
    ("Telmo agreed to be bought by Norvik last year.", "passive"),
    ("The sale of Telmo to Norvik was a success.", "sale"),
    ("They praised Norvik's bid for Telmo.", "bid"),
    ("A bid by Norvik for Telmo is likely.", "bid"),
    ("Telmo, which Norvik bought last year, made a loss.", None),
    ("Norvik, whose rival bought Telmo last year, made a loss.", None),
    ("Norvik took Telmo to court last year.", None),
    ("They praised Norvik's criticism of Telmo.", None),
]


def candidate(text, nlp):
    marked = text.replace("Norvik", "[Norvik:ORG]").replace("Telmo", "[Telmo:ORG]")
    return Relation(*marked_doc(marked, nlp).ents)


def matches(index, name):
    return index.matches(Rule.from_json({"label": name, "path": PATHS[name]})).tolist()


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_a_construction_has_the_path_of_its_plain_clause(english, text, expected):
    index = CandidateIndex.of([candidate(text, english)])
    assert [name for name in PATHS if matches(index, name) == [True]] == [expected] * bool(expected)


def test_restated_paths_of_several_docs_share_an_index(english):
    index = CandidateIndex.of([candidate(text, english) for text, _ in CASES])
    assert matches(index, "passive") == [expected == "passive" for _, expected in CASES]


@pytest.mark.parametrize(
    ("text", "opening", "others"),
    [
        ("They praised Norvik's takeover of Telmo.", ("poss", "takeover"), ["prep", "pobj"]),
        ("Norvik agreed to buy Telmo for cash.", ("nsubj", "agree"), ["xcomp", "dobj"]),
    ],
)
def test_a_path_written_from_the_parse_matches_too(english, text, opening, others):
    path = [{"UP": opening[0], "LEMMA": opening[1]}, *({"DOWN": arc} for arc in others)]
    rule = Rule.from_json({"label": "x", "path": path})
    wanted, other = candidate(text, english), candidate("Norvik bought Telmo.", english)
    assert [r.rejected_by for r in RuleSet([rule]).apply([wanted])] == [None]
    index = CandidateIndex.of([other, wanted]).take(np.array([1, 0]))
    assert index.matches(rule).tolist() == [True, False]
