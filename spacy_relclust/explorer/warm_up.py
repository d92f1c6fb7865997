"""Thresholds, themes and rules need spaCy and scikit-learn, and the first view needs neither."""

import threading
from importlib import import_module

from fastapi import Depends

_SLOW_MODULES = ("..clustering.signature", "..clustering.themes", "..runs.workbench")
# Two threads that import a package with circular imports can each see it half made.
_LOCK = threading.Lock()


def warm_up() -> None:
    with _LOCK:
        for name in _SLOW_MODULES:
            import_module(name, __package__)


#: The `dependencies` of a route that needs them.
WARM = [Depends(warm_up)]
