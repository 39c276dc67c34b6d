"""The weights that learn, and one step of their learning."""

from collections.abc import Sequence
from typing import Any

import torch
from accelerate import Accelerator
from safetensors.torch import load_file
from torch import nn

from models.lora import Lora
from models.refrag.adapter import Adapter
from models.refrag.compressor import Compressor
from models.refrag.training.reader import Reader
from models.refrag.training.teacher import Teacher
from models.refrag.training.tree import Lesson, Tree

# Adam moves every weight at about the same pace, so wide matrices need a far lower rate than the
# handful of numbers that steer the pooling.
_MATRIX_RATE = 1e-4
_SMALL_RATE = 1e-2
_LORA_RATE = 3e-4
_MAX_GRADIENT_NORM = 1.0


class Student:
    def __init__(self, reader: Reader, compressor: Compressor, lora_rank: int = 0) -> None:
        self._reader = reader
        self.compressor = compressor
        self.lora = Lora(reader.model, lora_rank) if lora_rank else None
        projector = compressor.projector
        self._weights = nn.ModuleList([projector, *([self.lora] if self.lora else [])])
        matrices = [layer.weight for layer in projector.modules() if isinstance(layer, nn.Linear)]
        small = [p for p in projector.parameters() if all(p is not matrix for matrix in matrices)]
        groups: list[dict[str, Any]] = [
            {"params": matrices, "peak": _MATRIX_RATE},
            {"params": small, "peak": _SMALL_RATE},
        ]
        if self.lora:
            groups.append({"params": list(self.lora.parameters()), "peak": _LORA_RATE})
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        self._accelerator = Accelerator(cpu=reader.model.device.type == "cpu", device_placement=False)

    def learn(self, lessons: Sequence[Lesson], teacher: Teacher, pace: float) -> list[float]:
        """One update from all the lessons, at `pace` times the peak rates. Returns each one's loss.

        Raises `FloatingPointError`, with the weights unchanged, rather than learn from a NaN.
        """
        losses = []
        for lesson in lessons:
            # Reconstruction is learnt with the decoder frozen, or a LoRA would learn the drill instead.
            lora = None if lesson.kind == "reconstruction" else self.lora
            loss = teacher.loss(lesson, self._reader.logits(lesson.student, self.compressor.project, lora))
            self._accelerator.backward(loss / len(lessons))
            losses.append(loss.item())
        norm = self._accelerator.clip_grad_norm_(self._weights.parameters(), _MAX_GRADIENT_NORM)
        if not torch.tensor([*losses, norm]).isfinite().all():
            raise FloatingPointError(f"the {lessons[0].kind} loss or its gradient is NaN or infinite")
        for group in self._optimizer.param_groups:
            group["lr"] = pace * group["peak"]
        self._optimizer.step()
        self._optimizer.zero_grad()
        return losses

    def losses(self, tree: Tree) -> list[float]:
        """`Reader.losses`, as the refrag path would read the tree."""
        return self._reader.losses(tree, self.compressor.project, self.lora)

    def take_weights(self, adapter: Adapter) -> None:
        """It must have the same k, and the same rank if it has a LoRA."""
        self.compressor.projector.load_state_dict(load_file(adapter.weights_file("projector")))
        if self.lora and adapter.lora_file:
            self.lora.load_state_dict(load_file(adapter.lora_file))

    def state_dict(self) -> dict[str, Any]:
        return {"weights": self._weights.state_dict(), "optimizer": self._optimizer.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._weights.load_state_dict(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
