"""Drives spaCy's parser and NER from Python, many Docs to a step.

spaCy's own loop gives up the GIL and then takes it back for every move that it checks, which is
most of NER's time. The transition system is still spaCy's: only the scoring is done here.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from .vectors import vectorizer


def is_greedy(component: Any) -> bool:
    """Whether the component has the model and the decoding of spaCy's CPU pipelines."""
    model = component.model
    return (
        component.cfg["beam_width"] == 1
        and model.attrs.get("has_upper", False)
        and model.get_ref("lower").get_dim("nP") > 1
        and [layer.name for layer in model.get_ref("tok2vec").layers[1:]]
        == ["list2array", "linear"]
    )


class GreedyTransitions:
    def __init__(self, component: Any) -> None:
        self._component = component
        model = component.model
        tok2vec, _, projection = model.get_ref("tok2vec").layers
        lower, upper = model.get_ref("lower"), model.get_ref("upper")
        self._vectorize = vectorizer(tok2vec)
        self._projection = np.ascontiguousarray(projection.get_param("W").T)
        self._projection_bias = projection.get_param("b")
        self._features, self._width, self._pieces, inputs = lower.get_param("W").shape
        # With the pieces outermost, maxout compares whole rows.
        weights = lower.get_param("W").swapaxes(1, 2).reshape(-1, inputs)
        self._weights = np.ascontiguousarray(weights.T)
        self._absent = lower.get_param("pad")[0].swapaxes(1, 2).ravel()
        self._bias = lower.get_param("b").T.ravel()
        self._output = np.ascontiguousarray(upper.get_param("W").T)
        self._output_bias = upper.get_param("b").copy()
        self._output_bias[list(model.attrs["unseen_classes"])] = -1e30
        # Only spaCy's step model can read from a state which tokens are its features.
        self._feature_tokens = model.predict([Doc(component.vocab, ["a"])]).get_token_ids

    def __call__(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        # What each token adds to the hidden layer in each role. The last row is for no token.
        table = np.empty((sum(map(len, docs)) + 1, len(self._absent)), np.float32)
        table[-1] = self._absent
        start = 0
        for doc in docs:
            projected = self._vectorize(doc) @ self._projection
            projected += self._projection_bias
            np.matmul(projected, self._weights, out=table[start : start + len(doc)])
            start += len(doc)
        by_role = table.reshape(-1, len(self._bias))
        roles = np.arange(self._features, dtype=np.int32)

        component = self._component
        unfinished = states = component.moves.init_batch(docs)
        while unfinished:
            rows = self._feature_tokens(unfinished) * self._features + roles
            hidden = np.add.reduce(by_role.take(rows, axis=0), axis=1)
            hidden += self._bias
            hidden = np.maximum.reduce(hidden.reshape(-1, self._pieces, 1, self._width), axis=1)
            scores = (hidden @ self._output)[:, 0]
            scores += self._output_bias
            unfinished = component.transition_states(unfinished, scores)
        component.set_annotations(docs, states)
        return docs
