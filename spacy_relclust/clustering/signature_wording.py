"""How a relation is worded: the few words of its sentence that join the two mentions.

Words are case-folded, so anything in capitals is one of the marks below or an entity label.
"""

from itertools import groupby

from spacy.strings import get_string_id
from spacy.tokens import Span

from ..pairing import CONTACT_LABELS
from .signature_tokens import LINE_BREAK, Tokens, Unit, Words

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
_LEFT_OUT = frozenset({"", "the", "a", "an", '"', "“", "”"})
_RESPELLED = {"’s": "'s", "’": "'s", "n't": "not", "n’t": "not"}


def _ids(names: str) -> frozenset[int]:
    return frozenset(map(get_string_id, names.split()))


_VERBAL, _ADPOSITION, _PRONOUN = _ids("VERB AUX"), _ids("ADP"), _ids("PRON")
_CONJUNCT, _APPOSITION, _SUBJECT = _ids("conj"), _ids("appos"), _ids("nsubj nsubjpass")
_MARKER = _ids("case prt compound:prt svp neg ng")
_TURNING = _ids("agent sbp")


def wording_of(tokens: Tokens, first: Span, second: Span, words: list[str]) -> Words:
    """`words` are those of the tokens between the two mentions."""
    one = Unit(FIRST, first.start, first.end, first.label_)
    two = Unit(SECOND, second.start, second.end, second.label_)
    units: list[Unit] = []
    for index, word in enumerate(words, one.end):
        mention = tokens.mention_at.get(index)
        if mention is None or mention.start < one.end or mention.end > two.start:
            if word not in _LEFT_OUT:
                units.append(Unit(_RESPELLED.get(word, word), index, index + 1))
        elif index == mention.start:
            units.append(mention)
    if LINE_BREAK in words and any(unit.word == LINE_BREAK for unit in units):
        wrapped = tokens.sentence(one.start, one.end)[1] > two.start
        if not wrapped or {first.label_.upper(), second.label_.upper()} & CONTACT_LABELS:
            return tuple(_layout(tokens, one, units))
        units = [unit for unit in units if unit.word != LINE_BREAK]
    return tuple(_phrase(tokens, one, units, two) or (FIRST, SECOND))


def _phrase(tokens: Tokens, one: Unit, units: list[Unit], two: Unit) -> list[str]:
    if one.label != two.label:
        one, units = _past_list(one, units, _SEPARATORS)
        two, units = _past_list(two, units[::-1], _SEPARATORS | {"("})
        units.reverse()
    elif _is_list(tokens, units, two):
        return ["and"]
    surface = [unit.word for unit in units]
    short = len(units) <= _SHORT and all(tokens.pos[unit.start] not in _VERBAL for unit in units)
    path = _path(tokens, one, two)
    if short:
        if path is None or FIRST not in path or surface == ["of"]:
            return surface
        if units and tokens.pos[units[-1].start] in _ADPOSITION:
            return [*path, FALLBACK, *surface]
        return path
    if path is None:
        path = surface if len(surface) <= _LONG else [*surface[:_SHORT], GAP, *surface[-_SHORT:]]
    rivals = [
        mask for mask, _ in groupby(u.word for u in units if u.label in (one.label, two.label))
    ]
    if len(rivals) > 1:
        return [*path, FALLBACK, GAP, rivals[-2], GAP, rivals[-1], GAP]
    return path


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
    for index in range(units[0].start, len(tokens.heads)):
        word, mention = tokens.word(index), tokens.mention_at.get(index)
        if mention is None and word in _COORDINATORS:
            return True
        if mention.label != last.label if mention else word != "," and word not in _LEFT_OUT:
            break
    return False


