import pytest

from spacy_relclust.entities import EntitySettings
from spacy_relclust.entities.finder import EntityFinder
from tests.markup import BLANK, marked_doc


def people(markup):
    finder = EntityFinder(BLANK, EntitySettings(position=False))
    found = [(entity.text, entity.label_) for entity in finder(marked_doc(markup)).ents]
    return [text for text, label in found if label == "PERSON"]


@pytest.mark.parametrize(
    "line",
    [
        "[Rollback:PERSON]: none",
        "[Owner(s:PERSON]): none",
        "Senior [Payroll Specialist:PERSON]",
        "[Norvik Steel Works:PERSON]",
        "> 12 [Linden Lane:PERSON]",
        "[Troy:PERSON], MI 48000",
        "[Austin TX:PERSON] 78700",
        "[Freight Rates=20:PERSON]",
        "[P.O. Box:PERSON] 12",
        "Analyst, [Dry Bulk:PERSON]",
        "Tessel Orla & [Howard:PERSON]",
    ],
)
def test_a_line_of_a_signature_is_not_a_second_person(line):
    assert people(f"[Ada Park:PERSON]\n{line}\nPhone: 713-555-0142") == ["Ada Park"]


@pytest.mark.parametrize(
    "line",
    [
        "[TOTAL AMOUNT DUE:PERSON]",
        "Ask the [Help:PERSON] Desk at",
        "Tessel Orla & [Howard:PERSON]\n",
        "[Mary Lind Gallery:PERSON]\n",
        "Dial (800) [NORVIK:PERSON] or",
    ],
)
def test_a_heading_a_firm_or_a_spelled_number_is_no_person(line):
    assert people(f"{line} 713-555-0142") == []


@pytest.mark.parametrize(
    "between", ["\nAssistant to ", "\n713-555-0141\n", "\nClerk\n\n", " wrote:\n"]
)
def test_an_unusual_name_stays_unless_it_is_part_of_a_signature(between):
    text = f"[Ada Park:PERSON]{between}[Sunniva Lind:PERSON]\n713-555-0142"
    assert people(text) == ["Ada Park", "Sunniva Lind"]


def test_a_name_is_found_before_a_number_in_a_column():
    assert people("Tessel Air  Mary Lind \t 713-555-0142") == ["Mary Lind"]


def test_a_name_loses_the_date_after_it():
    assert people("713-555-0142\n\nSent by [Bo Lind 05/08/2001:PERSON]") == ["Bo Lind"]


def test_a_given_name_may_be_a_caption_and_a_title_may_be_a_surname():
    text = "[Mary:PERSON]: 713-555-0142\n[Howard Dean:PERSON]: 713-555-0143"
    assert people(text) == ["Mary", "Howard Dean"]
