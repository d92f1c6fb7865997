"""Prodigy's tasks for the `relations` interface, in and out."""

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import IO, Any
from zlib import crc32

from ..errors import RelclustError
from ..record import DEFAULT_LABEL
from . import review
from .escaping import json_line
from .labelled import Link, Mention, labelled_fields
from .source import Source

_WORD = re.compile(r"\w+|\S")


def recognises(row: dict[str, Any]) -> bool:
    if "entities" in row:
        return False
    if isinstance(row.get("spans"), list) and "_input_hash" in row:
        return True
    marks = {"spans": {"start", "token_start"}, "relations": {"child"}, "tokens": {"start"}}
    return any(
        isinstance(items := row.get(name), list)
        and any(isinstance(item, dict) and item.keys() & keys for item in items)
        for name, keys in marks.items()
    )


def convert(source: Source, row: dict[str, Any], origin: str) -> dict[str, Any] | None:
    answer, question = row.get("answer"), row.get(review.FIELD)
    if answer == "ignore" or (answer == "reject" and not question):
        source.report.add("rejected or ignored Prodigy tasks skipped", origin)
        return None
    if answer is None:
        source.report.add("Prodigy tasks with no answer, read as accepted", origin)
    text, tokens, spans = row["text"], row.get("tokens") or [], row.get("spans") or []
    mentions: dict[Any, Mention] = {}

    def key_of(span: dict[str, Any]) -> tuple[int, int]:
        # "token_end" is inclusive, and "end" is not.
        start = span["start"] if "start" in span else tokens[span["token_start"]]["start"]
        end = span["end"] if "end" in span else tokens[span["token_end"]]["end"]
        mentions.setdefault((start, end), Mention(start, end, span.get("label") or ""))
        return start, end

    def end_of(relation: dict[str, Any], name: str) -> tuple[int, int]:
        if relation.get(f"{name}_span"):
            return key_of(relation[f"{name}_span"])
        index = relation[name]
        for span in spans:
            if span.get("token_start", index + 1) <= index <= span.get("token_end", -1):
                return key_of(span)
        if not tokens:
            raise RelclustError(
                f'{origin}: a relation points at token {index}, but the task has no "tokens". '
                "Export it with prodigy db-out"
            )
        token = tokens[index]
        around = (key for key in mentions if key[0] <= token["start"] < key[1])
        return next(around, None) or key_of({"start": token["start"], "end": token["end"]})

    for span in spans:
        key_of(span)
    links = [
        Link(
            end_of(relation, "head"),
            end_of(relation, "child"),
            relation.get("label") or DEFAULT_LABEL,
        )
        for relation in row.get("relations") or ()
    ]
    fields = {k: v for k, v in row.items() if k not in ("spans", "tokens", "answer")}
    exhaustive = not question and ("relations" in row or row.get("_view_id") == "relations")
    if question:
        links = links if answer != "reject" else []
        judged = review.with_verdict(question, mentions, links, origin)
        fields["id"] = question["id"]
    else:
        judged = mentions, links
        if tokens:
            fields["tokens"] = [token["text"] for token in tokens if token["text"].strip()]
        if "spans" not in row and "relations" not in row:
            return fields
    return fields | labelled_fields(text, *judged, source.report, origin, exhaustive=exhaustive)


def write(records: Iterable[dict[str, Any]], file: IO[str], path: Path) -> None:
    for task in review.tasks(records):
        file.write(json_line(_task(task)))


def _task(task: review.Task) -> dict[str, Any]:
    # Prodigy refuses a span that misses its tokens' edges, so the tokens are cut to fit.
    text = task.text
    cuts = sorted({0, len(text), *(edge for mention in task.mentions for edge in mention[:2])})
    words = [word for start, end in pairwise(cuts) for word in _WORD.finditer(text, start, end)]
    tokens = [
        {
            "text": w[0],
            "start": w.start(),
            "end": w.end(),
            "id": i,
            "ws": text[w.end() :][:1].isspace(),
        }
        for i, w in enumerate(words)
    ]
    spans = []
    for mention in task.mentions:
        covered = [i for i, word in enumerate(words) if mention.start <= word.start() < mention.end]
        start, end = words[covered[0]].start(), words[covered[-1]].end()
        spans.append(
            {"start": start, "end": end, "label": mention.label}
            | {"token_start": covered[0], "token_end": covered[-1]}
        )
    head, child = spans[:2]
    relation = {"head": head["token_end"], "child": child["token_end"], "label": task.label}
    return {
        "text": text,
        "tokens": tokens,
        "spans": sorted(spans, key=lambda span: span["start"]),
        "relations": [relation | {"head_span": head, "child_span": child}],
        "meta": task.meta,
        # Prodigy drops a task whose hash it has seen, and by default would not hash the pair.
        "_input_hash": _hash(f"{text}{task.question['pair']}"),
        "_task_hash": _hash(f"{text}{task.question['pair']}{task.label}"),
        review.FIELD: task.question,
    }


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace")) - 2**31
