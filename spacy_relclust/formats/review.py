"""A candidate as a task for an annotation tool, and the answer that comes back."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ..errors import RelclustError
from ..record import DEFAULT_LABEL
from .excerpts import excerpts
from .labelled import Link, Mention

#: The field that marks a task as ours. Both tools hand unknown fields back.
FIELD = "relclust"
_VERSION = 1
_SHOWN = ("score", "cluster", "signature", "rule", "status", "rejected_by")


class Task(NamedTuple):
    text: str
    #: The head, the tail, and the other entities of the text that overlap none before them.
    mentions: list[Mention]
    label: str
    #: For the reviewer to read.
    meta: dict[str, Any]
    #: What `FIELD` holds.
    question: dict[str, Any]


def tasks(records: Iterable[dict[str, Any]]) -> Iterator[Task]:
    """One task a candidate, on its sentence: a whole document is too much to judge at once."""
    for excerpt in excerpts(records):
        offset, relation = excerpt.start, excerpt.relation
        shown = [excerpt.head, excerpt.tail]
        for entity in excerpt.record["entities"]:
            inside = offset <= entity["start"] and entity["end"] <= excerpt.end
            if inside and all(
                e["end"] <= entity["start"] or entity["end"] <= e["start"] for e in shown
            ):
                shown.append(entity)
        mentions = [
            Mention(e["start"] - offset, e["end"] - offset, e.get("label", ""), excerpt.mention(e))
            for e in shown
        ]
        meta = {"document": excerpt.record.get("id")}
        meta |= {name: relation[name] for name in _SHOWN if relation.get(name) is not None}
        label = relation.get("label") or DEFAULT_LABEL
        question = {
            "version": _VERSION,
            "id": f"{meta['document']}:{shown[0]['start']}:{label}:{shown[1]['start']}",
            "document": meta["document"],
            "offset": offset,
            "pair": [list(mention[:3]) for mention in mentions[:2]],
        }
        yield Task(excerpt.text, mentions, label, meta, question)


def with_verdict(
    question: dict[str, Any], mentions: Mapping[Any, Mention], links: list[Link], origin: str
) -> tuple[Mapping[Any, Mention], list[Link]]:
    """Mark the task's own pair as unrelated, if the reviewer left no link on it."""
    if question.get("version") != _VERSION:
        raise RelclustError(f"{origin}: a newer spacy-relclust wrote this task. Upgrade it")
    # A reviewer may have moved a span's edges, or deleted it.
    mentions, ends = dict(mentions), []
    for start, end, label in question["pair"]:
        overlapping = [key for key, m in mentions.items() if m.start < end and start < m.end]
        exact = [key for key in overlapping if mentions[key][:2] == (start, end)]
        ends.append((exact or overlapping or [(start, end)])[0])
        mentions.setdefault(ends[-1], Mention(start, end, label))
    if any({link.head, link.tail} == set(ends) for link in links):
        return mentions, links
    return mentions, [*links, Link(ends[0], ends[1], None)]
