import json

import pytest

from spacy_relclust import RelclustError
from spacy_relclust.rules import Rule, RuleSet

GOOD = {"id": "a", "label": "x", "head": "PERSON", "tail": "ORG", "between": []}


def rule_set(*changes):
    return RuleSet(Rule.from_json(GOOD | {"id": str(n)} | c) for n, c in enumerate(changes))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "not JSON"),
        ("[]", "expected an object"),
        ({"label": None}, '"label"'),
        ({"betwen": []}, "use between"),
        ({"between": "of"}, "list of tokens"),
        ({"between": [{"LEMA": "of"}]}, 'token 1 of "between": LEMA'),
        ({"between": [{"UP": "nsubj"}]}, "UP is no attribute"),
        ({"between": [{"LOWER": ["a"]}]}, "IN"),
        ({"between": [{"LOWER": {"REGEX": "("}}]}, "regular expression"),
        ({"between": [{"POS": "NN"}]}, "use TAG"),
        ({"between": [{"OP": "{3,1}"}]}, "OP is"),
        ({"between": [{"OP": "{999999}"}]}, "up to 1000"),
        ({"first": "second"}, '"head" or "tail"'),
        ({"head": 3}, "entity type"),
        ({"within": "3"}, "counts tokens"),
        ({"unless": [{"LOWER": "not"}]}, "not a key"),
        ({"precision": 95}, "0 to 1"),
        ({"version": 2}, "upgrade"),
        ({"id": "a"}, "earlier rule"),
        ('{"label": "x"}', "needs one of"),
    ],
)
def test_a_malformed_rule_is_an_error_with_its_line(tmp_path, line, message):
    line = line if isinstance(line, str) else json.dumps(GOOD | {"id": "b"} | line)
    (tmp_path / "r.jsonl").write_text(f"{json.dumps(GOOD)}\n\n{line}\n")
    with pytest.raises(RelclustError, match=r"r\.jsonl, line 3: ") as error:
        RuleSet.from_disk(tmp_path / "r.jsonl")
    assert message in str(error.value)


@pytest.mark.parametrize("name", ["rules.jsonl", "rules.jsonl.gz"])
def test_a_written_rule_comes_back_as_it_was(tmp_path, name):
    line = GOOD | {"note": "på norsk\u2028"}
    RuleSet([Rule.from_json(line)]).to_disk(tmp_path / name)
    assert RuleSet.from_disk(tmp_path / name).to_json() == [line]


def test_the_settings_of_joined_files_are_united():
    rules = rule_set(
        {"settings": {"pairs": ["PERSON:ORG"], "entities": {"phone": False, "email": False}}},
        {"tail": "GPE", "settings": {"pairs": ["PERSON:GPE"], "entities": {"email": False}}},
    )
    assert rules.pairing.pairs == ("PERSON:GPE", "PERSON:ORG")
    assert (rules.entity_settings.phone, rules.entity_settings.email) == (True, False)
    with pytest.raises(RelclustError, match="different windows"):
        rule_set({"settings": {"window": 3}}, {"settings": {"window": 9}})
    with pytest.raises(RelclustError, match="not valid"):
        rule_set({"settings": {"windows": 3}})


def test_the_types_that_a_rule_names_are_found_and_paired():
    rules = rule_set({"tail": "DATE"}, {"tail": "phone"})
    assert all(rules.pairing.allows("PERSON", other) for other in ("DATE", "PHONE", "GPE"))
    assert not rules.pairing.allows("ORG", "DATE")
    assert rules.entity_settings.labels == {"PHONE"}
    assert rule_set({}).entity_settings is None


def test_word_lists_are_written_once_and_their_loss_is_noticed():
    settings = {"settings": {"entities": {"terms": {"DRUG": ["velorin"]}}}}
    text = rule_set(settings, settings).to_text()
    assert text.count("velorin") == 1
    backwards = RuleSet.from_text("\n".join(text.splitlines()[::-1]))
    assert backwards.entity_settings.terms == (("DRUG", "velorin"),)
    with pytest.raises(RelclustError, match="put it back"):
        RuleSet.from_text(text.splitlines()[1])


def test_a_rule_may_be_wrapped_over_several_lines():
    wrapped = json.dumps(GOOD, indent=2)
    assert RuleSet.from_text(wrapped).to_json() == [GOOD]
    with pytest.raises(RelclustError, match=r"line 8: not JSON \(.*line 9, column 2\)"):
        RuleSet.from_text(f'{wrapped}\n{{"id": "b",\n label: "x"}}')
