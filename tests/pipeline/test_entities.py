import pickle

import pytest
import spacy

from spacy_relclust import RelclustError

TEXT = "The CFO takes aspirin: 713-555-0142, cfo@example.org"


def labels(nlp):
    return [entity.label_ for entity in nlp(TEXT).ents]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("relation_entities", config=config)
    return nlp


def test_needs_no_patterns_and_no_model():
    assert labels(pipeline()) == ["POSITION", "PHONE", "EMAIL"]
    assert labels(pipeline(position=False, email=False)) == ["PHONE"]


def test_a_saved_pipeline_needs_no_outside_file(tmp_path):
    terms = tmp_path / "drugs.txt"
    terms.write_bytes("\ufeffaspirin\r\n\r\n".encode())
    nlp = pipeline(terms={"DRUG": str(terms)})
    nlp.to_disk(tmp_path / "saved")
    terms.unlink()
    for twin in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        assert labels(twin) == ["POSITION", "DRUG", "PHONE", "EMAIL"]


@pytest.mark.parametrize(
    ("line", "message"),
    [("{", "line 2: expected JSON"), ('{"label": "A", "pattern": [{"NO": 1}]}', "line 2: not a")],
)
def test_a_bad_pattern_names_its_line(tmp_path, line, message):
    (tmp_path / "p.jsonl").write_text('{"label": "A", "pattern": "a"}\n' + line)
    with pytest.raises(RelclustError, match=message):
        labels(pipeline(patterns=str(tmp_path / "p.jsonl")))


@pytest.mark.parametrize(("data", "message"), [(b"\xff", "corrupt"), (b'{"version": 2}', "newer")])
def test_saved_settings_are_checked(data, message):
    with pytest.raises(RelclustError, match=message):
        pipeline().get_pipe("relation_entities").from_bytes(data)
