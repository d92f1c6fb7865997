"""Builds the records that `export` and `extract` write."""

from collections.abc import Iterable
from typing import Any, NamedTuple

#: Start, end and label, in the user's own text.
Mention = tuple[int, int, str]


class Finding(NamedTuple):
    head: Mention
    tail: Mention
    label: str | None
    #: Score, cluster, rule and the like.
    details: dict[str, Any]


def output_record(fields: dict[str, Any], text: str, findings: Iterable[Finding]) -> dict[str, Any]:
    """The user's own fields with these relations. Given entities keep their positions."""
    findings = list(findings)
    entities = list(fields.get("entities") or ())
    positions: dict[Mention, int] = {}
    for position, entity in enumerate(entities):
        positions.setdefault((entity["start"], entity["end"], entity.get("label", "")), position)
    for mention in sorted({m for f in findings for m in (f.head, f.tail)} - positions.keys()):
        positions[mention] = len(entities)
        entities.append(dict(zip(("start", "end", "label"), mention, strict=True)))
    relations = []
    for head, tail, label, details in findings:
        relation = {"head": positions[head], "tail": positions[tail], "label": label}
        for name, value in details.items():
            if value is not None or name == "cluster":  # a null cluster marks an orphan
                relation[name] = round(value, 4) if name == "score" else value
        relations.append(relation)
    return {
        "id": fields["id"],
        "text": text,
        **fields,
        "entities": entities,
        "relations": relations,
    }
