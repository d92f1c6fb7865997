"""Imports a format's module on first use, so that nobody pays for a library they do not need."""

from importlib import import_module
from types import ModuleType

from ..errors import RelclustError


def format_module(name: str, path: object) -> ModuleType:
    try:
        return import_module(f"{__package__}.{name}")
    except ModuleNotFoundError as error:
        raise RelclustError(
            f'{path}: this format needs {error.name}. In your clone, run pip install ".[documents]"'
        ) from None
