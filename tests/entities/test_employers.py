import re

import pytest

from spacy_relclust.entities import EntitySettings
from spacy_relclust.entities.finder import EntityFinder
from tests.markup import BLANK, marked_doc

FINDER = EntityFinder(BLANK, EntitySettings())


def found(markup, label):
    """Names in braces are those that NER took for organisations."""
    doc = FINDER(marked_doc(re.sub(r"\{(.+?)\}", r"[\1:ORG]", markup)))
    once = [(entity.text, entity.label_) for entity in doc.ents]
    assert [(entity.text, entity.label_) for entity in FINDER(doc).ents] == once
    return [text for text, kind in once if kind == label]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Dean of the {Lind Institute} of Design since May", ["Lind Institute of Design"]),
        ("a trustee of the {Lind Center} for the {Sea Arts}", ["Lind Center for the Sea Arts"]),
        ("Chair of the {Tea} and {Spice Council}", ["Tea and Spice Council"]),
        ("Chair of the {Tea Council} and {Lind College}", ["Tea Council", "Lind College"]),
        ("a member of the {Lind Council} of {Tessel Inc}", ["Lind Council", "Tessel Inc"]),
        ("a member of the Governor's Council on Rivers", ["Governor's Council on Rivers"]),
        ("President of 4sail Corporation", ["4sail Corporation"]),
        ("a member of the {NRV} board of directors", ["NRV"]),
        ("She joined [Tessel:PERSON] in May as treasurer and left Tessel", ["Tessel", "Tessel"]),
        ("She joined [Lind:PERSON] on stage as mayor", []),
        ("as [Tessel:PERSON]'s Chief Legal Officer", ["Tessel"]),
        ("as [Lind:PERSON]'s spokesman", []),
    ],
)
def test_a_title_shows_an_employer(markup, expected):
    assert found(markup, "ORG") == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("President of {Ocean Freight} at {Norvik}", ["Norvik"]),
        ("Vice President of {Marketing for Norvik Foods}", ["Norvik Foods"]),
        ("{Norvik} made her Manager of {Norvik's Baltic Ferries}", ["Norvik", "Norvik"]),
        ("Vice President, {Harbour Safety} since May", []),
        ("president of its {Ocean Freight} unit", []),
        ("a member of the {Ethics} and Audit Committee", []),
        ("Director of {New Product Trials}, who left {New Product Trials}", []),
        ("CEO of {Consumer Lending} since May", []),
        ("a director of {Pacific Payments} since May", ["Pacific Payments"]),
        ("Vice President, {Norvik Group} since May", ["Norvik Group"]),
        ("a member of the {Fair Fishing Practice Board}", ["Fair Fishing Practice Board"]),
        ("Minister of Fisheries [Bo Lind:PERSON] said", []),
        ("a close partner for [Norway:GPE]", []),
        ("the head of {Norvik} said", ["Norvik"]),
    ],
)
def test_a_department_is_no_employer(markup, expected):
    assert found(markup, "ORG") == expected


@pytest.mark.parametrize(
    "title",
    ["Chief Maritime Advisor", "Principal Accounting Officer", "member of the Board of Overseers"],
)
def test_a_title_is_taken_whole(title):
    assert found(f"She was {title} at {{Norvik}}.", "POSITION") == [title]
