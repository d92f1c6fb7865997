"""Token patterns in the notation of spaCy's Matcher, and how they are matched.

A pattern runs over all candidates at once. Their tokens lie end to end as the bits of one large
integer, and each token of the pattern moves every partial match on with a shift or an addition
(Cameron et al., "Bitwise Data Parallelism in Regular Expression Matching", 2014). Nothing
backtracks, so a chain of optional tokens costs no more than its length.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from spacy.parts_of_speech import IDS as POS_TAGS
from spacy.strings import get_string_id

from ..errors import RelclustError

TEXTS = ("LOWER", "LEMMA", "ORTH", "ENT_TYPE", "POS", "TAG", "DEP", "SHAPE")
FLAGS = (
    *("IS_ALPHA", "IS_DIGIT", "IS_LOWER", "IS_UPPER", "IS_TITLE", "IS_PUNCT", "IS_SPACE"),
    *("IS_STOP", "LIKE_NUM", "LIKE_URL", "LIKE_EMAIL"),
)
#: A step of a dependency path: the label of the arc, towards the root or away from it.
ARCS = ("UP", "DOWN")
MAX_REPEAT = 1000

_REPEATS = {"!": (1, 1), "?": (0, 1), "*": (0, None), "+": (1, None)}
_FOLDED = {"LOWER": str.lower, "LEMMA": str.lower, "ENT_TYPE": str.upper, "POS": str.upper}


class Test(NamedTuple):
    """One demand on a token: its attribute is among `values`, or else matches `regex`."""

    attribute: str
    values: frozenset[int] = frozenset()
    regex: str | None = None
    negated: bool = False


class Step(NamedTuple):
    """One token of a pattern, which repeats from `least` to `most` times."""

    tests: tuple[Test, ...] = ()
    least: int = 1
    most: int | None = 1
    negated: bool = False


GAP = Step(least=0, most=None)
_BREAKS = frozenset(map(get_string_id, ("\n", "\n\n", " ", "\t")))


@dataclass(frozen=True)
class Pattern:
    """Steps that must account for every token of one of a candidate's views."""

    #: "between", "before", "after" or "path".
    view: str
    steps: tuple[Step, ...]

    @cached_property
    def tests(self) -> list[Test]:
        return [test for step in self.steps for test in step.tests]

    @cached_property
    def sees_space(self) -> bool:
        """White space is invisible to a pattern that does not mention it."""
        return any(t.attribute == "IS_SPACE" or t.values & _BREAKS for t in self.tests)

    @cached_property
    def is_whole_path(self) -> bool:
        """Whether it spells out every arc of a path, as a pattern for `DependencyMatcher` does."""
        kinds = {(step.least, step.most, step.negated) for step in self.steps}
        return self.view == "path" and kinds == {(1, 1, False)}

    def advance(self, state: int, passing: Callable[[Step], int]) -> int:
        """The positions where matches end, given those where they start, as bits."""
        for step in self.steps:
            if not state:
                break
            mask = passing(step)
            for _ in range(step.least):
                state = (state & mask) << 1
            if step.most is None:
                state |= ((state & mask) + mask) ^ mask  # the carry runs along the passing tokens
            else:
                for _ in range(step.most - step.least):
                    state |= (state & mask) << 1
        return state


def parse_pattern(key: str, tokens: Any) -> Pattern:
    """Check the pattern under one of a rule's keys, and open the ends that the key leaves open."""
    if not isinstance(tokens, list) or not all(isinstance(token, dict) for token in tokens):
        raise RelclustError(f'"{key}" must be a list of tokens, such as [{{"LOWER": "of"}}]')
    steps = []
    for number, token in enumerate(tokens, 1):
        try:
            steps.append(_parse_step(token, on_path=key == "path"))
        except RelclustError as error:
            raise RelclustError(f'token {number} of "{key}": {error}') from None
    if key in ("before", "contains"):
        steps.insert(0, GAP)
    if key in ("after", "contains"):
        steps.append(GAP)
    return Pattern("between" if key == "contains" else key, tuple(steps))


def _parse_step(token: dict[str, Any], *, on_path: bool) -> Step:
    token = {str(key).upper(): value for key, value in token.items()}
    operator = token.pop("OP", "{1}")
    tests: list[Test] = []
    for attribute, value in token.items():
        attribute = "ORTH" if attribute == "TEXT" else attribute
        if attribute in FLAGS:
            if not isinstance(value, bool):
                raise RelclustError(f"{attribute} must be true or false")
            tests.append(Test(attribute, frozenset({value})))
        elif attribute in TEXTS or (on_path and attribute in ARCS):
            demands = value if isinstance(value, dict) and value else {"IN": [value]}
            tests.extend(_parse_test(attribute, *demand) for demand in demands.items())
        else:
            known = ", ".join((*(ARCS if on_path else ()), *TEXTS, *FLAGS))
            raise RelclustError(f"{attribute} is no attribute here; use OP, {known}")
    return Step(tuple(tests), *_parse_repeat(operator), negated=operator == "!")


def _parse_test(attribute: str, kind: str, value: Any) -> Test:
    kind = kind.upper()
    if kind == "REGEX" and isinstance(value, str):
        try:
            return Test(attribute, regex=re.compile(value).pattern)
        except re.error as error:
            raise RelclustError(f"{value!r} is no regular expression: {error}") from None
    is_list = isinstance(value, list) and value and all(isinstance(text, str) for text in value)
    if kind not in ("IN", "NOT_IN") or not is_list:
        raise RelclustError(
            f'{attribute} takes a string, {{"IN": [strings]}}, {{"NOT_IN": [strings]}} or '
            '{"REGEX": string}'
        )
    texts = list(map(_FOLDED.get(attribute, str), value))
    if attribute == "POS" and (unknown := sorted(set(texts) - set(POS_TAGS))):
        raise RelclustError(f"{unknown[0]} is no part of speech; for a fine-grained tag use TAG")
    return Test(attribute, frozenset(map(get_string_id, texts)), negated=kind == "NOT_IN")


def _parse_repeat(operator: Any) -> tuple[int, int | None]:
    if isinstance(operator, str):
        if operator in _REPEATS:
            return _REPEATS[operator]
        if match := re.fullmatch(r"\{(?=,?\d)(\d{0,9})(,?)(\d{0,9})\}", operator):
            least = int(match[1] or 0)
            most = int(match[3]) if match[3] else None if match[2] else least
            if least <= (least if most is None else most) <= MAX_REPEAT:
                return least, most
    raise RelclustError(
        f'OP is {operator!r}; use "?", "*", "+", "!" or a range such as "{{0,3}}", '
        f"up to {MAX_REPEAT}"
    )
