from unicodedata import normalize

import pytest

from spacy_relclust.annotation.characters import character_edits
from spacy_relclust.annotation.text import Text
from tests.markup import BLANK

CLEAN = "Émile Lindé visited Malmö."


@pytest.mark.parametrize(
    ("saved", "surname"),
    [
        (CLEAN.replace(" ", "\xa0"), "Lindé"),
        (normalize("NFD", CLEAN), "Linde\u0301"),
        ("\ufeffÉmile\u200b Lin\xaddé visited Malmö.\0", "Lin\xaddé"),
    ],
)
def test_odd_characters_go_and_words_keep_their_offsets(saved, surname):
    text = Text.verbatim(saved).edited(list(character_edits(saved)))
    assert text.string == CLEAN
    words = [saved[start:end] for start, end in text.token_offsets(BLANK(CLEAN))]
    assert (normalize("NFC", words[0]), words[1]) == ("Émile", surname)
