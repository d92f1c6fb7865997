"""One rule covers a relative clause, a participle and a noun, as it does the plain verb."""

import pytest

from spacy_relclust import Relation
from spacy_relclust.rules.index import CandidateIndex
from spacy_relclust.rules.rule import Rule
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