def _layout(tokens: Tokens, one: Unit, units: list[Unit]) -> list[str]:
    """Across lines, as in a signature block, what counts is whose block the second is in."""
    lines = [
        list(line) for broken, line in groupby(units, lambda u: u.word == LINE_BREAK) if not broken
    ]
    last = [] if units[-1].word == LINE_BREAK else lines.pop()
    before = tokens.word(one.start - 1) if one.start else ""
    opening = [before, FIRST] if before.isalpha() else []
    rivals = [line[0] for line in lines if line[0].label == one.label]
    rivals += [unit for unit in last if unit.label == one.label]
    if rivals and not _same_name(tokens, one, rivals[-1]):
        return [GAP, LINE_BREAK, rivals[-1].word, GAP]
    since = rivals[-1].end if rivals else one.end
    if any(tokens.pos[u.start] in _PRONOUN and u.start >= since for u in units):
        return [GAP, _PROSE, GAP]
    caption = [unit.word for unit in last if unit.word.isalpha() and unit.label is None][-2:]
    block = [GAP] * bool(lines) + [LINE_BREAK]
    if opening:
        return [*opening, *block, SECOND, FALLBACK, GAP, FIRST, GAP, LINE_BREAK, SECOND]
    return [*block, *caption, FALLBACK, GAP, LINE_BREAK, GAP] if caption else block


def _same_name(tokens: Tokens, one: Unit, other: Unit) -> bool:
    """ "Chris" signs above "Christine Berg", and "JB" above "Jo Berg"."""
    ours, theirs = tokens.words(one.start, one.end), tokens.words(other.start, other.end)
    if other.start == one.end + 1 and len(ours) == 1:
        return any(word[:1] == ours[0][:1] for word in theirs)
    return not {word[:3] for word in ours if len(word) > 2}.isdisjoint(w[:3] for w in theirs)


def _path(tokens: Tokens, one: Unit, two: Unit) -> list[str] | None:
    """The words on the dependency path, in text order. None where there is no path."""
    if not tokens.parsed:
        return None
    heads, deps = tokens.heads, tokens.deps
    up, down = _ancestors(heads, one), _ancestors(heads, two)
    if up[-1] != down[-1]:
        return None
    while up and down and up[-1] == down[-1]:
        top = up.pop()
        down.pop()
    kept = {*up, *down, top}
    placed: dict[float, str] = {}
    for index in up + down:
        head = heads[index]
        if deps[index] in _CONJUNCT:
            if head == top and _stands_alone(tokens, index, two):
                placed[index - 0.5] = "and"
            else:  # a conjunct takes the place of the one that it is joined to
                kept.discard(head)
    for index in up + down:
        if deps[index] in _APPOSITION and heads[index] in kept:
            mention = tokens.mention_at.get(heads[index])
            if mention is None or index >= mention.end:
                placed[heads[index] + 0.5] = ","
    for index in range(one.end, min(len(heads), max(two.end + 1, max(kept, default=0)))):
        if deps[index] in _MARKER and heads[index] in kept:
            kept.add(index)
    for index in kept:
        mention = tokens.mention_at.get(index)
        if not (one.start <= index < one.end or two.start <= index < two.end):
            word = mention.word if mention else tokens.word(index)
            if word.strip():
                placed[mention.start if mention else index] = _RESPELLED.get(word, word)
    placed[one.start], placed[two.start] = FIRST, SECOND
    path: list[str] = []
    for position in sorted(placed):
        # A passive or a negation is one word with its verb, so that no rule or merge parts them.
        if path and (path[-1] == "not" or deps[int(position)] in _TURNING) and path[-1].islower():
            path[-1] += " " + placed[position]
        else:
            path.append(placed[position])
    return path[1:-1] if path[0] == FIRST and path[-1] == SECOND else path


def _stands_alone(tokens: Tokens, conjunct: int, two: Unit) -> bool:
    """Whether a conjunct at the top of the path shares nothing with the one before it."""
    if tokens.pos[conjunct] not in _VERBAL:
        return (
            tokens.heads[conjunct] < two.start <= conjunct or conjunct == tokens.heads[two.end - 1]
        )
    between = range(tokens.heads[conjunct], conjunct)
    return any(tokens.heads[i] == conjunct and tokens.deps[i] in _SUBJECT for i in between)


def _ancestors(heads: list[int], mention: Unit) -> list[int]:
    chain = [mention.end - 1]
    while heads[chain[-1]] != chain[-1] and len(chain) <= len(heads):
        chain.append(heads[chain[-1]])
    return chain
