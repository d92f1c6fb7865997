import pytest

from spacy_relclust.pairing import Pairing
from spacy_relclust.rules.status import status_of
from spacy_relclust.rules.syntax import Syntax
from tests.markup import marked_doc

BETWEEN = {
    "asserted": [
        *("A bought B.", "A said it has acquired B.", "A not only bought B but also closed it."),
        *("A in May bought B.", "A completed its planned purchase of B."),
    ],
    "planned": [
        *("A agreed to acquire B.", "A will buy B.", "A said it plans to buy B."),
        "A signed a letter of intent to acquire B.",
    ],
    "possible": [
        *("A may buy B.", "A is considering buying B.", "A did not deny buying B."),
        *("A reportedly bought B.", "A is in talks to buy B."),
    ],
    "negated": [
        *("A did not buy B.", "A never bought B.", "A denied buying B.", "A won't buy B."),
        *("A has no plans to buy B.", "A failed to buy B.", "A was not bought by B."),
        *("A denied that it bought B.", "A no longer owns B."),
    ],
}
BY_SYNTAX = {
    "asserted": [
        "A, which did not comment, bought B.",
        "A bought B but did not give a price.",
        "It will hire staff after A bought B.",
        "A, a unit of B, will not comment.",
        "A ended the year as the owner of B.",
    ],
    "planned": ["They announced that A will buy B."],
    "possible": ["If A buys B, prices will rise.", "Did A buy B?"],
    "negated": [
        *("She denied that A bought B.", "It is not true that A bought B."),
        "She denied reports that A bought B.",
        "A dropped its bid for B.",
    ],
}


def cases(table):
    return [(text, status) for status, texts in table.items() for text in texts]


def status(text, nlp=None):
    doc = marked_doc(text.replace("A", "[Norvik:ORG]").replace("B", "[Tellus:ORG]"), nlp)
    (candidate,) = Pairing(window=30)(doc)
    return status_of(candidate, Syntax(doc))


@pytest.mark.parametrize(("text", "expected"), cases(BETWEEN) + cases(BY_SYNTAX))
def test_with_a_parse(english, text, expected):
    assert status(text, english) == expected


@pytest.mark.parametrize(("text", "expected"), cases(BETWEEN))
def test_without_a_parse(text, expected):
    assert status(text) == expected


def test_a_number_is_somebodys_whatever_is_said_of_calling_it():
    doc = marked_doc("[Ada:PERSON] is not answering [555-0100:PHONE]")
    assert status_of(Pairing()(doc)[0], Syntax(doc)) == "asserted"
