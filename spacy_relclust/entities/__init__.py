"""Finds the entities that NER lacks, and repairs those that it gets wrong."""

from .finder import EntityFinder
from .settings import EntitySettings

__all__ = ["EntityFinder", "EntitySettings"]
