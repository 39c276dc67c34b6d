"""Train through a frozen decoder in int8: its layers' products, and the gradients of their inputs."""

from typing import Any

import torch
from torch import Tensor, nn

from models.int8.library import Kernels
from models.int8.projection import Int8Projection


def train_through_int8(model: nn.Module, kernels: Kernels) -> None:
    """Its linear layers stay `Linear` and keep their weights, so that a LoRA finds them as before."""
    for layer in model.modules():
        if type(layer) is nn.Linear:
            layer.__class__ = _FrozenLinear
            vars(layer)["products"] = (
                Int8Projection(kernels, layer.weight, layer.bias),
                Int8Projection(kernels, layer.weight.T),
            )


class _FrozenLinear(nn.Linear):
    products: tuple[Int8Projection, Int8Projection]
    """With the weight, and with its transpose."""

    def forward(self, inputs: Tensor) -> Tensor:
        rows: Tensor = _Product.apply(inputs.reshape(-1, self.in_features), *self.products)  # type: ignore[no-untyped-call]
        return rows.view(*inputs.shape[:-1], self.out_features)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, onwards: Int8Projection, back: Int8Projection) -> Tensor:
        context.back = back
        return onwards(rows.contiguous())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.back(gradients[0].contiguous()), None, None
