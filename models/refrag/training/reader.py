"""Run a frozen decoder over a tree, and return its predictions for the targets."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import AutoModelForCausalLM
from transformers.cache_utils import DynamicCache, DynamicLayer

from models.attention import use_fastest_attention
from models.devices import has_bfloat16
from models.errors import ModelError
from models.hub import ModelFiles
from models.int8.frozen import train_through_int8
from models.int8.library import Kernels, native_kernels
from models.lora import Lora
from models.precision import INTEGER_PRECISIONS, Precision
from models.refrag.compressor import Chunk
from models.refrag.training.tree import Slot, Tree

Project = Callable[[Sequence[Chunk]], torch.Tensor]
"""Chunks to [len(chunks), hidden]."""

# CPU kernels are compiled for each shape that they meet, so lengths are padded to few shapes.
_LENGTH_STEP = 16


@dataclass
class _Layout:
    """A tree laid out as one sequence. The first five lists have an item for each place in it."""

    slots: list[Slot] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)
    """Which run or branch the place is in."""
    sees_trunk: list[int] = field(default_factory=list)
    log_weights: list[float] = field(default_factory=list)
    predicting: list[int] = field(default_factory=list)
    """For each target, the place whose output predicts it."""
    background: list[int] = field(default_factory=list)
    """The places that do not see the `book`."""
    book: range = range(0)

    @classmethod
    def of(cls, tree: Tree) -> "_Layout":
        layout, position = cls(book=tree.book), 0
        for run in tree.trunk:
            skipped = len(run.slots) * (run.stands_for - 1)
            layout._add(run.slots, position + skipped // 2, len(layout.slots), math.log(run.stands_for))
            position += len(run.slots) + skipped
        trunk_length = len(layout.slots)
        for branch in tree.branches:
            after = trunk_length if branch.after is None else branch.after
            start = len(layout.slots)
            layout._add([*branch.prompt, *branch.target[:-1]], layout.positions[after - 1] + 1, after, 0.0)
            layout.predicting += [after - 1, *range(start, len(layout.slots))][-len(branch.target) :]
            layout.background += range(start, start + branch.background)
        layout._add([0] * (-len(layout.slots) % _LENGTH_STEP), 0, 0, 0.0)
        return layout

    def mask(self, dtype: torch.dtype) -> torch.Tensor:
        """What is added to attention scores, [1, 1, queries, keys]."""
        places, groups = torch.arange(len(self.slots)), torch.tensor(self.groups)
        own = (groups[:, None] == groups) & (places[:, None] >= places)
        earlier = places < torch.tensor(self.sees_trunk)[:, None]
        earlier[self.background, self.book.start : self.book.stop] = False
        bias = torch.where(earlier, torch.tensor(self.log_weights).to(dtype), torch.finfo(dtype).min)
        return bias.masked_fill(own, 0.0)[None, None]

    def _add(self, slots: Sequence[Slot], position: int, sees_trunk: int, log_weight: float) -> None:
        self.groups += [len(self.slots)] * len(slots)
        self.slots += slots
        self.positions += range(position, position + len(slots))
        self.sees_trunk += [sees_trunk] * len(slots)
        self.log_weights += [log_weight] * len(slots)


class Reader:
    def __init__(self, files: ModelFiles, device: torch.device, precision: Precision = "half") -> None:
        """`auto` is int8 in the layers of a model that would otherwise run in float32 on a CPU."""
        # Not float16, in which gradients overflow.
        dtype = torch.bfloat16 if precision != "float32" and has_bfloat16(device) else torch.float32
        try:
            model: Any = AutoModelForCausalLM.from_pretrained(files.folder, dtype=dtype)
        except Exception as error:
            raise ModelError(f"{files.name} cannot be loaded for training: {error}") from error
        self.model = model.to(device).eval().requires_grad_(False)
        use_fastest_attention(model)
        slow = device.type == "cpu" and dtype == torch.float32
        if slow and precision in INTEGER_PRECISIONS and isinstance(kernels := native_kernels(), Kernels):
            # Not the head, whose gradient is a few large values among thousands that would round to nothing.
            train_through_int8(model.get_decoder(), kernels)
        self.fingerprint = files.fingerprint
        self.window_tokens: int = model.config.get_text_config(decoder=True).max_position_embeddings
        self.packs = all(type(layer) is DynamicLayer for layer in DynamicCache(config=model.config).layers)
        """Whether a mask can say what each position sees. Recurrent and sliding layers have their own
        ideas, so for them each branch is read by itself, behind the whole trunk, and no run may stand for
        more than it is."""

    def logits(self, tree: Tree, project: Project | None = None, lora: Lora | None = None) -> torch.Tensor:
        """[len(tree.targets), vocabulary], in float32. Gradients reach `project` and `lora`."""
        applied: AbstractContextManager[None] = lora.applied() if lora else nullcontext()
        with applied:
            if self.packs:
                return self._packed(_Layout.of(tree), project)
            trunk = tree.trunk_slots
            return torch.cat(
                [
                    self._plain([*trunk[: b.after], *b.prompt, *b.target[:-1]], len(b.target), project)
                    for b in tree.branches
                ]
            )

    @torch.no_grad()
    def losses(self, tree: Tree, project: Project | None = None, lora: Lora | None = None) -> list[float]:
        """For each branch, its target's mean negative log-likelihood."""
        logits = self.logits(tree, project, lora)
        targets = torch.tensor(tree.targets, device=logits.device)
        each = torch.nn.functional.cross_entropy(logits, targets, reduction="none")
        return [float(part.mean()) for part in each.split([len(b.target) for b in tree.branches])]

    def _packed(self, layout: _Layout, project: Project | None) -> torch.Tensor:
        device = self.model.device
        output = self.model(
            inputs_embeds=self._embed(layout.slots, project),
            attention_mask=layout.mask(self.model.dtype).to(device),
            position_ids=torch.tensor([layout.positions], device=device),
            logits_to_keep=torch.tensor(layout.predicting, device=device),
            use_cache=False,
        )
        logits: torch.Tensor = output.logits[0].float()
        return logits

    def _plain(self, slots: list[Slot], keep: int, project: Project | None) -> torch.Tensor:
        output = self.model(inputs_embeds=self._embed(slots, project), logits_to_keep=keep, use_cache=False)
        logits: torch.Tensor = output.logits[0].float()
        return logits

    def _embed(self, slots: list[Slot], project: Project | None) -> torch.Tensor:
        """[1, len(slots), hidden]"""
        ids = torch.tensor([slot if isinstance(slot, int) else 0 for slot in slots], device=self.model.device)
        embedded: torch.Tensor = self.model.get_input_embeddings()(ids)
        if chunks := {place: slot for place, slot in enumerate(slots) if isinstance(slot, tuple)}:
            assert project, "a tree with chunks needs a way to make their vectors"
            embedded[list(chunks)] = project(list(chunks.values())).to(embedded.dtype)
        return embedded.unsqueeze(0)
