"""Writes conjunctions of clues as short rules."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .clues import Clue
from .rule import CONDITION_KEYS, Json, count_literals
from .selection import Choice
from .table import MAX_LITERALS

_SET_VALUED = ("LEMMA", "POS", "ENT_TYPE", "UP", "DOWN")


class Draft(NamedTuple):
    conditions: Json
    #: As in `Choice`.
    right: float
    matched: float


def draft_rules(choices: Sequence[Choice], clues: Sequence[Clue]) -> list[Draft]:
    """One draft a choice, but one for all that differ in a single word."""
    drafts: list[Draft] = []
    for (needs, bars), right, matched in choices:
        given = {clues[i].key: clues[i].value for i in needs}
        conditions: Json = {key: given[key] for key in CONDITION_KEYS if key in given}
        conditions = conditions or {"between": [{"OP": "*"}]}
        for i in sorted(bars):
            _add_exception(conditions.setdefault("unless", []), {clues[i].key: clues[i].value})
        for position, other in enumerate(drafts):
            joined = _join(other.conditions, conditions)
            if joined and count_literals(joined) <= MAX_LITERALS:
                drafts[position] = Draft(joined, other.right + right, other.matched + matched)
                break
        else:
            drafts.append(Draft(conditions, right, matched))
    return drafts


def _add_exception(exceptions: list[Json], new: Json) -> None:
    for position, other in enumerate(exceptions):
        if joined := _join(other, new):
            exceptions[position] = joined
            return
    exceptions.append(new)


def _join(old: Json, new: Json) -> Json | None:
    """Conditions that hold where either does, if one IN list is all that takes."""
    for key, position, attribute in _slots(new):
        tokens = old.get(key, [])
        if position < len(tokens) and attribute in tokens[position]:
            joined, same = json.loads(json.dumps(old)), json.loads(json.dumps(new))
            values = {
                *_listed(tokens[position][attribute]),
                *_listed(new[key][position][attribute]),
            }
            joined[key][position][attribute] = same[key][position][attribute] = {
                "IN": sorted(values)
            }
            if joined == same:
                return joined
    return None


def _slots(conditions: Json) -> Iterator[tuple[str, int, str]]:
    for key, tokens in conditions.items():
        if key not in ("within", "unless"):
            for position, token in enumerate(tokens):
                if "OP" not in token:
                    yield from ((key, position, name) for name in token if name in _SET_VALUED)


def _listed(value: Any) -> list[str]:
    return value["IN"] if isinstance(value, dict) else [value]
