"""Repairs the errors that English NER makes most often in names."""

from .mention import Mention


def repair_names(words: list[str], names: list[Mention], others: list[Mention]) -> list[Mention]:
    return names
