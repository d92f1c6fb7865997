import pytest

from spacy_relclust import Relation
from spacy_relclust.clustering.items import items_of
from spacy_relclust.clustering.signature_names import name_of
from spacy_relclust.clustering.signature_wording import split_wording
from tests.markup import marked_doc


def wordings(markup, nlp=None):
    """The names of the wording of the first and last mention, and of its fallback."""
    mentions = marked_doc(markup, nlp).ents
    (item,) = items_of([Relation(mentions[0], mentions[-1])])
    return [name_of(list(words)) for words in split_wording(item.wording)]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[Ada Park:PERSON], the young founder of [Norvik:ORG], spoke.", ", founder of"),
        ("[Ada Park:PERSON], a lawyer from [Oslo:GPE], told the [Post:ORG].", "told"),
        ("[Ada Park:PERSON] and [Bo Lind:PERSON] founded [Norvik:ORG].", "founded"),
        ("[Norvik:ORG] has quietly bought [Ixa:ORG] and [Telmo:ORG].", "bought"),
        ("[Norvik:ORG] was bought last year by [Telmo:ORG].", "bought by"),
        ("[Norvik:ORG] didn't buy [Telmo:ORG].", "not buy"),
        ("[Norvik:ORG] sold its ships and bought [Telmo:ORG].", "bought"),
        ("[Ada Park:PERSON] was born in\n[Oslo:GPE].", "born in"),
        ("She joined [Norvik:ORG] in 2001 as [treasurer:ROLE].", "joined X as Y"),
        ("He met [Norwegian:NORP] Prime Minister [Ada Park:PERSON].", "prime minister"),
        ("He met [Norvik:ORG]’s [Ada Park:PERSON].", "'s"),
        ("He met [Norvik's:ORG] [Ada Park:PERSON].", "'s"),
        ("He toured [Oslo:GPE], [Norway:GPE], by bus.", "(comma)"),
    ],
)
def test_parsed_sentences(english, markup, expected):
    assert wordings(markup, english)[0] == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[Ada:PERSON] [Norvik:ORG]", "(adjacent)"),
        ("[Ada:PERSON] left [Oslo:GPE] for the [Post:ORG]", "left GPE for"),
        ("[Chair:POSITION], [CEO:POSITION] and [CFO:POSITION] of [Norvik:ORG]", "of"),
        ("[CEO:POSITION] of [Norvik Steel:ORG] ([NS:ORG])", "of"),
        ("[Oslo:GPE], [Bern:GPE] and more", "and"),
        ("[Oslo:GPE], [Norway:GPE]", "(comma)"),
        ("[Ada:PERSON] b c d e f g h i j k l m [Norvik:ORG]", "b c d … k l m"),
    ],
)
def test_sentences_with_no_parse(markup, expected):
    assert wordings(markup)[0] == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[Ada Park:PERSON], a senior economist at [Norvik:ORG], spoke.", ", … at"),
        (
            "[Ada Park:PERSON] of [Ixa:ORG] met [Bo Lind:PERSON] at [Telmo:ORG].",
            "X of ORG … Y",
        ),
    ],
)
def test_fallbacks(english, markup, expected):
    assert wordings(markup, english)[1] == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[Ada Park:PERSON]\n[5550100:PHONE]", "(next line)"),
        ("[Ada Park:PERSON]\nNorvik\nTel: [5550100:PHONE]\nFax: [5550101:PHONE]", "… ⏎ fax"),
        ("[Ada:PERSON]\n\n[Adaline Park:PERSON]\n[5550100:PHONE]", "… ⏎"),
        ("[Ada Park:PERSON]\nClerk to [Bo Lind:PERSON]\n[5550100:PHONE]", "… ⏎"),
        ("[Ada:PERSON],\nThanks.\n[Bo Lind:PERSON]\n[5550100:PHONE]", "… ⏎ PERSON …"),
        ("[Ada:PERSON],\nYou can call me at [5550100:PHONE]", "… PROSE …"),
        ("Clerk to [Bo Lind:PERSON]\n[5550100:PHONE]", "to X ⏎ Y"),
    ],
)
def test_signature_blocks(english, markup, expected):
    assert wordings(markup, english)[0] == expected
