import json
import random
from itertools import product

import pytest

from spacy_relclust import RelclustError
from spacy_relclust.pairing import Pairing
from spacy_relclust.rules import CandidateIndex, Evidence, Example, Rule, learn_rules
from spacy_relclust.rules.rule import count_literals
from tests.markup import marked_doc

FOUNDER, BY_FOUNDER = frozenset({("founder_of", True)}), frozenset({("founder_of", False)})
UNRELATED = frozenset()
NAMES = list(product(["Ada", "Bo", "Cy", "Dag", "Eli"], ["Norvik", "Tellus", "Orla", "Vexa"]))


def candidate(wording, person="Zed", company="Quon"):
    text = wording.translate({ord("P"): f"[{person}:PERSON]", ord("C"): f"[{company}:ORG]"})
    return Pairing()(marked_doc(text))[0]


def examples(wording, facts, count=20, **fields):
    return [Example(candidate(wording, *names), facts, **fields) for names in NAMES[:count]]


def matches(rules, wording):
    return bool(CandidateIndex.of([candidate(wording)]).covered(rules)[0])


@pytest.fixture(scope="module")
def labelled():
    return [
        *examples("P founded C", FOUNDER),
        *examples("P started C", FOUNDER, 9),
        *examples("C, founded by P", BY_FOUNDER),
        *examples("C, sued by P", UNRELATED),
        *examples("P visited C", UNRELATED),
        *examples("P left C", UNRELATED),
    ]


def test_few_short_directed_rules_with_their_evidence(labelled):
    learned = learn_rules(Evidence.of(labelled))
    forward, backward = learned.rules.to_json()
    assert forward["between"] == [{"LEMMA": {"IN": ["found", "start"]}}]
    assert (forward["support"], forward["precision"], forward["basis"]) == (29, 1, "labels")
    assert (backward["head"], backward["first"]) == ("PERSON", "tail")
    assert "founded by" in backward["example"]
    assert all(rule.is_learned and count_literals(rule.given) <= 20 for rule in learned.rules)
    assert [(gain.right, gain.recall) for gain in learned.gains] == [(29, 29 / 49), (20, 1)]
    assert not matches(learned.rules, "P praised C")


def test_the_order_of_the_examples_changes_nothing(labelled):
    shuffled = random.Random(1).sample(labelled, len(labelled))
    texts = {learn_rules(Evidence.of(each)).rules.to_text() for each in (labelled, shuffled)}
    assert len(texts) == 1


@pytest.mark.parametrize("others", [[], examples("P had lunch near C", UNRELATED, 3)])
def test_a_handful_of_examples_gives_a_cautious_rule(others):
    rules = learn_rules(Evidence.of(examples("P founded C", FOUNDER, 3) + others)).rules
    assert matches(rules, "P founded C")
    assert not matches(rules, "P praised C")


def test_rules_reach_beyond_the_wordings_seen():
    adverbs = ["once", "later", "quietly", "soon", "then", "proudly", "also", "first"]
    seen = [
        example
        for adverb in adverbs
        for verb, facts in (("founded", FOUNDER), ("visited", UNRELATED))
        for example in examples(f"P {adverb} {verb} C", facts, 3)
    ]
    assert matches(learn_rules(Evidence.of(seen)).rules, "P reluctantly founded C")


def test_the_precision_asked_for_decides_on_a_doubtful_rule(labelled):
    doubtful = examples("P built C", FOUNDER) + examples("P built C today", FOUNDER)
    doubtful = [e._replace(facts=UNRELATED) if n % 7 == 0 else e for n, e in enumerate(doubtful)]
    evidence = Evidence.of(labelled + doubtful)
    assert matches(learn_rules(evidence, precision=0.6).rules, "P built C")
    strict = learn_rules(evidence, precision=0.97).rules
    assert matches(strict, "P founded C")
    assert not matches(strict, "P built C")


def test_random_labels_give_no_rule():
    chance = random.Random(0)
    words = [a + b for a, b in product("bdfgklm", ["ar", "en", "ix", "ot", "um"])]
    noise = [
        Example(
            candidate(f"P {' '.join(chance.sample(words, 4))} C"),
            FOUNDER if chance.random() < 0.25 else UNRELATED,
        )
        for _ in range(300)
    ]
    learned = learn_rules(Evidence.of(noise))
    assert (len(learned.rules), learned.labels_without_rules) == (0, ["founder_of"])


def test_no_rule_quotes_a_name():
    seen = examples("P and Oslo met C", FOUNDER) + examples("P and Bergen met C", UNRELATED)
    assert "oslo" not in json.dumps(
        [rule.given | {"example": ""} for rule in learn_rules(Evidence.of(seen)).rules]
    )


def test_written_rules_are_kept_and_not_learned_again(labelled):
    line = {"id": "founder_of-1", "label": "founder_of", "contains": [{"LOWER": "founded"}]}
    own = Rule.from_json(line | {"head": "PERSON"})
    rules = learn_rules(Evidence.of(labelled), keep=[own]).rules
    assert rules.to_json()[0] == own.to_json()
    forward = [r.given["between"] for r in rules if r.is_learned and r.head_first]
    assert forward == [[{"LEMMA": "start"}]]


