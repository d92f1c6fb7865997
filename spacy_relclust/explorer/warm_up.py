"""Thresholds need spaCy, themes and rules scikit-learn too, and the first view needs neither."""

import threading
from importlib import import_module
from typing import Any

from fastapi import Depends

# Two threads that import a package with circular imports can each see it half made.
_LOCK = threading.Lock()


def _importing(*modules: str) -> list[Any]:
    def warm_up() -> None:
        with _LOCK:
            for name in modules:
                import_module(name, __package__)

    return [Depends(warm_up)]


#: The `dependencies` of the routes that need them.
CLUSTERING = _importing("..clustering.signature")
LEARNING = _importing("..clustering.themes", "..runs.workbench")
