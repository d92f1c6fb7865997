import json
import textwrap
from dataclasses import replace
from functools import cache

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language

from spacy_relclust import RelclustError
from spacy_relclust.annotation import annotator as module
from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.drafts import MISALIGNED
from spacy_relclust.annotation.fingerprint import fingerprint
from spacy_relclust.annotation.gold import gold_pairs
from spacy_relclust.annotation.settings import Settings
from spacy_relclust.record import Entity, ListedPair, Record
from tests.markup import marked_record

NEWS = (
    "Tim Cook visited Germany on Monday. The weather was bad, and it rained all day long. "
    "Angela Merkel later met the Bank of England in London."
)
MAIL = "Please read it.\n\nThanks,\nAda Park\nNorvik Inc\nPhone:713-555-0142\n"


@Language.component("fails_on_boom")
def fails_on_boom(doc):
    if "boom" in doc.text:
        raise KeyError("boom")
    return doc


@pytest.fixture(scope="module")
def annotate(english):
    annotator = cache(lambda settings: Annotator(settings, english))

    def run(record, **options):
        record = Record(record) if isinstance(record, str) else record
        return next(annotator(Settings(**{"filter": False, **options}))([record]))

    return run


def ruled(*components):
    nlp = spacy.blank("en")
    names = [{"label": "NAME", "pattern": name} for name in ("Ada", "Bo")]
    nlp.add_pipe("entity_ruler").add_patterns(names)
    for component in components:
        nlp.add_pipe(component)
    return nlp


def pairs(annotated):
    text = annotated.record.text
    return [
        tuple(" ".join(text[start:end].split()) for start, end in ends)
        for _, *ends in annotated.candidates()
    ]


def test_agrees_with_the_same_components_in_a_pipeline(english):
    names = list(english.pipe_names)
    annotator = Annotator(Settings(), english)
    (annotated,) = annotator([Record(NEWS)])
    assert repr(annotated.passages[0].doc._.rel_candidates) == repr(
        annotator.nlp(NEWS)._.rel_candidates
    )
    assert annotator.nlp.pipe_names[-2:] == ["relation_filter", "relation_tagger"]
    assert english.pipe_names == names


def test_quick_parses_only_sentences_with_candidates(annotate):
    quick = annotate(NEWS, quick=True)
    assert pairs(quick) == pairs(annotate(NEWS))
    assert ("Tim Cook", "Germany") in pairs(quick)
    (passage,) = quick.passages
    assert "weather" not in passage.doc.text
    assert passage.doc.has_annotation("DEP", require_complete=True)


@pytest.mark.parametrize("quick", [False, True])
def test_a_name_that_the_parser_took_for_punctuation_is_put_back(annotate, quick):
    text = "Norvik Inc said it acquired Telmo Corp. The company said it is small."
    (passage,) = annotate(text, pairs=("ORG:ORG",), quick=quick).passages
    assert (passage.doc[6].text, passage.doc[6].dep_) == ("Corp.", "dobj")


def test_quick_does_not_pair_across_what_it_left_out(annotate):
    assert pairs(annotate(NEWS, quick=True, window=6)) == pairs(annotate(NEWS, window=6))


@pytest.mark.parametrize("quick", [False, True])
def test_wraps_and_crlf_change_nothing(annotate, quick):
    wrapped = textwrap.fill(NEWS, 38).replace("\n", "\r\n")
    assert pairs(annotate(wrapped, quick=quick)) == pairs(annotate(NEWS, quick=quick))


@pytest.mark.parametrize("quick", [False, True])
def test_pairs_switch_phones_on_and_a_signature_keeps_its_lines(annotate, quick):
    annotated = annotate(MAIL.replace("\n", "\r\n"), pairs=("person:phone",), quick=quick)
    assert pairs(annotated) == [("Ada Park", "713-555-0142")]
    assert next(annotated.candidates())[0].context.text == "\nNorvik Inc\nPhone:"


def test_quick_skips_mail_without_a_phone(annotate):
    assert annotate(NEWS, pairs=("person:phone",), quick=True).passages == []


def test_a_paragraph_ends_a_sentence(annotate):
    assert pairs(annotate("A visit by Tim Cook to\n\nGermany and back")) == []


