"""`relclust explore`."""

import webbrowser
from threading import Thread
from typing import Annotated

from typer import Option

from ..errors import RelclustError
from . import options as shared


def explore(
    folder: shared.RunFolder,
    labels: Annotated[
        list[str] | None,
        Option(metavar="LABELLED", help="Labels for some of the documents, to show precision."),
    ] = None,
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="By default, one that is free.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """See the clusters in a browser, name them, and turn them into rules."""
    from ..explorer.report import write_report
    from ..formats.inputs import read_records
    from ..runs.run import Run

    try:
        from ..explorer.server import Explorer
    except ModuleNotFoundError as error:
        raise RelclustError(
            f'The explorer needs {error.name}. In your clone, run pip install ".[explore]"'
        ) from None

    run = Run(folder)
    explorer = Explorer(run, port=port, labelled=read_records(labels) if labels else ())
    print(f"Exploring {folder} at {explorer.url}\nStop with Ctrl+C.", flush=True)
    if not no_browser:
        # With a browser that runs in the terminal, this call does not return.
        Thread(target=webbrowser.open, args=[explorer.url], daemon=True).start()
    explorer.serve()
    write_report(run)
