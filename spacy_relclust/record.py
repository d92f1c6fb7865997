"""The record: one document, with any entities and relations that came with it."""

from dataclasses import dataclass, field
from typing import Any

from .errors import RelclustError

Offsets = tuple[int, int]
#: The label of a relation that nobody has named.
DEFAULT_LABEL = "related"


@dataclass(frozen=True, slots=True)
class Entity:
    start: int
    end: int
    label: str = ""


@dataclass(frozen=True, slots=True)
class ListedPair:
    """Two entities, by position in the record. A label of None says that they are unrelated."""

    head: int
    tail: int
    label: str | None


@dataclass(frozen=True, slots=True)
class Record:
    """`entities` and `tokens` are None where the pipeline should find them itself."""

    text: str
    id: str | int = ""
    entities: tuple[Entity, ...] | None = None
    relations: tuple[ListedPair, ...] = ()
    exhaustive: bool = False
    tokens: tuple[str, ...] | None = None
    #: The JSON object as it was read, so that output can keep the user's own fields.
    given: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    #: File and line, for messages.
    origin: str = field(default="", compare=False)
    #: A serialized Doc over `text`, whose annotation is reused.
    doc_bytes: bytes | None = field(default=None, repr=False)

    @classmethod
    def from_json(cls, data: Any, *, origin: str = "record", default_id: str = "") -> "Record":
        """Check one JSON object. `origin` starts every error message."""
        try:
            _require(isinstance(data, dict), 'expected an object such as {"text": "..."}')
            text = data.get("text")
            _require(isinstance(text, str), f'no "text" string among the fields {list(data)}')
            _require(_is_encodable(text), '"text" holds half of a surrogate pair; repair it')
            identifier = default_id if data.get("id") is None else data["id"]
            _require(type(identifier) in (str, int), '"id" must be a string or a whole number')
            exhaustive = data.get("exhaustive", False)
            _require(isinstance(exhaustive, bool), '"exhaustive" must be true or false')
            entities = _parse_entities(data, text)
            relations = _parse_relations(data, len(entities or ()))
            tokens = _parse_tokens(data, text)
        except RelclustError as error:
            raise RelclustError(f"{origin}: {error}") from None
        return cls(text, identifier, entities, relations, exhaustive, tokens, data, origin)

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"id": self.id, "text": self.text}
        if self.entities is not None:
            data["entities"] = [
                {"start": e.start, "end": e.end, "label": e.label} for e in self.entities
            ]
        if self.relations or self.exhaustive:
            data["relations"] = [
                {"head": r.head, "tail": r.tail, "label": r.label} for r in self.relations
            ]
            data["exhaustive"] = self.exhaustive
        if self.tokens is not None:
            data["tokens"] = list(self.tokens)
        return data


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise RelclustError(message)


def _is_encodable(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _objects(data: dict[str, Any], name: str) -> list[dict[str, Any]]:
    items = data.get(name) or []
    is_valid = isinstance(items, list) and all(isinstance(item, dict) for item in items)
    _require(is_valid, f'"{name}" must be a list of objects')
    return items


def _parse_entities(data: dict[str, Any], text: str) -> tuple[Entity, ...] | None:
    if data.get("entities") is None:
        return None
    entities = []
    for number, item in enumerate(_objects(data, "entities")):
        start, end, label = item.get("start"), item.get("end"), item.get("label", "")
        if type(start) is not int or type(end) is not int or not isinstance(label, str):
            raise RelclustError(
                f'entity {number} needs whole "start" and "end", and a "label", not {item}'
            )
        _require(
            0 <= start < end <= len(text) and not text[start:end].isspace(),
            f"entity {number} ({start}-{end}) covers none of the text's {len(text)} characters "
            "or runs past them; offsets count characters, not bytes or tokens, and ends are "
            "exclusive",
        )
        entities.append(Entity(start, end, label))
    return tuple(entities)


def _parse_relations(data: dict[str, Any], entity_count: int) -> tuple[ListedPair, ...]:
    relations = []
    for number, item in enumerate(_objects(data, "relations")):
        head, tail, label = item.get("head"), item.get("tail"), item.get("label", DEFAULT_LABEL)
        if type(head) is not int or type(tail) is not int or head == tail:
            raise RelclustError(
                f'relation {number} needs "head" and "tail": two positions in "entities"'
            )
        _require(
            0 <= head < entity_count and 0 <= tail < entity_count,
            f"relation {number} joins entities {head} and {tail}, but the record has "
            f"{entity_count}, counted from 0",
        )
        _require(label is None or isinstance(label, str), '"label" must be a string or null')
        relations.append(ListedPair(head, tail, label))
    return tuple(relations)


def _parse_tokens(data: dict[str, Any], text: str) -> tuple[str, ...] | None:
    tokens = data.get("tokens")
    if tokens is None:
        return None
    is_valid = isinstance(tokens, list) and all(isinstance(token, str) for token in tokens)
    _require(is_valid, '"tokens" must be a list of strings')
    _require(
        "".join("".join(tokens).split()) == "".join(text.split()),
        '"tokens" do not spell out "text"; correct them or leave them out',
    )
    return tuple(tokens)
