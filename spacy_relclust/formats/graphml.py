"""A GraphML graph: a node for each thing that is named, an edge for each relation between two."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any
from xml.sax.saxutils import escape

from .escaping import one_line
from .excerpts import excerpts
from .names import Name, full_names, is_capitalised, name_of

_ATTRIBUTES = {
    "node": {"label": "string", "type": "string", "mentions": "int", "aliases": "string"},
    "edge": {
        **{"label": "string", "status": "string", "weight": "double", "count": "int"},
        **{"documents": "int", "evidence": "string", "document": "string"},
    },
}
#: A short name that joins one full name in this many documents, and never another, means that.
_USUAL_JOINS = 3
#: Head, label, status and tail.
_EdgeKey = tuple[Name, str, str, Name]


@dataclass
class _Edge:
    #: The position of the document of each piece of evidence.
    documents: list[int] = field(default_factory=list)
    #: The best evidence, as negated score, length, text and document id.
    best: tuple[float, int, str, str] | None = None

    def add(self, other: "_Edge") -> None:
        self.documents += other.documents
        self.best = min(filter(None, (self.best, other.best)))


class _Graph:
    def __init__(self) -> None:
        #: For each name after merging within documents, how its mentions were written.
        self.spellings: dict[Name, Counter[str]] = defaultdict(Counter)
        self.edges: dict[_EdgeKey, _Edge] = defaultdict(_Edge)
        #: In how many documents each name stands, and each short name fits each full one.
        self.documents: Counter[Name] = Counter()
        self.joins: dict[Name, Counter[Name]] = defaultdict(Counter)
        self.rejected = 0

    def add(self, position: int, record: dict[str, Any]) -> None:
        entities = record.get("entities") or []
        texts = [one_line(record["text"][e["start"] : e["end"]]) for e in entities]
        names = [name_of(text, e.get("label", "")) for text, e in zip(texts, entities, strict=True)]
        found = list(excerpts([record]))
        accepted = [excerpt for excerpt in found if excerpt.relation.get("label")]
        self.rejected += len(found) - len(accepted)
        full = full_names(
            names,
            {name for name, text in zip(names, texts, strict=True) if is_capitalised(text)},
            {frozenset((names[e.relation["head"]], names[e.relation["tail"]])) for e in accepted},
            self._owner_in_document,
            one_document=True,
        )
        for name, text in zip(names, texts, strict=True):
            self.spellings[full[name]][text] += 1
        self.documents.update(set(full.values()))
        for excerpt in accepted:
            relation, evidence = excerpt.relation, one_line(excerpt.text)
            head, tail = full[names[relation["head"]]], full[names[relation["tail"]]]
            best = (-(relation.get("score") or 0), len(evidence), evidence, str(record.get("id")))
            key = (head, relation["label"], relation.get("status") or "", tail)
            self.edges[key].add(_Edge([position], best))

    def merge_across_documents(self) -> None:
        full = full_names(
            self.spellings,
            {name for name, texts in self.spellings.items() if any(map(is_capitalised, texts))},
            {frozenset((head, tail)) for head, _, _, tail in self.edges},
            self._owner_in_corpus,
            one_document=False,
        )
        spellings, edges = self.spellings, self.edges
        self.spellings, self.edges = defaultdict(Counter), defaultdict(_Edge)
        for name, texts in spellings.items():
            self.spellings[full[name]].update(texts)
        for (head, label, status, tail), edge in edges.items():
            self.edges[full[head], label, status, full[tail]].add(edge)

    def _owner_in_document(self, name: Name, owners: set[Name]) -> Name:
        if owners:
            self.joins[name].update(owners)
        return owners.pop() if len(owners) == 1 else name

    def _owner_in_corpus(self, name: Name, owners: set[Name]) -> Name:
        """What a short name stands for in documents that do not spell it out."""
        joins = self.joins.get(name, Counter())
        if len(joins) == 1 and joins.total() >= _USUAL_JOINS and joins.keys() <= owners:
            return next(iter(joins))
        if len(owners) != 1:
            return name
        (owner,) = owners
        if len(name.words) > 1:
            return owner
        # The one "Brian Wu" is not every "Wu", and two letters fit many names by chance.
        is_likely = len(name.words[0]) > 2 or owner in joins
        return owner if is_likely and self.documents[name] <= 2 * self.documents[owner] else name


def write(records: Iterable[dict[str, Any]], file: IO[str], path: Path) -> list[str]:
    graph = _Graph()
    for position, record in enumerate(records):
        graph.add(position, record)
    graph.merge_across_documents()
    keys = sorted(key for key in graph.edges if key[0] != key[3])
    nodes = {name: f"n{i}" for i, name in enumerate(sorted({n for k in keys for n in k[::3]}))}

    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for element, attributes in _ATTRIBUTES.items():
        for name, kind in attributes.items():
            file.write(
                f'<key id="{element}_{name}" for="{element}" attr.name="{name}" '
                f'attr.type="{kind}"/>\n'
            )
    file.write('<graph edgedefault="directed">\n')
    for node, identifier in nodes.items():
        texts = graph.spellings[node]
        ranked = _best_first(node, texts)
        values = [ranked[0], node.type, texts.total(), " | ".join(ranked[1:])]
        file.write(_element("node", f'id="{identifier}"', values))
    for number, (head, label, status, tail) in enumerate(keys):
        edge = graph.edges[head, label, status, tail]
        assert edge.best is not None
        count = len(edge.documents)
        values = [label, status, count, count, len(set(edge.documents)), *edge.best[2:]]
        ends = f'id="e{number}" source="{nodes[head]}" target="{nodes[tail]}"'
        file.write(_element("edge", ends, values))
    file.write("</graph>\n</graphml>\n")

    loops = sum(len(edge.documents) for key, edge in graph.edges.items() if key[0] == key[3])
    left_out = {"relations of a name with itself": loops, "rejected candidates": graph.rejected}
    return [f"The graph has {len(nodes):,} nodes and {len(keys):,} edges"] + [
        f"{what} left out of the graph: {count:,}" for what, count in left_out.items() if count
    ]


def _best_first(node: Name, texts: Counter[str]) -> list[str]:
    """The full name leads, unless it is a rare slip of the entity recogniser."""

    def rank(text: str) -> tuple[bool, int, int, str]:
        name = name_of(text, node.type)
        return len(name.words) == 1, -texts[text] * (4 if name == node else 1), len(text), text

    return sorted(texts, key=rank)


def _element(element: str, attributes: str, values: list[Any]) -> str:
    data = "".join(
        f'<data key="{element}_{name}">{escape(one_line(str(value)))}</data>'
        for name, value in zip(_ATTRIBUTES[element], values, strict=True)
        if value != ""
    )
    return f"<{element} {attributes}>{data}</{element}>\n"
