"""Everything that decides which entities are added and repaired, as plain values."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from spacy.schemas import validate_token_pattern

from ..errors import RelclustError
from ..files import read_lines
from .term_lists import read_term_list

#: The labels that need no patterns from the user. Each has a switch of its name in lower case.
BUILT_IN_LABELS = ("PHONE", "EMAIL", "POSITION")


@dataclass(frozen=True)
class EntitySettings:
    """Holds the terms and patterns themselves, so whatever stores it needs no other file."""

    phone: bool = True
    email: bool = True
    #: Job titles, in English.
    position: bool = True
    #: Cut NER spans that run across a line break.
    repair_lines: bool = True
    #: Correct the edges and labels of English names: see `names.py`.
    repair_names: bool = True
    #: (label, term). A term in lower case matches in any case.
    terms: tuple[tuple[str, str], ...] = ()
    #: Entity ruler patterns, each as a line of JSON.
    patterns: tuple[str, ...] = ()

    @property
    def labels(self) -> frozenset[str]:
        """The labels that these settings add."""
        return frozenset(
            [label for label in BUILT_IN_LABELS if getattr(self, label.lower())]
            + [label for label, _ in self.terms]
            + [json.loads(pattern)["label"] for pattern in self.patterns]
        )

    def to_json(self) -> dict[str, Any]:
        terms: dict[str, list[str]] = {}
        for label, term in self.terms:
            terms.setdefault(label, []).append(term)
        return {**asdict(self), "terms": terms, "patterns": list(map(json.loads, self.patterns))}

    @classmethod
    def from_json(cls, data: Any) -> "EntitySettings":
        """The reverse of `to_json`. A file's path may stand for a list of terms or patterns."""
        names = [field.name for field in fields(cls)]
        if not isinstance(data, dict) or not data.keys() <= set(names):
            raise RelclustError(f"Entity settings must be an object with keys among {names}.")
        switches = dict(data)
        terms, patterns = switches.pop("terms", {}), switches.pop("patterns", [])
        if not isinstance(terms, dict) or not all(type(on) is bool for on in switches.values()):
            raise RelclustError(
                'Entity settings need true or false for each switch, and "terms" by label.'
            )
        return cls(**switches, terms=read_terms(terms.items()), patterns=read_patterns(patterns))


def read_terms(sources: Iterable[tuple[str, Any]]) -> tuple[tuple[str, str], ...]:
    """Terms from each (label, list of terms or file with one term a line)."""
    terms = set()
    for label, source in sources:
        lines = read_term_list(source) if isinstance(source, str | Path) else source
        is_list = isinstance(lines, list | tuple) and all(isinstance(line, str) for line in lines)
        if not label or not is_list or not any(line.strip() for line in lines):
            raise RelclustError(
                f"{source}: no terms for the label {label!r}. Give a label, and a list of terms "
                "or a file with one term a line."
            )
        terms |= {(label, " ".join(line.split())) for line in lines if line.strip()}
    return tuple(sorted(terms))


def read_patterns(source: Any) -> tuple[str, ...]:
    """Checked patterns from a list, or from a JSON Lines file."""
    if not isinstance(source, str | Path | list | tuple):
        raise RelclustError('"patterns" must be a list of patterns, or a JSON Lines file.')
    if isinstance(source, str | Path):
        origin, lines = f"{source}, line", read_lines(source)
    else:
        origin, lines = "Entity pattern", [json.dumps(pattern) for pattern in source]
    return tuple(
        _checked_pattern(line, f"{origin} {number}")
        for number, line in enumerate(lines, 1)
        if line.strip()
    )


def _checked_pattern(line: str, origin: str) -> str:
    try:
        entry = json.loads(line)
        label, pattern = entry["label"], entry["pattern"]
        if not (label and pattern and isinstance(label, str) and isinstance(pattern, str | list)):
            raise TypeError
    except (ValueError, KeyError, TypeError):
        raise RelclustError(
            f'{origin}: expected JSON such as {{"label": "DRUG", "pattern": "aspirin"}}.'
        ) from None
    if isinstance(pattern, list) and (errors := validate_token_pattern(pattern)):
        raise RelclustError(f"{origin}: not a token pattern: {errors[0]}")
    return json.dumps(entry, sort_keys=True)
