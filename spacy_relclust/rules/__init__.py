"""Rules: their format, matching, learning and export. See docs/rules.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .evidence import Evidence, Example
    from .export import export_patterns
    from .index import CandidateIndex
    from .learner import learn_rules
    from .report import report_on
    from .rule import Rule
    from .ruleset import RuleSet

__all__ = [
    "CandidateIndex",
    "Evidence",
    "Example",
    "Rule",
    "RuleSet",
    "export_patterns",
    "learn_rules",
    "report_on",
]
# Loaded on first use: the ruler has no need of the learner's scikit-learn.
_HOMES = {
    "CandidateIndex": "index",
    "Evidence": "evidence",
    "Example": "evidence",
    "Rule": "rule",
    "RuleSet": "ruleset",
    "export_patterns": "export",
    "learn_rules": "learner",
    "report_on": "report",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
