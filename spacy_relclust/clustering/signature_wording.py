"""How a relation is worded: the few words of its sentence that join the two mentions.

Words are case-folded, so anything in capitals is one of our marks or an entity label.
"""

from spacy.tokens import Span

from ..entities.mention import POSSESSIVES
from ..pairing import CONTACT_LABELS
from .signature_blocks import across_lines, beside_contact
from .signature_paths import path_between
from .signature_posts import post_wording
from .signature_tokens import (
    ADPOSITION,
    COORDINATORS,
    FALLBACK,
    FIRST,
    GAP,
    LINE_BREAK,
    SECOND,
    SEPARATORS,
    Tokens,
    Unit,
    Words,
    past_list,
    spelled,
)

#: So few words are read as they stand, whatever the parser made of them.
_SHORT = 3
_LONG = 10


def wording_of(tokens: Tokens, first: Span, second: Span) -> Words:
    one = Unit(FIRST, first.start, first.end, first.label_)
    two = Unit(SECOND, second.start, second.end, second.label_)
    units = tokens.units(one.end, two.start)
    unbroken = [unit for unit in units if unit.word != LINE_BREAK]
    has_contact = not CONTACT_LABELS.isdisjoint((first.label_.upper(), second.label_.upper()))
    if len(unbroken) < len(units):
        only_wrapped = tokens.sentence(one.start, one.end)[1] > two.start
        if not only_wrapped or has_contact:
            return tuple(across_lines(tokens, one, units, two))
    if has_contact:
        return tuple(beside_contact(one, units, two))
    # Newswires put names in angle brackets, which say nothing about the relation.
    unbroken = [unit for unit in unbroken if unit.word not in ("<", ">")]
    phrase = tuple(_phrase(tokens, one, unbroken, two))
    return post_wording(tokens, one, unbroken, two, split_wording(phrase)[0]) or phrase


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
        one, units = past_list(one, units, SEPARATORS)
        two, units = past_list(two, units[::-1], SEPARATORS | {"("})
        units.reverse()
    elif _is_list(tokens, units, two):
        return ["and"]
    if not units and tokens.word(one.end - 1) in POSSESSIVES:
        return ["'s"]  # which the entity recognizer took for part of the name
    surface = [one, *units, two]
    if len(units) == 1 and units[0].word in ("of", "'s", *COORDINATORS):
        return spelled(surface)
    path = path_between(tokens, one, two)
    if len(units) <= _SHORT and not tokens.has_verb(units):
        if path is None or (path[0] is one and path[-1] is two):
            return spelled(surface)
        if units and tokens.pos[units[-1].start] in ADPOSITION:
            return [*spelled(path), FALLBACK, *spelled(surface)]
    if path is None:
        path = surface
        if len(units) > _LONG:
            path = [one, *units[:_SHORT], Unit(GAP, one.end, two.start), *units[-_SHORT:], two]
    coarser = _coarser(tokens, one, units, two)
    return [*spelled(path), FALLBACK, *coarser] if coarser else spelled(path)


def _coarser(tokens: Tokens, one: Unit, units: list[Unit], two: Unit) -> list[str]:
    if one.label != two.label:
        # In "X of ORG and head of Y", X has its own ORG, and so is seldom related to Y.
        link = _link_to_rival(tokens, units, two)
        if link and (tokens.has_verb(units) or any(unit.label == one.label for unit in units)):
            return [FIRST, *link, GAP, SECOND]
        _, after = past_list(two, tokens.units(two.end, two.end + 4 * _LONG), SEPARATORS)
        link = _link_to_rival(tokens, after, one)
        if link:
            return [FIRST, GAP, SECOND, *link]
    # ", chief economist at" and "of sales at" keep their frame of small words.
    plain = not tokens.has_verb(units) and all(u.label not in (one.label, two.label) for u in units)
    if plain and len(units) > 2 and tokens.pos[units[-1].start] in ADPOSITION:
        return [units[0].word, GAP, units[-1].word]
    return []


def _link_to_rival(tokens: Tokens, units: list[Unit], other: Unit) -> list[str]:
    """A preposition and a mention that could stand in for `other`, if the units start so."""
    if len(units) < 2 or tokens.pos[units[0].start] not in ADPOSITION:
        return []
    rival = units[1]
    if rival.label != other.label or tokens.same_name(other, rival):
        return []
    return [units[0].word, rival.word]


def _is_list(tokens: Tokens, units: list[Unit], last: Unit) -> bool:
    """Tells "Oslo, Bern and Rome" from "Oslo, Norway" by the conjunction, which may come later."""
    if not units or any(u.word not in SEPARATORS and u.label != last.label for u in units):
        return False
    if len(units) > 2:
        return True
    for unit in units + tokens.units(last.end, last.end + 4 * _LONG):
        if unit.word != "," and unit.label != last.label:
            return unit.word in COORDINATORS
    return False
