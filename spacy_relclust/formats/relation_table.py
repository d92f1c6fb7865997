"""The table of relations that every tabular output format writes."""

from collections.abc import Iterable, Iterator
from typing import Any

from .escaping import one_line
from .excerpts import excerpts

COLUMNS: dict[str, type] = {
    "head": str,
    "label": str,
    "tail": str,
    "head_type": str,
    "tail_type": str,
    "context": str,
    "evidence": str,
    "document": str,
    "head_start": int,
    "head_end": int,
    "tail_start": int,
    "tail_end": int,
    "score": float,
    "status": str,
    "rule": str,
    "cluster": int,
    "signature": str,
    "rejected_by": str,
}


def relation_rows(records: Iterable[dict[str, Any]]) -> Iterator[list[Any]]:
    """One row a relation, in the order of `COLUMNS`, with None for what does not apply."""
    for excerpt in excerpts(records):
        cells = excerpt.relation | {
            "context": excerpt.context,
            "evidence": excerpt.text,
            "document": excerpt.record.get("id"),
        }
        for end, entity in ("head", excerpt.head), ("tail", excerpt.tail):
            cells[end] = excerpt.mention(entity)
            cells[f"{end}_type"] = entity.get("label")
            cells[f"{end}_start"], cells[f"{end}_end"] = entity["start"], entity["end"]
        yield [_typed(cells.get(name), kind) for name, kind in COLUMNS.items()]


def _typed(value: Any, kind: type) -> Any:
    if value is None:
        return None
    return one_line(str(value)) if kind is str else kind(value)
