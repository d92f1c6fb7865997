"""What the overview shows of a run, in the report and in the served page alike."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..runs.run import Run

_CLUSTER_FIELDS = ("id", "name", "size", "mentions", "types", "state", "label", "flip", "note")


def overview_of(run: "Run", limit: int | None = None) -> dict[str, Any]:
    """The funnel, and the largest `limit` clusters."""
    with run.reading() as view:
        summary = run.summary()
        clusters = map(view.cluster, range(summary.clusters)[:limit])
        return {
            "title": run.path.resolve().name,
            "summary": {**vars(summary), "stages": [s._asdict() for s in summary.stages]},
            "why_empty": None if summary.clusters else summary.why_empty(),
            "total": summary.clusters,
            "clusters": [{f: getattr(c, f) for f in _CLUSTER_FIELDS} for c in clusters],
        }