def test_given_entities_replace_ner_and_may_overlap(annotate):
    entities = (Entity(0, 8), Entity(4, 8, "x"), Entity(28, 34, "DATE"))
    annotated = annotate(Record(NEWS, entities=entities))
    assert pairs(annotated) == [("Tim Cook", "Monday"), ("Cook", "Monday")]
    assert not annotated.problems


@given(st.lists(st.integers(0, 40), min_size=4, max_size=4, unique=True).map(sorted))
def test_given_offsets_come_back_exactly(annotate, edges):
    text = "Tim Cook's visit to  the\r\nU.S. was well-run."
    ends = [tuple(edges[2:]), tuple(edges[:2])]
    if not any(text[start:end].isspace() for start, end in ends):
        entities = tuple(Entity(*end) for end in ends)
        record = Record(text, entities=entities, relations=(ListedPair(0, 1, None),))
        assert [found for _, *found in annotate(record, listed_pairs=True).candidates()] == [ends]


def test_given_tokens_replace_the_tokenizer_and_split_ones_are_counted(annotate):
    tokens = ["New York", "isn't", "Oslofjord."]
    annotated = annotate(marked_record("[New York:A] isn't [Oslo:B]fjord.", tokens=tokens))
    assert [t.text for t in annotated.passages[0].doc] == ["New York", "isn't", "Oslo", "fjord."]
    assert annotated.problems == {MISALIGNED: 1}


def test_given_entities_pair_within_true_sentences_only(annotate):
    record = marked_record("[OSLO:A] 1996 Results -- Mr . [Lind:B] wins The cup. Then [Bo:C] left.")
    assert pairs(annotate(record)) == [("OSLO", "Lind")]


def test_labelled_records_hide_direction_and_unlisted_pairs(annotate):
    record = marked_record("[Ada:A], [Bo:B] and [Norvik:C]", [(2, 0, "led_by")])
    (gold,) = gold_pairs(annotate(record, labelled=True))
    assert [c.head.text for c in gold.candidates] == ["Ada"]
    assert gold.facts == {("led_by", False)}
    assert len(gold_pairs(annotate(replace(record, exhaustive=True), labelled=True))) == 3


def test_a_docbins_annotation_is_reused(annotate, english):
    doc = english.make_doc(NEWS)
    doc.ents = [doc.char_span(0, 3, "A"), doc.char_span(9, 16, "B")]
    annotated = annotate(Record(NEWS, doc_bytes=doc.to_bytes()), quick=True)
    assert pairs(annotated) == [("Tim", "visited")]
    assert annotated.passages[0].doc.has_annotation("DEP")


@pytest.mark.parametrize("window", [None, 12])
@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("is_given", [False, True])
def test_cutting_a_long_text_loses_no_pair(monkeypatch, window, quick, is_given):
    record = marked_record("[Ada:NAME] met [Bo:NAME] there. Nothing else happened. " * 60)
    record = record if is_given else Record(record.text)
    settings = Settings(window=window, quick=quick, filter=False)
    (whole,) = Annotator(settings, ruled())([record])
    monkeypatch.setattr(module, "QUICK_PASSAGE" if quick else "PASSAGE", 200)
    (cut,) = Annotator(settings, ruled())([record])
    assert len(cut.passages) > 5
    assert [ends for _, *ends in cut.candidates()] == [ends for _, *ends in whole.candidates()]
    assert len(pairs(cut)) >= 60


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Ada, Bo, " * 2500, "entities skipped"),
        (bytes(range(256)).decode("latin-1") * 50, "binary"),
        ("a!" * 500_000, "without a space"),
        ("a " * (module.MAX_DOCUMENT // 2 + 1), "million characters"),
        ("Ada boom Bo", "raised KeyError"),
    ],
    ids=["names", "binary", "no space", "huge", "raises"],
)
def test_a_bad_document_is_counted_and_the_job_goes_on(text, problem):
    annotator = Annotator(Settings(filter=False), ruled("fails_on_boom"))
    empty, bad, good = annotator([Record(""), Record(text), Record("Ada met Bo.")])
    assert any(problem in phrase for phrase in bad.problems)
    assert (pairs(empty), pairs(bad), pairs(good)) == ([], [], [("Ada", "Bo")])
    assert not good.problems


