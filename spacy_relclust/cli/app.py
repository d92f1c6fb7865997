"""The `relclust` program. Commands import what they need when called, so help is instant."""

import sys
from importlib import import_module

import typer

from ..errors import RelclustError

COMMANDS = (
    *("discover", "clusters", "decide", "explore", "export"),
    *("learn", "extract", "package", "train", "evaluate"),
)

app = typer.Typer(
    help="Discover the relations in unlabelled text and turn them into readable spaCy rules.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for _name in COMMANDS:
    app.command(_name)(getattr(import_module(f"{__package__}.{_name}"), _name))


def main() -> None:
    try:
        app(prog_name="relclust")
    except (RelclustError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
