from spacy_relclust import Record
from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.settings import Settings

RECORDS = [Record("Ada Park met Bo Lind in Oslo."), Record("Ada Park\nPhone: 713-555-0142")]


def annotate(english, *pairs):
    return list(Annotator(Settings(pairs=pairs, filter=False), english)(RECORDS))


def offsets(results):
    return [[found[1:] for found in result.candidates()] for result in results]


def test_a_text_with_no_number_is_skipped_only_if_every_pair_needs_one(english):
    skipping = annotate(english, "PERSON:PHONE")
    whole = annotate(english, "PERSON:PHONE", "LAW:LAW")
    assert [bool(result.passages) for result in skipping] == [False, True]
    assert all(result.passages for result in whole)
    assert offsets(skipping) == offsets(whole) == [[], [((0, 8), (16, 28))]]
