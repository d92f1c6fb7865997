"""A BERT-like model's layers, run in 8-bit integers and on only some of the word pieces."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

Transform = Callable[[Tensor], Tensor]

# AVX2 adds two products in 16 bits, which 7-bit weights cannot overflow.
_LARGEST_WEIGHT, _LARGEST_INPUT, _INPUT_ZERO = 63, 127, 128
_LEAST_SCALE = 1e-12


def device() -> torch.device:
    return torch.accelerator.current_accelerator(True) or torch.device("cpu")


def number_type() -> torch.dtype:
    """What the matrices are multiplied in. PyTorch's integer kernels are made for x86."""
    has_kernels = torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2")
    return torch.int8 if device().type == "cpu" and has_kernels else torch.float32


class IntegerLinear:
    """Each row of the input has a scale of its own, so no row affects another.

    PyTorch's `quantize_dynamic` is deprecated, and shares one scale across the batch. These are the
    operators that its successor, torchao, compiles to.
    """

    def __init__(self, weights: Tensor, bias: Tensor) -> None:
        self._bias = bias
        self._scales = weights.abs().amax(dim=1).clamp(min=_LEAST_SCALE) / _LARGEST_WEIGHT
        self._zeros = torch.zeros(len(weights), dtype=torch.int64)
        integers = (weights / self._scales[:, None]).round_().to(torch.int8)
        self._weights = torch.ops.onednn.qlinear_prepack(integers, None)

    def __call__(self, rows: Tensor) -> Tensor:
        largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
        scales = largest.clamp_(min=_LEAST_SCALE) / _LARGEST_INPUT
        # The half makes the cast round. Casting in two steps is faster than in one.
        shifted = torch.addcmul(torch.tensor(_INPUT_ZERO + 0.5), rows, 1 / scales)
        products = torch.ops.onednn.qlinear_pointwise(
            *(shifted.to(torch.int32).to(torch.uint8), 1.0, _INPUT_ZERO),
            *(self._weights, self._scales, self._zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),  # No bias, rescaling or activation.
        )
        return torch.addcmul(self._bias, products, scales, out=products)


class Layer:
    """Attention and a feed-forward block, with the weights of one layer of a Hugging Face model."""

    def __init__(self, layer: nn.Module, heads: int, activation: Transform) -> None:
        self._heads, self._activation = heads, activation
        query, key, value, *others = (m for m in layer.modules() if isinstance(m, nn.Linear))
        self._query, self._key_and_value = _joined(query), _joined(key, value)
        self._merge, self._widen, self._narrow = map(_joined, others)
        self._first_norm, self._second_norm = (
            module for module in layer.modules() if isinstance(module, nn.LayerNorm)
        )

    def update(self, states: Tensor, wanted: Tensor, visible: Tensor) -> None:
        """Advance the `wanted` states in place. The others are only read, at a sixth of the cost.

        `states` is shaped (passage, piece, dimension), and `visible` (passage, 1, reader, read).
        """
        rows = states.view(-1, states.shape[-1])
        chosen = wanted.flatten().nonzero()[:, 0]
        own = rows.index_select(0, chosen)
        queries = torch.zeros_like(rows).index_copy_(0, chosen, self._query(own))
        query, key, value = (
            part.view(*wanted.shape, self._heads, -1).transpose(1, 2)
            for part in (queries, *self._key_and_value(rows).chunk(2, dim=1))
        )
        read = nn.functional.scaled_dot_product_attention(query, key, value, visible)
        read = read.transpose(1, 2).reshape(rows.shape).index_select(0, chosen)
        own = self._first_norm(self._merge(read).add_(own))
        own = self._second_norm(self._narrow(self._activation(self._widen(own))).add_(own))
        rows.index_copy_(0, chosen, own)


def _joined(*linears: nn.Linear) -> Transform:
    """Their outputs side by side, from one multiplication."""
    weights = torch.cat([linear.weight.detach() for linear in linears])
    bias = torch.cat([linear.bias.detach() for linear in linears])
    if number_type() == torch.int8:
        return IntegerLinear(weights, bias)
    return lambda rows: nn.functional.linear(rows, weights, bias)
