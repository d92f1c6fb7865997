import pytest

from spacy_relclust.record import Record
from spacy_relclust.rules import Rule
from spacy_relclust.runs.browse import Browser
from spacy_relclust.runs.learning import learn_from_run
from spacy_relclust.runs.workbench import Workbench, first_draft
from tests.explorer.corpus import documents, make_run


@pytest.fixture
def run(tmp_path):
    return make_run(tmp_path)


def rule(*words, **fields):
    between = [{"LOWER": {"IN": list(words)}}]
    return Rule.from_json({"label": "founder_of", "between": between, **fields})


def sizes(matches):
    return len(matches.true), len(matches.false), len(matches.undecided), matches.marked


def test_matches_follow_the_decisions(run):
    workbench, broad = Workbench(run), rule("founded", "sued", "advises", "and")
    # The list item was rejected by the filter, and the duplicate counts once.
    assert sizes(workbench.matches(broad)) == (0, 0, 70 + 20 + 6 + 1, 0)
    run.decide(0, name="founder_of")
    run.decide(2, name="sued")
    run.decide(3, reject=True)
    run.judge(run.members(0)[0].candidate_id, "false")
    assert sizes(workbench.matches(broad)) == (69, 27, 1, 1)
    assert sizes(workbench.matches(rule("founded", first="tail"))) == (0, 70, 0, 1)


def test_labels_outweigh_a_cluster_verdict(run):
    gold = Browser(run, [Record.from_json(documents()[5] | {"exhaustive": True})]).gold
    run.decide(0, name="founder_of")
    assert sizes(Workbench(run, gold).matches(rule("founded"))) == (69, 1, 0, 1)


def test_coverage_follows_thresholds_and_a_new_discover(run, tmp_path):
    workbench = Workbench(run)
    unless_bread = rule("sued", negative=True, after=[{"LOWER": "to"}, {"LOWER": "bake"}])
    rules = [rule("founded", "sued", "and"), unless_bread]
    assert workbench.coverage(rules) == [1, 0, 0.5, 0]
    run.rethreshold(min_size=25)
    assert workbench.coverage(rules) == [1, 0]
    make_run(tmp_path, documents()[70:])
    assert workbench.coverage(rules) == [0, 0.5, 0]


def test_proposals_are_those_of_learn(run):
    workbench = Workbench(run)
    workbench.coverage([])  # reads the candidates before there is any decision
    run.decide(0, name="founder_of")
    run.decide(1, name="founder_of", flip=True)
    run.decide(2, reject=True)
    proposed = workbench.propose().rules
    assert proposed.to_json() == learn_from_run(run).rules.to_json()
    assert workbench.coverage(proposed)[:3] == [1, 1, 0]


def test_a_first_draft_matches_its_cluster(run):
    run.decide(1, name="founder_of", flip=True)
    draft = first_draft(run, 1)
    assert (draft["head"], draft["tail"], draft["first"]) == ("PERSON", "ORG", "tail")
    assert sizes(Workbench(run).matches(Rule.from_json(draft))) == (30, 0, 0, 0)
