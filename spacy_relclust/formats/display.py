"""A Doc's relations as arrows over its text, in the manner of displaCy."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

from spacy.displacy.render import DEFAULT_ENTITY_COLOR, DEFAULT_LABEL_COLORS
from spacy.tokens import Doc, Span

from ..relation import Relation, get_candidates, pairing_note
from .escaping import one_line

# In pixels. The text is monospaced, so that it can be laid out without a browser.
_COLUMN, _SMALL_COLUMN, _LEVEL, _MARGIN = 8.4, 6.6, 22, 8
#: How many characters are shown of the text around and between the mentions.
_AROUND, _BETWEEN = 30, 70


class Html(str):
    """A string that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return str(self)


class _Box(NamedTuple):
    left: float
    right: float


def render(docs: Doc | Iterable[Doc], *, rejected: bool = False) -> Html:
    """One figure for each sentence with relations. `rejected` adds rejected candidates, dashed."""
    parts: list[str] = []
    for doc in [docs] if isinstance(docs, Doc) else docs:
        shown = [r for r in get_candidates(doc) if rejected or r.rejected_by is None]
        parts += map(_figure, _by_sentence(shown))
        if pairing_note(doc) is None:
            parts.append("<p>No component has looked for relations. Add relation_filter.</p>")
        elif not shown:
            parts.append(f"<p>No relations among {len(get_candidates(doc))} candidates.</p>")
    return Html("\n".join(parts))


def _by_sentence(relations: list[Relation]) -> Iterator[list[Relation]]:
    group: list[Relation] = []
    end = 0
    for relation in relations:
        if group and relation.before.start >= end:
            yield group
            group = []
        group.append(relation)
        end = max(end, relation.after.end)
    if group:
        yield group


def _figure(relations: list[Relation]) -> str:
    mentions = {(m.start, m.end): m for r in relations for m in (r.head, r.tail)}
    start, end = relations[0].before.start, max(r.after.end for r in relations)
    words, boxes, width = _lay_out(relations[0].doc[start:end], mentions)
    shapes = []
    for key, mention in sorted(mentions.items()):
        left, right = boxes[key]
        colour = DEFAULT_LABEL_COLORS.get(mention.label_.upper(), DEFAULT_ENTITY_COLOR)
        shapes.append(
            f'<rect x="{left - 3:.1f}" y="0" width="{right - left + 6:.1f}" height="22" rx="4" '
            f'fill="{colour}"/>{_caption(mention.label_, (left + right) / 2, 35)}'
        )
    arrows, levels = _arrows(relations, boxes)
    top = (levels + 1) * _LEVEL
    return (
        '<div style="overflow-x: auto; margin-bottom: 1em">'
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{top + 44}" '
        f'viewBox="0 {-top} {width:.0f} {top + 44}" font-family="monospace" font-size="14" '
        f'fill="#222" style="background: #fff; max-width: none">'
        f"{''.join(shapes + words + arrows)}</svg></div>"
    )


def _lay_out(
    sentence: Span, mentions: dict[tuple[int, int], Span]
) -> tuple[list[str], dict[tuple[int, int], _Box], float]:
    """The text's elements, each mention's extent, and the whole width."""
    edges = sorted({sentence.start, sentence.end, *(edge for key in mentions for edge in key)})
    words, lefts, rights, x = [], {}, {}, float(_MARGIN)
    for start, end in pairwise(edges):
        text = one_line(sentence.doc[start:end].text)
        if not any(first <= start < last for first, last in mentions):
            text = _shortened(text, start == sentence.start, end == sentence.end)
        width = _COLUMN * _columns(text)
        label = mentions[start, end].label_ if (start, end) in mentions else ""
        room = max(width, _SMALL_COLUMN * _columns(label))
        words.append(
            f'<text x="{x + (room - width) / 2:.1f}" y="16" textLength="{width:.1f}">'
            f"{escape(text)}</text>"
        )
        lefts[start], rights[end] = x, x + room
        x += room + _COLUMN
    return words, {key: _Box(lefts[key[0]], rights[key[1]]) for key in mentions}, x + _MARGIN


def _shortened(text: str, is_first: bool, is_last: bool) -> str:
    if len(text) <= (_AROUND if is_first or is_last else _BETWEEN):
        return text
    opening = "" if is_first else text[:_AROUND].rsplit(" ", 1)[0]
    closing = "" if is_last else text[-_AROUND:].split(" ", 1)[-1]
    return f"{opening} … {closing}".strip()


def _arrows(relations: list[Relation], boxes: dict[tuple[int, int], _Box]) -> tuple[list[str], int]:
    """The arrows' elements, and how many levels they take."""
    # Short arrows go lowest, and start nearest to their other end, so that few cross.
    relations = sorted(relations, key=lambda r: r.second.start - r.first.start)
    feet: dict[tuple[int, bool], float] = {}
    for key, box in boxes.items():
        ends = [
            (is_first, -number if is_first else number)
            for number, relation in enumerate(relations)
            for is_first, mention in ((True, relation.first), (False, relation.second))
            if (mention.start, mention.end) == key
        ]
        for place, (is_first, number) in enumerate(sorted(ends), 1):
            feet[abs(number), is_first] = box.left + (box.right - box.left) * place / (
                len(ends) + 1
            )

    arrows, levels = [], dict[_Box, int]()
    for number, relation in enumerate(relations):
        left, right = feet[number, True], feet[number, False]
        label = _label(relation)
        reach = max(abs(right - left), _SMALL_COLUMN * _columns(label)) / 2
        middle = max((left + right) / 2, reach)
        extent = _Box(middle - reach, middle + reach)
        below = (
            n for box, n in levels.items() if box.left < extent.right and extent.left < box.right
        )
        levels[extent] = level = max(below, default=0) + 1
        y, tip = -level * _LEVEL, right if relation.head_first else left
        dashes = ' stroke-dasharray="3"' if relation.rejected_by else ""
        about = ", ".join(filter(None, [f"score {relation.score:.2f}", relation.rule]))
        arrows.append(
            f'<g opacity="{0.55 if relation.rejected_by else 1}"><title>{escape(about)}</title>'
            f'<path d="M{left:.1f},-2 V{y} H{right:.1f} V-2" fill="none" stroke="#222"{dashes}/>'
            f'<path d="M{tip:.1f},0 l-4,-8 h8 z"/>{_caption(label, middle, y - 4)}</g>'
        )
    return arrows, max(levels.values())


def _label(relation: Relation) -> str:
    if relation.rejected_by:
        return f"rejected by {relation.rejected_by}"
    is_plain = relation.status in (None, "asserted")
    return relation.label if is_plain else f"{relation.label} ({relation.status})"


def _caption(text: str, x: float, y: float) -> str:
    return (
        f'<text x="{x:.1f}" y="{y}" text-anchor="middle" font-size="11" stroke="#fff" '
        f'stroke-width="3" paint-order="stroke">{escape(one_line(text))}</text>'
    )


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
