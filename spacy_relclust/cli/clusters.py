"""`relclust clusters`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from . import options as shared
from .terminal import plain, print_json, print_notes, print_table

if TYPE_CHECKING:
    from ..runs.run import Run
    from ..runs.view import RunCluster

SHOWN = 50


def clusters(
    folder: shared.RunFolder,
    cluster: Annotated[
        int | None, Argument(metavar="[ID]", help="List this cluster's members.")
    ] = None,
    orphans: Annotated[bool, Option("--orphans", help="List the orphans.")] = False,
    limit: Annotated[
        int | None, Option(metavar="N", min=1, show_default=f"{SHOWN}; all with --json")
    ] = None,
    as_json: shared.AsJson = False,
) -> None:
    """List a run's clusters, or the members of one."""
    from ..runs.partition import ORPHAN
    from ..runs.run import Run

    run = Run(folder)
    cluster = ORPHAN if orphans else cluster
    if cluster is None and as_json:
        print_json([asdict(found) for found in run.clusters()[:limit]])
    elif cluster is None:
        print_clusters(run, limit or SHOWN)
    elif as_json:
        members = run.members(cluster, limit=limit)
        print_json([{"head": m.head, "tail": m.tail, **asdict(m)} for m in members])
    else:
        members = run.members(cluster, limit=limit or SHOWN)
        variants = run.variants(cluster)
        if cluster != ORPHAN:
            print(describe(run.clusters()[cluster]))
        print_table(
            ["Count", "Signature", "Example"],
            [(m.count, m.signature, m.marked) for m in members],
        )
        _print_rest(sum(size for _, size in variants) - len(members))


def print_clusters(run: "Run", limit: int) -> None:
    found = run.clusters()
    if not found:
        print(run.summary().why_empty())
    else:
        is_decided = any(decision_of(cluster) for cluster in found)
        columns = ["ID", "Size", "Types", "Signature", *["Decision"] * is_decided, "Example"]
        rows = [
            (
                *(str(c.id), c.size, _types(c), c.name),
                *[decision_of(c)] * is_decided,
                min(c.examples, key=len, default=""),
            )
            for c in found[:limit]
        ]
        print_table(columns, rows)
        _print_rest(len(found) - limit)
    print_notes(f"cluster {c.id} ({c.name}): {c.note}" for c in found if c.note)
    print_notes(
        f"the decision on {d.subject} fits no cluster now; it is kept"
        for d in run.detached_decisions()
    )


def describe(cluster: "RunCluster") -> str:
    return plain(
        f"Cluster {cluster.id} ({_types(cluster)}, {cluster.name!r}, {cluster.size:,} "
        f"relations): {decision_of(cluster) or 'undecided'}"
    )


def decision_of(cluster: "RunCluster") -> str:
    said = cluster.label or ("" if cluster.state == "undecided" else cluster.state)
    return f"{said} (flipped)".strip() if cluster.flip else said


def _types(cluster: "RunCluster") -> str:
    return ":".join(label or "*" for label in cluster.types)


def _print_rest(count: int) -> None:
    if count > 0:
        print(f"… and {count:,} more: see relclust clusters --limit")
