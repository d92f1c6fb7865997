"""brat's standoff format: NAME.ann holds the labels of NAME.txt."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from ..errors import RelclustError
from ..record import Record
from .labelled import Link, Mention, in_characters, labelled_fields
from .source import Source

_SPAN = re.compile(r"(T\S+)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\s(.*))?")
_RELATION = re.compile(r"R\S+\s+(\S+) (\S+):(\S+) (\S+):(\S+)\s*")


def read(source: Source) -> Iterator[Record]:
    text_path = source.path.with_suffix(".txt")
    if not text_path.is_file():
        raise RelclustError(f"{source.shown}: brat's labels need {text_path.name} beside them")
    with text_path.open("rb") as stream:
        text = replace(source, stream=stream, shown=str(text_path)).text()

    spans: dict[str, Mention] = {}
    links: list[Link] = []
    for number, line in enumerate(source.lines(), 1):
        origin, line = f"{source.shown}:{number}", line.rstrip("\r\n")
        if span := _SPAN.fullmatch(line):
            edges = [int(edge) for edge in re.findall(r"\d+", span[3])]
            if len(edges) > 2:
                source.report.add("split spans, read from first piece to last", origin)
            quote = span[4] if len(edges) == 2 else None
            spans[span[1]] = Mention(min(edges), max(edges), span[2], quote or None)
        elif relation := _RELATION.fullmatch(line):
            label, role, head, _, tail = relation.groups()
            links.append(Link(tail, head, label) if role == "Arg2" else Link(head, tail, label))
        elif line.startswith("*"):
            _, label, *members = line.split()
            links += [Link(head, tail, label) for head, tail in permutations(members, 2)]
        elif line.startswith("E"):
            source.report.add("brat events skipped", origin)
        # Attributes, normalisations and notes do not bear on relations.
        elif line.strip() and line[0] not in "AMN#":
            raise RelclustError(f"{origin}: not a brat annotation: {line[:60]!r}. Correct the line")
    mentions = in_characters(text, spans, source.report, source.shown)
    fields = labelled_fields(text, mentions, links, source.report, source.shown, exhaustive=True)
    return replace(source, name=source.name.removesuffix(".ann") + ".txt").document(text, **fields)
