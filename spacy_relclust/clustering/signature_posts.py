"""Wordings for a job title and an organisation.

Biographies chain many posts in one sentence, which a parser attaches nearly at random. But a post
is held in one place, so the words next to the title say more than the dependency path.
"""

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
_LINKS = frozenset({"of", "at", "for"})
_NEW_PHRASE = frozenset({"as", ";", ":", "upon", "after", "before", "prior", "by", "its"})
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
        if len(words) > 1 and words[-1] in _LINKS and _is_one_phrase(tokens, units):
            return GAP, "at" if words[-1] == "at" else "of"
        return ()
    own, *beyond = units[words.index(_ORG) :]
    if len(beyond) > 1 and _same_organisation(tokens, own, org):
        return FIRST, "of", SECOND, GAP, SECOND
    if any(unit.label == _POSITION for unit in beyond):
        return FIRST, "of", _ORG, GAP, _POSITION, GAP, SECOND
    if len(beyond) == 1 and words[-1] in _LINKS:
        return "of", _ORG, "at"
    if words[-1] in SEPARATORS and not tokens.has_verb(units):
        return "of", _ORG, GAP, "and"  # a list with dates in it
    return *path, FALLBACK, FIRST, "of", _ORG, GAP, SECOND


def _title_last(tokens: Tokens, org: Unit, units: list[Unit], title: Unit, path: Words) -> Words:
    _, units = past_list(org, units, SEPARATORS | {"("})
    _, backwards = past_list(title, units[::-1], SEPARATORS)
    if [unit.word for unit in backwards] == ["'s"]:
        return ()
    own = _organisation_after(tokens, title)
    if own and not _same_organisation(tokens, org, own):
        return FIRST, GAP, SECOND, "of", _ORG
    if own and backwards:
        return FIRST, GAP, SECOND, "of", FIRST
    before = tokens.words(max(0, org.start - 3), org.start)
    if "prior" in before or "before" in before:
        return "before", FIRST, GAP, SECOND
    if not backwards:
        return ()
    if backwards[0].word == "our":
        return FIRST, GAP, "our", SECOND
    # The last name before "as" is where the list of posts was held.
    intro = next((i for i, unit in enumerate(units) if unit.word in ("as", "including")), None)
    if any(u.label == _ORG and not _same_organisation(tokens, org, u) for u in units[:intro]):
        return FIRST, GAP, _ORG, GAP, SECOND
    if intro is None:
        return *path, FALLBACK, FIRST, GAP, SECOND
    cue = next((word for word in reversed(before) if word != "the"), "")
    introduced = FIRST, GAP, "as", SECOND
    return (_EMPLOYED_AT[cue], *introduced) if cue in _EMPLOYED_AT else introduced


def _organisation_after(tokens: Tokens, title: Unit) -> Unit | None:
    units = _after(tokens, title)
    for index, unit in enumerate(units):
        if unit.label == _ORG:
            is_linked = any(before.word in _LINKS | {",", "with"} for before in units[:index][-3:])
            return unit if is_linked and _is_one_phrase(tokens, units[:index]) else None
    return None


def _after(tokens: Tokens, mention: Unit) -> list[Unit]:
    _, end = tokens.sentence(mention.start, mention.end)
    return tokens.units(mention.end, min(end, mention.end + _REACH))


def _is_one_phrase(tokens: Tokens, units: list[Unit]) -> bool:
    return not tokens.has_verb(units) and _NEW_PHRASE.isdisjoint(unit.word for unit in units)


def _same_organisation(tokens: Tokens, one: Unit, other: Unit) -> bool:
    """A short name keeps the first word. The others, such as "Group", are shared by many."""
    ours, theirs = (tokens.word(u.start + (tokens.word(u.start) == "the")) for u in (one, other))
    return ours == theirs
