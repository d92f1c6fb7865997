"""Repairs the errors that English NER makes most often in names."""

import re

from ..pairing import NUMERIC_LABELS
from .board import NameBoard, is_generic, is_legal_form, is_ticker
from .employers import mark_employers
from .mention import POSSESSIVES, Mention, is_capitalised, word_list
from .organisations import mark_organisations
from .people import mark_people

_LOOSE_ENDS = POSSESSIVES | {"the", "The", "of", "and", "at", "for", "in", "to", "from", "w/"}
_COUNT = re.compile(r"\d{1,3}(,\d{3})+")
_BEFORE_PERSON = frozenset({"call", "contact", "dear", "hi", "attn", "thanks", "mr", "ms", "mrs"})
_BEYOND_ORGANISATION = frozenset({*"<•●∎■▪", "Mr.", "Ms.", "Mrs.", "Dr.", "from", "by"})
_FINAL_FORMS = frozenset({"Inc", "Inc.", "Corp", "Corp.", "Ltd", "Ltd.", "Plc", "PLC"})
_AFTER_COMPANY = POSSESSIVES | {"of", "and", ";"}
_BEYOND_PERSON = frozenset({"/", "@", "<", ";", ":", "--", "|", "="})


def repair_names(words: list[str], names: list[Mention], others: list[Mention]) -> list[Mention]:
    """`others` are the phone numbers, titles and terms, which are clues and never change."""
    tidy = [_tidied(words, name) for name in names]
    board = NameBoard(words, [name for name in tidy if name], others)
    mark_organisations(board)
    mark_employers(board)
    mark_people(board)
    return board.names


def _tidied(words: list[str], name: Mention) -> Mention | None:
    """The name without what NER took in around it, or None if it names nobody."""
    start, end, label = name
    if label in NUMERIC_LABELS:
        return name
    if label == "PERSON":
        start, end = _person_within(words, start, end)
    elif label == "ORG":
        start, end = _organisation_within(words, start, end)
    # NER takes the count in "1,500 Norvik Inc shares" for a part of the name.
    while start < end and (_is_loose(words[start]) or _COUNT.fullmatch(words[start])):
        start += 1
    while start < end and _is_loose(words[end - 1]) and not _belongs(words, start, end, label):
        end -= 1
    kept = words[start:end]
    if is_ticker(words, start, end) or _is_in_listing(words, start):
        return None
    if label in ("PERSON", "ORG", "GPE", "FAC", "WORK_OF_ART") and all(map(is_generic, kept)):
        # Lower case alone does not count against a person: many sign their mail that way.
        is_person = label == "PERSON" and any(
            w.isalpha() and not is_generic(w.title()) for w in kept
        )
        is_company = len(kept) > 1 and is_legal_form(kept[-1]) and not is_legal_form(kept[0])
        if not is_person and not is_company:
            return None
    return Mention(start, end, label) if kept else None


def _is_in_listing(words: list[str], i: int) -> bool:
    """Whether the word is the exchange or the ticker of "(NASDAQ: NRV)"."""
    return any(
        words[first : first + 5 : 2] == ["(", ":", ")"] and words[first + 3].isupper()
        for first in (i - 1, i - 3)
        if first >= 0
    )


def _is_loose(word: str) -> bool:
    return word in _LOOSE_ENDS or not any(map(str.isalnum, word))


def _belongs(words: list[str], start: int, end: int, label: str) -> bool:
    """Whether the last token is part of the name, as in "Moody's" and "Norvik (UK)"."""
    if words[end - 1] in POSSESSIVES:
        return label == "ORG" and words[end - 2].lower() in word_list("possessive_names")
    return words[end - 1] == ")" and "(" in words[start:end]


def _person_within(words: list[str], start: int, end: int) -> tuple[int, int]:
    while start < end - 1 and words[start].lower().rstrip(".") in _BEFORE_PERSON:
        start += 1
    for i in range(start + 1, end):
        word = words[i]
        # "Ada Park - Norvik", but not "Ada Park-Lind" or "Mary Jo Park-Lind".
        is_dash = word == "-" and i > start + 1 and end - i > 2
        is_label = is_capitalised(word) and is_generic(word)
        if word in _BEYOND_PERSON or word in POSSESSIVES or is_dash or is_label or "\t" in word:
            return (start, end) if is_legal_form(words[end - 1]) else (start, i)
    return start, end


def _may_follow_form(word: str) -> bool:
    """As in "Lind Corp Holdings Ltd" and "Lind Corp of America"."""
    is_telling = word.istitle() and word.lower() in word_list("organisation_words")
    return is_telling or is_legal_form(word) or word in (",", "of", "Partnership")


def _organisation_within(words: list[str], start: int, end: int) -> tuple[int, int]:
    """The "Norvik" in "Audit Committee of Norvik", "Norvik's Board" and "Norvik Inc of"."""
    functions = word_list("business_functions")
    for i in range(end - 2, start, -1):
        before = words[i - 1].lower()
        is_part = before in functions and before not in ("department", "office")
        if words[i] in ("of", "at") and is_part and not is_legal_form(words[i + 1]):
            start = i + 1
            break
    if ">" in words[start : end - 1] and "<" not in words[start:end]:
        start = words.index(">", start) + 1
    for i in range(start, end - 1):
        if words[i].rpartition("-")[2] == "based":  # "Oslo-based Norvik"
            start = i + 1
    for i in range(start + 1, end):
        word, last = words[i], words[end - 1].lower()
        is_named = not all(map(is_generic, words[start:i]))  # unlike "Financial Corp of Ohio"
        if (
            (word in POSSESSIVES and (last in functions or last == "group"))
            or word in _BEYOND_ORGANISATION
            or (words[i - 1] in _FINAL_FORMS and not _may_follow_form(word))
            or (word == "(" and ")" not in words[i:end])
            or (is_legal_form(words[i - 1]) and word in _AFTER_COMPANY and is_named)
            or (word in ("Board", "Boards") and words[i + 1 : i + 3] == ["of", "Directors"])
        ):
            return start, i
    return start, end