def test_undecided_clusters_are_neither_claimed_nor_forgotten():
    evidence = Evidence.of(
        examples("P founded C", FOUNDER, cluster=0, by_cluster=True)
        + examples("P visited C", None, cluster=1)
        + examples("P sued C", UNRELATED, cluster=2, by_cluster=True)
    )
    learned = learn_rules(evidence)
    assert [rule.given["basis"] for rule in learned.rules] == ["cluster verdicts alone"]
    assert not matches(learned.rules, "P visited C")
    assert [(entry.cluster, entry.size) for entry in learned.uncovered] == [(1, 20)]


def test_nothing_to_learn_from():
    with pytest.raises(RelclustError, match="relclust decide"):
        learn_rules(Evidence.of(examples("P visited C", None, 2)))


def test_a_named_cluster_gives_its_whole_path_while_others_are_undecided(english):
    def parsed(wording, companies):
        text = wording.format(*(f"[{company}:ORG]" for company in companies))
        return Pairing()(marked_doc(text, english))[0]

    pairs = list(product(["Norvik", "Tellus", "Orla", "Vexa"], ["Ixa", "Telmo", "Quon", "Brix"]))
    bought = frozenset({("bought", True)})
    clusters = [
        ("They praised {}'s purchase of {} today.", bought),
        ("Analysts said that {} met {} today.", UNRELATED),
        ("Shares in {} rose while those in {} fell.", None),
    ]
    evidence = Evidence.of(
        Example(parsed(wording, pair), facts, number, facts is not None)
        for number, (wording, facts) in enumerate(clusters)
        for pair in pairs
    )
    (rule,) = learn_rules(evidence).rules.to_json()
    assert rule["path"] == [{"UP": "nsubj", "LEMMA": "purchase"}, {"DOWN": "dobj"}]


def test_a_named_wording_gets_its_rule_though_most_like_it_are_in_no_cluster(english):
    def parsed(wording, count, facts, cluster=None):
        firms = product(["Norvik", "Tellus", "Orla", "Vexa", "Ixa"], ["Telmo", "Quon", "Brix"] * 3)
        texts = [wording.format(f"[{a}:ORG]", f"[{b}:ORG]", n) for n, (a, b) in enumerate(firms)]
        found = [Pairing()(marked_doc(text, english))[0] for text in texts[:count]]
        return [Example(relation, facts, cluster, facts is not None) for relation in found]

    evidence = Evidence.of(
        parsed("Last year {} acquired {} for {} dollars.", 6, frozenset({("bought", True)}), 0)
        + parsed("Last year {} said it agreed to acquire {} for {} dollars.", 30, None)
        + parsed("Last year {} said it agreed to supply {} for {} dollars.", 30, None)
    )
    rules = learn_rules(evidence).rules
    assert evidence.index.covered(rules).tolist() == [True] * 36 + [False] * 30
    assert not any("unless" in rule.given for rule in rules)


def test_an_auxiliary_does_not_stand_in_for_the_verbs():
    seen = [
        *examples("C was started by P", BY_FOUNDER),
        *examples("C was founded by P", BY_FOUNDER),
        *examples("C slept while P", UNRELATED),
    ]
    rules = learn_rules(Evidence.of(seen)).rules
    assert matches(rules, "C was started by P") and matches(rules, "C was founded by P")
    assert not matches(rules, "C was suing P")


def test_no_rule_quotes_an_address():
    seen = examples("P ada@norvik.example C", FOUNDER) + examples("P or C", UNRELATED)
    lines = [rule.given | {"example": ""} for rule in learn_rules(Evidence.of(seen)).rules]
    assert "@" not in json.dumps(lines)


@pytest.mark.parametrize("is_ruled_out", [False, True])
def test_verbs_that_share_one_rule_share_the_others(english, is_ruled_out):
    def parsed(wording, facts):
        firms = product(["Norvik", "Tellus", "Orla"], ["Telmo", "Quon", "Brix"])
        texts = [wording.format(f"[{a}:ORG]", f"[{b}:ORG]") for a, b in firms]
        return [Example(Pairing()(marked_doc(text, english))[0], facts) for text in texts]

    buyer_first, buyer_last = frozenset({("deal", True)}), frozenset({("deal", False)})
    unseen = parsed("Last year {} was bought by {} for cash.", UNRELATED)
    seen = [
        *parsed("Last year {} acquired {} for cash.", buyer_first),
        *parsed("Last year {} bought {} for cash.", buyer_first),
        *parsed("Last year {} was acquired by {} for cash.", buyer_last),
        *parsed("Last year {} met {} for talks.", None),
        *unseen * is_ruled_out,
    ]
    rules = learn_rules(Evidence.of(seen)).rules
    assert Evidence.of(unseen).index.covered(rules).any() != is_ruled_out
