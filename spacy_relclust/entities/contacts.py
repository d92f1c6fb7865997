"""Phone numbers and email addresses, found in the text because tokenizers cut them anywhere."""

import re
from collections.abc import Iterator

from ..record import Offsets

_GAP = r"(?:[ \xa0]?[-./–‑][ \xa0]?|[ \xa0]{1,2})"
_EXTENSION = r"(?i:extension|extn?|x)[.:#-]{0,2}[ ]?"
_PHONE = re.compile(
    rf"""
    (?=[\d(+xXeE])(?<![\d$€£_=])(?<!\d[-./,])
    (?:
        (?:
            # North American: 1 (713) 555-0142
            (?:\+\ ?1{_GAP}?|\+|(?<!\w)1{_GAP}|1(?=\())?
            (?:\(\ ?\d{{3}}\ ?\)(?:{_GAP}|\ ?\r?\n)?|\d{{3}}(?:\){_GAP}?|{_GAP}))
            \d{{3}}{_GAP}\d{{4}}
          | \(\d{{3}}\)\ ?\d{{7}}
            # International: +44 (0)20 7946 0958
          | (?P<international>(?:\(?\+\ ?|(?<!\w)(?:011{_GAP}|00(?=[1-9])))\d{{1,12}}\)?
                (?:{_GAP}?\(\d{{1,4}}\)\d{{0,8}}|{_GAP}\d{{1,10}}){{0,6}})
            # With a trunk prefix: 020 7946 0958
          | (?<!\w)(?P<trunk>(?:\(0[1-9]\d{{0,3}}\)\ ?|0[1-9]\d{{1,3}}[ -])\d{{3,4}}[ -]\d{{3,4}})
            # Anything else needs a word such as "call" or "fax" beside it.
          | (?<![\w/.-])(?P<bare>\(?\d{{1,12}}\)?(?:[-. ]\d{{2,10}}){{0,4}})
        )
        (?:,?\ {{0,2}}{_EXTENSION}\d{{1,6}})?
      | (?<![\w/.-])(?<!\d\ )(?:{_EXTENSION}(?:\d[-.]?)?\d{{4}}|(?i:extension|ext)[.:]?\ ?\d{{3}})
    )
    (?![\d%@]|[-./,:]\d|\.(?i:docx?|xlsx?|pptx?|pdf|txt)\b)
    """,
    re.VERBOSE,
)
_CUE_BEFORE = re.compile(
    r"""(?:\b(?:(?:tele|cell)?phone|tel|ph|fax|facsimile|cell(?:ular)?|mobile?|pager|direct|voice
        |telefon|office|home|work|extension)\b(?:\W{0,3}(?:number|no|line|is|at)\b){0,3}
      | \b(?:call|dial|ring|page|fax|reach|contact)(?:ed|ing)?\b
        (?:[^.\d\n]{0,30}(?:\b(?:at|on)\b|@|\())?
    )[\s.:#(@-]{0,6}\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_CUE_AFTER = re.compile(r"[ (-]{1,3}(?:phone|tel|fax|cell|mobile|pager|office|home|direct)\b", re.I)
#: A short number is a phone's if it closes a line or a bracket after a name, or follows "at".
_BEFORE_LOCAL = re.compile(r"(?:[A-Z]\w*|\n|\bat)[ ]*\Z|\(\Z")
_AFTER_LOCAL = re.compile(r"[ .]*(?:[\r\n)]|\Z)| (?:or|if) ")
_LOCAL = re.compile(r"[2-9]\d\d-\d{4}|\d-\d{4}")
_NOT_A_PHONE = re.compile(r"(?:19|20)\d\d[-. ]\d\d.*|\d\d?[-.]\d\d[-.]\d{2,4}|\d+\.\d{1,3}")
_EMAIL = re.compile(
    r"(?<![\w.+%-])\w[\w.+%'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,8}[^\W\d_]{2,24}(?![\w@])"
)


def find_phones(text: str) -> Iterator[Offsets]:
    position = 0
    while match := _PHONE.search(text, position):
        if _is_phone(match):
            yield match.span()
            position = match.end()
        else:
            position = match.start() + 1


def find_emails(text: str) -> Iterator[Offsets]:
    if "@" in text:
        yield from (match.span() for match in _EMAIL.finditer(text))


def _is_phone(match: re.Match[str]) -> bool:
    number = match["international"] or match["trunk"] or match["bare"]
    if number is None:
        return True
    digits = sum(map(str.isdigit, number))
    if not match["bare"]:
        return 9 <= digits <= 17 and not re.fullmatch(r"\+ ?\d+\.\d+|00\d+|\d{5}-\d{4}", number)
    if not (7 <= digits <= 15 or _LOCAL.fullmatch(number)) or _NOT_A_PHONE.fullmatch(number):
        return False
    text, (start, end) = match.string, match.span()
    if re.fullmatch(r"\d-\d{4}", number) and _AFTER_LOCAL.match(text, end):
        return bool(_BEFORE_LOCAL.search(text, max(0, start - 30), start)) or _has_cue(match)
    return number.count("(") == number.count(")") and _has_cue(match)


def _has_cue(match: re.Match[str]) -> bool:
    text, start = match.string, match.start()
    return bool(
        _CUE_BEFORE.search(text, max(0, start - 50), start) or _CUE_AFTER.match(text, match.end())
    )
