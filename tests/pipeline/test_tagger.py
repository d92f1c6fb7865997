import math
import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_relclust.errors import RelclustError
from spacy_relclust.pairing import GIVEN_ENTITIES, Pairing
from spacy_relclust.relation import Relation
from spacy_relclust.tagging.lexicon import DATA
from tests.markup import BLANK, marked_doc

RELATED = [
    "[Ada Park:PERSON] founded [Norvik:ORG].",
    "[Norvik:ORG] was founded by [Ada Park:PERSON].",
    "[Ada Park:PERSON] is the chairman of [Norvik:ORG].",
    "[Ada Park:PERSON], a professor at [Brixa University:ORG], disagreed.",
    "[Norvik:ORG] spokesman [Ben Okoro:PERSON] declined to comment.",
    "They work for [Norway:GPE]'s [Fjord Bank:ORG].",
    "[Norvik Corp:ORG] said it agreed to buy [Brixa Foods Inc.:ORG]",
    "It works, said [Ben Okoro:PERSON], a spokesman for [Brixa Foods Inc.:ORG]",
    "She was born in [Austin:GPE], [Texas:GPE].",
    "The [Republican:NORP] [Ben Okoro:PERSON] won the seat.",
]
UNRELATED = [
    "[Ada Park:PERSON] said that the weather in [Norway:GPE] would improve.",
    "While [Norvik:ORG] lost money, prices rose and nobody went to [Austin:GPE].",
    "We thanked [Ada Park:PERSON] and [Ben Okoro:PERSON].",
]


def make_tagger(**config):
    return BLANK.create_pipe("relation_tagger", config=config)


def scores(doc):
    return [(c.score, c.rejected_by, c.marks) for c in doc._.rel_candidates]


@pytest.mark.parametrize("markup", RELATED + UNRELATED)
@pytest.mark.parametrize("parsed", [True, False])
def test_shipped_weights_on_plain_cases(english, markup, parsed):
    doc = make_tagger()(marked_doc(markup, english if parsed else None))
    assert doc._.rel_candidates[0].rejected_by == (None if markup in RELATED else "tagger")


def test_docs_with_different_vocabularies_share_a_batch():
    stored = [marked_doc(markup).to_bytes() for markup in RELATED[:3]]

    def docs():
        return [Doc(spacy.blank("en").vocab).from_bytes(data) for data in stored]

    tagger = make_tagger()
    assert list(map(scores, tagger.pipe(docs()))) == [scores(tagger(doc)) for doc in docs()]


def test_labels_that_it_never_saw(english):
    for labels in (("Peop", "Org"), ("wizard", "guild"), ("", "")):
        markup = "[Ada Park:{}] is the chairman of [Norvik:{}].".format(*labels)
        doc = marked_doc("[Ada Park:A] is the chairman of [Norvik:B].", english)
        doc.spans[GIVEN_ENTITIES] = [
            Span(doc, e.start, e.end, label) for e, label in zip(doc.ents, labels, strict=True)
        ]
        assert make_tagger()(doc)._.rels, markup


def test_conjuncts_share_a_relation_and_have_none_with_each_other(english):
    doc = marked_doc("[Ada Park:PERSON] and [Ben Okoro:PERSON] founded [Norvik:ORG].", english)
    found = {(r.head.text, r.tail.text) for r in make_tagger()(doc)._.rels}
    assert found == {("Ada Park", "Norvik"), ("Ben Okoro", "Norvik")}


def test_a_recognisers_error_is_rejected_but_a_given_entity_is_trusted(english):
    markup = "[Ada Park:PERSON] founded [the of:WORK_OF_ART] yesterday."
    found, given = marked_doc(markup, english), marked_doc(markup, english)
    given.spans[GIVEN_ENTITIES] = given.ents
    tagger = make_tagger()
    doubted, trusted = (tagger(doc)._.rel_candidates[0] for doc in (found, given))
    assert doubted.rejected_by == "tagger"
    assert doubted.score < trusted.score
    assert "entity error" in tagger.explain(doubted)[0][0] + tagger.explain(doubted)[1][0]


def test_tags_mark_the_words_on_the_path(english):
    doc = marked_doc("[Ada Park:PERSON] later quietly worked for [Norvik:ORG].", english)
    tags = [tag for _, tag in make_tagger(threshold=0.1)(doc)._.rels[0].tags]
    assert tags == ["NE", "NE", "O", "O", "B-REL", "I-REL", "NE"]


@pytest.mark.parametrize("preset", [None, "wang2011", "wang2011-untyped"])
def test_explanation_adds_up_to_the_score(english, preset):
    tagger = make_tagger(preset=preset)
    doc = tagger(marked_doc(RELATED[3] + " " + RELATED[-1], english))
    for relation in doc._.rel_candidates:
        log_odds = sum(weight for _, weight in tagger.explain(relation, top=None))
        assert 1 / (1 + math.exp(-log_odds)) == pytest.approx(relation.score, abs=1e-5)


