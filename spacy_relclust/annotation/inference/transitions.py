"""Drives spaCy's parser and NER from Python, many Docs to a step.

spaCy's own loop gives up the GIL and then takes it back for every move that it checks, which is
most of NER's time. The transition system is still spaCy's: only the scoring is done here.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from .vectors import Floats, vectorizer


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
        names = list(map(component.moves.get_class_name, range(component.moves.n_moves)))
        #: NER's move past a token that is in no entity, if it then reads that token alone.
        self._outside = names.index("O") if "O" in names and self._features == 3 else None

    def __call__(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        component = self._component
        unfinished = states = component.moves.init_batch(docs)
        # What each token adds to the hidden layer in each role. The last row is for no token.
        table = np.empty((sum(map(len, docs)) + 1, len(self._absent)), np.float32)
        table[-1] = self._absent
        plain_tokens = {}
        start = 0
        for doc, state in zip(docs, states, strict=True):
            projected = self._vectorize(doc) @ self._projection
            projected += self._projection_bias
            own = np.matmul(projected, self._weights, out=table[start : start + len(doc)])
            if self._outside is not None:
                plain_tokens[state] = self._plain_tokens(doc, own)
            start += len(doc)

        by_role = table.reshape(-1, len(self._bias))
        roles = np.arange(self._features, dtype=np.int32)
        while unfinished:
            rows = self._feature_tokens(unfinished) * self._features + roles
            hidden = np.add.reduce(by_role.take(rows, axis=0), axis=1)
            # The extra axis makes one product for each state.
            scores = self._scores(hidden[:, None])[:, 0]
            unfinished = component.transition_states(unfinished, scores)
            for state in unfinished if plain_tokens else ():
                if not state.entity_is_open():
                    _pass_over(state, plain_tokens[state])
        component.set_annotations(docs, states)
        return docs

    def _scores(self, hidden: Floats) -> Floats:
        hidden += self._bias
        pieces = hidden.reshape(*hidden.shape[:-1], self._pieces, self._width)
        scores = np.maximum.reduce(pieces, axis=-2) @ self._output
        scores += self._output_bias
        return scores

    def _plain_tokens(self, doc: Doc, table: Floats) -> list[bool]:
        """Whether NER would start no entity at each token. The last is left to NER itself."""
        size = len(self._bias)
        hidden = table[:, :size] + self._absent[size:].reshape(-1, size).sum(axis=0)
        is_plain = self._scores(hidden).argmax(axis=1) == self._outside
        # Odd codes mark the entities that an earlier component has set.
        is_plain &= doc.to_array("ENT_IOB") % 2 == 0
        is_plain[-1] = False
        return is_plain.tolist()


def _pass_over(state: Any, is_plain: list[bool]) -> None:
    """Make the move "O" for as long as it is certain, which is for most tokens."""
    i = state.B(0)
    while is_plain[i]:
        state.push()
        state.pop()
        i += 1
