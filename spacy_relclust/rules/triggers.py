"""Finds the few rules that could match a Doc's candidates, by a word that each rule needs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .index import PARSED, CandidateIndex
from .rule import Rule

_WORDS = ("LOWER", "LEMMA", "ORTH")


class Need(NamedTuple):
    """A rule matches only where this view holds one of the values: first, if `opens`."""

    view: str
    attribute: str
    opens: bool
    values: frozenset[int]


class Triggers:
    def __init__(self, rules: Sequence[Rule]) -> None:
        needs = [list(_needs(rule)) for rule in rules]
        sharing = Counter(v for listed in needs for need in listed for v in need.values)

        def cost(need: Need) -> tuple[int, bool]:
            # A word that few rules share is likely to be rare in text too.
            return sum(sharing[value] for value in need.values), not need.opens

        self._rules = rules
        self._needs = [min(listed, key=cost, default=None) for listed in needs]
        self._tables: dict[tuple[str, str], _Table] = {}

    def takes(self, types: tuple[str, str]) -> bool:
        """Whether any rule is for this pair of entity types, in text order."""
        return any(self._table(types))

    def select(self, index: CandidateIndex) -> list[Rule]:
        """Every rule that matches one of the candidates, and some that do not."""
        chosen: set[int] = set()
        read: dict[tuple[str, str], tuple[list[int], list[int]]] = {}
        for row, types in enumerate(index.types):
            always, by_word = self._table(types)
            chosen.update(always)
            for (view, attribute, opens), table in by_word.items():
                if (view, attribute) not in read:
                    stream = index.stream(view)
                    column = index.tokens.columns[attribute][stream.slots]
                    read[view, attribute] = column.tolist(), [-1, *stream.ends.tolist()]
                values, ends = read[view, attribute]
                words = values[ends[row] + 1 : ends[row + 1]]
                for word in table.keys() & (words[:1] if opens else words):
                    chosen.update(table[word])
        return [self._rules[number] for number in sorted(chosen)]

    def _table(self, types: tuple[str, str]) -> "_Table":
        if types not in self._tables:
            table = _Table([], defaultdict(lambda: defaultdict(list)))
            for number, need in enumerate(self._needs):
                if not self._rules[number].takes(types[0].upper(), types[1].upper()):
                    continue
                if need is None:
                    table.always.append(number)
                    continue
                for value in need.values:
                    table.by_word[need[:3]][value].append(number)
                    if need.view == "path":
                        table.by_word[PARSED, need.attribute, need.opens][value].append(number)
            self._tables[types] = table._replace(by_word=dict(table.by_word))
        return self._tables[types]


class _Table(NamedTuple):
    """The rules for one pair of entity types, by position."""

    always: list[int]
    by_word: dict[tuple[str, str, bool], dict[int, list[int]]]


def _needs(rule: Rule) -> Iterator[Need]:
    for pattern in rule.patterns:
        for position, step in enumerate(pattern.steps):
            if step.least and not step.negated and not pattern.sees_space:
                for test in step.tests:
                    if test.attribute in _WORDS and test.values and not test.negated:
                        yield Need(pattern.view, test.attribute, position == 0, test.values)
