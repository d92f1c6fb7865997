"""Rules: their format, matching, learning and export. See docs/rules.md."""

from .index import CandidateIndex
from .rule import Rule
from .ruleset import RuleSet

__all__ = ["CandidateIndex", "Rule", "RuleSet"]
