"""Clues: the single conditions from which the learner builds rules.

Each candidate suggests some, in the rule format itself, and the index says where they hold.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.vocab import Vocab

from .index import MARGIN, CandidateIndex, is_contact
from .pattern import Pattern
from .rule import Json, count_literals, parse_conditions
from .tokens import Flags

#: One token of a pattern, as (key, value) pairs.
Symbol = tuple[tuple[str, Any], ...]
Suggestion = tuple[str, tuple[Symbol, ...] | int]

_GAP: Symbol = (("OP", "*"),)
_BLANK_LINE: Symbol = (("LOWER", "\n\n"),)
_APPOSITIONS: Symbol = (("DOWN", "appos"), ("OP", "*"))
_DISTANCES = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24)
_MAX_EXACT = 5
_CACHED_CLUES = 10_000


@dataclass(frozen=True)
class Clue:
    key: str
    value: list[Json] | int
    literals: int
    #: Whether it quotes a word that is neither a stop word nor punctuation.
    is_telling: bool

    @cached_property
    def patterns(self) -> tuple[Pattern, ...]:
        return parse_conditions({self.key: self.value})

    @cached_property
    def attributes(self) -> set[str]:
        tokens = self.value if isinstance(self.value, list) else []
        return {name for token in tokens for name in token} - {"OP"}

    @cached_property
    def is_whole_path(self) -> bool:
        """Whether it gives every step of a path, and every word on the way."""
        steps = self.value if self.key == "path" and isinstance(self.value, list) else []
        words = steps[: -2 if steps[-1:] == [dict(_APPOSITIONS)] else -1]
        is_worded = bool(words) and all("LEMMA" in step for step in words)
        return is_worded and all("UP" in step or "DOWN" in step for step in steps)

    @property
    def is_end_of_path(self) -> bool:
        """Whether it is a path that is tied to one of the mentions at least."""
        steps = self.value if self.key == "path" and isinstance(self.value, list) else []
        return bool(steps) and steps.count(dict(_GAP)) < 2

    @property
    def is_whole_context(self) -> bool:
        """Whether it gives every word between the mentions."""
        words = self.value if self.key == "between" and isinstance(self.value, list) else []
        return bool(words) and all("LEMMA" in word for word in words)


class Word(NamedTuple):
    #: None for a name, which no rule may quote.
    lemma: str | None
    pos: str
    #: The entity type, for a word of another mention.
    entity: str
    #: On a path, ("UP", "nsubj") or the like.
    arc: tuple[str, str] | None

    @property
    def symbol(self) -> Symbol:
        if self.entity:
            return (("ENT_TYPE", self.entity), ("OP", "+"))
        return (("LEMMA", self.lemma),) if self.lemma else self.kind

    @property
    def kind(self) -> Symbol:
        return (("POS", self.pos),) if self.pos else ()


def find_clues(
    index: CandidateIndex, names: Collection[str], wanted: Flags, most: int
) -> tuple[list[Clue], Flags]:
    """The clues that rows suggest most, simplest first, and for each the rows where it holds.

    The `wanted` rows have more say. No clue quotes one of `names`.
    """
    views = {view: _words(index, view, names) for view in ("before", "between", "after", "path")}
    is_block = is_contact(*index.types[0])
    if is_block:  # the parse of a signature block is noise
        views["path"] = [[]] * len(index)
    counts: dict[Suggestion, float] = defaultdict(float)
    # So that the wording of a rare relation is not crowded out by that of everything else.
    say = max(1.0, len(index) / max(1, wanted.sum()) / 4)
    for row, is_wanted in enumerate(wanted.tolist()):
        for suggestion in dict.fromkeys(_suggest(**{view: views[view][row] for view in views})):
            counts[suggestion] += say if is_wanted else 1
    least = 1 if wanted.sum() < 30 else 3
    ranked = sorted(counts, key=counts.__getitem__, reverse=True)[:most]
    vocab = index.tokens.vocabs[0]
    clues = [
        _as_clue(key, symbols, _is_telling(symbols, vocab))
        for key, symbols in ranked
        if counts[key, symbols] >= least
    ]
    clues.sort(key=_preference)
    distinct: dict[tuple[bytes, bool, bool, bool], tuple[Clue, Flags]] = {}
    for clue in clues:
        holds = index.meets(clue.patterns)
        is_wording = "LEMMA" in clue.attributes and clue.key not in ("before", "after")
        likeness = np.packbits(holds).tobytes(), is_wording, clue.is_telling, clue.is_whole_path
        distinct.setdefault(likeness, (clue, holds))
    table = np.array([holds for _, holds in distinct.values()]).reshape(-1, len(index))
    return [clue for clue, _ in distinct.values()], table


def _preference(clue: Clue) -> tuple[int, bool, int, str]:
    """Of clues that hold in the same rows, the first by this order is kept."""
    by_key = ("within", "between", "contains", "path", "before", "after").index(clue.key)
    return clue.literals, "POS" in clue.attributes, by_key, json.dumps(clue.value).zfill(2)


def _suggest(
    before: list[Word], between: list[Word], after: list[Word], path: list[Word]
) -> Iterator[Suggestion]:
    yield from (("within", most) for most in _DISTANCES if len(between) <= most)
    yield "contains", (_BLANK_LINE,)
    yield "contains", (_BLANK_LINE, _GAP, _BLANK_LINE)
    yield from _from_context(between)
    yield from _from_path(path)
    for key, words in (("before", before[::-1]), ("after", after)):
        symbols = _symbols(words[:8])
        for size in (1, 2):
            if len(symbols) >= size:
                yield key, symbols[:size][:: -1 if key == "before" else 1]
        if words and words[0].pos:
            yield key, (words[0].kind,)
        if key == "after" and words and words[0].pos == "ADP":
            # "of Tellus" ties the mention to another.
            for word in words[1:5]:
                if word.entity:
                    yield key, (words[0].kind, (("OP", "{0,3}"),), _once(word.symbol))
        for distance, word in enumerate(words):
            # A rival mention nearby, or a word a little way off.
            for most in (2, 6, MARGIN) if word.entity else (2,) * bool(word.lemma):
                if distance <= most:
                    yield (
                        key,
                        ((("OP", f"{{0,{most}}}"),), _once(word.symbol))[
                            :: -1 if key == "before" else 1
                        ],
                    )


def _from_context(words: list[Word]) -> Iterator[Suggestion]:
    symbols = _symbols(words)
    if len(symbols) <= _MAX_EXACT:
        yield "between", symbols
    for size in range(1, min(3, len(symbols)) + 1):
        yield "between", (*symbols[:size], _GAP)
        yield "between", (_GAP, *symbols[-size:])
    if len(symbols) >= 2:
        yield "between", (symbols[0], _GAP, symbols[-1])
    for symbol in symbols[-4:]:
        yield "between", (_GAP, _once(symbol), (("OP", "{0,3}"),))
    for symbol in symbols[:4]:
        yield "between", ((("OP", "{0,3}"),), _once(symbol), _GAP)
    if words and words[0].pos:
        yield "between", (words[0].kind, _GAP)
        yield "between", (_GAP, words[-1].kind)
    yield from (("contains", (_once(symbol),)) for symbol in symbols)
    yield from (("contains", (_once(a), _once(b))) for a, b in pairwise(symbols))
    yield from (("contains", (word.kind,)) for word in words if word.pos and not word.entity)
    for entity in dict.fromkeys(word.entity for word in words if word.entity):
        inside: Symbol = (("ENT_TYPE", entity),)
        outside: Symbol = (*inside, ("OP", "!"))
        yield "contains", (inside, outside, _GAP, inside)  # two such mentions
        yield "contains", (outside, inside)  # one that does not open the context
        yield "contains", (inside, outside)


def _from_path(words: list[Word]) -> Iterator[Suggestion]:
    if not words:
        return
    arcs: tuple[Symbol, ...] = tuple((word.arc,) for word in words if word.arc)
    # The last step reaches the second mention, of which the rule's types say enough.
    told = [_once(word.symbol) for word in words[:-1]]
    steps = (*(arc + word for arc, word in zip(arcs, told, strict=False)), arcs[-1])
    yield from (
        ("path", ((("OP", f"{{{least},}}"),),)) for least in range(1, min(len(arcs), 8) + 1)
    )
    core = len(arcs)
    while core > 1 and arcs[core - 1] == (("DOWN", "appos"),):
        core -= 1
    for sequence in (arcs, steps):
        # "in Austin, Texas" says as much of Texas as of Austin.
        ending = (arcs[core - 1], _APPOSITIONS)
        if core <= 4:
            yield "path", (*sequence[: core - 1], *ending)
        for size in (2, 3):
            if core >= size:
                yield "path", (_GAP, *sequence[core - size : core - 1], *ending)
    if len(arcs) <= _MAX_EXACT:
        yield "path", arcs
        yield "path", steps
        for i in range(len(told)):
            yield "path", (*arcs[:i], steps[i], *arcs[i + 1 :])
    for size in range(1, min(3, len(arcs)) + 1):
        for sequence in (arcs, steps):
            yield "path", (*sequence[:size], _GAP)
            yield "path", (_GAP, *sequence[-size:])
    if len(arcs) > 1:
        yield "path", (arcs[0], _GAP, arcs[-1])
    for i, word in enumerate(told):
        yield "path", (_GAP, word, _GAP)
        yield "path", (_GAP, words[i].kind, _GAP)
        yield "path", (_GAP, word, *steps[i + 1 : i + 2], _GAP)
        if 0 < len(told) - i <= 2:
            yield "path", (_GAP, word, *steps[i + 1 :])
    yield from (("path", (_GAP, arc, _GAP)) for arc in arcs)


def _symbols(words: list[Word]) -> tuple[Symbol, ...]:
    """A symbol for each word, but one for all the words of a mention."""
    symbols: list[Symbol] = []
    for entity, run in groupby(words, key=lambda word: word.entity):
        symbols += [word.symbol for word in run][: 1 if entity else None]
    return tuple(symbols)


def _once(symbol: Symbol) -> Symbol:
    return symbol[:1]


@lru_cache(maxsize=_CACHED_CLUES)  # most come up again for each pair of types
def _as_clue(key: str, symbols: tuple[Symbol, ...] | int, is_telling: bool) -> Clue:
    value = symbols if isinstance(symbols, int) else [dict(symbol) for symbol in symbols]
    return Clue(key, value, count_literals({key: value}), is_telling)


def _is_telling(symbols: tuple[Symbol, ...] | int, vocab: Vocab) -> bool:
    pairs = () if isinstance(symbols, int) else chain.from_iterable(symbols)
    quoted = (vocab[value] for name, value in pairs if name == "LEMMA")
    return any(word.is_alpha and not word.is_stop for word in quoted)


def _words(index: CandidateIndex, view: str, names: Collection[str]) -> list[list[Word]]:
    stream, tokens = index.stream(view), index.tokens

    def texts(column: str, positions: Any) -> list[str]:
        values, codes = np.unique(tokens.columns[column][positions], return_inverse=True)
        spelled = [tokens.text(value) for value in values.tolist()]
        return [spelled[code] for code in codes.tolist()]

    lemmas = [None if lemma in names else lemma for lemma in texts("LEMMA", stream.slots)]
    arcs: list[Any] = [None] * len(lemmas)
    if stream.arcs is not None:
        child, up = stream.arcs.T
        arcs = list(zip(np.where(up, "UP", "DOWN").tolist(), texts("DEP", child), strict=True))
    words = list(
        map(Word, lemmas, texts("POS", stream.slots), texts("ENT_TYPE", stream.slots), arcs)
    )
    return [words[start + 1 : end] for start, end in pairwise([-1, *stream.ends.tolist()])]
