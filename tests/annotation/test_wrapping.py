import json
import textwrap

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_relclust import Record, Settings
from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.text import tidied

PROSE = (
    "If the long-awaited papers have not come by the end of the week, please call Angela Merkel at "
    "713-555-0142 or ask for Tim\xa0Cook at (713) 555-0143, who will know where they are.\n\n"
    "Thanks,\nAda Park\nPhone:713-555-0144\n"
)
RULE = {"label": "phone", "head": "PERSON", "tail": "PHONE", "within": 3}
PARTS = ["the old ship sailed", "of", "Ada Park", "Oslo.", "a-", "713-555-0142", "x" * 301]
PARTS += [" ", "\n", "\r\n", "\t", "\xa0", "\u200b", "e\u0301"]


@pytest.fixture(scope="module")
def annotator(english, tmp_path_factory):
    rules = tmp_path_factory.mktemp("rules") / "rules.jsonl"
    rules.write_text(json.dumps(RULE))
    return Annotator(Settings(rules=rules), english)


def described(tokens):
    return [
        (t.text, t.tag_, t.lemma_, t.dep_, t.head.text.strip(), t.ent_iob_, t.ent_type_)
        for t in tokens
        if not t.is_space
    ]


@pytest.mark.parametrize("width", [42, 60, 85])
@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n"])
def test_a_pipeline_with_rules_agrees_with_the_commands(annotator, width, newline):
    text = "\n".join(textwrap.fill(line, width) for line in PROSE.split("\n"))
    text = text.replace("\n", newline)
    (annotated,) = annotator([Record(text)])
    doc = annotator.nlp(text)
    assert doc.text == text
    assert len(doc._.rels) == 3
    assert all(doc.has_annotation(name, require_complete=True) for name in ("TAG", "LEMMA", "DEP"))
    assert [
        ((r.head.start_char, r.head.end_char), (r.tail.start_char, r.tail.end_char), r.rejected_by)
        for r in doc._.rel_candidates
    ] == [(head, tail, r.rejected_by) for r, head, tail in annotated.candidates()]
    twin = annotated.passages[0].doc
    assert described(doc) == described(twin)
    assert [len(s.text.split()) for s in doc.sents] == [len(s.text.split()) for s in twin.sents]


@given(st.lists(st.sampled_from(PARTS)))
def test_any_text_comes_back_unchanged(annotator, parts):
    text = "".join(parts)
    ((doc, context),) = annotator.nlp.pipe([(text, 7)], as_tuples=True)
    assert (doc.text, context) == (text, 7)
    assert "".join(sentence.text_with_ws for sentence in doc.sents) == text


def test_span_groups_and_sentences_come_back_without_a_parser():
    nlp = spacy.blank("en")
    nlp.add_pipe("relation_unwrap")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("span_ruler").add_patterns([{"label": "ORG", "pattern": "Bank of Norvik"}])
    nlp.add_pipe("relation_rewrap")
    text = "She left the Bank of\r\nNorvik. He stayed."
    assert "\n" not in tidied(text).string
    doc = nlp(text)
    assert [span.text for span in doc.spans["ruler"]] == ["Bank of\r\nNorvik"]
    assert [sentence[0].text for sentence in doc.sents] == ["She", "He"]


def test_an_annotated_doc_is_left_alone(annotator, english):
    doc = english("She left the Bank of\nNorvik.")
    assert annotator.nlp.get_pipe("relation_unwrap")(doc) is doc