@pytest.mark.parametrize(
    "markup",
    [
        "[Ada Park:PERSON] said that it is [555-0100:PHONE]",
        "[Director:POSITION] said that nobody likes [Norvik:ORG]",
        "[Ada Park:PERSON]\nSuite 4\n[Norvik:ORG]",
        "[Ada Park:PERSON] left. It rained at [Norvik:ORG].",
    ],
)
def test_out_of_its_depth_it_keeps_the_pair_and_says_so(markup):
    doc, tagger = marked_doc(markup), make_tagger(threshold=1)
    Pairing(window=40)(doc)
    assert scores(tagger(doc)) == [(0.5, None, None)]
    assert "not judged" in tagger.explain(doc._.rels[0])[0][0]


@pytest.mark.parametrize(
    "markup",
    [
        "After a long year, [Ada Park:PERSON] said\nthat [Norvik:ORG] won.",
        "[Norvik:ORG] - 3 seats\n[Brixa:ORG] - 2 seats",
    ],
)
def test_wrapped_prose_and_tables_are_judged(markup):
    assert make_tagger()(marked_doc(markup))._.rel_candidates[0].marks is not None


def test_threshold(english):
    assert make_tagger(threshold=0)(marked_doc(UNRELATED[0], english))._.rels
    assert not make_tagger(threshold=1)(marked_doc(RELATED[0], english))._.rels
    with pytest.raises(RelclustError, match="from 0 to 1"):
        make_tagger(threshold=50)


def test_direction_is_kept_and_changes_no_score(english):
    doc = marked_doc(RELATED[0], english)
    person, firm = doc.ents
    forwards, backwards = make_tagger().judge(doc, [Relation(person, firm), Relation(firm, person)])
    assert (backwards.head, backwards.score) == (firm, forwards.score)
    assert not doc.user_data


def test_another_language_is_refused():
    doc = spacy.blank("de")("Ada gründete Norvik")
    doc.ents = [doc.char_span(0, 3, "PER"), doc.char_span(13, 19, "ORG")]
    Pairing(window=5)(doc)
    with pytest.raises(RelclustError, match=r"'en'.*'de'.*relclust train"):
        make_tagger()(doc)


WORDS = ["Ada", "Oslo", "and", ",", "(", ")", "of", "met", "said", "\n", ".", "who", "3", "the"]


@st.composite
def random_docs(draw):
    """Any tree, and overlapping mentions with any label."""
    words = draw(st.lists(st.sampled_from(WORDS), min_size=2, max_size=14))
    columns = {}
    if draw(st.booleans()):
        columns = {
            "heads": [draw(st.integers(0, max(0, i - 1))) for i in range(len(words))],
            "deps": [draw(st.sampled_from(["nsubj", "conj", "relcl", "pobj"])) for _ in words],
            "pos": [draw(st.sampled_from(["VERB", "PROPN", "PRON"])) for _ in words],
            "tags": ["NN"] * len(words),
        }
    doc = Doc(BLANK.vocab, words, **columns)
    mention = st.tuples(
        st.integers(0, len(words) - 1), st.integers(1, 2), st.sampled_from(["PERSON", "ORG", ""])
    )
    doc.spans["found"] = [
        Span(doc, start, min(start + size, len(doc)), label)
        for start, size, label in draw(st.lists(mention, max_size=6))
    ]
    Pairing(window=20, spans_key="found")(doc)
    return doc


@given(st.lists(random_docs(), min_size=1, max_size=4))
def test_a_score_never_depends_on_the_other_docs_of_a_batch(docs):
    tagger = make_tagger()
    alone = [scores(tagger(doc.copy())) for doc in docs]
    assert [scores(doc) for doc in tagger.pipe(docs)] == alone


def test_round_trips(english, tmp_path):
    tagger = make_tagger()
    tagger.to_disk(tmp_path / "tagger")
    copies = [
        make_tagger(preset="wang2011").from_disk(tmp_path / "tagger"),
        pickle.loads(pickle.dumps(make_tagger().from_bytes(tagger.to_bytes()))),
    ]
    expected = scores(tagger(marked_doc(RELATED[3], english)))
    assert [scores(copy(marked_doc(RELATED[3], english))) for copy in copies] == [expected] * 2


@given(st.data())
def test_a_damaged_model_is_a_clear_error(data):
    model = bytearray((DATA / "wang2011.crf").read_bytes())
    position = data.draw(st.integers(0, len(model) - 1))
    if data.draw(st.booleans()):
        del model[position:]
    else:
        model[position] ^= 0x55
    with pytest.raises(RelclustError, match="corrupt"):
        make_tagger().from_bytes(bytes(model))


def test_a_newer_or_missing_model_is_a_clear_error(tmp_path):
    with pytest.raises(RelclustError, match="Upgrade"):
        make_tagger().from_bytes(make_tagger().to_bytes().replace(b" 1 ", b" 99 ", 1))
    with pytest.raises(RelclustError, match="missing"):
        make_tagger().from_disk(tmp_path)


def test_shipped_weights_are_small():
    assert sum(path.stat().st_size for path in DATA.glob("*.crf")) < 5_000_000
