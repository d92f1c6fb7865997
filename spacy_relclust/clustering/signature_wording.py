"""How a relation is worded: the few words of its sentence that join the two mentions.

Words are case-folded, so anything in capitals is one of the marks below or an entity label.
"""

from itertools import groupby

from spacy.tokens import Span

from ..pairing import CONTACT_LABELS
from .signature_paths import path_between
from .signature_tokens import LINE_BREAK, VERBAL, Tokens, Unit, Words, label_ids

GAP = "…"
#: The two mentions. They are written only where a wording reaches past them, or has no words.
FIRST, SECOND = "X", "Y"
#: What follows this in a wording is a coarser one, for a relation that would be an orphan.
FALLBACK = "OR ELSE"
_PROSE = "PROSE"

#: So few words are read as they stand, whatever the parser made of them.
_SHORT = 3
_LONG = 10
_COORDINATORS = frozenset({"and", "or", "&"})
_SEPARATORS = _COORDINATORS | {","}
_POSSESSIVES = frozenset({"'s", "’s", "'", "’"})
_ADPOSITION, _PRONOUN = label_ids("ADP"), label_ids("PRON")


def wording_of(tokens: Tokens, first: Span, second: Span) -> Words:
    one = Unit(FIRST, first.start, first.end, first.label_)
    two = Unit(SECOND, second.start, second.end, second.label_)
    units = tokens.units(one.end, two.start)
    unbroken = [unit for unit in units if unit.word != LINE_BREAK]
    if len(unbroken) < len(units):
        only_wrapped = tokens.sentence(one.start, one.end)[1] > two.start
        if not only_wrapped or {first.label_.upper(), second.label_.upper()} & CONTACT_LABELS:
            return tuple(_layout(tokens, one, units))
    return tuple(_phrase(tokens, one, unbroken, two))


def split_wording(wording: Words) -> tuple[Words, Words]:
    """The wording proper, and the one to fall back on, which may be the same."""
    if FALLBACK not in wording:
        return wording, wording
    cut = wording.index(FALLBACK)
    return wording[:cut], wording[cut + 1 :]


def frame_of(words: Words) -> Words:
    """What a context with no annotation falls back on: the words nearest to the mentions."""
    return (words[0], words[1], GAP, words[-1]) if len(words) > _SHORT else words


def _phrase(tokens: Tokens, one: Unit, units: list[Unit], two: Unit) -> list[str]:
    if one.label != two.label:
        one, units = _past_list(one, units, _SEPARATORS)
        two, units = _past_list(two, units[::-1], _SEPARATORS | {"("})
        units.reverse()
    elif _is_list(tokens, units, two):
        return ["and"]
    if not units and tokens.word(one.end - 1) in _POSSESSIVES:
        return ["'s"]  # which the entity recognizer took for part of the name
    surface = [one, *units, two]
    if len(units) == 1 and units[0].word in ("of", "'s", *_COORDINATORS):
        return _spelled(surface)
    path = path_between(tokens, one, two)
    if len(units) <= _SHORT and not _has_verb(tokens, units):
        if path is None or (path[0] is one and path[-1] is two):
            return _spelled(surface)
        if units and tokens.pos[units[-1].start] in _ADPOSITION:
            return [*_spelled(path), FALLBACK, *_spelled(surface)]
    if path is None:
        path = surface
        if len(units) > _LONG:
            path = [one, *units[:_SHORT], Unit(GAP, one.end, two.start), *units[-_SHORT:], two]
    coarser = _coarser(tokens, one, units, two)
    return [*_spelled(path), FALLBACK, *coarser] if coarser else _spelled(path)


def _spelled(path: list[Unit]) -> list[str]:
    words = [unit.word for unit in path]
    return words[1:-1] if len(words) > 2 and words[0] == FIRST and words[-1] == SECOND else words


