"""Rules as plain patterns for spaCy's Matcher and DependencyMatcher."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from ..pairing import ANY_LABEL
from .pattern import ARCS
from .rule import CONDITION_KEYS, Json, Rule

_GAP = {"OP": "*"}


@dataclass(frozen=True)
class Patterns:
    """Each entry has the rule's "id" and "label", its "pattern", and "head" and "tail": the
    positions in the pattern of the token that stands for each mention."""

    matcher: list[Json] = field(default_factory=list)
    dependency_matcher: list[Json] = field(default_factory=list)
    #: By rule id, why neither matcher can say the same.
    inexpressible: dict[str, str] = field(default_factory=dict)

    def to_text(self) -> str:
        """One JSON object, with the fields as its keys."""
        return json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n"


class _InexpressibleError(Exception):
    pass


def export_patterns(rules: Iterable[Rule]) -> Patterns:
    """The patterns do not distribute coordination, skip line breaks or read a relation's status."""
    rules, patterns = list(rules), Patterns()
    negatives = [rule for rule in rules if rule.negative]
    for rule in rules:
        data = rule.to_json()
        try:
            _require(not rule.negative, "it is negative")
            for other in negatives:
                _require(not other.vetoes(rule.label), f"the negative rule {other.id} limits it")
            types = data.get("head", ANY_LABEL), data.get("tail", ANY_LABEL)
            first, second = map(_mention, types if rule.head_first else types[::-1])
            if "path" in data:
                entries, (pattern, ends) = patterns.dependency_matcher, _tree(data, first, second)
            else:
                entries, (pattern, ends) = patterns.matcher, _sequence(data, first, second)
        except _InexpressibleError as error:
            patterns.inexpressible[rule.id] = str(error)
            continue
        head, tail = ends if rule.head_first else ends[::-1]
        entries.append(
            {"id": rule.id, "label": rule.label, "pattern": pattern, "head": head, "tail": tail}
        )
    return patterns


def _sequence(data: Json, first: Json, second: Json) -> tuple[list[Json], tuple[int, int]]:
    contexts = []
    if data.get("between", [_GAP]) != [_GAP]:
        contexts.append(data["between"])
    if "contains" in data:
        contexts.append([_GAP, *data["contains"], _GAP])
    if "within" in data:
        contexts.append([{"OP": f"{{0,{data['within']}}}"}] if data["within"] else [])
    _require(len(contexts) <= 1, "it has several conditions on the same words")
    between = list(map(_token, contexts[0] if contexts else [_GAP]))
    for exception in data.get("unless", []):
        between = _excluding(between, exception)
    before, after = (list(map(_token, data.get(key, []))) for key in ("before", "after"))
    for tokens, mention in ((between, first), (after, second)):
        # Or the last words of the mention could pass for the first words after it.
        if tokens and tokens[0].keys().isdisjoint(("OP", "ENT_TYPE")):
            types = mention["ENT_TYPE"].get("IN")
            tokens[0] = {**tokens[0], "ENT_TYPE": {"NOT_IN": types} if types else ""}
    rest = {"ENT_IOB": "I", "OP": "*"}
    opening = [*before, {**first, "ENT_IOB": "B"}, rest, *between]
    closing = [{**second, "ENT_IOB": "B"}, *([rest, *after] if after else [])]
    return opening + closing, (len(before), len(opening))


def _excluding(between: list[Json], exception: Json) -> list[Json]:
    """Bar a word or a type from the context by barring it from each of its tokens."""
    reason = "it has an exception that is more than a single word or type between the mentions"
    _require(list(exception) == ["contains"] and len(exception["contains"]) == 1, reason)
    barred = _token(exception["contains"][0])
    _require(len(barred) == 1 and "OP" not in barred, reason)
    ((attribute, value),) = barred.items()
    values = _allowed(value)
    _require(values is not None and all(token.get("OP") != "!" for token in between), reason)
    narrowed = []
    for token in between:
        own = token.get(attribute, {})
        own = own if isinstance(own, dict) else {"IN": [own]}
        narrowed.append({**token, attribute: own | {"NOT_IN": [*own.get("NOT_IN", []), *values]}})  # type: ignore[misc]
    return narrowed


def _tree(data: Json, first: Json, second: Json) -> tuple[list[Json], tuple[int, int]]:
    others = data.keys() & {*CONDITION_KEYS, "unless"} - {"path"}
    _require(not others, "it has conditions besides its path")
    _require(bool(data["path"]), "its path is empty")
    nodes: list[Json] = [{"RIGHT_ID": "0", "RIGHT_ATTRS": dict(first)}]
    for number, step in enumerate(map(_token, data["path"]), 1):
        arcs = [name for name in ARCS if name in step]
        _require("OP" not in step and len(arcs) == 1, "its path has a gap or an optional step")
        label = step.pop(arcs[0])
        link = {"LEFT_ID": str(number - 1), "REL_OP": "<" if arcs == ["UP"] else ">"}
        nodes.append({**link, "RIGHT_ID": str(number), "RIGHT_ATTRS": step})
        _add(nodes[-2 if arcs == ["UP"] else -1]["RIGHT_ATTRS"], {"DEP": label})
    _add(nodes[-1]["RIGHT_ATTRS"], second)
    return nodes, (0, len(nodes) - 1)


def _add(attributes: Json, more: Json) -> None:
    _require(attributes.keys().isdisjoint(more), "its path tests one attribute of a word twice")
    attributes.update(more)


def _mention(types: str | list[str]) -> Json:
    listed = [types] if isinstance(types, str) else types
    if ANY_LABEL in listed:
        return {"ENT_TYPE": {"NOT_IN": [""]}}
    return {"ENT_TYPE": {"IN": sorted({*listed, *map(str.upper, listed)})}}


def _token(token: Json) -> Json:
    """Rules compare lemmas and types in any case, and spaCy's matchers do not."""
    token = {key.upper(): value for key, value in token.items()}
    cases = (str.lower, str.title, str.upper)
    for name, forms in (("LEMMA", cases), ("ENT_TYPE", cases), ("LOWER", cases[:1])):
        if name in token:
            demands = token[name] if isinstance(token[name], dict) else {"IN": [token[name]]}
            token[name] = {
                kind: sorted({form(text) for text in texts for form in forms})
                if isinstance(texts, list)
                else texts
                for kind, texts in demands.items()
            }
    return token


def _allowed(value: Any) -> list[str] | None:
    if isinstance(value, dict):
        return value["IN"] if list(value) == ["IN"] else None
    return [value] if isinstance(value, str) else None


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise _InexpressibleError(reason)
