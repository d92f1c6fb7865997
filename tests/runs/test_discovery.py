import sqlite3
from dataclasses import replace

import pytest
from filelock import FileLock

from spacy_relclust import Clustering, RelclustError, Run, SignatureClusterer, discover
from spacy_relclust.runs import discovery
from tests.markup import marked_json
from tests.runs.corpus import PEOPLE, cluster_named, documents, facts, save_pipeline


def test_each_wording_gets_a_cluster(run):
    assert {(c.name, *c.types) for c in run.clusters()} == {
        ("founded", "PERSON", "ORG"),
        ("works for", "PERSON", "ORG"),
        ("sued", "PERSON", "ORG"),
        ("hired", "ORG", "PERSON"),
    }
    assert sum(c.mentions for c in run.clusters()) == run.summary().candidates == 180


def test_duplicates_are_collapsed_but_keep_every_source(tmp_path, toy):
    texts = ["Ada Park founded Norvik."] * 2 + [
        "Then Ada Park  FOUNDED Norvik.",
        "Bo Lind sued Holdal.",
    ]
    run = discover(texts, tmp_path / "run", toy)
    assert sorted(member.count for member in run.members(-1)) == [1, 3]
    assert run.summary().annotated == 3
    assert [(r["id"], len(r["relations"])) for r in run.records()] == [(i, 1) for i in "1234"]


def test_output_keeps_the_users_fields_and_entities(tmp_path, toy):
    given = marked_json("[Oslo:] is in [Norway:country], said [nobody:x].", id=7, source="atlas")
    given["entities"].reverse()
    given["relations"] = [{"head": 1, "tail": 2, "label": "never read"}]
    (record,) = discover([given], tmp_path / "run", replace(toy, listed_pairs=True)).records()
    assert {**record, "relations": None} == {**given, "relations": None}
    assert facts([record]) == [("Norway", "related", "Oslo")]
    assert record["relations"][0]["cluster"] is None


def test_the_order_of_the_input_changes_nothing(run, tmp_path, toy):
    other = discover(documents(60)[::-1], tmp_path / "other", toy)
    assert other.clusters() == run.clusters()
    assert list(other.records())[::-1] == list(run.records())


def test_only_new_documents_are_annotated(run, tmp_path, toy):
    more = documents(60) + documents(7, seed=1)
    assert discover(more, run.path, toy).summary().annotated == 7
    assert list(run.records()) == list(discover(more, tmp_path / "fresh", toy).records())
    assert discover(more, run.path, toy).summary().annotated == 0
    fewer = discover(more, run.path, toy, Clustering(n_clusters=2)).summary()
    assert (fewer.annotated, fewer.clusters) == (0, 2)


def test_a_changed_text_or_model_is_never_served_stale(tmp_path, toy):
    settings = replace(toy, model=save_pipeline(tmp_path / "model"))

    def found(text):
        return facts(discover([{"id": "a", "text": text}], tmp_path / "run", settings).records())

    assert found("Ada Park founded Norvik.") == [("Ada Park", "related", "Norvik")]
    assert found("Ada Park founded Holdal.") == [("Ada Park", "related", "Holdal")]
    save_pipeline(tmp_path / "model", people=["Park"])
    assert found("Ada Park founded Holdal.") == [("Park", "related", "Holdal")]


def test_documents_that_left_the_input_are_counted_and_forgotten(run, toy):
    summary = discover(documents(50), run.path, toy).summary()
    assert "10 documents of the previous run are no longer in it" in summary.notes
    assert run.store.value("SELECT count(*) FROM texts") == 50


def test_a_sample_is_reused_by_the_full_run_and_does_not_undo_it(tmp_path, toy):
    def summary(sample):
        result = discover(documents(60), tmp_path / "run", toy, sample=sample).summary()
        return result.documents, result.annotated

    assert [summary(n) for n in (10, None, 20, None)] == [(10, 10), (60, 50), (20, 0), (60, 0)]


def test_bad_input_leaves_a_run_as_it_was_and_makes_none(run, tmp_path, toy):
    before = list(run.records())
    for folder in (run.path, tmp_path / "new"):
        with pytest.raises(RelclustError, match='document 4: no "text"'):
            discover([*documents(3, seed=5), {"body": "x"}], folder, toy)
    assert list(Run(run.path).records()) == before
    assert not (tmp_path / "new").exists()


def test_a_folder_that_is_not_a_run_is_never_written(tmp_path, toy):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(RelclustError, match="not a run"):
        discover(documents(3), tmp_path, toy)
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_a_second_writer_is_refused(run, toy):
    with FileLock(run.path / ".discover.lock"), pytest.raises(RelclustError, match="Another"):
        discover(documents(3), run.path, toy)


def test_a_damaged_or_newer_database_says_what_to_do(run):
    run.close()
    database = run.path / "run.sqlite"
    connection = sqlite3.connect(database)
    connection.execute("PRAGMA user_version = 2")
    connection.close()
    with pytest.raises(RelclustError, match="Upgrade"):
        Run(run.path)
    database.write_bytes(b"junk" * 2000)
    with pytest.raises(RelclustError, match="Delete that file"):
        Run(run.path)


def test_an_option_of_another_method_is_refused(tmp_path, toy):
    with pytest.raises(RelclustError, match="inflation is an option of markov"):
        discover(documents(3), tmp_path / "run", toy, Clustering(inflation=3.0))


def test_new_thresholds_equal_a_fresh_run_and_hold_for_the_next_reader(run, tmp_path, toy):
    least = run.clusters()[1].size
    run.rethreshold(min_size=least)
    fresh = discover(documents(60), tmp_path / "fresh", toy, Clustering(min_size=least))
    assert Run(run.path).clusters() == fresh.clusters()
    assert len(fresh.clusters()) < 4
    assert len(Run(run.path).signature_clusterer().clusters_) == len(fresh.clusters())


def test_candidates_come_back_on_their_docs_with_the_decisions(run):
    hired = cluster_named(run, "hired")
    run.decide(hired.id, name="works_for", flip=True)
    decided = [c for c in run.judged_candidates() if c.facts is not None]
    assert len(decided) == hired.mentions
    assert {(c.relation.context.text, c.facts, c.by_cluster) for c in decided} == {
        ("hired", frozenset({("works_for", False)}), True)
    }
    labelled = facts(record.to_json() for record in run.labelled_records())
    assert len(labelled) == hired.mentions
    assert all(head in PEOPLE and label == "works_for" for head, label, _ in labelled)
    assert list(run.labelled_records(by_cluster=False)) == []


def test_semantic_types_cover_every_pair_that_a_record_singles_out(tmp_path, toy, monkeypatch):
    monkeypatch.setattr(discovery, "make_clusterer", lambda *_: SignatureClusterer())
    records = [
        marked_json("We saw [Oslo:GPE] and [Bergen:GPE]."),
        marked_json("We saw [Rome:GPE], [Bari:GPE] and [Pisa:GPE]."),
    ]
    settings = replace(toy, filter=True)
    for method, expected in [("semantic", [("Oslo", "related", "Bergen")]), ("signature", [])]:
        run = discover(records, tmp_path / "run", settings, Clustering(method))
        assert facts(run.records()) == expected
