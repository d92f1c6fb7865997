"""Chooses how to run a component over a batch of Docs."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.pipeline import AttributeRuler, DependencyParser, EntityRecognizer, Tok2Vec
from spacy.tokens import Doc

from .attribute_rules import RememberedRules
from .lemmas import RememberedLemmas
from .transitions import GreedyTransitions, is_greedy
from .vectors import vectorizer

#: Takes Docs that have tokens.
Step = Callable[[Sequence[Doc]], Sequence[Doc]]


def step_for(component: Any) -> Step:
    """Subclasses and other people's components are called as they are, one Doc at a time."""
    kind = type(component)
    if kind is AttributeRuler:
        return RememberedRules(component)
    if kind is EnglishLemmatizer and component.mode == "rule":
        return RememberedLemmas(component)
    if kind in (Tok2Vec, DependencyParser, EntityRecognizer) and _is_on_cpu(component):
        if kind is Tok2Vec:
            return _tensor_step(component)
        if is_greedy(component):
            return GreedyTransitions(component)
    return lambda docs: [component(doc) for doc in docs]


def _is_on_cpu(component: Any) -> bool:
    return component.model.ops.device_type == "cpu"


def _tensor_step(component: Tok2Vec) -> Step:
    vectorize = vectorizer(component.model)

    def set_tensors(docs: Sequence[Doc]) -> Sequence[Doc]:
        component.set_annotations(docs, [vectorize(doc) for doc in docs])
        return docs

    return set_tensors
