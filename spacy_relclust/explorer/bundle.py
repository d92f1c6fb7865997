"""Joins the page's scripts and styles into one of each, with no build step.

A report has no server to import modules from, and thirty requests slow the served page's start.
"""

import re
from importlib.resources import files

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)


def read(path: str) -> str:
    return files(__package__).joinpath(path).read_text("utf-8")


def styles(*more: str) -> str:
    """Those that the report and the served page share, and then `more`."""
    return "".join(read(f"static/{name}.css") for name in ("base", "overview", "examples", *more))


def script(entry: str) -> str:
    """A module after all that it imports, each in a scope of its own. None may import in a ring."""
    scoped: dict[str, str] = {}

    def add(name: str) -> None:
        source = read(f"static/{name}.js")
        for _, imported in _IMPORT.findall(source):
            if imported not in scoped:
                add(imported)
        exported = ", ".join(found for _, found in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1 = modules["\2"];', source))
        scoped[name] = f'modules["{name}"] = (() => {{\n{body}return {{ {exported} }};\n}})();\n'

    add(entry)
    return "const modules = {};\n" + "".join(scoped.values())
