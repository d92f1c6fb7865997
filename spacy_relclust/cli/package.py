"""`relclust package`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..rules.defaults import PACKAGE_NAME, PACKAGE_VERSION
from . import options as shared


def package(
    rules: Annotated[
        Path, Argument(metavar="RULES.jsonl|RUN", help="The rules, or a run that holds them.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="Where the wheel goes.")
    ] = Path("dist"),
    name: Annotated[str, Option(help="The language's code is put before it.")] = PACKAGE_NAME,
    version: Annotated[str, Option(help="The package's version.")] = PACKAGE_VERSION,
    model: shared.Model = "",
) -> None:
    """Build an installable spaCy pipeline that carries the rules."""
    from ..runs.packaging import build_wheel

    wheel = build_wheel(rules, output, model=model, name=name, version=version)
    print(f"Wrote {wheel}. Where spacy-relclust is installed, use it with:\n")
    print(f"  pip install {shlex.quote(str(wheel))}")
    print(f'  spacy.load("{wheel.name.split("-")[0]}")("Some text.")._.rels')
