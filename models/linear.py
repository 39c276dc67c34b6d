"""Run a model's float32 linear layers on whichever of torch's two CPU libraries is faster here.

The default, MKL, takes a slow route on AMD processors. oneDNN computes the same products.
"""

import time
from functools import cache

import torch
from torch import nn

_WORTHWHILE_SPEEDUP = 1.25


class _OneDnnLinear(nn.Linear):
    """For inference only: the operator has no gradient."""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self.weight, self.bias, "none", [], ""
        )
        return outputs


def use_fastest_linear(model: nn.Module) -> None:
    for module in model.modules():
        plain = type(module) is nn.Linear and module.weight.is_cpu and module.weight.dtype == torch.float32
        if plain and _onednn_is_faster():
            module.__class__ = _OneDnnLinear


@cache
def _onednn_is_faster() -> bool:
    try:
        return _best_time(nn.Linear(1024, 1024)) > _WORTHWHILE_SPEEDUP * _best_time(_OneDnnLinear(1024, 1024))
    except (AttributeError, RuntimeError):  # this build of torch has no oneDNN
        return False


@torch.inference_mode()
def _best_time(layer: nn.Linear) -> float:
    inputs, times = torch.ones(128, layer.in_features), []
    for _ in range(8):
        began = time.perf_counter()
        layer(inputs)
        times.append(time.perf_counter() - began)
    return min(times)
