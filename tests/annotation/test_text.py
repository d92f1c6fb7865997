import textwrap
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_relclust.annotation.sentences import Boundaries, Boundary
from spacy_relclust.annotation.text import pieces, tidied
from tests.markup import BLANK

PROSE = (
    "Ada Park, who founded Norvik Shipping in Oslo, said that the long-awaited sale to Tessel "
    "Holdings would close in May. Bo Lind of the Bank of England - an old friend - advised her."
)
SIGNATURE = "Thanks,\nAda Park\nSenior Vice President and Counsel\nNorvik Shipping\nfax 555-0142"


@pytest.mark.parametrize("width", [35, 50, 60, 72, 100])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_wrapped_prose_is_unwrapped_and_a_signature_is_not(width, newline):
    wrapped = textwrap.fill(PROSE, width).replace("\n", newline)
    signature = SIGNATURE.replace("\n", newline)
    assert tidied(f"{wrapped}\r\n\r\n{signature}").string == f"{PROSE}\n\n{SIGNATURE}"


def test_a_short_paragraph_is_not_joined_to_a_long_one():
    text = f"{PROSE[:95]}.\n{PROSE}"
    assert tidied(text).string == text


def test_odd_characters_become_plain():
    assert tidied("Zoe\u0308\xa0Park\u200b left\r\n").string == "Zoë Park left\n"


def test_lists_keep_their_lines():
    text = "These are the points that we still have to settle with them:\n- the price\n- the date"
    assert tidied(text).string == text


@given(
    st.lists(st.sampled_from(["the old ship sailed", "of", "Oslo.", "a-", " ", "\n", "\r", "\t"]))
)
def test_tidying_changes_only_white_space_and_keeps_offsets(parts):
    original = "".join(parts)
    text = tidied(original)
    kept = [(int(i), c) for i, c in zip(text.source, text.string, strict=True) if not c.isspace()]
    assert kept == [(i, c) for i, c in enumerate(original) if not c.isspace()]
    assert "\r" not in text.string


def test_sure_boundaries_avoid_abbreviations():
    text = "Sgt. Park met Dr. Lind of U.S. Steel. He left.\n\nnext"
    found = Boundaries(BLANK).in_text(text, 0, len(text))
    assert [text[i : i + 2] for i, kind in found if kind >= Boundary.SURE] == ["He", "ne"]


@given(st.integers(5, 200), st.integers(0, 300))
def test_pieces_cover_the_text_and_spare_what_must_stay_whole(size, start):
    text = "The ship sailed. " * 30
    found = list(pieces(text, size, Boundaries(BLANK), [(start, start + 60)], Counter()))
    assert "".join(text[a:b] for a, b in found) == text
    assert all(a % 17 == 0 and not start < a < start + 60 for a, _ in found)
