"""Finds people where mail puts them: in headers, in signatures and beside phone numbers."""

import re
from functools import cache

from ..pairing import CONTACT_LABELS, CONTACT_WINDOW
from .board import NameBoard, is_generic
from .mention import Mention, word_list
from .positions import LABEL as POSITION

PERSON = "PERSON"
HEADERS = frozenset({"from", "to", "cc", "bcc"})
_SIGN_OFFS = frozenset({"thanks", "regards", "sincerely", "cheers", "best", "you", "yours", "thx"})
_PARTICLES = frozenset({"de", "del", "della", "di", "da", "la", "le", "van", "von", "der", "bin"})
_STREETS = frozenset(
    {"street", "st", "avenue", "ave", "road", "rd", "drive", "boulevard", "blvd", "plaza", "square"}
    | {"center", "centre", "building", "tower", "parkway", "hotel", "box", "av", "county"}
)
_PLACES_OF_WORK = frozenset(
    {"works", "utilities", "rental", "desk", "staff", "gallery", "theatre", "club", "laboratory"}
    | {"headquarters"}
)
#: What may stand between a name and its number, as in "Ada Park at (".
_BEFORE_NUMBER = frozenset({"at", "on", "@", "(", "-", "--", ",", ":", ".", "["})
#: As in "Assistant to Bo Lind".
_BEFORE_BOSS = frozenset({"to", "for", "of", "and", "or"})
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’.][^\W\d_]+)*\.?")
#: As in "Contact(s", "Ada Park 05/08/2001" and a web address.
_NO_NAME = re.compile(r"\w\(|^\d|://")
#: A heading in capitals. A name that long has an initial or a given name.
_SHOUTED = re.compile(r"[A-Z]{2,}(?: [A-Z]{2,}){2,}")
_AREA_CODE = re.compile(r"\(\d{3}\)")
_MARKUP = re.compile(r"[=<>]")
#: A state and a ZIP code, at the end of a town's name or after it.
_STATE_AND_ZIP = re.compile(r"(?:\S+ (?:, )?)?[A-Z]{2}(?: ?\.)?\s+\d{5}\b")
_TITLES_AND_NAMES = frozenset({"dean", "head", "mayor", "rector", "provost", "chancellor"})
_MAX_WORDS = 5


def mark_people(board: NameBoard) -> None:
    words = board.words
    for i in [i for i, word in enumerate(words) if word == ":"]:
        if board.word(i - 1).lower() in HEADERS:
            _in_header(board, i + 1)
    contacts = [other for other in board.others if other.label in CONTACT_LABELS]
    addresses = " ".join(words[c.start].lower().partition("@")[0] for c in contacts[:100])
    near = {i for c in contacts for i in range(max(0, c.start - CONTACT_WINDOW), c.start)}
    for i in sorted(near):
        if "\n" in board.word(i - 1):
            _on_own_line(board, i, addresses)
        if board.label_at(i) == PERSON:
            _check(board, i)
    for i in sorted({i for c in contacts for i in range(c.end, c.end + CONTACT_WINDOW)} - near):
        if board.label_at(i) == PERSON:
            _check(board, i)
    for contact in contacts:
        _before_number(board, contact.start)
    for i in sorted(near):
        if board.label_at(i) == PERSON and "\n" in board.word(_before_quote_marks(board, i)):
            _clear_signature(board, board.name_at[i])


def _in_header(board: NameBoard, start: int) -> None:
    """Marks each "Park, Ada" of "To: Park, Ada; Lind, Bo" as one person."""
    while True:
        while board.word(start) in ('"', ";") or _is_blank(board, start):
            start += 1
        comma = _end_of_name(board, start)
        end = _end_of_name(board, comma + 1)
        is_surname = comma - start == 1 or board.word(start + 1) == "-"
        if not is_surname or board.word(comma) != "," or end == comma + 1:
            return
        board.claim(start, end, PERSON)
        start = end


def _on_own_line(board: NameBoard, line: int, addresses: str) -> None:
    start = line
    while board.word(start) in (">", "-", "--", "*") or _is_blank(board, start):
        start += 1
    end = _end_of_name(board, start)
    following = board.word(end)
    ends_line = following.isspace() or following in ("-", ",", "|", "(") or end in board.other_at
    if end == start or not ends_line or not _could_be_person(board, start, end):
        return
    above = line - 2 - (board.word(line - 2) in (",", ".", "!"))
    is_signed = board.word(above).lower() in _SIGN_OFFS and "\n" in following
    has_address = len(board.word(end - 1)) > 3 and board.word(end - 1).lower() in addresses
    opens_block = line == 0 or board.word(line - 1).count("\n") > 1
    is_introduced = board.label_at(end + 1) in (POSITION, "PHONE") or not board.label_at(start)
    if (
        _has_given_name(board, start, end)
        or is_signed
        or (
            end - start > 1
            and (has_address or (opens_block and is_introduced and "\n" in following))
        )
    ):
        board.claim(start, end, PERSON)


def _before_number(board: NameBoard, number: int) -> None:
    end = number
    while number - end < 3 and (board.word(end - 1) in _BEFORE_NUMBER or _is_blank(board, end - 1)):
        end -= 1
    for start in range(max(0, end - _MAX_WORDS), end):
        is_called = board.word(start - 1).lower() in ("call", "contact") and end - start < 3
        if (
            _end_of_name(board, start) == end
            and _could_be_person(board, start, end)
            and (_has_given_name(board, start, end) or (is_called and not board.label_at(start)))
        ):
            known = board.name_at.get(start)
            if not (known and known.label == PERSON and known.end == end):
                board.claim(start, end, PERSON)
            return