def test_the_pipeline_is_reloaded_before_its_vocabulary_grows_large(monkeypatch, tmp_path):
    ruled().to_disk(tmp_path)
    monkeypatch.setattr(module, "MAX_NEW_STRINGS", 50)
    annotator = Annotator(Settings(model=str(tmp_path), filter=False))
    for number in range(3):
        words = " ".join(f"w{number}x{i}" for i in range(60))
        assert pairs(next(annotator([Record(f"Ada {words} Bo")]))) == [("Ada", "Bo")]
    assert "w0x0" not in annotator.nlp.vocab.strings


def test_a_label_that_nothing_marks_is_an_error_unless_entities_are_given(annotate):
    assert len(pairs(annotate(marked_record("[a:DRUG] and [b:ORG]"), pairs=("DRUG:ORG",)))) == 1
    with pytest.raises(RelclustError, match=r"Nothing marks DRUG.*--terms"):
        annotate(NEWS, pairs=("DRUG:ORG",))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (Settings(model="fi_core_news_lg"), "python -m spacy download fi_core_news_lg"),
        (Settings(model="no/such/folder"), "neither"),
        (Settings(model="blank:en", filter=False), "marks no entities"),
        (Settings(preset="li2012"), "li2011 or wang2011"),
        (Settings(terms=(("A", "missing.txt"),)), "missing.txt"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(RelclustError, match=message):
        list(Annotator(settings)([Record("text")]))


def test_patterns_that_need_tags_work_when_quick(annotate, tmp_path):
    path = tmp_path / "patterns.jsonl"
    path.write_text(json.dumps({"label": "ACT", "pattern": [{"LEMMA": "visit"}]}))
    annotated = annotate(NEWS, patterns=path, pairs=("ACT:GPE",), quick=True)
    assert pairs(annotated) == [("visited", "Germany")]


def test_presets():
    li = Annotator(Settings(preset="li2011"), ruled())
    assert li.pairing.window == 40
    assert "relation_filter" not in li.nlp.pipe_names
    wang = Annotator(Settings(preset="wang2011"), ruled())
    assert wang.pairing.allows("GPE", "PERSON") and not wang.pairing.allows("NORP", "ORG")
    assert wang.nlp.get_pipe_config("relation_filter")["preset"] == "wang2011"


def test_another_language_goes_without_the_english_tagger():
    annotator = Annotator(Settings(model="blank:de"))
    assert "relation_tagger" not in annotator.nlp.pipe_names
    assert "English" in annotator.notes[0]


def test_a_models_own_components_are_used_unless_switched_off():
    nlp = ruled("relation_entities", "relation_filter")
    nlp.add_pipe("relation_candidates", config={"window": 3}, before="relation_filter")
    annotator = Annotator(Settings(), nlp)
    assert annotator.nlp.pipe_names == nlp.pipe_names
    assert annotator.pairing.window == 3 and annotator.entity_settings.phone
    assert "relation_filter" not in Annotator(Settings(filter=False), nlp).nlp.pipe_names


def test_rules_bring_their_own_entities_and_decide_alone(annotate, tmp_path):
    rule = {"label": "phone", "head": "PERSON", "tail": "PHONE", "between": [{"LOWER": "at"}]}
    (tmp_path / "rules.jsonl").write_text(json.dumps({**rule, "first": "head"}))
    annotated = annotate("Call Tim Cook at 713-555-0142.", rules=tmp_path / "rules.jsonl")
    assert [(r.label, r.rejected_by) for r, _, _ in annotated.candidates()] == [("phone", None)]


def test_fingerprint_follows_contents_not_paths(tmp_path):
    ruled().to_disk(tmp_path / "model")
    for name in "ab":
        (tmp_path / name).write_text("aspirin")
    settings = Settings(model=str(tmp_path / "model"), terms=(("A", tmp_path / "a"),))
    seen = [fingerprint(settings)]
    assert fingerprint(replace(settings, terms=(("A", tmp_path / "b"),))) == seen[0]
    seen.append(fingerprint(replace(settings, window=3)))
    (tmp_path / "a").write_text("insulin")
    seen.append(fingerprint(settings))
    ruled("sentencizer").to_disk(tmp_path / "model")
    seen.append(fingerprint(settings))
    assert len(set(seen)) == 4
