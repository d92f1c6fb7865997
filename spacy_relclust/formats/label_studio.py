"""Label Studio's JSON tasks, in and out."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from ..record import DEFAULT_LABEL
from . import review
from .escaping import json_line
from .labelled import Link, Mention, in_characters, labelled_fields
from .source import Source

#: Label Studio needs a label on every span.
_NO_TYPE = "ENTITY"


def recognises(row: dict[str, Any]) -> bool:
    if "text" in row:
        return row.keys() >= {"annotation_id", "annotator", "lead_time"} and "entities" not in row
    marks = row.keys() & {"annotations", "completions", "predictions"}
    return isinstance(row.get("data"), dict) and bool(marks or "text" in row["data"])


def convert(source: Source, row: dict[str, Any], origin: str) -> dict[str, Any] | None:
    if "text" in row:
        problem = "JSON-MIN tasks read without labels (export from Label Studio as JSON)"
        source.report.add(problem, origin)
        return row
    fields = dict(row["data"])
    name = source.options.text_column or "text"
    if name not in fields and not source.options.text_column:
        name = max(fields, key=lambda key: len(fields[key]) if isinstance(fields[key], str) else 0)
    text, question = fields.pop(name), fields.get(review.FIELD)
    fields |= {"text": text, "id": question["id"] if question else fields.get("id", row.get("id"))}

    given = row.get("annotations") or row.get("completions") or []
    annotations = [a for a in given if not a.get("was_cancelled") and not a.get("skipped")]
    if not annotations:
        source.report.add("Label Studio tasks with no annotation, read without labels", origin)
        return fields
    if len(annotations) > 1:
        source.report.add("tasks with several annotations (ground truth or last is read)", origin)
    results = max(reversed(annotations), key=lambda a: bool(a.get("ground_truth")))["result"]
    spans = {
        result.get("id", number): _mention(result["value"])
        for number, result in enumerate(results)
        if result.get("type") == "labels"
    }
    mentions, links = in_characters(text, spans, source.report, origin), list(_links(results))
    if question:
        mentions, links = review.with_verdict(question, mentions, links, origin)
    return fields | labelled_fields(
        text, mentions, links, source.report, origin, exhaustive=not question
    )


def write(records: Iterable[dict[str, Any]], file: IO[str], path: Path) -> None:
    file.write("[\n")
    for number, task in enumerate(review.tasks(records)):
        file.write(("," if number else "") + json_line(_task(task)))
    file.write("]\n")


def _mention(value: dict[str, Any]) -> Mention:
    label = (value.get("labels") or [""])[0]
    return Mention(value["start"], value["end"], label, value.get("text"))


def _links(results: list[dict[str, Any]]) -> Iterator[Link]:
    for result in results:
        if result.get("type") == "relation":
            direction = result.get("direction", "right")
            for label in result.get("labels") or [DEFAULT_LABEL]:
                if direction != "left":
                    yield Link(result["from_id"], result["to_id"], label)
                if direction != "right":
                    yield Link(result["to_id"], result["from_id"], label)


def _task(task: review.Task) -> dict[str, Any]:
    results: list[dict[str, Any]] = [
        {"id": f"e{number}", "from_name": "label", "to_name": "text", "type": "labels"}
        | {"value": {"start": start, "end": end, "text": quote, "labels": [label or _NO_TYPE]}}
        for number, (start, end, label, quote) in enumerate(task.mentions)
    ]
    results.append(
        {"from_id": "e0", "to_id": "e1", "type": "relation"}
        | {"direction": "right", "labels": [task.label]}
    )
    return {
        "data": {"text": task.text, **task.meta, review.FIELD: task.question},
        "predictions": [{"model_version": "spacy-relclust", "result": results}],
    }
