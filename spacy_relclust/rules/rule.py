"""The rule: one line of JSON that labels and directs the candidates that meet its conditions."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any
from zlib import crc32

from ..errors import RelclustError
from ..pairing import ANY_LABEL
from .pattern import Pattern, Step, parse_pattern

VERSION = 1
PATTERN_KEYS = ("before", "between", "contains", "path", "after")
CONDITION_KEYS = (*PATTERN_KEYS, "within")
#: The keys that decide what a rule does. The others are its name, evidence and settings.
LOGIC_KEYS = ("label", "negative", "head", "tail", "first", *CONDITION_KEYS, "unless")
EVIDENCE_KEYS = ("support", "precision", "basis", "example")
_KEYS = ("id", *LOGIC_KEYS, *EVIDENCE_KEYS, "note", "learned", "version", "settings")

Json = dict[str, Any]


@dataclass(frozen=True)
class Rule:
    """A checked rule. Make one with `from_json`; docs/rules.md describes the keys."""

    id: str
    label: str
    negative: bool
    head_first: bool
    #: The entity types, in upper case, of the earlier and the later mention. None allows all.
    first_types: frozenset[str] | None
    second_types: frozenset[str] | None
    #: All of these must match,
    patterns: tuple[Pattern, ...]
    #: and none of these groups may match in full.
    exceptions: tuple[tuple[Pattern, ...], ...]
    precision: float | None
    given: Json = field(compare=False, repr=False)

    @classmethod
    def from_json(cls, data: Any, *, origin: str = "rule") -> "Rule":
        """Check one JSON object. `origin` starts every error message."""
        try:
            _require(isinstance(data, dict), 'expected an object with a "label" and a pattern')
            return cls._parse(json.loads(json.dumps(data)))
        except (RelclustError, TypeError) as error:
            raise RelclustError(f"{origin}: {error}") from None

    @classmethod
    def _parse(cls, data: Json) -> "Rule":
        version = data.get("version", VERSION)
        _require(
            version == VERSION,
            f"the rule has format version {version!r}, and this release reads {VERSION}; "
            "upgrade spacy-relclust",
        )
        _check_keys(data, _KEYS)
        label, first = data.get("label"), data.get("first", "head")
        _require(isinstance(label, str) and label != "", 'a rule needs a "label" string')
        identifier = data.get("id", f"{label}-{fingerprint(data):08x}")
        _require(isinstance(identifier, str) and identifier != "", '"id" must be a string')
        _require(first in ("head", "tail"), '"first" must be "head" or "tail"')
        negative, precision = data.get("negative", False), data.get("precision")
        _require(isinstance(negative, bool), '"negative" must be true or false')
        _require(
            precision is None or (type(precision) in (int, float) and 0 <= precision <= 1),
            '"precision" must be a number from 0 to 1',
        )
        _require(isinstance(data.get("settings", {}), dict), '"settings" must be an object')
        exceptions = data.get("unless", [])
        _require(
            isinstance(exceptions, list) and all(isinstance(e, dict) and e for e in exceptions),
            '"unless" must be a list such as [{"contains": [{"LOWER": "former"}]}]',
        )
        for exception in exceptions:
            _check_keys(exception, CONDITION_KEYS)
        patterns = parse_conditions(data)
        _require(
            bool(patterns or exceptions),
            f"a rule needs one of {', '.join(CONDITION_KEYS)}; to accept every pair of its "
            'types, write "between": [{"OP": "*"}]',
        )
        head, tail = _parse_types(data, "head"), _parse_types(data, "tail")
        return cls(
            identifier,
            data["label"],
            negative,
            first == "head",
            *((head, tail) if first == "head" else (tail, head)),
            patterns,
            tuple(map(parse_conditions, exceptions)),
            precision,
            {"id": identifier, **data},
        )

    def to_json(self) -> Json:
        return json.loads(json.dumps(self.given))

    @property
    def is_learned(self) -> bool:
        """Whether the learner wrote the rule, and nobody has changed what it does."""
        return self.given.get("learned") == fingerprint(self.given)

    @property
    def all_patterns(self) -> list[Pattern]:
        return [*self.patterns, *(pattern for group in self.exceptions for pattern in group)]

    def vetoes(self, label: str) -> bool:
        """Whether a match of this rule keeps other rules from giving the label."""
        return self.negative and self.label in (label, ANY_LABEL)

    def takes(self, first: str, second: str) -> bool:
        """Whether the rule applies to mentions of these upper-case types, in text order."""
        return (self.first_types is None or first in self.first_types) and (
            self.second_types is None or second in self.second_types
        )


def parse_conditions(data: Json) -> tuple[Pattern, ...]:
    """The patterns under the condition keys of a rule or of one of its exceptions."""
    patterns = [parse_pattern(key, data[key]) for key in PATTERN_KEYS if key in data]
    if "within" in data:
        within = data["within"]
        _require(
            type(within) is int and 0 <= within <= 1000, '"within" counts tokens, from 0 to 1000'
        )
        patterns.append(Pattern("between", (Step(least=0, most=within),)))
    return tuple(patterns)


def fingerprint(data: Json) -> int:
    """Changes when a person edits the rule's logic or its note, however the line is laid out."""
    logic = {key: data[key] for key in (*LOGIC_KEYS, "note") if key in data}
    return crc32(json.dumps(logic, sort_keys=True).encode())


def count_literals(data: Json) -> int:
    """How many values a reader must take in: every one in the conditions and exceptions."""
    return sum(1 for key in (*CONDITION_KEYS, "unless") for _ in _values(data.get(key, [])))


def _values(item: Any) -> Iterator[Any]:
    if isinstance(item, dict | list):
        for child in item.values() if isinstance(item, dict) else item:
            yield from _values(child)
    else:
        yield item


def _parse_types(data: Json, key: str) -> frozenset[str] | None:
    value = data.get(key, ANY_LABEL)
    types = [value] if isinstance(value, str) else value
    _require(
        isinstance(types, list) and bool(types) and all(isinstance(name, str) for name in types),
        f'"{key}" must be an entity type such as "PERSON", a list of them, or "*"',
    )
    return None if ANY_LABEL in types else frozenset(name.strip().upper() for name in types)


def _check_keys(data: Json, known: tuple[str, ...]) -> None:
    for key in data:
        if key not in known:
            cure = " or ".join(get_close_matches(key, known, 1)) or ", ".join(known)
            raise RelclustError(f'"{key}" is not a key here; use {cure}')


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise RelclustError(message)
