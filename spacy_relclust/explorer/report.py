"""The overview as one offline file, and as a notebook's output."""

import html
import json
import re
from collections.abc import Sequence
from string import Template
from typing import TYPE_CHECKING, Any

from ..files import replacing
from ..runs.partition import ORPHAN
from .bundle import read, script, styles
from .overview import overview_of

if TYPE_CHECKING:
    from ..clustering.base import Cluster
    from ..runs.run import Run

MAX_CLUSTERS = 200
MAX_EXAMPLES = 8
_MAX_ORPHANS = 40
_TEXTS = ("before", "first", "between", "second", "after")
_BRACKETED = re.compile(r"(.*?)\[(.*?)\](.*?)\[(.*?)\](.*)", re.DOTALL)


def write_report(run: "Run") -> None:
    """Write `run.report_path`: the funnel, the largest clusters and some examples of each."""

    def examples(cluster: int, limit: int) -> list[dict[str, Any]]:
        fields = (*_TEXTS, "head_first", "count")
        return [{f: getattr(m, f) for f in fields} for m in run.members(cluster, limit=limit)]

    with run.reading():
        data = overview_of(run, MAX_CLUSTERS)
        for cluster in data["clusters"]:
            cluster["examples"] = examples(cluster["id"], MAX_EXAMPLES)
        data["orphans"] = examples(ORPHAN, _MAX_ORPHANS)
    with replacing(run.report_path) as scratch:
        scratch.write_text(_page(data), "utf-8")


def clusters_html(clusters: "Sequence[Cluster]") -> str:
    """A fitted clusterer's `clusters_`, in a frame that keeps the notebook's page apart."""
    shown = [
        {
            **{field: getattr(cluster, field) for field in ("id", "name", "size", "types")},
            "state": "undecided",
            "examples": [_split(example) for example in cluster.examples],
        }
        for cluster in clusters[:MAX_CLUSTERS]
    ]
    page = _page({"title": "Clusters", "total": len(clusters), "clusters": shown})
    return (
        f'<iframe title="Clusters" sandbox="allow-scripts" srcdoc="{html.escape(page)}" '
        'style="width: 100%; height: 560px; border: 0"></iframe>'
    )


def _split(example: str) -> dict[str, Any]:
    match = _BRACKETED.fullmatch(example)
    texts = match.groups() if match else ("", "", example, "", "")
    return dict(zip(_TEXTS, texts, strict=True), head_first=True, count=1)


def _page(data: dict[str, Any]) -> str:
    return Template(read("templates/report.html")).substitute(
        title=html.escape(data["title"]),
        style=styles(),
        # With no "<" in it, no document's text can end the element that holds it.
        data=json.dumps(data).replace("<", "\\u003c"),
        script=script("report"),
    )
