"""The attention of one pass in floating point."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from models.engine.fused.arithmetic import Heads, Kv
from models.engine.fused.own_attention import Gathered, Own, Run, gathering, in_place
from models.engine.fused.partial_attention import Partial, attend, merged


class BatchAttention:
    """Each sequence reads its own positions. All that share a prefix then read it together, in one call.

    If it `gathers`, the rows' keys and values are not all stored until `finish`.
    """

    def __init__(
        self, heads: Heads, rotary: Tensor, batch: Sequence[tuple[Kv, int]], dtype: torch.dtype, gathers: bool
    ) -> None:
        self._heads, self._dtype = heads, dtype
        runs: defaultdict[Tensor, list[Run]] = defaultdict(list)
        readers: defaultdict[tuple[Tensor, range], list[int]] = defaultdict(list)
        positions: list[int] = []
        for kv, count in batch:
            rows = range(len(positions), len(positions) + count)
            ancestry = _ancestry(kv.parents) if kv.parents else None
            depths = range(count) if ancestry is None else (ancestry.sum(-1) - 1).tolist()
            positions += (kv.tokens + depth for depth in depths)
            runs[kv.own].append(Run(rows, kv.tokens - kv.shared_pages, ancestry))
            if kv.shared is not None:
                readers[kv.shared, kv.unseen] += rows
        sequences = [Own(pages.view(dtype), its_runs) for pages, its_runs in runs.items()]
        self._own = gathering(heads, sequences) if gathers else in_place(sequences)
        self._order = _order([row for part in self._own for row in part.rows], rotary.device)
        self._shared = [
            (_seen(pages.view(dtype), unseen), torch.tensor(its_rows, device=rotary.device))
            for (pages, unseen), its_rows in readers.items()
        ]
        self._angles = angles(rotary[positions, None].to(dtype))

    def __call__(self, layer: int, projected: Tensor) -> Tensor:
        heads = self._heads
        projected = projected.to(self._dtype).unflatten(1, (-1, heads.width))
        unturned, values = projected.split([heads.queries + heads.keys, heads.keys], dim=1)
        queries, keys = turned(unturned, *self._angles).split([heads.queries, heads.keys], dim=1)
        new_pages = torch.cat([keys, values], dim=-1).transpose(0, 1)  # [kv_heads, rows, 2 * width]

        parts = [part(layer, queries, new_pages) for part in self._own]
        result = Partial(*(torch.cat(column) for column in zip(*parts, strict=True)))
        if self._order is not None:
            result = result.of_rows(self._order)
        for runs, readers in self._shared:
            shared = (attend(queries[readers], pages[layer]) for pages in runs)
            result.mix[readers] = reduce(merged, shared, result.of_rows(readers)).mix
        return result.mix.flatten(1)

    def finish(self) -> None:
        """After the last layer."""
        for part in self._own:
            if isinstance(part, Gathered):
                part.store()


def angles(rotary: Tensor) -> tuple[Tensor, Tensor]:
    """Rows of a rotary table, as `turned` takes them."""
    cosines, sines = rotary.chunk(2, dim=-1)
    return torch.cat([cosines, cosines], -1), torch.cat([-sines, sines], -1)


def turned(heads: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    return heads * cosines + heads.roll(heads.shape[-1] // 2, -1) * sines


def _ancestry(parents: Sequence[int]) -> NDArray[np.bool_]:
    seen = np.eye(len(parents), dtype=np.bool_)
    for row, parent in enumerate(parents):
        seen[row] |= seen[parent]
    return seen


def _order(rows: list[int | None], device: torch.device) -> Tensor | None:
    """Where each row of the batch is among `rows`. None if they are the batch as it stands."""
    if rows == list(range(len(rows))):
        return None
    places = {row: place for place, row in enumerate(rows) if row is not None}
    return torch.tensor([places[row] for row in range(len(places))], device=device)


def _seen(pages: Tensor, unseen: range) -> list[Tensor]:
    runs = [pages[:, :, : unseen.start], pages[:, :, unseen.stop :]] if unseen else [pages]
    return [run for run in runs if run.shape[2]]
