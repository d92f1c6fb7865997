"""Token vectors: spaCy's hash embedding and window encoder, for prediction only."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

Floats = NDArray[np.float32]

_MAXOUT = "maxout>>layernorm>>dropout"
_WINDOW_LAYER = f"residual(expand_window>>{_MAXOUT})"
#: Tokens encoded at a time: their activations then stay in the CPU's cache.
_BLOCK = 384
#: Odd constants that fold a token's features into one number.
_MIXERS = np.random.default_rng(0).integers(0, 2**63, 64, dtype=np.uint64) * 2 + 1


def vectorizer(model: Model) -> Callable[[Doc], Floats]:
    """What a tok2vec model predicts for a Doc with tokens. Unknown layers run as they are."""
    if not (model.has_ref("embed") and model.has_ref("encode")):
        return partial(_predict, model)
    embed = _embedder(_on_numpy_blas(model.get_ref("embed")))
    encode = _encoder(_on_numpy_blas(model.get_ref("encode")))
    return lambda doc: encode(embed(doc))


def _predict(model: Model, item: Doc | Floats) -> Floats:
    return model.predict([item])[0]


def _on_numpy_blas(model: Model) -> Model:
    """A copy that multiplies with NumPy: Thinc's BLIS is three times slower on many CPUs."""
    model = model.copy()
    for node in model.walk():
        node.ops = NumpyOps(use_blis=False)
    return model


class _Maxout:
    """Maxout and layer norm over one column for each token, so that NumPy's loops are long."""

    def __init__(self, model: Model) -> None:
        nodes: dict[str, Any] = {node.name: node for node in model.walk()}
        weights, bias = nodes["maxout"].get_param("W"), nodes["maxout"].get_param("b")
        self.width, self.pieces, self.inputs = weights.shape
        # The bias is the weight of a last input, which is always 1.
        joined = np.concatenate([weights, bias[:, :, None]], axis=2)
        self._weights = np.ascontiguousarray(joined.swapaxes(0, 1).reshape(-1, self.inputs + 1))
        self._gain = nodes["layernorm"].get_param("G")[:, None]
        self._shift = nodes["layernorm"].get_param("b")[:, None]
        self._mean = np.full(self.width, 1 / self.width, np.float32)

    def __call__(self, parts: list[Floats]) -> Floats:
        inputs = np.concatenate([*parts, np.ones((1, parts[0].shape[1]), np.float32)])
        best = (self._weights @ inputs).reshape(self.pieces, self.width, -1).max(axis=0)
        best -= self._mean @ best
        best /= np.sqrt(self._mean @ (best * best) + np.float32(1e-8))
        best *= self._gain
        best += self._shift
        return best


def _embedder(model: Model) -> Callable[[Doc], Floats]:
    names = [layer.name for layer in model.layers]
    if names[:2] + names[3:] != [
        *("extract_features", "list2ragged", f"with_array({_MAXOUT})", "ragged2list")
    ]:
        return partial(_predict, model)
    columns = model.layers[0].attrs["columns"]
    tables, maxout = model.layers[2].layers[0], _Maxout(model.layers[3])

    def embed(doc: Doc) -> Floats:
        # An embedding ignores the context, and over half of an article's words are repeats.
        features = doc.to_array(columns).reshape(len(doc), -1)
        keys = features @ _MIXERS[: len(columns)]
        _, distinct, inverse = np.unique(keys, return_index=True, return_inverse=True)
        return maxout([tables.predict(features[distinct]).T])[:, inverse].T

    return embed


def _encoder(model: Model) -> Callable[[Floats], Floats]:
    layers = [node for node in model.walk() if node.name == _WINDOW_LAYER]
    if not layers or model.name != f"with_array({'>>'.join([_WINDOW_LAYER] * len(layers))})":
        return partial(_predict, model)
    maxouts = [_Maxout(layer) for layer in layers]
    windows = [maxout.inputs // maxout.width for maxout in maxouts]
    reach = sum(window // 2 for window in windows)
    if model.attrs["pad"] != reach:
        return partial(_predict, model)

    def encode(embedded: Floats) -> Floats:
        padded = np.zeros((embedded.shape[1], len(embedded) + 2 * reach), np.float32)
        padded[:, reach : reach + len(embedded)] = embedded.T
        encoded = np.empty(embedded.shape, np.float32)
        for start in range(0, len(embedded), _BLOCK):
            block = padded[:, start : start + _BLOCK + 2 * reach]
            for maxout, window in zip(maxouts, windows, strict=True):
                # Each layer uses up some of the margin on either side.
                length = block.shape[1] - window + 1
                shifted = [block[:, i : i + length] for i in range(window)]
                block = maxout(shifted)
                block += shifted[window // 2]
            encoded[start : start + _BLOCK] = block.T
        return encoded

    return encode
