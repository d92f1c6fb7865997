import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.util import load_config
from typer.testing import CliRunner

from spacy_relclust.annotation.settings import Settings
from spacy_relclust.cli.app import app
from spacy_relclust.errors import RelclustError
from spacy_relclust.record import Record
from spacy_relclust.tagging.fitting import Truth
from spacy_relclust.training.pipeline import check_replaceable, train_pipeline
from spacy_relclust.training.reader import create_records_reader, examples_from
from tests.markup import BLANK, marked_doc, marked_json
from tests.toy_relations import toy_json

CONFIGS = Path(__file__).parents[2] / "configs"


def records(rows):
    return [Record.from_json(row) for row in rows]


def verdicts(tagger, nlp=None):
    markup = "[Ida Moss:PERSON] zorped [Fenwick:ORG]. [Ida Moss:PERSON] blicked [Fenwick:ORG]."
    return [c.rejected_by for c in tagger(marked_doc(markup, nlp))._.rel_candidates]


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    path = tmp_path_factory.mktemp("labelled") / "train.jsonl"
    srsly.write_jsonl(path, toy_json(80))
    return path


@pytest.fixture
def blank_model(tmp_path):
    def save(lang):
        spacy.blank(lang).to_disk(tmp_path / lang)
        return Settings(model=str(tmp_path / lang))

    return save


def test_the_command_writes_a_pipeline_that_a_fresh_process_loads(labelled, tmp_path, english):
    output = tmp_path / "model"
    result = CliRunner().invoke(app, ["train", str(labelled), "-o", str(output)])
    assert "Trained on 80 pairs, 40 of them related" in result.output
    check_replaceable(output)
    code = f"import spacy; print(spacy.load({str(output)!r})('Tim Cook zorped Apple.')._.rels)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "Tim Cook" in loaded.stdout, loaded.stderr
    tagger = BLANK.create_pipe("relation_tagger").from_disk(output / "relation_tagger")
    assert verdicts(tagger, english) == verdicts(tagger) == [None, "tagger"]

    (output / "notes.txt").write_text("mine")
    for path in (output, output / "notes.txt", tmp_path):
        with pytest.raises(RelclustError, match="Choose another"):
            check_replaceable(path)


def test_another_language_and_no_parser_in_any_order(blank_model):
    settings, rows = blank_model("de"), toy_json(40)
    first, second = (train_pipeline(records(r), settings).tagger for r in (rows, rows[::-1]))
    assert first.weights.lang == "de"
    assert first.to_bytes() == second.to_bytes()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no labelled pairs"),
        ([{"text": "Nothing is labelled."}], "no labelled pairs"),
        (toy_json(6)[::2], "needs unrelated"),
        (toy_json(6)[1::2], "needs related"),
    ],
)
def test_no_examples_or_one_class(blank_model, rows, message):
    with pytest.raises(RelclustError, match=message):
        train_pipeline(records(rows), blank_model("en"))


def test_counts_what_it_used_and_skipped(blank_model):
    wrong = marked_json("[The:PERSON] zorped [Norvik:ORG].", [(0, 1, None)])
    wrong["relations"][0]["entity_error"] = True
    apart = marked_json("[Ada:PERSON] left. [Brixa:ORG] won.", [(0, 1, "x")], exhaustive=True)
    rows = [*toy_json(4), wrong, apart, {"text": "Bare."}]
    trained = train_pipeline(records(rows), blank_model("en"), from_scratch=True)
    assert trained.pairs == {Truth.RELATED: 2, Truth.UNRELATED: 2, Truth.ENTITY_ERROR: 1}
    assert sorted(trained.problems.values()) == [1, 1]


@pytest.mark.parametrize("name", ["train.cfg", "assemble.cfg"])
def test_configs_train_and_score(labelled, name):
    paths = {"paths.train": str(labelled)}
    if name == "train.cfg":
        config = load_config(CONFIGS / name, overrides=paths | {"paths.dev": str(labelled)})
        nlp = init_nlp(config)
    else:
        config = load_config(CONFIGS / name, overrides=paths, interpolate=True)
        nlp = spacy.util.load_model_from_config(config, auto_fill=True)
        with nlp.select_pipes(enable="relation_tagger"):
            nlp.initialize()
    assert nlp.evaluate(list(create_records_reader(labelled)(nlp)))["rel_f"] == 1


def test_a_pair_that_never_became_a_candidate_counts_as_missed():
    row = marked_json("[Ada:PERSON] left. [Brixa:ORG] won.", [(0, 1, "x")], exhaustive=True)
    (example,) = examples_from(records([row]), BLANK)
    assert [(r.head.text, r.tail.text) for r in example.reference._.rels] == [("Ada", "Brixa")]
    assert not example.predicted._.rel_candidates


def test_initialize_keeps_the_shipped_weights_unless_it_gets_examples():
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("relation_tagger")
    shipped = tagger.weights
    nlp.initialize()
    assert tagger.weights is shipped
    doc = marked_doc("[Ada:PERSON] met [Ben:PERSON].")
    with pytest.raises(RelclustError, match="needs related"):
        nlp.initialize(lambda: [Example(doc, doc)])
