"""The components together, as a spaCy user meets them."""

import subprocess
import sys

import pytest
import spacy

TEXTS = ["Tim Cook visited Germany.", "Ada Park, the founder of Microsoft, lives in Oslo.", ""]
DESCRIBE = "[[repr(r) for r in doc._.rel_candidates] for doc in docs]"


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load("en_core_web_sm")
    for name in ("entities", "candidates", "filter", "tagger"):
        nlp.add_pipe(f"relation_{name}")
    return nlp


def run_python(tmp_path, code):
    script = tmp_path / "script.py"
    script.write_text(code)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def test_a_saved_pipeline_gives_the_same_in_fresh_forked_and_spawned_processes(nlp, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    expected = [[repr(r) for r in doc._.rel_candidates] for doc in nlp.pipe(TEXTS)]
    assert len(expected[0]) == 1
    printed = run_python(
        tmp_path,
        f"""
import multiprocessing, spacy
if __name__ == "__main__":
    nlp = spacy.load({str(tmp_path / "pipeline")!r})
    for method, processes in [("fork", 1), ("fork", 2), ("spawn", 2)]:
        multiprocessing.set_start_method(method, force=True)
        docs = nlp.pipe({TEXTS!r}, n_process=processes, batch_size=1)
        print({DESCRIBE})
""",
    )
    assert printed == [str(expected)] * 3


def test_entry_points_import_nothing_heavy(tmp_path):
    code = """
import sys, spacy
before = set(sys.modules)
spacy.blank("en")
added = {name.partition(".")[0] for name in set(sys.modules) - before}
print("spacy_relclust" in added, added & {"scipy", "sklearn", "pycrfsuite", "torch", "fastapi"})
"""
    assert run_python(tmp_path, code) == ["True set()"]


def test_a_label_that_nothing_marks_is_reported():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Ada"}])
    nlp.add_pipe("relation_candidates", config={"pairs": ["PERSON:COMPANY"]})
    with pytest.warns(UserWarning, match="COMPANY, which no component marks"):
        nlp("Ada founded Norvik.")
