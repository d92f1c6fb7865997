from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_relclust import Clustering, RelclustError, Run, discover
from tests.runs.corpus import PEOPLE, cluster_named, documents, facts


def states(run):
    return {c.name: (c.state, c.label, c.flip) for c in run.clusters() if c.state != "undecided"}


@pytest.fixture
def decided(run):
    run.decide(cluster_named(run, "hired").id, name="works_for", flip=True)
    run.decide(cluster_named(run, "works for").id, name="works_for")
    run.decide(cluster_named(run, "sued").id, reject=True)
    return run


def test_decisions_name_direct_and_remove_relations(decided):
    found = facts(decided.records())
    assert {label for _, label, _ in found} == {"works_for", "related"}
    assert all(head in PEOPLE for head, _, _ in found)
    assert len(found) == 180 - cluster_named(decided, "sued").mentions
    assert len(facts(decided.records(rejected=True))) == 180


@pytest.mark.parametrize("corpus", [documents(400), documents(60, seed=9), documents(40)])
def test_decisions_survive_other_documents(decided, toy, corpus):
    expected = states(decided)
    assert states(discover(corpus, decided.path, toy)) == expected
    assert len(expected) == 3


def test_decisions_survive_the_loss_of_the_database_and_another_method(decided, toy):
    expected = sorted(facts(decided.records()))
    decided.close()
    (decided.path / "run.sqlite").unlink()
    rebuilt = discover(documents(60), decided.path, toy, Clustering("markov"))
    assert sorted(facts(rebuilt.records())) == expected


def test_a_decision_with_no_cluster_waits_for_it(decided, toy):
    expected = states(decided)
    decided.rethreshold(min_size=1000)
    assert len(decided.detached_decisions()) == 3
    decided.rethreshold(min_size=5)
    assert states(decided) == expected
    assert decided.detached_decisions() == []


def test_name_and_flip_add_up_in_either_order_and_undo_steps_back(run):
    run.decide(0, flip=True)
    run.decide(0, name="x")
    run.decide(0, reject=True)
    seen = []
    for _ in range(3):
        cluster = run.clusters()[0]
        seen.append((cluster.state, cluster.label, cluster.flip))
        run.undo()
    assert seen == [("rejected", None, False), ("named", "x", True), ("undecided", None, True)]
    with pytest.raises(RelclustError, match="no such decision"):
        run.undo()


def test_a_verdict_on_a_candidate_outweighs_its_cluster(decided):
    sued = decided.members(cluster_named(decided, "sued").id)[0]
    hired = decided.members(cluster_named(decided, "hired").id)[0]
    decided.judge(sued.candidate_id, "true", label="sued")
    decided.judge(hired.candidate_id, "entity_error")
    own = set(facts(record.to_json() for record in decided.labelled_records(by_cluster=False)))
    assert own == {(sued.head, "sued", sued.tail), (hired.head, None, hired.tail)}


def test_writers_at_once_lose_nothing(run):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: Run(run.path).decide(n, name=f"label{n}"), range(4)))
    assert [c.label for c in run.clusters()] == [f"label{n}" for n in range(4)]


def test_a_cluster_number_from_before_reclustering_is_refused(run):
    with run.reading() as view:
        generation = view.partition.generation
    run.rethreshold(min_size=2)
    with pytest.raises(RelclustError, match="have changed"):
        run.decide(0, name="x", generation=generation)


@pytest.mark.parametrize("line", ["{", '{"version": 2}', '{"version": 1, "kind": "cluster"}'])
def test_a_broken_line_is_named(decided, line):
    with (decided.path / "decisions.jsonl").open("a") as file:
        file.write(line + "\n")
    with pytest.raises(RelclustError, match=r"decisions\.jsonl:4: not a decision"):
        decided.clusters()
