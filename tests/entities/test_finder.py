import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_relclust.entities import EntitySettings
from spacy_relclust.entities.contacts import find_emails, find_phones
from spacy_relclust.entities.finder import EntityFinder
from spacy_relclust.entities.tokens import split_tokens_at
from tests.markup import BLANK, marked_doc

FINDER = EntityFinder(BLANK, EntitySettings())


def marked(doc):
    text = doc.text
    for e in reversed(doc.ents):
        text = f"{text[: e.start_char]}[{e.text}:{e.label_}]{text[e.end_char :]}"
    return text


@pytest.mark.parametrize(
    "number",
    [
        *("713-555-0142", "(713) 555-0142", "(713)555-0142", "713.555.0142", "713/555-0142"),
        *("1-800-555-0142", "+1 713 555 0142", "+44 (0)20 7946 0958", "020 7946 0958"),
        *("713-555-0142, ext. 12", "713-555-0142 x 3481", "x50142", "x5-0142", "Ext. 4410"),
    ],
)
def test_phone_formats(number):
    assert marked(FINDER(BLANK(f"Try {number}."))) == f"Try [{number}:PHONE]."


@pytest.mark.parametrize(
    "text",
    [
        *("on 2021-03-04", "in 1999-2001", "for $1,234,567.89", "TX 77002-7361", "NJ 00908-3455"),
        *(
            "a 1920 x 1080 screen",
            "from 300-4000 tons",
            "host 192.168.100.2001",
            "order 7135550142",
        ),
        *("ISBN 978-316-148-4100-1", "up +12.3456789", "call on 12.03.2021", "box 12345"),
        "see X25001.DOC",
    ],
)
def test_other_numbers_are_not_phones(text):
    assert not list(find_phones(text))


@pytest.mark.parametrize("text", ["Fax: 555-0142", "call me at 7135550142", "Ada\n5-0142\n"])
def test_short_numbers_need_a_cue(text):
    assert len(list(find_phones(text))) == 1


def test_emails():
    text = "Write to <ada.o'neil+x@mail.example.org>. Not Ada/HOU@ECT or @ada."
    assert [text[a:b] for a, b in find_emails(text)] == ["ada.o'neil+x@mail.example.org"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Phone:713-[555:CARDINAL]-0142", "Phone:[713-555-0142:PHONE]"),
        ("Ask [Bo Lind x4410:PERSON].", "Ask [Bo Lind:PERSON] [x4410:PHONE]."),
        ("[Bo Lind\nNorvik:PERSON]\n", "[Bo Lind:PERSON]\nNorvik\n"),
        (
            "The loan that she asked for came at last from the [Bank of\nNorvik:ORG] in May.",
            None,
        ),
        (
            "a Senior Vice President and Chief Data and Privacy Officer",
            "a [Senior Vice President:POSITION] and [Chief Data and Privacy Officer:POSITION]",
        ),
        ("They head home, each member with a chair.", None),
        ("[Norvik Chairman:ORG] spoke", "[Norvik:ORG] [Chairman:POSITION] spoke"),
        ("[President Lind:PERSON]", "[President:POSITION] [Lind:PERSON]"),
        ("She reads [CFO Weekly:ORG] and knows [Bo Dean:PERSON].", None),
        (
            "a member of [the Board of Directors of Norvik:ORG]",
            "a [member of the Board of Directors:POSITION] of [Norvik:ORG]",
        ),
        ("on [the Audit Committee of Norvik:ORG]", "on the Audit Committee of [Norvik:ORG]"),
        ("at [Norvik:GPE], [Inc.:ORG] now", "at [Norvik, Inc.:ORG] now"),
        ("It bought Tessel & Co Ltd today", "It bought [Tessel & Co Ltd:ORG] today"),
        ("[Lind Corp:PERSON] and Tessel plc", "[Lind Corp:ORG] and [Tessel plc:ORG]"),
        ("[Bank of Norvik:ORG] Corp fell", "[Bank of Norvik Corp:ORG] fell"),
        ("by <[Lind:PERSON] and Park Inc> now", "by <[Lind and Park Inc:ORG]> now"),
        ("in [Denver:GPE], CO today", None),
        ("[Norvik's:ORG] and [Moody's:ORG]", "[Norvik:ORG]'s and [Moody's:ORG]"),
        ("[Fax:PERSON] the [Board of Directors:ORG]", "Fax the Board of Directors"),
        ("[Norvik Inc:ORG] <[NRV:ORG]> rose", "[Norvik Inc:ORG] <NRV> rose"),
        ("Tessel Inc rose; [Tessel:GPE] said", "[Tessel Inc:ORG] rose; [Tessel:ORG] said"),
        ("Texas Widgets Inc left [Texas:GPE]", "[Texas Widgets Inc:ORG] left [Texas:GPE]"),
        ("Tessel Air Inc rose; [Tessel:GPE] said", "[Tessel Air Inc:ORG] rose; [Tessel:ORG] said"),
        ("TesSel Inc and [Tessel:PERSON]", "[TesSel Inc:ORG] and [Tessel:ORG]"),
        ("Danish Air Inc is [Danish:NORP]", "[Danish Air Inc:ORG] is [Danish:NORP]"),
        ("Nrv Inc <[NRV:ORG]> rose", "[Nrv Inc:ORG] <NRV> rose"),
        ("the bank <[Banca Lind:PERSON] di Oro> said", "the bank <[Banca Lind di Oro:ORG]> said"),
        ("see <<Final Report>> and <TD> and\n<Embedded Picture>\n", None),
        ("It met [Norvik Oil:ORG] and [Gas Co:ORG]", "It met [Norvik Oil and Gas Co:ORG]"),
        ("It met [Norvik:ORG] and [Tessel Corp:ORG]", None),
        (
            "Lind and [Park Inc:ORG] said it fell. Then [Lind:PERSON] and Park rose",
            "[Lind and Park Inc:ORG] said it fell. Then [Lind and Park:ORG] rose",
        ),
        ("It has [1,500 Norvik Inc:ORG] shares", "It has 1,500 [Norvik Inc:ORG] shares"),
        ("at [Norvik Steel ● Relevant:ORG] skills", "at [Norvik Steel:ORG] ● Relevant skills"),
        ("Head of [Sales & Fleets:ORG]", "[Head:POSITION] of Sales & Fleets"),
        ("a director of [Tessel:PERSON]", "a [director:POSITION] of [Tessel:ORG]"),
        ("President of [France:GPE]", "[President:POSITION] of [France:GPE]"),
        ("Head of [Store Development:ORG]", "[Head:POSITION] of Store Development"),
        (
            "Thanks,\nZuri Okonde\nNorvik Shipping\nx4410",
            "Thanks,\n[Zuri Okonde:PERSON]\nNorvik Shipping\n[x4410:PHONE]",
        ),
        ("Ask [Penny Lind:ORG] at x4410", "Ask [Penny Lind:PERSON] at [x4410:PHONE]"),
        ("To: [Lind:GPE], Bo; Park, Ada\n", "To: [Lind, Bo:PERSON]; [Park, Ada:PERSON]\n"),
    ],
)
def test_additions_and_repairs(before, after):
    assert marked(FINDER(marked_doc(before))) == (after or before)


