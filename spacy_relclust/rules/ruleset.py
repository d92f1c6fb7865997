"""A set of rules: its file, and applying it at a cost that does not grow with its size."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.tokens import Doc

from ..errors import RelclustError
from ..files import read_lines, replacing
from ..pairing import Pairing
from ..relation import DEFAULT_LABEL, Relation
from .index import CandidateIndex
from .rule import Json, Rule
from .settings import entities_for, merge_settings, pairing_for, with_settings
from .status import NEGATED, status_of
from .syntax import Syntax
from .tokens import column_for
from .triggers import Triggers

if TYPE_CHECKING:
    from ..entities import EntitySettings

#: `rejected_by` for a candidate that no rule matches, and for one that a negative rule overrules.
NO_RULE, NEGATIVE_RULE = "no_rule", "negative_rule"
_NOT_SPACE = re.compile(r"\S")
_ANNOTATORS = {"DEP": "a parser", "TAG": "a tagger", "POS": "a tagger or morphologizer"}


class RuleSet:
    """Rules with distinct ids, and the settings that they share. Their order changes nothing."""

    def __init__(self, rules: Iterable[Rule] = (), settings: Json | None = None) -> None:
        self.rules = tuple(rules)
        #: As `settings_json` writes them. By default, those that the rules carry.
        self.settings = merge_settings(self.rules) if settings is None else settings
        for identifier, count in Counter(rule.id for rule in self.rules).items():
            if count > 1:
                raise RelclustError(
                    f"{count} rules have the id {identifier!r}. Rename all but one."
                )

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    def __len__(self) -> int:
        return len(self.rules)

    @cached_property
    def pairing(self) -> Pairing:
        return pairing_for(self.rules, self.settings)

    @cached_property
    def entity_settings(self) -> "EntitySettings | None":
        """None if the rules need no entities beyond the pipeline's own."""
        return entities_for(self.rules, self.settings)

    def apply(
        self, candidates: Sequence[Relation], *, keep_negated: bool = False
    ) -> list[Relation]:
        """Decide on one Doc's candidates, whatever was said of them before.

        A pair of mentions gives one relation for each label that the rules give it.
        """
        if not candidates:
            return []
        syntax = Syntax(candidates[0].doc)
        self._check_annotation(syntax.doc)
        matched = self._matching(candidates)
        decided, seen = [], set()
        for row, candidate in enumerate(candidates):
            head, tail = candidate.head, candidate.tail
            pair = frozenset((span.start, span.end, span.label) for span in (head, tail))
            if pair in seen:
                continue
            seen.add(pair)
            if row in matched:
                decided += _decide(candidate, matched[row], syntax, keep_negated)
            else:
                decided.append(
                    Relation(head, tail, score=0.0, rejected_by=NO_RULE, marks=candidate.marks)
                )
        return decided

    def _matching(self, candidates: Sequence[Relation]) -> dict[int, list[Rule]]:
        """The rules that match each candidate, by its position."""
        matched: dict[int, list[Rule]] = defaultdict(list)
        takes = self._triggers.takes
        # Paths are most of the cost, so types that no rule names are never read.
        rows = [row for row, c in enumerate(candidates) if takes((c.first.label_, c.second.label_))]
        if rows:
            wanted = [candidates[row] for row in rows]
            index = CandidateIndex.of(wanted, columns=self._columns, views=self._views)
            for rule in self._triggers.select(index):
                for position in index.matches(rule).nonzero()[0].tolist():
                    matched[rows[position]].append(rule)
        return matched

    def to_json(self) -> list[Json]:
        return with_settings(self.rules, self.settings)

    def to_text(self) -> str:
        return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in self.to_json())

    @classmethod
    def from_text(cls, text: str, *, origin: str = "rules") -> "RuleSet":
        rules: dict[str, Rule] = {}
        for number, data in _json_values(text, origin):
            place = f"{origin}, line {number}"
            rule = Rule.from_json(data, origin=place)
            if rules.setdefault(rule.id, rule) is not rule:
                raise RelclustError(f"{place}: an earlier rule has the id {rule.id!r}. Rename one.")
        try:
            return cls(rules.values())
        except RelclustError as error:
            raise RelclustError(f"{origin}: {error}") from None

    def to_disk(self, path: str | Path) -> None:
        with replacing(Path(path)) as scratch:
            data = self.to_text().encode()
            scratch.write_bytes(gzip.compress(data, mtime=0) if scratch.suffix == ".gz" else data)

    @classmethod
    def from_disk(cls, path: str | Path) -> "RuleSet":
        return cls.from_text("\n".join(read_lines(path)), origin=str(path))

    @cached_property
    def _triggers(self) -> Triggers:
        return Triggers(self.rules)

    @cached_property
    def _views(self) -> set[str]:
        return {pattern.view for rule in self.rules for pattern in rule.all_patterns}

    @cached_property
    def _columns(self) -> dict[str, str]:
        """Each column that the rules read, with the id of one rule that does."""
        columns = {}
        for rule in self.rules:
            for pattern in rule.all_patterns:
                columns.update({column_for(test.attribute): rule.id for test in pattern.tests})
                if pattern.view == "path":
                    columns["DEP"] = rule.id
        return columns

    def _check_annotation(self, doc: Doc) -> None:
        for column, annotator in _ANNOTATORS.items():
            if column in self._columns and not doc.has_annotation(column):
                raise RelclustError(
                    f"The rule {self._columns[column]!r} needs {column}, which this Doc lacks. Put "
                    f"{annotator} before relation_ruler, as en_core_web_sm has."
                )


def _json_values(text: str, origin: str) -> Iterator[tuple[int, object]]:
    """Each value with the line where it starts. A person may have wrapped it over several."""
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            data, end = json.JSONDecoder().raw_decode(text, start)
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, " * (error.lineno != line) + f"column {error.colno}"
            raise RelclustError(
                f"{origin}, line {line}: not JSON ({error.msg}: {place}). Give one rule a line."
            ) from None
        yield line, data


def _decide(
    candidate: Relation, rules: list[Rule], syntax: Syntax, keep_negated: bool
) -> list[Relation]:
    rules = sorted(rules, key=lambda rule: (-_score(rule), rule.id))
    best: dict[str, Rule] = {}
    for rule in rules:
        if not rule.negative and not any(other.vetoes(rule.label) for other in rules):
            best.setdefault(rule.label, rule)
    if not best:
        veto = next(rule for rule in rules if rule.negative)
        blank = replace(candidate, label=DEFAULT_LABEL, score=0.0, status=None)
        return [replace(blank, rejected_by=NEGATIVE_RULE, rule=veto.id)]
    status = status_of(candidate, syntax)
    rejected_by = NEGATED if status == NEGATED and not keep_negated else None
    mentions = (candidate.first, candidate.second)
    return [
        Relation(
            mentions[not rule.head_first],
            mentions[rule.head_first],
            *(label, _score(rule), rejected_by, rule.id, status, candidate.marks),
        )
        for label, rule in sorted(best.items())
    ]


def _score(rule: Rule) -> float:
    return 1.0 if rule.precision is None else float(rule.precision)
