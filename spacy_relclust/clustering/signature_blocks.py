"""Wordings for text that a parser cannot read: signature blocks, and lists of contacts."""

from itertools import groupby

from ..entities.people import HEADERS
from ..pairing import CONTACT_LABELS
from .signature_tokens import (
    FALLBACK,
    FIRST,
    GAP,
    LINE_BREAK,
    SECOND,
    SEPARATORS,
    Tokens,
    Unit,
    label_ids,
    past_list,
    spelled,
)

_PROSE = "PROSE"
_PRONOUN = label_ids("PRON")
_WRITER = frozenset({"me", "my", "i", "myself"})
#: How many tokens before a number may say whose it is, as in "call me on my mobile at".
_OWNER_REACH = 10
_CAPTIONS = {
    synonym: caption
    for caption, synonyms in {
        "phone": "phone telephone tel ph p t office off o work w direct voice",
        "mobile": "mobile mob m cell cellular c",
        "fax": "fax facsimile telefax fx f",
    }.items()
    for synonym in synonyms.split()
}


def across_lines(tokens: Tokens, one: Unit, units: list[Unit], two: Unit) -> list[str]:
    """What counts is whose block the second mention is in."""
    if _is_contact(one) and not _is_contact(two):
        # A number stands above its owner only where the writer gives it and then signs.
        is_signed = _is_writers(tokens, one) and _signs(tokens, units, two)
        return ["my", FIRST, GAP, LINE_BREAK, SECOND] if is_signed else [GAP, LINE_BREAK, GAP]
    runs = groupby(units, lambda unit: unit.word == LINE_BREAK)
    lines = [list(line) for is_break, line in runs if not is_break]
    last = [] if units[-1].word == LINE_BREAK else lines.pop()
    heading = [line[0] for line in lines] + last
    rival = next((unit for unit in reversed(heading) if unit.label == one.label), None)
    if rival and not tokens.same_name(one, rival):
        return [GAP, LINE_BREAK, rival.word, GAP]
    since = (rival or one).end
    if any(tokens.pos[unit.start] in _PRONOUN and unit.start >= since for unit in units):
        return [GAP, _PROSE, GAP]
    block = [GAP, LINE_BREAK] if lines else [LINE_BREAK]
    before = tokens.word(one.start - 1) if one.start else ""
    if before == ":" and one.start > 1 and tokens.word(one.start - 2) in HEADERS:
        return ["to:", FIRST, GAP, LINE_BREAK, SECOND]
    if before.isalpha():
        return [before, FIRST, *block, SECOND, FALLBACK, GAP, FIRST, GAP, LINE_BREAK, SECOND]
    caption = [unit.word for unit in last if unit.word.isalpha() and unit.label is None][-2:]
    if caption and caption[-1] in _CAPTIONS and _is_contact(two):
        block, caption = [GAP, LINE_BREAK], [_CAPTIONS[caption[-1]]]
    return [*block, *caption, FALLBACK, GAP, LINE_BREAK, GAP] if caption else block


def beside_contact(one: Unit, units: list[Unit], two: Unit) -> list[str]:
    """Within a line, the last word counts. "Call Ada at" and "ask Ada, our clerk, at" are alike."""
    one, units = past_list(one, units, SEPARATORS)
    if rival := next((unit for unit in units if unit.label == one.label), None):
        return [GAP, rival.word, GAP]
    two, units = past_list(two, units[::-1], SEPARATORS | {"/"})
    if len(units) < 2:
        return spelled([one, *units, two])
    # An earlier number, or a "me", takes this one away from the name.
    other = next((u for u in units if u.label == two.label or u.word in _WRITER), None)
    return [GAP, other.word, GAP] if other else [GAP, units[0].word]


def _is_contact(mention: Unit) -> bool:
    return str(mention.label).upper() in CONTACT_LABELS


def _is_writers(tokens: Tokens, contact: Unit) -> bool:
    for unit in reversed(tokens.units(max(0, contact.start - _OWNER_REACH), contact.start)):
        if unit.word in _WRITER:
            return True
        if unit.word in ("PERSON", ".", "him", "her", "his"):
            break
    return False


def _signs(tokens: Tokens, units: list[Unit], name: Unit) -> bool:
    """Whether this is the next name, and ends a line that is no header such as "From:"."""
    ends_line = tokens.words(name.end, name.end + 1) in ([], [LINE_BREAK])
    opens_line = units[-1].word in (LINE_BREAK, ",", "-")
    return ends_line and opens_line and all(u.label != name.label and u.word != ":" for u in units)
