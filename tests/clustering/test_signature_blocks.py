import pytest

from spacy_relclust import Relation
from spacy_relclust.clustering.items import items_of
from spacy_relclust.clustering.signature_names import name_of
from spacy_relclust.clustering.signature_wording import split_wording
from tests.markup import marked_doc


def wording(markup, nlp):
    mentions = marked_doc(markup, nlp).ents
    (item,) = items_of([Relation(mentions[0], mentions[-1])])
    return name_of(list(split_wording(item.wording)[0]))


@pytest.mark.parametrize(
    ("caption", "expected"),
    [("Tel.:", "phone"), ("Office", "phone"), ("Cell #", "mobile"), ("Desk Facsimile:", "fax")],
)
def test_captions_that_mean_the_same_share_a_wording(english, caption, expected):
    markup = f"[Ada Park:PERSON]\nNorvik\n{caption} [5550100:PHONE]"
    assert wording(markup, english) == f"… ⏎ {expected}"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Call me on [5550100:PHONE] today.\n\nThanks,\n[Ada:PERSON]", "my X … ⏎ Y"),
        ("Call him on [5550100:PHONE] today.\n\nThanks,\n[Ada:PERSON]", "… ⏎ …"),
        ("Call me on [5550100:PHONE].\n\nFrom: [Bo Lind:PERSON]\n", "… ⏎ …"),
        ("Fax [5550100:PHONE]\n\nSent: Monday\nCc: [Bo Lind:PERSON]", "… ⏎ …"),
        ("To: [Bo Lind:PERSON]\nSubject: Desks\n\n[5550100:PHONE]", "to: X … ⏎ Y"),
    ],
)
def test_a_number_belongs_to_a_later_name_only_in_a_sign_off(english, markup, expected):
    assert wording(markup, english) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Call [Ada:PERSON] at [5550100:PHONE].", "at"),
        ("Please contact [Ada:PERSON] at [5550100:PHONE] or [5550101:PHONE].", "at"),
        ("Ask [Ada:PERSON], our clerk, at [5550100:PHONE].", "… at"),
        ("[Ada:PERSON] can be reached at [5550100:PHONE].", "… at"),
        ("[Ada:PERSON] is away, so call me at [5550100:PHONE].", "… me …"),
        ("[Ada:PERSON] is away, so call [Bo:PERSON] at [5550100:PHONE].", "… PERSON …"),
        ("Ask [Ada:PERSON] at [5550100:PHONE] or the porter at [5550101:PHONE].", "… PHONE …"),
    ],
)
def test_a_number_in_a_sentence(english, markup, expected):
    assert wording(markup, english) == expected
