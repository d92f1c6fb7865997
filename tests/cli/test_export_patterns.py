"""`relclust export RULES.jsonl`."""

import json

import pytest
from spacy.matcher import Matcher
from typer.testing import CliRunner

from spacy_relclust import RelclustError
from spacy_relclust.cli.app import app
from tests.markup import marked_doc

RULES = {
    "words": {"between": [{"LOWER": "founded"}]},
    "path": {"path": [{"UP": "nsubj", "LEMMA": "found"}, {"DOWN": "dobj"}]},
    "gap": {"path": [{"OP": "*"}, {"DOWN": "dobj"}]},
}


@pytest.fixture
def export(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    lines = [json.dumps({"id": name, "label": "x", **rule}) for name, rule in RULES.items()]
    (tmp_path / "rules.jsonl").write_text("\n".join(lines))
    (tmp_path / "gap.jsonl").write_text(lines[-1])
    return lambda line: CliRunner().invoke(app, f"export {line}", catch_exceptions=False)


def test_the_file_feeds_a_matcher_and_names_what_is_left_out(export, tmp_path):
    result = export("rules.jsonl -o patterns.json")
    assert "gap is left out: its path has a gap" in result.output
    assert "1 Matcher and 1 DependencyMatcher patterns, from 3 rules" in result.output
    text = (tmp_path / "patterns.json").read_text()
    assert text in export("rules.jsonl -o -").output
    patterns = json.loads(text)
    assert list(patterns["inexpressible"]) == ["gap"]
    doc = marked_doc("Then [Ada:PERSON] founded [Norvik:ORG].")
    matcher = Matcher(doc.vocab, validate=True)
    matcher.add("x", [entry["pattern"] for entry in patterns["matcher"]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["Ada founded Norvik"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rules.jsonl -o rules.jsonl", "destroy an input"),
        ("rules.jsonl -o patterns.csv", "patterns.json"),
        ("rules.jsonl -o patterns.json --rejected", "for a run"),
        ("gap.jsonl -o patterns.json", "no rule that a plain matcher"),
    ],
)
def test_bad_input_writes_nothing(export, tmp_path, line, cause):
    with pytest.raises(RelclustError, match=cause):
        export(line)
    assert not list(tmp_path.glob("patterns*"))
