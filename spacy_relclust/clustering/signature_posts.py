"""Wordings for a job title and an organisation.

Biographies chain many posts in one sentence, which a parser attaches nearly at random. But a post
is held in one place, so the words next to the title say more than the dependency path.
"""

from ..entities.board import is_legal_form
from ..entities.mention import is_capitalised
from .signature_tokens import (
    FALLBACK,
    FIRST,
    GAP,
    SECOND,
    SEPARATORS,
    Tokens,
    Unit,
    Words,
    past_list,
)

_POSITION, _ORG = "POSITION", "ORG"
_LINKS = frozenset({"of", "at", "for", "with", "to"})
_NEW_PHRASE = frozenset(
    {"as", ";", ":", "upon", "after", "before", "prior", "by", "its", "acquisition", "merger"}
)
_NEW_LIST = frozenset({"as", "at", "on", "with", "by", "including", "subsidiary", "division"})
_INTRODUCING = frozenset({"as", "including"})
_EMPLOYED_AT = {
    **dict.fromkeys(("at", "with", "within", "for"), "at"),
    **dict.fromkeys(("joined", "joining", "rejoined"), "joined"),
}
#: A list that was flattened into one line is one sentence to a parser.
_BULLETS = frozenset("•●∎■▪◦·")
#: How many tokens after a title may lead to its organisation.
_REACH = 30


def post_wording(tokens: Tokens, one: Unit, units: list[Unit], two: Unit, path: Words) -> Words:
    """Empty for other types, and wherever the general wording, `path`, serves as it is."""
    if {one.label, two.label} != {_POSITION, _ORG}:
        return ()
    if any(unit.word in _BULLETS for unit in units):
        return GAP, "•", GAP
    word = _title_first if one.label == _POSITION else _title_last
    return word(tokens, one, units, two, path)


def _title_first(tokens: Tokens, title: Unit, units: list[Unit], org: Unit, path: Words) -> Words:
    _, units = past_list(title, units, SEPARATORS)
    org, backwards = past_list(org, units[::-1], SEPARATORS | {"("})
    units = backwards[::-1]
    words = [unit.word for unit in units]
    if not words:
        return ()
    if _ORG not in words:
        following = [unit.word for unit in _after(tokens, org)[:2]]
        if words[-1] != "at" and following in (["at", _ORG], ["for", _ORG]):
            return FIRST, GAP, SECOND, "at", _ORG  # "head of Retail at Norvik": a department
        if len(words) == 1 and words[0] in _LINKS:
            return (words[0],)
        if "company" in words[:3] and words[0] == "of":
            return FIRST, "of", "company", GAP, SECOND
        if words[-1] in _LINKS - {"to"} and _is_one_phrase(tokens, units):
            return GAP, "at" if words[-1] == "at" else "of"
        if _POSITION in words and not _is_one_phrase(tokens, units):
            return FIRST, GAP, _POSITION, GAP, SECOND
        if len(words) == 1:
            return ()
        return *path, FALLBACK, FIRST, GAP, SECOND
    own, *beyond = units[words.index(_ORG) :]
    if any(unit.label == _POSITION for unit in beyond):
        if _same_organisation(tokens, own, org):
            return FIRST, "of", SECOND, GAP, SECOND
        return FIRST, "of", _ORG, GAP, _POSITION, GAP, SECOND
    if [unit.word for unit in beyond[:1]] == ["("] and words.count("(") > words.count(")"):
        return "of", _ORG, "alias"  # 'of Norvik (formerly Telmo)'
    if len(beyond) == 1 and words[-1] in _LINKS:
        return "of", _ORG, "at"
    if words[-1] in SEPARATORS | {";"} and _is_list_item(tokens, beyond[:-1], org):
        return "of", _ORG, GAP, "and"  # a list with dates or descriptions in it
    if len(beyond) > 1 and _same_organisation(tokens, own, org):
        return FIRST, "of", SECOND, GAP, SECOND
    return FIRST, "of", _ORG, GAP, SECOND


