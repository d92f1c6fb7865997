import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_relclust.annotation.inference import step_for

COLUMNS = ["TAG", "POS", "MORPH", "LEMMA", "DEP", "HEAD", "SENT_START", "ENT_IOB", "ENT_TYPE"]
TEXTS = [
    "Ada Park, who founded Norvik in Oslo, isn't gonna sell it to the Bank of England. " * 25,
    "There is no doubt:\n\n  I paid $4 million on 3 May, and you have it.",
    "Oslo",
]


def run(steps, docs):
    for step in steps:
        docs = step(docs)
    return docs


@pytest.fixture(scope="module")
def steps(english):
    return [step_for(component) for _, component in english.pipeline]


def test_annotation_equals_spacys(english, steps):
    ours = run(steps, [english.make_doc(text) for text in TEXTS])
    for doc, theirs in zip(ours, english.pipe(TEXTS), strict=True):
        assert (doc.to_array(COLUMNS) == theirs.to_array(COLUMNS)).all()
        np.testing.assert_allclose(doc.tensor, theirs.tensor, atol=1e-4)


def test_a_doc_is_the_same_to_the_bit_in_any_batch(english, steps):
    together = run(steps, [english.make_doc(text) for text in TEXTS])
    for doc, text in zip(together, TEXTS, strict=True):
        (alone,) = run(steps, [english.make_doc(text)])
        assert alone.to_bytes() == doc.to_bytes()


def test_ner_keeps_entities_that_are_already_set(english, steps):
    def draft():
        doc = english.make_doc("She sold the old ship to Tim Cook.")
        doc.set_ents([spacy.tokens.Span(doc, 3, 5, "PRODUCT")], default="unmodified")
        return doc

    (doc,) = run(steps, [draft()])
    assert [entity.text for entity in doc.ents] == ["old ship", "Tim Cook"]
    assert (doc.to_array(COLUMNS) == english(draft()).to_array(COLUMNS)).all()


@pytest.mark.parametrize(
    "tok2vec",
    [
        {"window_size": 2, "depth": 2, "maxout_pieces": 2},
        {"subword_features": False, "depth": 1},
    ],
)
def test_other_architectures_agree_too(tok2vec):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    ner = nlp.add_pipe("ner", config={"model": {"tok2vec": tok2vec}})
    example = Example.from_dict(nlp.make_doc(TEXTS[0][:45]), {"entities": [(0, 8, "NAME")]})
    optimizer = nlp.initialize(lambda: [example])
    for _ in range(30):
        nlp.update([example], sgd=optimizer)
    (doc,) = step_for(ner)([nlp.make_doc(TEXTS[0])])
    assert doc.ents
    assert (doc.to_array(COLUMNS) == nlp(TEXTS[0]).to_array(COLUMNS)).all()
