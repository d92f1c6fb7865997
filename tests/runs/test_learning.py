import json
import shutil
import subprocess
import sys
from itertools import product
from zipfile import ZipFile

import pytest
import spacy
from typer.testing import CliRunner

from spacy_relclust import RelclustError, Run
from spacy_relclust.cli.app import app
from spacy_relclust.runs.packaging import build_wheel
from tests.markup import marked_json

NAMES = list(product(["Ada", "Bo", "Cy", "Dag"], ["Norvik", "Tellus", "Orla"]))


def relclust(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    labelled = {pair for names in NAMES for pair in zip(("PERSON", "ORG"), names, strict=True)}
    patterns = [{"label": label, "pattern": name} for label, name in sorted(labelled)]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(folder := tmp_path_factory.mktemp("model"))
    return folder


@pytest.fixture
def records(tmp_path):
    records = [
        marked_json(f"[{person}:PERSON] {verb} [{company}:ORG].", [(0, 1, label)])
        for person, company in NAMES
        for verb, label in (("founded", "founder_of"), ("visited", None), ("left", None))
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    return tmp_path / "in.jsonl"


def test_learning_again_keeps_an_edited_rule(records, model, tmp_path):
    output = tmp_path / "rules.jsonl"
    assert "founder_of-1" in relclust("learn", records, "-o", output, "--model", model)
    (rule,) = lines(output)
    relclust("learn", records, "-o", output, "--model", model)
    assert lines(output) == [rule]
    rule["between"] = [{"LOWER": "created"}]
    output.write_text(json.dumps(rule))
    assert "1 of them yours" in relclust("learn", records, "-o", output, "--model", model)
    assert lines(output)[0] == rule
    assert [line["id"] for line in lines(output)] == ["founder_of-1", "founder_of-2"]


def test_rules_refuse_another_model_unless_it_is_named(records, model, tmp_path):
    rules, moved = tmp_path / "rules.jsonl", shutil.copytree(model, tmp_path / "model")
    relclust("learn", records, "-o", rules, "--model", moved)
    shutil.rmtree(moved)
    arguments = ("extract", records, "-o", tmp_path / "o.jsonl", "--rules", rules)
    with pytest.raises(RelclustError, match="learned with another spaCy pipeline"):
        relclust(*arguments)
    assert "12 relations" in relclust(*arguments, "--model", model)


def test_from_a_run_to_a_wheel_that_agrees_with_extract(records, model, tmp_path):
    run, rules, raw = tmp_path / "run", tmp_path / "rules.jsonl", tmp_path / "raw.jsonl"
    relclust("discover", records, "-o", run, "--model", model, "--no-filter", "--jobs", 1)
    with pytest.raises(RelclustError, match="Name a cluster"):
        relclust("learn", run, "-o", rules)
    with pytest.raises(RelclustError, match="its own documents"):
        relclust("learn", run, "-o", rules, "--window", 3)
    founded = next(cluster.id for cluster in Run(run).clusters() if "found" in cluster.name)
    Run(run).decide(founded, name="founded_by", flip=True)
    printed = relclust("learn", run, "-o", rules)
    assert "rest on cluster verdicts" in printed
    assert "visited" in printed.split("no rule covers")[1]

    text = "Ada and Bo founded Orla. Cy left Tellus."
    raw.write_text(json.dumps({"text": text}))
    relclust("extract", raw, "-o", tmp_path / "o.jsonl", "--rules", rules)
    assert [r["label"] for r in lines(tmp_path / "o.jsonl")[0]["relations"]] == ["founded_by"] * 2

    printed = relclust("package", rules, "-o", tmp_path, "--name", "founders")
    assert 'spacy.load("en_founders")' in printed
    with ZipFile(tmp_path / "en_founders-0.1.0-py3-none-any.whl") as wheel:
        wheel.extractall(tmp_path / "site")
        assert b"Requires-Dist: spacy-relclust" in wheel.read(
            "en_founders-0.1.0.dist-info/METADATA"
        )
    script = f"import spacy; doc = spacy.load('en_founders')({text!r})"
    script += "; print([(r.head, r.tail) for r in doc._.rels])"
    fresh = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path / "site", text=True
    )
    assert fresh.strip() == "[(Orla, Ada), (Orla, Bo)]"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"name": "my-rules"}, "cannot name"), ({"version": "one"}, "not a version"), ({}, "no rule")],
)
def test_what_cannot_be_packaged(tmp_path, options, message):
    (tmp_path / "rules.jsonl").touch()
    with pytest.raises(RelclustError, match=message):
        build_wheel(tmp_path, tmp_path, **options)