def test_every_part_can_be_switched_off():
    markup = "[Bo\nLind's:PERSON] CEO, bo@example.org, 713-555-0142"
    finder = EntityFinder(BLANK, EntitySettings(False, False, False, False, False))
    assert marked(finder(marked_doc(markup))) == markup


def test_users_terms_and_patterns_win():
    settings = EntitySettings.from_json(
        {
            "terms": {"DRUG": ["aspirin", "folic acid"], "UNIT": ["IT", "Director"]},
            "patterns": [{"label": "DOSE", "pattern": [{"LIKE_NUM": True}, {"LOWER": "mg"}]}],
        }
    )
    doc = EntityFinder(BLANK, settings)(marked_doc("[Aspirin:ORG] 5 mg, it said: IT Director"))
    assert marked(doc) == "[Aspirin:DRUG] [5 mg:DOSE], it said: [IT:UNIT] [Director:UNIT]"


@pytest.mark.parametrize("term", ["Zoé", "Zoe\u0301"])
def test_a_term_matches_however_its_accent_is_stored(term):
    finder = EntityFinder(BLANK, EntitySettings.from_json({"terms": {"CAR": [term]}}))
    assert len(finder(BLANK("a Zoé or a Zoe\u0301")).ents) == 2


def test_only_the_users_mentions_get_the_id_that_the_tagger_trusts():
    settings = EntitySettings.from_json(
        {"terms": {"ORG": ["Norvik"]}, "patterns": [{"label": "ORG", "pattern": "Tessel Air"}]}
    )
    doc = EntityFinder(BLANK, settings)(marked_doc("[Norvik:ORG] sold [Zoetis:ORG] to Tessel Air"))
    assert [token.text for token in doc if token.ent_id] == ["Norvik", "Tessel", "Air"]
    assert EntitySettings.from_json(settings.to_json()) == settings


def test_a_sentence_does_not_end_at_an_opening_bracket():
    words = ["It", "bought", "<", "Tessel", "Inc", ">"]
    doc = Doc(BLANK.vocab, words, heads=[1, 1, 1, 4, 4, 4], deps=["dep"] * 6)
    assert len(list(doc.sents)) == 2
    assert len(list(FINDER(doc).sents)) == 1


@pytest.mark.parametrize("parsed", [True, False])
def test_splitting_tokens_keeps_the_annotation(english, parsed):
    doc = marked_doc("It ran. Tel:713 is [Norvik:ORG]'s.", english if parsed else None)
    doc.spans["mine"] = [doc.ents[0]]
    sentences = [sentence.text for sentence in doc.sents]
    split_tokens_at(doc, [12])
    assert [token.text for token in doc[3:5]] == ["Tel:", "713"]
    assert [sentence.text for sentence in doc.sents] == sentences
    assert doc.spans["mine"][0].text == doc.ents[0].text == "Norvik"


PIECES = [
    *("Ada", "Lind", "Norvik", "Inc", "Co", "Group", "Board", "Marketing", "Dean", "Chief", "Vice"),
    *("Officer", "director", "President", "of", "the", "and", "at", ",", "'s", "-", "&", "(", ")"),
    *("\n", "\n\n", "x4410", "713-555-0142", "Thanks", "To", ":", "<", ">", "Fax"),
]
LABELS = [None, None, "PERSON", "ORG", "GPE"]
PHRASES = st.tuples(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4), st.sampled_from(LABELS)
)


@given(st.lists(PHRASES, max_size=8))
def test_a_second_application_changes_nothing(phrases):
    words = [word for phrase, _ in phrases for word in phrase]
    tags = [
        f"{'I' if i else 'B'}-{label}" if label else "O"
        for phrase, label in phrases
        for i in range(len(phrase))
    ]
    doc = Doc(BLANK.vocab, words, ents=tags)
    text, once = doc.text, marked(FINDER(doc))
    assert marked(FINDER(doc)) == once
    assert doc.text == text
