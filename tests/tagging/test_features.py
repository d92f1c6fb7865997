import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_relclust.pairing import Pairing
from spacy_relclust.relation import Relation
from spacy_relclust.tagging.batch import Batch
from spacy_relclust.tagging.features import Features
from spacy_relclust.tagging.layout import Layout
from spacy_relclust.tagging.paths import find_paths
from spacy_relclust.tagging.weights import shipped_weights
from tests.markup import BLANK, marked_doc


def batch_of(doc):
    return Batch([(doc, Pairing().find(doc)[0])])


def described(sequences):
    return [
        block.describe(template, row)
        for block in sequences.blocks
        for template in range(len(block.templates))
        for row in range(len(block.sequence))
    ]


@given(st.data())
def test_paths_match_a_walk_through_the_tree(data):
    size = data.draw(st.integers(2, 20))
    heads = [data.draw(st.integers(0, max(0, i - 1))) for i in range(size)]
    doc = Doc(BLANK.vocab, ["x"] * size, heads=heads, deps=["dep"] * size)
    source, target = np.indices((size, size)).reshape(2, -1)
    paths = find_paths(Batch([(doc, [Relation(doc[:1], doc[1:2])])]), source, target)
    for number, (a, b) in enumerate(zip(source, target, strict=True)):
        up, down = ([i, *(t.i for t in doc[i].ancestors)] for i in (a, b))
        top = next(i for i in up if i in down)
        expected = up[: up.index(top) + 1] + down[: down.index(top)][::-1]
        assert paths.token[paths.owner == number].tolist() == expected
        assert paths.token[paths.top[number]] == top


def test_lists_and_asides():
    markup = "[A:X] founded [B:X] ([BC:X]), [D:X] and [E:X] in [F:X], [G:X] today."
    layout = Layout(batch_of(marked_doc(markup)))
    assert layout.host.tolist() == [0, 1, 1, 3, 4, 5, 6]
    assert layout.leader.tolist() == [0, 1, 2, 1, 1, 5, 6]
    assert layout.last.tolist() == [0, 4, 2, 4, 4, 5, 6]


def test_dates_and_amounts_under_a_catch_all_label_are_numbers():
    batch = batch_of(
        marked_doc("In [May 1994:Other] the [Apollo 11:Other] crew took [5 days:Other] off.")
    )
    assert batch.is_class("number").tolist() == [True, False, True]


def test_no_feature_holds_a_name(english):
    markup = "[Adalbert Zwick:PERSON] and Quillon of [Norvik:ORG] wrote to z@qx.org in [Oslo:GPE]."
    features = Features(batch_of(marked_doc(markup, english)), "syntax")
    text = " ".join(described(features.pairs()) + described(features.mentions(np.arange(3))))
    assert "write" in text
    assert not any(
        name in text.lower() for name in ("adalbert", "zwick", "quillon", "norvik", "qx")
    )
    assert "name1=zwick" in described(features.pairs(tailored=True))
    assert not shipped_weights("default").tailored


def test_wang_features_are_the_papers(english):
    batch = batch_of(marked_doc("Then [Ada:PERSON] visited [Oslo:GPE] again.", english))
    typed, untyped = (
        described(Features(batch, n).pairs()) for n in ("wang2011", "wang2011-untyped")
    )
    assert typed[:6] == [
        *("pos[-1]=NNP", "pos[0]=VBD", "pos[1]=NNP"),
        *("pos[-2]=RB, pos[-1]=NNP", "pos[-1]=NNP, pos[0]=VBD", "pos[0]=VBD, pos[1]=NNP"),
    ]
    assert len(typed) == 6 + 13
    assert typed[11:14] == ["entity[-1]=[person]", "entity[0]=NULL", "entity[1]=[place]"]
    assert untyped[11:14] == ["entity[-1]=NE", "entity[0]=NULL", "entity[1]=NE"]
