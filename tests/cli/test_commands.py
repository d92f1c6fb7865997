"""The commands, called as a user calls them."""

import csv
import gzip
import json
import subprocess
import sys

import pytest
import spacy

from spacy_relclust.cli.app import main
from tests.markup import marked_json
from tests.runs.corpus import FIRMS, PEOPLE, documents, facts


@pytest.fixture
def relclust(capsys, monkeypatch, tmp_path):
    """Runs a command line in an empty folder, and returns its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def call(line):
        monkeypatch.setattr(sys, "argv", ["relclust", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return call


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def discovered(relclust, tmp_path, toy_model):
    write(tmp_path / "in.jsonl", documents(60))
    code, output, _ = relclust(f"discover in.jsonl -o run --model {toy_model} --no-filter")
    assert code == 0
    return output


def test_discover_prints_the_funnel_and_the_clusters(discovered, tmp_path):
    lines = [line.split() for line in discovered.splitlines()]
    assert ["candidates", "180"] in lines
    assert any(line[2:4] == ["ORG:PERSON", "hired"] for line in lines)
    assert "works for" in (tmp_path / "run/report.html").read_text()


def test_from_decisions_to_rules_to_new_text(discovered, relclust, tmp_path, toy_model):
    ids = {c["name"]: c["id"] for c in json.loads(relclust("clusters run --json")[1])}
    members = json.loads(relclust(f"clusters run {ids['hired']} --json")[1])
    assert {member["between"] for member in members} == {" hired "}
    assert (
        "works_for (flipped)" in relclust(f"decide run {ids['hired']} --name works_for --flip")[1]
    )
    relclust(f"decide run {ids['works for']} --name works_for")
    relclust(f"decide run {ids['sued']} {ids['founded']} --reject")

    _, _, notes = relclust("export run -o facts.csv")
    assert "in rejected clusters are left out" in notes
    with (tmp_path / "facts.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert rows and all(row["head"] in PEOPLE and row["tail"] in FIRMS for row in rows)

    assert relclust("learn run -o rules.jsonl")[0] == 0
    with gzip.open(tmp_path / "new.txt.gz", "wt") as file:
        file.write("Norvik hired Bo Lind. Ada Park sued Norvik.")
    relclust(f"extract new.txt.gz -o out.jsonl --rules rules.jsonl --model {toy_model}")
    assert facts(read(tmp_path / "out.jsonl")) == [("Bo Lind", "works_for", "Norvik")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("discover broken.jsonl -o run", "broken.jsonl:2"),
        ("discover missing.jsonl -o run", "missing.jsonl"),
        ("discover empty.jsonl -o run", "no documents"),
        ("extract in.jsonl -o out.csv --rules empty.jsonl", "holds no rules"),
        ("discover in.jsonl -o in.jsonl", "not a run"),
        ("discover in.jsonl -o run --pairs PERSON", "PERSON:ORG"),
        ("discover in.jsonl -o run --pairs PERSON:FIRM", "Nothing marks FIRM"),
        ("discover in.jsonl -o run --terms drugs.txt", "LABEL=FILE"),
        ("discover in.jsonl -o run --model no_such_model", "no_such_model"),
        ("discover in.jsonl -o run --method kmeans", "signature, markov, semantic"),
        ("discover in.jsonl -o run --preset li", "li2011"),
        ("extract in.jsonl -o in.jsonl", "destroy an input"),
        ("export run -o run/decisions.jsonl", "destroy an input"),
        ("export run -o out.doc", ".jsonl"),
        ("clusters elsewhere", "not a run"),
        ("decide run 0 99 --reject", "no cluster 99"),
        ("decide run 0", "Nothing was decided"),
        ("evaluate in.jsonl", "Nothing is labelled"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(discovered, relclust, tmp_path, line, cause):
    (tmp_path / "broken.jsonl").write_text('{"text": "fine"}\n{"text": \n')
    (tmp_path / "empty.jsonl").write_text("")
    before = relclust("export run -o -"), (tmp_path / "in.jsonl").read_text()
    code, _, errors = relclust(line)
    (error,) = [row for row in errors.splitlines() if not row.startswith("Note: ")]
    assert code == 1
    assert error.startswith("Error: ") and cause in error
    assert (relclust("export run -o -"), (tmp_path / "in.jsonl").read_text()) == before


def test_a_run_with_no_clusters_says_why(relclust, tmp_path, toy_model):
    (tmp_path / "in.txt").write_text("Ada Park slept.")
    output = relclust(f"discover in.txt -o run --model {toy_model} --no-filter")[1]
    assert "no two wanted entities" in output


def test_text_reaches_the_terminal_as_text(relclust, tmp_path, toy_model):
    write(tmp_path / "in.jsonl", [{"text": "Ada Park sued Norvik [/bold] \x1b[2J today."}])
    relclust(f"discover in.jsonl -o run --model {toy_model} --no-filter")
    output = relclust("clusters run --orphans")[1]
    assert "[/bold]" in output and "\x1b" not in output


def test_evaluate_scores_pairs_and_clusters(relclust, tmp_path, toy_model):
    labelled = [
        marked_json(f"[{person}:PERSON] {verb} [Norvik:ORG].", [(0, 1, label)])
        for person in PEOPLE
        for verb, label in [("founded", "founder"), ("sued", "foe"), ("ignored", None)]
    ]
    write(tmp_path / "gold.jsonl", labelled)
    plain = f"--model {toy_model} --no-filter"
    scores = json.loads(relclust(f"evaluate gold.jsonl {plain} --json")[1])
    assert (scores["precision"], scores["recall"]) == (pytest.approx(2 / 3), 1)
    assert scores["end_to_end"]["true_positives"] == 30
    assert "false positive" in relclust(f"evaluate gold.jsonl {plain}")[1]

    relclust(f"discover gold.jsonl -o run {plain} --listed-pairs")
    scores = json.loads(relclust("evaluate gold.jsonl --run run --json")[1])
    assert scores["reliability"]["reliable_share"] == scores["agreement"]["bcubed_f1"] == 1
    assert "reliable share" in relclust("evaluate gold.jsonl --run run")[1]


def test_help_imports_neither_spacy_nor_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_relclust", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "discover" in done.stdout and "typer" in imported
    assert not imported & {"spacy", "numpy"}


def test_a_trained_pipeline_keeps_its_threshold_and_stays_out_of_rules(
    relclust, tmp_path, toy_model
):
    labelled = [
        marked_json(f"[{person}:PERSON] {verb} [{firm}:ORG].", [(0, 1, label)])
        for person, firm in zip(PEOPLE, FIRMS, strict=False)
        for verb, label in (("founded", "founder_of"), ("slept, unlike", None))
    ]
    write(tmp_path / "in.jsonl", labelled)
    assert relclust(f"train in.jsonl -o trained --model {toy_model} --threshold 0.83")[0] == 0
    assert spacy.load(tmp_path / "trained").get_pipe("relation_tagger").threshold == 0.83
    assert relclust("learn in.jsonl -o rules.jsonl --model trained")[0] == 0
    assert read(tmp_path / "rules.jsonl")[0]["settings"]["model"] == toy_model


def test_a_name_in_use_directs_a_cluster_and_reaches_the_report(discovered, relclust, tmp_path):
    ids = {c["name"]: c["id"] for c in json.loads(relclust("clusters run --json")[1])}
    relclust(f"decide run {ids['works for']} --name employee_of")
    assert "(flipped)" in relclust(f"decide run {ids['hired']} --name employee_of")[1]
    assert "(flipped)" not in relclust(f"decide run {ids['hired']} --no-flip")[1]
    assert "(flipped)" not in relclust(f"decide run {ids['founded']} --name employee_of")[1]
    assert "employee_of" in (tmp_path / "run/report.html").read_text()


def test_extract_does_not_read_its_own_output(relclust, tmp_path, toy_model):
    write(tmp_path / "in.jsonl", documents(3))
    for _ in range(2):
        code, output, errors = relclust(f"extract . -o out.jsonl --model {toy_model} --no-filter")
        assert (code, errors) == (0, "")
        assert "from 3 documents" in output
