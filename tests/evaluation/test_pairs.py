import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from spacy_relclust.annotation.passage import Annotated, Passage
from spacy_relclust.evaluation.pairs import Scores, calibration_error, score_end_to_end, score_pairs
from spacy_relclust.relation import Relation, set_candidates
from tests.markup import marked_doc, marked_record

MARKUP = "[Ada Park:PERSON] left [Norvik:ORG] for [Brixa:ORG] in [Oslo:GPE]."
GOLD = [(0, 1, "left"), (0, 2, "joined"), (2, 3, "based_in")]


def annotated(record, found, markup=MARKUP):
    """`found` has (head, tail, fields of the Relation)."""
    doc = marked_doc(markup)
    set_candidates(doc, [Relation(doc.ents[h], doc.ents[t], **rest) for h, t, rest in found])
    return Annotated(record, [Passage(doc, np.array([(t.idx, t.idx + len(t)) for t in doc]))])


FOUND = [
    (0, 1, {"score": 0.9, "marks": ()}),
    (0, 2, {"score": 0.2, "marks": (), "rejected_by": "tagger"}),
    (1, 2, {"score": 0.95, "marks": ()}),
]


def test_every_stage_counts():
    report = score_pairs([annotated(marked_record(MARKUP, GOLD, exhaustive=True), FOUND)])
    assert report.overall == Scores.from_counts(1, 1, 2)
    assert report.lost == {"pairing": 1, "tagger": 1}
    assert report.by_type_pair["ORG:PERSON"].recall == 0.5
    assert report.calibration_error == pytest.approx((0.85 + 0.8) / 3)
    assert report.mistakes[0].text == "Ada Park left [[Norvik]] for [[Brixa]] in Oslo."
    assert json.dumps(asdict(report))


def test_unlisted_pairs_are_ignored_unless_exhaustive():
    report = score_pairs([annotated(marked_record(MARKUP, GOLD), FOUND)])
    assert report.overall == Scores.from_counts(1, 0, 2)


def test_typed_needs_label_and_direction():
    found = [(0, 1, {"label": "left"}), (2, 0, {"label": "joined"}), (2, 3, {"label": "left"})]
    item = annotated(marked_record(MARKUP, GOLD), found)
    assert score_pairs([item]).overall.f1 == 1
    report = score_pairs([item], typed=True)
    assert report.overall == Scores.from_counts(1, 2, 2)
    assert report.by_label["left"] == Scores.from_counts(1, 1, 0)


def test_end_to_end_hides_the_entities_and_matches_by_overlap():
    def annotate(records):
        for record in records:
            assert record.entities is None
            markup = "Ada [Park:PERSON] [left:ORG] [Norvik:GPE] for Brixa in Oslo."
            yield annotated(record, [(0, 2, {}), (1, 2, {})], markup)

    record = marked_record(MARKUP, GOLD)
    assert score_end_to_end([record], annotate).overall == Scores.from_counts(1, 0, 2)
    exhaustive = replace(record, exhaustive=True)
    assert score_end_to_end([exhaustive], annotate).overall == Scores.from_counts(1, 1, 2)


def test_measures():
    # Li et al. 2011: precision 98.37 and recall 53.68 give F0.5 84.33.
    scores = Scores.from_counts(53680, 890, 46320)
    assert scores.f05 == pytest.approx(0.8433, abs=1e-4)
    assert score_pairs([]).overall.f1 == 0
    assert calibration_error([0.75] * 4 + [1.0], [True, True, True, False, True]) == 0
