"""The `relation_filter` component."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from spacy.language import Language

from ..relation import Relation
from ..tagging.heuristics import PRESETS, Heuristics
from .judging import Judge

if TYPE_CHECKING:
    from ..tagging.batch import Batch

#: The value of a setting that is left to the preset.
FromPreset = Literal["preset"]


@Language.factory(
    "relation_filter",
    assigns=["doc._.rels", "doc._.rel_candidates"],
    default_config={"preset": None, **{field.name: "preset" for field in fields(Heuristics)}},
)
def make_relation_filter(
    nlp: Language,
    name: str,
    preset: Literal["wang2011", "li2011"] | None,
    require_verb: bool | FromPreset,
    no_place_first: bool | FromPreset,
    discourse_verbs: list[str] | FromPreset | None,
    max_words: int | FromPreset | None,
    count_mentions: bool | FromPreset,
    max_verbs: int | FromPreset | None,
    reported_speech: bool | FromPreset,
    list_items: bool | FromPreset,
) -> "RelationFilter":
    given = locals()
    chosen: dict[str, Any] = {
        field.name: given[field.name]
        for field in fields(Heuristics)
        if given[field.name] != "preset"
    }
    return RelationFilter(name, heuristics=replace(PRESETS[preset], **chosen))


class RelationFilter(Judge):
    """Rejects candidates by heuristics. `Heuristics` explains the settings."""

    def __init__(self, name: str, *, heuristics: Heuristics) -> None:
        self.name = name
        self.heuristics = heuristics

    def _judge_batch(self, batch: "Batch") -> list[Relation]:
        from ..tagging.rejections import rejections

        judged = list(batch.candidates)
        pending = np.ones(len(batch), bool)
        for name, rejects in rejections(self.heuristics, batch).items():
            for i in np.flatnonzero(rejects & pending).tolist():
                judged[i] = replace(judged[i], rejected_by=name)
            pending &= ~rejects
        return judged
