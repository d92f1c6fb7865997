"""Discover the relations in unlabelled text and turn them into readable spaCy rules."""

from importlib import import_module
from typing import Any

# Loaded on first use: spaCy imports this package whenever any pipeline is created.
_HOMES = {
    "Clustering": "runs.methods",
    "MarkovClusterer": "clustering.markov",
    "Record": "record",
    "Relation": "relation",
    "RelclustError": "errors",
    "Run": "runs.run",
    "SemanticClusterer": "clustering.semantic",
    "Settings": "annotation.settings",
    "SignatureClusterer": "clustering.signature",
    "discover": "runs.discovery",
    "extract": "runs.extraction",
    "read_records": "formats.inputs",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