def _is_list_item(tokens: Tokens, before: list[Unit], org: Unit) -> bool:
    following = [unit.word for unit in _after(tokens, org)[:1]]
    is_one_list = not tokens.has_verb(before) and _NEW_LIST.isdisjoint(u.word for u in before)
    return is_one_list and following != ["'s"]


def _title_last(tokens: Tokens, org: Unit, units: list[Unit], title: Unit, path: Words) -> Words:
    _, units = past_list(org, units, SEPARATORS | {"("})
    _, backwards = past_list(title, units[::-1], SEPARATORS)
    if [unit.word for unit in backwards] == ["'s"]:
        return ("'s",)
    own = _organisation_after(tokens, title)
    if own and not _same_organisation(tokens, org, own):
        return FIRST, GAP, SECOND, "of", _ORG
    if own and backwards:
        return FIRST, GAP, SECOND, "of", FIRST
    if not backwards:
        return ()
    before = tokens.words(max(0, org.start - 3), org.start)
    # The last name before "as" is where the list of posts was held.
    intro = next((i for i, unit in enumerate(units) if unit.word in _INTRODUCING), None)
    joined_as = "joining" in before and intro is not None and not tokens.has_verb(units[:intro])
    if not joined_as and ("prior" in before or "before" in before):
        return "before", FIRST, GAP, SECOND
    if backwards[0].word == "our":
        return FIRST, GAP, "our", SECOND
    if any(_is_rival(tokens, org, units, i) for i in range(len(units))):
        return FIRST, GAP, _ORG, GAP, SECOND
    if intro is None:
        return *path, FALLBACK, FIRST, GAP, SECOND
    cue = next((word for word in reversed(before) if word != "the"), "")
    introduced = FIRST, GAP, "as", SECOND
    if cue in _EMPLOYED_AT:
        return _EMPLOYED_AT[cue], *introduced
    is_held = cue == "of" and _POSITION in [unit.word for unit in _before(tokens, org)[-2:]]
    if is_held or any(unit.word == "where" for unit in units[:intro]):
        return ("of" if is_held else "where"), *introduced
    return introduced


def _is_rival(tokens: Tokens, org: Unit, units: list[Unit], index: int) -> bool:
    """Another organisation on the way to the title, unless it is an aside in brackets."""
    unit, before = units[index], [unit.word for unit in units[:index]]
    is_aside = before.count("(") > before.count(")")
    return unit.label == _ORG and not is_aside and not _same_organisation(tokens, org, unit)


def _organisation_after(tokens: Tokens, title: Unit) -> Unit | None:
    units = _after(tokens, title)
    for index, unit in enumerate(units):
        if unit.label == _ORG:
            is_linked = any(before.word in _LINKS | {","} for before in units[:index][-3:])
            return unit if is_linked and _is_one_phrase(tokens, units[:index]) else None
    return None


def _before(tokens: Tokens, mention: Unit) -> list[Unit]:
    start, _ = tokens.sentence(mention.start, mention.end)
    return tokens.units(max(start, mention.start - _REACH), mention.start)


def _after(tokens: Tokens, mention: Unit) -> list[Unit]:
    _, end = tokens.sentence(mention.start, mention.end)
    return tokens.units(mention.end, min(end, mention.end + _REACH))


def _is_one_phrase(tokens: Tokens, units: list[Unit]) -> bool:
    return not tokens.has_verb(units) and _NEW_PHRASE.isdisjoint(unit.word for unit in units)


def _same_organisation(tokens: Tokens, one: Unit, other: Unit) -> bool:
    """A short name is the start of the full one, or its initials."""
    short, full = sorted((_name(tokens, one), _name(tokens, other)), key=len)
    return short == full[: len(short)] or short == ["".join(word[0] for word in full)]


def _name(tokens: Tokens, org: Unit) -> list[str]:
    texts = (token.text for token in tokens.doc[org.start : org.end])
    return [text.lower() for text in texts if is_capitalised(text) and not _is_filler(text)]


def _is_filler(text: str) -> bool:
    return text == "The" or is_legal_form(text)
