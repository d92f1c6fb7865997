"""`relclust decide`."""

from typing import Annotated

from typer import Argument, Option

from ..errors import RelclustError
from . import options as shared
from .clusters import describe
from .terminal import plain


def decide(
    folder: shared.RunFolder,
    clusters: Annotated[
        list[int] | None, Argument(metavar="ID...", help="One cluster or several.")
    ] = None,
    name: Annotated[str | None, Option(metavar="LABEL", help="The relation it states.")] = None,
    flip: Annotated[
        bool | None, Option("--flip/--no-flip", help="Whether the second mention is the head.")
    ] = None,
    reject: Annotated[bool, Option("--reject", help="It states no wanted relation.")] = False,
    undo: Annotated[bool, Option("--undo", help="Take back the latest decision.")] = False,
) -> None:
    """Name, flip or reject clusters. Decisions survive every re-run."""
    from ..explorer.report import write_report
    from ..runs.run import Run

    run = Run(folder)
    if undo == bool(clusters):
        raise RelclustError("Give a cluster's ID with --name, --flip or --reject; or --undo alone.")
    if undo:
        undone = run.undo()
        print(f"Took back the decision on {plain(undone.subject)}")
    for cluster in clusters or ():
        run.members(cluster, limit=0)  # a wrong ID must fail before any decision is stored
    for cluster in clusters or ():
        run.decide(cluster, name=name, flip=flip, reject=reject)
        print(describe(run.clusters()[cluster]))
        member = run.members(cluster, limit=1)[0]
        if member.label:
            print(plain(f"e.g. {member.label}({member.head}, {member.tail})"))
    write_report(run)
