import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_relclust.runs.attachment import attach, describe_content
from spacy_relclust.runs.decisions import ClusterDecision
from spacy_relclust.runs.partition import Partition, StoredCluster


def partition(labels, contexts=None, flipped=None, prefix="old"):
    """Relation i has key i, and its own context unless `contexts` says otherwise."""
    labels = np.array(labels)
    count = len(labels)
    sizes = np.bincount(labels + 1)[1:]
    return Partition(
        generation="",
        clusters=[StoredCluster(f"{prefix}{i}", n, n, ["A", "B"], []) for i, n in enumerate(sizes)],
        keys=np.arange(count),
        contexts=10_000 + np.array(range(count) if contexts is None else contexts),
        counts=np.ones(count, dtype=int),
        head_first=np.ones(count, dtype=bool),
        labels=labels,
        flipped=np.array(flipped or [False] * count),
        signature_ids=np.zeros(count, dtype=int),
        signatures=[""],
    )


def named(old, cluster, label, flip=False):
    name = old.clusters[cluster].name
    content = describe_content(old, cluster, flip)
    return ClusterDecision(label, False, flip, name, ["A", "B"], *content)


def test_both_parts_of_a_split_keep_the_name_and_say_so():
    decision = named(partition([0] * 10), 0, "x")
    verdicts = attach([decision], partition([0] * 6 + [1] * 4, prefix="new")).verdicts
    assert [(v.label, v.note) for v in verdicts] == [("x", "split from 'old0', now 2 clusters")] * 2


def test_a_merge_of_different_names_is_a_conflict_until_decided_again():
    old, new = partition([0] * 6 + [1] * 4), partition([0] * 10, prefix="new")
    decisions = [named(old, 0, "x"), named(old, 1, "y")]
    (verdict,) = attach(decisions, new).verdicts
    assert (verdict.state, verdict.label) == ("conflict", None)
    assert "named x, named y" in verdict.note
    settled = attach([*decisions, named(new, 0, "z")], new)
    assert (settled.verdicts[0].label, settled.detached) == ("z", [])


def test_a_small_cluster_does_not_name_the_large_one_that_swallows_it():
    decision = named(partition([0] * 5 + [1] * 95), 0, "x")
    attachment = attach([decision], partition([0] * 100, prefix="new"))
    assert attachment.verdicts[0].label is None
    assert attachment.verdicts[0].note == "5 of its 100 relations were named x"
    assert attachment.detached == [decision]


def test_direction_holds_when_a_cluster_turns_round():
    flipped = [False, False, False, True]
    decision = named(partition([0] * 4, flipped=flipped), 0, "x")
    turned = partition([0] * 4, flipped=[not f for f in flipped], prefix="new")
    assert attach([decision], turned).verdicts[0].flip


@given(
    st.lists(st.tuples(st.integers(-1, 3), st.integers(0, 4), st.booleans()), min_size=1),
    st.lists(st.tuples(st.integers(0, 3), st.sampled_from("xyz"), st.booleans())),
)
def test_with_nothing_changed_each_cluster_has_just_its_latest_decision(relations, choices):
    labels, contexts, flipped = map(list, zip(*relations, strict=True))
    current = partition(labels, contexts, flipped)
    choices = [choice for choice in choices if choice[0] in labels]
    attachment = attach([named(current, *choice) for choice in choices], current)
    latest = {cluster: (label, flip, None) for cluster, label, flip in choices}
    assert [(v.label, v.flip, v.note) for v in attachment.verdicts] == [
        latest.get(cluster, (None, False, None)) for cluster in range(len(current.clusters))
    ]
    assert attachment.detached == []
