"""A training run's checkpoint and its plot. Neither names a path or a device, so a run can move."""

import pickle
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure

from app.errors import ConflictError

_SMOOTHED_OVER = 15


@dataclass
class Checkpoint:
    identity: dict[str, Any]
    """All that decides the result. A run goes on only from a checkpoint with the same."""
    steps: int = 0
    rounds: int = 0
    student: dict[str, Any] | None = None
    policy: dict[str, Any] | None = None
    curves: list[tuple[str, int, float]] = field(default_factory=list)
    """What was measured, at which step or round, and its value."""

    @classmethod
    def resume(cls, path: Path, identity: dict[str, Any]) -> "Checkpoint":
        if not path.exists():
            return cls(identity)
        try:
            saved = cls(**torch.load(path, map_location="cpu", weights_only=True))
        except (EOFError, OSError, pickle.UnpicklingError, RuntimeError, TypeError) as error:
            raise ConflictError(f"The checkpoint {path} is damaged. Start again with --restart.") from error
        if changed := [
            name for name in identity | saved.identity if saved.identity.get(name) != identity.get(name)
        ]:
            raise ConflictError(
                f"{path} is from a run that differs in: {', '.join(changed)}. "
                "Repeat that run's arguments, choose another --name, or discard it with --restart."
            )
        return saved

    def save(self, path: Path) -> None:
        draft = path.with_suffix(".draft")
        torch.save(vars(self), draft)
        draft.replace(path)

    def plot(self, path: Path) -> None:
        curves: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for name, step, value in self.curves:
            curves[name].append((step, value))
        figure = Figure(figsize=(3.2 * len(curves), 3), layout="constrained")
        for column, (name, points) in enumerate(curves.items(), start=1):
            steps, values = np.array(points).T
            smooth = [values[max(0, n - _SMOOTHED_OVER) : n + 1].mean() for n in range(len(values))]
            axes = figure.add_subplot(1, len(curves), column, title=name)
            axes.plot(steps, values, ".", alpha=0.3, color="C0")
            axes.plot(steps, smooth, color="C0")
            axes.set_xlabel("round" if "policy" in name else "step")
        figure.savefig(path, dpi=110)
