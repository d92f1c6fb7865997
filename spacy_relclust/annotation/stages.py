"""Sorts a pipeline's components by what they give and need, so that each runs only where needed."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokens import Doc

from .assembly import CANDIDATES, ENTITIES, JUDGES
from .inference import Step, step_for
from .wrapping import REWRAP, UNWRAP

#: What each of spaCy's components for syntax gives. Finding entities needs none of it.
_SYNTAX = {
    **{"tagger": "TAG", "morphologizer": "POS", "attribute_ruler": "POS", "parser": "DEP"},
    **{"lemmatizer": "LEMMA", "trainable_lemmatizer": "LEMMA"},
    **{"senter": "SENT_START", "sentencizer": "SENT_START"},
}
_SYNTAX_KEYS = frozenset({*_SYNTAX.values(), "MORPH", "IS_SENT_START", "_"})


class Stage(NamedTuple):
    factory: str
    step: Step
    #: Whether it reads the vectors of a shared tok2vec.
    listens: bool
    #: Whether it changes entities or tokens, which those that came with a record rule out.
    finds_entities: bool
    #: The labels that it gives to entities.
    labels: tuple[str, ...]


class Stages:
    """The components that come before pairing."""

    def __init__(self, nlp: Language) -> None:
        self.all: list[Stage] = []
        #: Whether entities can be found first, and syntax only in the sentences that need it.
        self.separable = True
        self.has_unknown_components = False
        for name, component in nlp.pipeline:
            meta = nlp.get_pipe_meta(name)
            if meta.factory in (UNWRAP, CANDIDATES, *JUDGES, REWRAP):
                continue
            nodes: Iterable = getattr(getattr(component, "model", None), "walk", list)()
            listens = any(isinstance(node, Tok2VecListener) for node in nodes)
            finds_entities = "doc.ents" in meta.assigns or meta.retokenizes
            labels = tuple(getattr(component, "labels", ())) if finds_entities else ()
            step = step_for(component)
            self.all.append(Stage(meta.factory, step, listens, finds_entities, labels))
            if meta.factory == ENTITIES:
                patterns = list(map(json.loads, component.settings.patterns))  # type: ignore[attr-defined]
                self.separable &= not _need_syntax(patterns)
            elif meta.factory == "entity_ruler":
                is_lexical = component.phrase_matcher_attr in (None, "ORTH", "LOWER")  # type: ignore[attr-defined]
                self.separable &= is_lexical and not _need_syntax(component.patterns)  # type: ignore[attr-defined]
            elif meta.factory not in (*_SYNTAX, "tok2vec", "ner"):
                self.separable = False
                self.has_unknown_components |= not hasattr(component, "labels")

    def for_entities(self) -> list[Stage]:
        shares_vectors = any(stage.listens and stage.finds_entities for stage in self.all)
        return [
            stage
            for stage in self.all
            if stage.finds_entities or (shares_vectors and stage.factory == "tok2vec")
        ]

    def for_syntax(self) -> list[Stage]:
        early = self.for_entities()
        return [stage for stage in self.all if stage not in early]

    def lacking_in(self, doc: Doc, *, given_entities: bool, reused: bool) -> list[Stage]:
        """All that a Doc needs. One that is `reused` keeps the annotation that it came with."""
        stages = [stage for stage in self.all if not (given_entities and stage.finds_entities)]
        if reused:
            gives = {**_SYNTAX, "ner": "ENT_IOB"}
            stages = [
                stage
                for stage in stages
                if not (stage.factory in gives and doc.has_annotation(gives[stage.factory]))
            ]
        if (given_entities or reused) and not any(stage.listens for stage in stages):
            return [stage for stage in stages if stage.factory != "tok2vec"]
        return stages


def _need_syntax(patterns: Sequence[dict]) -> bool:
    return any(
        key.upper() in _SYNTAX_KEYS
        for entry in patterns
        if not isinstance(entry["pattern"], str)
        for token in entry["pattern"]
        for key in token
    )
