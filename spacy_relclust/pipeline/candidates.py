"""The `relation_candidates` component."""

import warnings
from dataclasses import asdict

from spacy.language import Language
from spacy.tokens import Doc

from ..pairing import Pairing
from ..relation import entities_of, set_candidates


@Language.factory(
    "relation_candidates",
    assigns=["doc._.rels", "doc._.rel_candidates"],
    default_config={**asdict(Pairing()), "pairs": []},
)
def make_relation_candidates(
    nlp: Language,
    name: str,
    pairs: list[str] | str,
    window: int | None,
    spans_key: str | None,
    max_entities: int,
) -> "RelationCandidates":
    listed = (pairs,) if isinstance(pairs, str) else tuple(pairs)
    return RelationCandidates(nlp, name, pairing=Pairing(listed, window, spans_key, max_entities))


class RelationCandidates:
    """Pairs entity mentions. `Pairing` explains the settings."""

    def __init__(self, nlp: Language, name: str, *, pairing: Pairing) -> None:
        self.nlp = nlp
        self.name = name
        self.pairing = pairing
        self._labels_checked = False

    def __call__(self, doc: Doc) -> Doc:
        candidates, note = self.pairing.find(doc)
        set_candidates(doc, candidates, note)
        if note.crowded_sentences:
            warnings.warn(
                f"{self.name} skipped a sentence with more than {self.pairing.max_entities} "
                "entities. Raise max_entities or set a window to pair them.",
                stacklevel=2,
            )
        if not self._labels_checked:
            self._labels_checked = True
            self._warn_of_unknown_labels(doc)
        return doc

    def _warn_of_unknown_labels(self, doc: Doc) -> None:
        known = entity_labels(self.nlp)
        unknown = self.pairing.labels - known - {e.label_.upper() for e in entities_of(doc)}
        if known and unknown:
            warnings.warn(
                f"{self.name} pairs {', '.join(sorted(unknown))}, which no component marks. The "
                f"pipeline marks {', '.join(sorted(known))}. For PHONE, EMAIL, POSITION or your "
                "own terms, add 'relation_entities' first.",
                stacklevel=3,
            )


def entity_labels(nlp: Language) -> set[str]:
    """The labels, in upper case, that the pipeline's components can give to entities."""
    return {
        label.upper()
        for name, component in nlp.pipeline
        if {"doc.ents", "doc.spans"} & set(nlp.get_pipe_meta(name).assigns)
        for label in getattr(component, "labels", ())
    }
