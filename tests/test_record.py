import pytest

from spacy_relclust import Record, RelclustError
from tests.markup import marked_json

FOUNDED = marked_json("[Ada Park:PERSON] founded [Norvik:ORG].", [(0, 1, "founder_of")], id="a1")


def test_a_record_round_trips():
    data = {**FOUNDED, "exhaustive": True, "tokens": ["Ada", "Park", "founded", "Norvik", "."]}
    assert Record.from_json(data).to_json() == data


def test_no_entities_differs_from_entities_not_given():
    assert Record.from_json({"text": "x"}).entities is None
    assert Record.from_json({"text": "x", "entities": []}).entities == ()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": None}, 'no "text"'),
        ({"text": "\ud83d broken"}, "surrogate"),
        ({"id": [1]}, '"id" must be'),
        ({"exhaustive": "yes"}, "true or false"),
        ({"entities": "Ada"}, "list of objects"),
        ({"entities": [{"start": "0", "end": 3}]}, "needs whole"),
        ({"entities": [{"start": 17, "end": 99}]}, "offsets count characters"),
        ({"entities": [{"start": 3, "end": 4}]}, "covers none"),
        ({"relations": [{"head": 0, "tail": 2}]}, "the record has 2"),
        ({"relations": [{"head": 1, "tail": 1}]}, "two positions"),
        ({"relations": [{"head": 0, "tail": 1, "label": 3}]}, "string or null"),
        ({"tokens": ["Ada", "left"]}, "do not spell out"),
    ],
)
def test_an_error_names_the_line_and_the_cause(change, cause):
    with pytest.raises(RelclustError, match=f"^news.jsonl:7: .*{cause}"):
        Record.from_json(FOUNDED | change, origin="news.jsonl:7")
