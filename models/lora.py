"""A low-rank change to a decoder's attention, in force only while it is asked for.

The decoder's own weights are never touched, so whatever runs outside `applied` is exactly as before.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn

from models.errors import ModelError


class Lora(nn.Module):
    def __init__(self, decoder: nn.Module, rank: int) -> None:
        """It starts as no change."""
        super().__init__()
        self._layers = [
            layer
            for name, layer in decoder.named_modules()
            if isinstance(layer, nn.Linear) and ("attn" in name or "attention" in name)
        ]
        if not self._layers:
            raise ModelError("This decoder has no linear attention layers for a LoRA. Train without one.")
        self.down = nn.ParameterList(
            torch.randn(layer.in_features, rank) * layer.in_features**-0.5 for layer in self._layers
        )
        self.up = nn.ParameterList(torch.zeros(rank, layer.out_features) for layer in self._layers)
        self.to(self._layers[0].weight.device)

    @classmethod
    def load(cls, decoder: nn.Module, path: Path) -> "Lora":
        weights = load_file(path)
        lora = cls(decoder, rank=len(weights["up.0"]))
        lora.load_state_dict(weights)
        return lora

    @staticmethod
    def rank_in(path: Path) -> int:
        return len(load_file(path)["up.0"])

    def weight_changes(self) -> dict[nn.Linear, torch.Tensor]:
        """What it adds to each layer's weight."""
        changes = zip(self._layers, self.down, self.up, strict=True)
        return {layer: (down @ up).T.detach() for layer, down, up in changes}

    @contextmanager
    def applied(self) -> Iterator[None]:
        with ExitStack() as hooks:
            for layer, down, up in zip(self._layers, self.down, self.up, strict=True):
                hooks.enter_context(layer.register_forward_hook(partial(_add_change, down, up)))
            yield


def _add_change(
    down: torch.Tensor, up: torch.Tensor, _: nn.Module, inputs: tuple[torch.Tensor], output: torch.Tensor
) -> torch.Tensor:
    return output + inputs[0] @ down.to(output.dtype) @ up.to(output.dtype)