def _coarser(tokens: Tokens, one: Unit, units: list[Unit], two: Unit) -> list[str]:
    if one.label != two.label:
        # In "X of ORG and head of Y", X has its own ORG, and so is seldom related to Y.
        link = _link_to_rival(tokens, units, two)
        if link and (_has_verb(tokens, units) or any(unit.label == one.label for unit in units)):
            return [FIRST, *link, GAP, SECOND]
        _, after = _past_list(two, tokens.units(two.end, two.end + 4 * _LONG), _SEPARATORS)
        link = _link_to_rival(tokens, after, one)
        if link:
            return [FIRST, GAP, SECOND, *link]
    # ", chief economist at" and "of sales at" keep their frame of small words.
    plain = not _has_verb(tokens, units) and all(
        u.label not in (one.label, two.label) for u in units
    )
    if plain and len(units) > 2 and tokens.pos[units[-1].start] in _ADPOSITION:
        return [units[0].word, GAP, units[-1].word]
    return []


def _link_to_rival(tokens: Tokens, units: list[Unit], other: Unit) -> list[str]:
    """A preposition and a mention that could stand in for `other`, if the units start so."""
    if len(units) < 2 or tokens.pos[units[0].start] not in _ADPOSITION:
        return []
    rival = units[1]
    if rival.label != other.label or _same_name(tokens, other, rival):
        return []
    return [units[0].word, rival.word]


def _has_verb(tokens: Tokens, units: list[Unit]) -> bool:
    return any(tokens.pos[unit.start] in VERBAL and unit.label is None for unit in units)


def _past_list(
    mention: Unit, units: list[Unit], separators: frozenset[str]
) -> tuple[Unit, list[Unit]]:
    """In "A and B founded C", A is worded as B is. Returns B and the units beyond it."""
    skipped = 0
    for index, unit in enumerate(units):
        if unit.label == mention.label and index > skipped:
            mention, skipped = unit._replace(word=mention.word), index + 1
        elif unit.word not in separators:
            break
    return mention, units[skipped:]


def _is_list(tokens: Tokens, units: list[Unit], last: Unit) -> bool:
    """Tells "Oslo, Bern and Rome" from "Oslo, Norway" by the conjunction, which may come later."""
    if not units or any(u.word not in _SEPARATORS and u.label != last.label for u in units):
        return False
    if len(units) > 2:
        return True
    for unit in units + tokens.units(last.end, last.end + 4 * _LONG):
        if unit.word != "," and unit.label != last.label:
            return unit.word in _COORDINATORS
    return False


def _layout(tokens: Tokens, one: Unit, units: list[Unit]) -> list[str]:
    """Across lines, as in a signature block, what counts is whose block the second is in."""
    runs = groupby(units, lambda unit: unit.word == LINE_BREAK)
    lines = [list(line) for is_break, line in runs if not is_break]
    last = [] if units[-1].word == LINE_BREAK else lines.pop()
    heading = [line[0] for line in lines] + last
    rival = next((unit for unit in reversed(heading) if unit.label == one.label), None)
    if rival and not _same_name(tokens, one, rival):
        return [GAP, LINE_BREAK, rival.word, GAP]
    since = (rival or one).end
    if any(tokens.pos[unit.start] in _PRONOUN and unit.start >= since for unit in units):
        return [GAP, _PROSE, GAP]
    block = [GAP, LINE_BREAK] if lines else [LINE_BREAK]
    before = tokens.word(one.start - 1) if one.start else ""
    if before.isalpha():
        return [before, FIRST, *block, SECOND, FALLBACK, GAP, FIRST, GAP, LINE_BREAK, SECOND]
    caption = [unit.word for unit in last if unit.word.isalpha() and unit.label is None][-2:]
    return [*block, *caption, FALLBACK, GAP, LINE_BREAK, GAP] if caption else block


def _same_name(tokens: Tokens, one: Unit, other: Unit) -> bool:
    """Loosely, for "Chris" signs above "Christine Berg", and so does "CB"."""
    ours, theirs = tokens.words(one.start, one.end), tokens.words(other.start, other.end)
    if other.start == one.end + 1 and len(ours) == 1:
        return any(word[:1] == ours[0][:1] for word in theirs)
    starts = {word[:3] for word in ours if len(word) > 2 and word != "the"}
    return not starts.isdisjoint(word[:3] for word in theirs)
