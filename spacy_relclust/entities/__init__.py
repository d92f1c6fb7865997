"""Finds the entities that NER lacks, and repairs those that it gets wrong."""

from .settings import EntitySettings

__all__ = ["EntitySettings"]
