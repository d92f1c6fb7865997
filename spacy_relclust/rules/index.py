"""Candidates as arrays, with no Span or Doc kept, and which of them a rule matches."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from spacy.strings import get_string_id

from ..pairing import CONTACT_LABELS
from ..relation import Relation
from .pattern import ARCS, Pattern, Step, Test
from .plain import plain_path, role_in_clause
from .rule import Rule
from .syntax import Syntax
from .tokens import COLUMNS, Flags, Rows, StandIns, Tokens, read_columns

#: How many tokens of the sentence `before` and `after` see.
MARGIN = 20
#: The path as the parser gave it, where shortcuts made "path" differ; otherwise empty.
PARSED = "parsed"
PATHS = ("path", PARSED)
VIEWS = ("before", "between", "after", *PATHS)
_CACHED_MASKS = 256
#: The roles that a first mention can have in a clause below it.
_ROLES = ("", "nsubj", "nsubjpass")


@dataclass(frozen=True)
class Stream:
    """One view of every candidate, end to end, with an empty slot after each candidate."""

    #: For each slot, a position among the tokens, or -1.
    slots: Rows
    #: For each candidate, its empty slot.
    ends: Rows
    #: On a path, each slot's `Arc.child` and `Arc.up`.
    arcs: NDArray[np.intp] | None = None
    #: On a path, each slot's second reading, as a position in `_ROLES`.
    roles: Rows | None = None
    masks: dict[Test, int] = field(default_factory=dict)

    @cached_property
    def filled(self) -> int:
        return _bits(self.slots >= 0)

    @cached_property
    def read_as(self) -> dict[int, int]:
        """By the id of a role, the slots that also pass for a step up with that label."""
        if (codes := self.roles) is None:
            return {}
        return {get_string_id(role): _bits(codes == n) for n, role in enumerate(_ROLES) if role}

    @cached_property
    def empty(self) -> int:
        return self.filled ^ ((1 << len(self.slots)) - 1)


class CandidateIndex:
    """Built once, it answers `matches(rule)` in milliseconds. Rows are in the order given."""

    def __init__(
        self,
        tokens: Tokens,
        types: list[tuple[str, str]],
        bounds: NDArray[np.intp],
        arcs: NDArray[np.intp],
    ) -> None:
        self.tokens = tokens
        #: For each candidate, its entity types in text order.
        self.types = types
        # For each candidate and each of VIEWS, a start and an end among the tokens or the arcs.
        self._bounds = bounds
        self._arcs = arcs
        self._streams: dict[tuple[str, bool], Stream] = {}

    @classmethod
    def of(
        cls,
        candidates: Iterable[Relation],
        *,
        columns: Collection[str] = COLUMNS,
        views: Collection[str] = VIEWS,
    ) -> "CandidateIndex":
        """Read candidates, a Doc's together. Fewer `columns` and `views` answer fewer rules."""
        parts, vocabs, types, bounds = [], {}, [], []
        arcs: list[tuple[int, int, bool, int]] = []
        pairs: dict[tuple[str, str], tuple[str, str]] = {}
        offset = 0
        for doc, group in groupby(candidates, key=lambda candidate: candidate.doc):
            syntax = Syntax(doc)
            stand_ins = StandIns(doc)
            vocabs[id(doc.vocab)] = doc.vocab
            edges = [0, len(doc)]
            if "before" in views or "after" in views:
                edges[1:1] = (doc.to_array("SENT_START") == 1).nonzero()[0].tolist()
            for candidate in group:
                first, second = candidate.first, candidate.second
                pair = (first.label_, second.label_)
                types.append(pairs.setdefault(pair, pair))
                (start, left), (right, end) = syntax.widen(first, second)
                limits = [0, len(doc)] if is_contact(*pair) else edges
                opening = max(limits[bisect_right(limits, start) - 1], start - MARGIN)
                closing = min(limits[bisect_right(limits, end - 1)], end + MARGIN)
                path_start = len(arcs)
                parsed = syntax.path(first, second) if "path" in views else []
                plain = parsed and plain_path(doc, syntax.core_path(first, second, parsed))
                for arc in plain:
                    reached = stand_ins.position(arc.reached, "LEMMA", arc.lemma)
                    child = stand_ins.position(arc.child, "DEP", arc.role)
                    role = role_in_clause(doc, arc) if len(arcs) == path_start else ""
                    arcs.append((offset + reached, offset + child, arc.up, _ROLES.index(role)))
                path_end = len(arcs)
                if plain != parsed:
                    arcs += [(offset + a.reached, offset + a.child, a.up, 0) for a in parsed]
                stretches = (opening, start, left, max(left, right), end, closing)
                paths = (path_start, path_end, path_end, len(arcs))
                bounds.append([*(offset + edge for edge in stretches), *paths])
            parts.append(stand_ins.after(*read_columns(syntax, columns)))
            offset += len(parts[-1][1])
        none = np.zeros(0, dtype=np.uint64)
        tokens = Tokens(
            {name: np.concatenate([none, *(part[name] for part, _ in parts)]) for name in columns},
            np.concatenate([none.astype(bool), *(spaces for _, spaces in parts)]),
            list(vocabs.values()),
        )
        shaped = np.array(bounds, dtype=np.intp).reshape(-1, len(VIEWS), 2)
        return cls(tokens, types, shaped, np.array(arcs, dtype=np.intp).reshape(-1, 4))

    def __len__(self) -> int:
        return len(self.types)

    def matches(self, rule: Rule) -> Flags:
        """For each candidate, whether it has the rule's types and meets its conditions."""
        found = self.meets(rule.patterns, every_reading=True)
        if found.any():
            pairs, codes = self._type_codes
            found &= np.array([rule.takes(a.upper(), b.upper()) for a, b in pairs])[codes]
            for exception in rule.exceptions:
                found &= ~self.meets(exception)
        return found

    def covered(self, rules: Iterable[Rule]) -> Flags:
        """For each candidate, whether some rule labels it that no negative rule overrules."""
        labelled: dict[str, Flags] = {}
        for rule in sorted(rules, key=lambda rule: rule.negative):
            found = self.matches(rule)
            if rule.negative:
                labelled = {
                    label: flags & ~found if rule.vetoes(label) else flags
                    for label, flags in labelled.items()
                }
            else:
                labelled[rule.label] = labelled.get(rule.label, found) | found
        return np.any([np.zeros(len(self), dtype=bool), *labelled.values()], axis=0)

    def meets(self, patterns: Iterable[Pattern], *, every_reading: bool = False) -> Flags:
        """For each candidate, whether all of the patterns match.

        With `every_reading`, a step up to a verb that it names also takes "A, which bought B",
        and a whole path also matches as the parser gave it.
        """
        found = np.ones(len(self), dtype=bool)
        for pattern in patterns:
            matched = self._matched(pattern, pattern.view, every_reading)
            if every_reading and pattern.is_whole_path:
                matched |= self._matched(pattern, PARSED, False)
            found &= matched
            if not found.any():
                break
        return found

    def _matched(self, pattern: Pattern, view: str, in_clauses: bool) -> Flags:
        stream = self.stream(view, pattern.sees_space)
        passing = partial(self._passing, stream, in_clauses)
        state = pattern.advance(stream.empty << 1 | 1, passing) & stream.empty
        if not state:
            return np.zeros(len(self), dtype=bool)
        packed = state.to_bytes(len(stream.slots) // 8 + 1, "little")
        bits = np.unpackbits(np.frombuffer(packed, dtype=np.uint8), bitorder="little")
        return bits.view(bool)[stream.ends]

    def take(self, rows: Rows) -> "CandidateIndex":
        """An index of these candidates alone, on which matching is that much cheaper."""
        bounds = self._bounds[rows]
        texts, paths = bounds[:, : -len(PATHS)], bounds[:, -len(PATHS) :]
        steps, renumbered = _compact(paths.reshape(-1, 2), len(self._arcs))
        paths[:] = renumbered.reshape(paths.shape)
        arcs = self._arcs[steps]
        stretches = np.concatenate(
            [texts.reshape(-1, 2), arcs[:, :2].reshape(-1, 1) + np.array([0, 1])]
        )
        positions, stretches = _compact(stretches, len(self.tokens.spaces))
        count = texts.size // 2
        texts[:] = stretches[:count].reshape(texts.shape)
        arcs[:, :2] = stretches[count:, 0].reshape(-1, 2)
        types = [self.types[row] for row in rows.tolist()]
        return CandidateIndex(self.tokens.take(positions), types, bounds, arcs)

    def stream(self, view: str, with_spaces: bool = False) -> Stream:
        if (view, with_spaces) not in self._streams:
            starts, stops = self._bounds[:, VIEWS.index(view)].T
            sizes = stops - starts + 1
            ends = sizes.cumsum() - 1
            slots = np.arange(sizes.sum()) + (stops - ends).repeat(sizes)
            slots[ends] = -1
            arcs = roles = None
            if view in PATHS:
                steps = np.concatenate([self._arcs, [[-1, -1, 0, 0]]])[slots]
                slots, arcs, roles = steps[:, 0], steps[:, 1:3], steps[:, 3]
            elif not with_spaces and self.tokens.spaces.any():
                slots = slots[(slots < 0) | ~self.tokens.spaces[slots]]
                ends = (slots < 0).nonzero()[0]
            self._streams[view, with_spaces] = Stream(slots, ends, arcs, roles)
        return self._streams[view, with_spaces]

    def _passing(self, stream: Stream, in_clauses: bool, step: Step) -> int:
        mask = stream.filled
        for test in step.tests:
            bits = stream.masks.get(test)
            if bits is None:
                passing = self.tokens.passing(test)
                if stream.arcs is not None and test.attribute in ARCS:
                    child, up = stream.arcs.T
                    bits = _bits(passing[child] & (up == (test.attribute == "UP")))
                else:
                    bits = _bits(passing[stream.slots])
                if len(stream.masks) >= _CACHED_MASKS:
                    stream.masks.clear()
                stream.masks[test] = bits
            if in_clauses and test.attribute == "UP" and not test.negated and _names_word(step):
                for role in stream.read_as.keys() & test.values:
                    bits |= stream.read_as[role]
            mask &= bits
        return mask ^ stream.filled if step.negated else mask

    @cached_property
    def _type_codes(self) -> tuple[list[tuple[str, str]], Rows]:
        codes: dict[tuple[str, str], int] = {}
        rows = [codes.setdefault(pair, len(codes)) for pair in self.types]
        return list(codes), np.array(rows, dtype=np.intp)


def is_contact(first: str, second: str) -> bool:
    """Whether a pair of types sits in signature blocks, where sentences and parses mean little."""
    return first.upper() in CONTACT_LABELS or second.upper() in CONTACT_LABELS


def _names_word(step: Step) -> bool:
    return any(test.attribute == "LEMMA" and not test.negated for test in step.tests)


def _bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _compact(stretches: NDArray[np.intp], size: int) -> tuple[Rows, NDArray[np.intp]]:
    """The positions that some stretch covers, and the stretches renumbered among those."""
    opened, closed = (np.bincount(edges, minlength=size + 1) for edges in stretches.T)
    is_kept = (opened - closed).cumsum()[:size] > 0
    is_kept[:1] = True  # an empty slot is read as position -1, which must exist
    kept = is_kept.nonzero()[0]
    return kept, np.searchsorted(kept, stretches)
