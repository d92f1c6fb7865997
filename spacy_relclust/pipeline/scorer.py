"""The tagger's scorer for `spacy train` and `spacy evaluate`."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..relation import Relation, get_relations


@registry.scorers("spacy_relclust.relation_scorer.v1")
def make_relation_scorer() -> Callable[..., dict[str, Any]]:
    return score_relations


def score_relations(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Precision, recall and F1 of related pairs, whatever their label and direction."""
    score = PRFScore()
    for example in examples:
        score.score_set(related_pairs(example.predicted), related_pairs(example.reference))
    return {"rel_p": score.precision, "rel_r": score.recall, "rel_f": score.fscore}


def related_pairs(doc: Doc) -> set[tuple[int, ...]]:
    return {pair_key(relation) for relation in get_relations(doc)}


def pair_key(relation: Relation) -> tuple[int, ...]:
    """The same for a pair in the predicted Doc and in the reference."""
    first, second = relation.first, relation.second
    return first.start_char, first.end_char, second.start_char, second.end_char