def _is_blank(board: NameBoard, i: int) -> bool:
    """White space within a line."""
    return not board.word(i).strip(" \t")


def _before_quote_marks(board: NameBoard, start: int) -> int:
    i = start - 1
    while board.word(i).strip("> \t") == "":
        i -= 1
    return i


def _clear_signature(board: NameBoard, signer: Mention) -> None:
    """Between a full name and its number stand a job, a firm and an address, not other people."""
    if signer.end - signer.start < 2 or "\n" not in board.word(signer.end):
        return
    suspects = []
    for i in range(signer.end, signer.end + CONTACT_WINDOW):
        if board.label_at(i) in CONTACT_LABELS:
            break
        if board.word(i).count("\n") > 1 or i >= len(board.words):
            return
        if board.label_at(i) == PERSON and board.name_at[i].start == i:
            suspects.append(board.name_at[i])
    else:
        return
    for start, end, _ in suspects:
        is_partner = "&" in (board.word(start - 1), board.word(end))
        is_someone = _has_given_name(board, start, end) or board.word(start - 1) in _BEFORE_BOSS
        is_signer = not set(board.words[start:end]).isdisjoint(board.words[slice(*signer[:2])])
        if not is_signer and (is_partner or not is_someone):
            board.drop(start)


def _end_of_name(board: NameBoard, start: int) -> int:
    def fits(i: int) -> bool:
        word = board.word(i)
        return board.is_name_word(i) and not is_generic(word) and bool(_NAME_WORD.fullmatch(word))

    end = start
    while end - start < _MAX_WORDS:
        link = board.word(end)
        # A hyphen joins "Park-Lind" but not "Ada Park - Norvik Shipping".
        joins = link in _PARTICLES or (link == "-" and not board.is_name_word(end + 2))
        if fits(end):
            end += 1
        elif end > start and joins and end not in board.other_at and fits(end + 1):
            end += 2
        else:
            break
    return end


def _could_be_person(board: NameBoard, start: int, end: int) -> bool:
    words = {word.lower().rstrip(".") for word in board.words[start + 1 : end]}
    is_town = board.word(end) == "," and board.label_at(start) == "GPE"
    return not is_town and words.isdisjoint(_firm_words() | _STREETS - {"st"})


@cache
def _firm_words() -> frozenset[str]:
    return word_list("organisation_words") | _PLACES_OF_WORK


def _has_given_name(board: NameBoard, start: int, end: int) -> bool:
    first = board.words[start]
    is_initial = end - start > 1 and len(first) <= 4 and first.endswith(".") and first.isupper()
    return is_initial or first.lower() in word_list("given_names")


def _check(board: NameBoard, i: int) -> None:
    """Near a number, a false person would be given that number, or hide whose it is."""
    start, end, _ = board.name_at[i]
    cut = next((j for j in range(start, end) if _NO_NAME.search(board.word(j))), end)
    opens_line = board.word(start - 1).isspace()
    is_caption = opens_line and cut - start == 1 and board.word(cut) == ":"
    has_markup = any(_MARKUP.search(word) for word in board.words[start:cut])
    is_shouted = bool(_SHOUTED.fullmatch(" ".join(board.words[start:cut])))
    # As "Help" in "Help Desk", and "Market" in "Market Research".
    names_a_unit = cut - start == 1 and board.word(cut).istitle() and _is_unit(board.word(cut))
    is_clipped = cut < end and cut - start == 1
    is_doubtful = is_caption or has_markup or is_shouted or names_a_unit or is_clipped
    last_word = board.word(cut - 1).lower()
    if (
        cut == start
        or _is_address(board, start, end)
        or (end - start == 1 and _ends_firm_or_number(board, start))
        or last_word in _firm_words()
        or last_word in word_list("positions") - _TITLES_AND_NAMES
        or (is_doubtful and not _has_given_name(board, start, cut))
    ):
        board.drop(i)
    elif cut < end:
        board.claim(start, cut, PERSON)


def _is_unit(word: str) -> bool:
    return word.lower() in _firm_words() or word.lower() in word_list("business_functions")


def _ends_firm_or_number(board: NameBoard, i: int) -> bool:
    """As "Lind" in the line "Tessel Orla & Lind", and "NORVIK" in "(800) NORVIK"."""
    if board.word(i - 1) == "&":
        follows_names = board.is_name_word(i - 2) and board.is_name_word(i - 3)
        return follows_names and board.label_at(i - 2) != PERSON and "\n" in board.word(i + 1)
    before = "".join(board.word(j) for j in range(i - 3, i))
    return board.word(i).isupper() and bool(_AREA_CODE.fullmatch(before))


def _is_address(board: NameBoard, start: int, end: int) -> bool:
    last_words = {board.word(j).lower().rstrip(".") for j in (end - 1, end)}
    opens_line = board.word(start - 2).isspace() or board.word(start - 2) == ">"
    has_house_number = opens_line and board.word(start - 1).isdigit()
    is_town = bool(_STATE_AND_ZIP.match(" ".join(board.words[end - 1 : end + 5])))
    return has_house_number or is_town or not last_words.isdisjoint(_STREETS)
