"""The fused model's operations in floating point, on any device that torch has."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm, silu

from models.engine.fused.arithmetic import Attention, Heads, Kv, Norm, Projection
from models.engine.fused.partial_attention import Partial, attend, attend_masked, merged
from models.engine.records import decoded, encoded
from models.linear import use_fastest_linear


class FloatArithmetic:
    """A page is one position: its key, then its value."""

    page_tokens = 1

    def __init__(self, device: torch.device, dtype: torch.dtype, *, splices: bool = True) -> None:
        self.device, self.dtype, self.splices = device, dtype, splices
        self.name = self.fingerprint = str(dtype).removeprefix("torch.")

    def projection(
        self, weight: Tensor, bias: Tensor | None, norm: Norm | None = None, *, gated: bool = False
    ) -> Projection:
        linear = nn.Linear(weight.shape[1], len(weight), bias=False, device="meta")
        for name, values in (("weight", weight), ("bias", bias)):
            if values is not None:
                setattr(linear, name, nn.Parameter(values.to(self.device, self.dtype), requires_grad=False))
        use_fastest_linear(linear)
        gains, epsilon = (norm[0].to(self.device, self.dtype), norm[1]) if norm else (None, None)

        def project(inputs: Tensor, add_to: Tensor | None = None) -> Tensor:
            outputs = linear.forward(
                inputs if gains is None else rms_norm(inputs, gains.shape, gains, epsilon)
            )
            if gated:
                gates, values = outputs.chunk(2, dim=-1)
                outputs = silu(gates).mul_(values)
            return outputs if add_to is None else add_to.add_(outputs)

        return project

    def page_bytes(self, width: int) -> int:
        return 2 * width * self.dtype.itemsize

    def scratch_bytes(self, heads: Heads, rows: int, depth: int) -> int:
        """Torch's fused attention works through small tiles."""
        return 0

    def attention(self, heads: Heads, rotary: Tensor, batch: Sequence[tuple[Kv, int]]) -> Attention:
        return _BatchAttention(heads, rotary, batch, self.dtype)

    def cut(self, heads: Heads, pages: Tensor, positions: range) -> Tensor:
        vectors = self._vectors(pages)[positions.start : positions.stop]
        return encoded(vectors.contiguous()).cpu()

    def splice(self, heads: Heads, pages: Tensor, first: int, records: Tensor, rotary: Tensor) -> None:
        vectors = decoded(records.to(self.device), heads.width)
        vectors[..., 0, :] = _turned(vectors[..., 0, :], *_angles(rotary[:, None]))
        self._vectors(pages)[first : first + len(records)] = vectors

    def compact(self, heads: Heads, pages: Tensor, first: int, kept: Sequence[int]) -> None:
        pages[:, :, first : first + len(kept)] = pages[:, :, list(kept)]

    def _vectors(self, pages: Tensor) -> Tensor:
        """A view, as [positions, layers, kv_heads, key and value, width]."""
        vectors: Tensor = pages.view(self.dtype).unflatten(-1, (2, -1))
        return vectors.movedim(2, 0)


class _BatchAttention:
    """Each sequence reads its own positions. All that share a prefix then read it together, in one call."""

    def __init__(
        self, heads: Heads, rotary: Tensor, batch: Sequence[tuple[Kv, int]], dtype: torch.dtype
    ) -> None:
        self._heads = heads
        # Pages, how many are filled, the sequence's rows, and if those are a tree, their ancestry.
        self._own: list[tuple[Tensor, int, slice, Tensor | None]] = []
        readers: defaultdict[tuple[Tensor, range], list[int]] = defaultdict(list)
        positions: list[int] = []
        for kv, count in batch:
            rows = slice(len(positions), len(positions) + count)
            ancestry = _ancestry(kv.parents) if kv.parents else None
            depths = range(count) if ancestry is None else (ancestry.sum(-1) - 1).tolist()
            positions += (kv.tokens + depth for depth in depths)
            seen = None if ancestry is None else ancestry.to(rotary.device)
            self._own.append((kv.own.view(dtype), kv.tokens - kv.shared_pages, rows, seen))
            if kv.shared is not None:
                readers[kv.shared, kv.unseen] += range(rows.start, rows.stop)
        self._shared = [
            (_seen(pages.view(dtype), unseen), torch.tensor(rows, device=rotary.device))
            for (pages, unseen), rows in readers.items()
        ]
        self._angles = _angles(rotary[positions, None].to(dtype))

    def __call__(self, layer: int, projected: Tensor) -> Tensor:
        heads = self._heads
        projected = projected.unflatten(1, (-1, heads.width))
        unturned, values = projected.split([heads.queries + heads.keys, heads.keys], dim=1)
        queries, keys = _turned(unturned, *self._angles).split([heads.queries, heads.keys], dim=1)
        new_pages = torch.cat([keys, values], dim=-1).transpose(0, 1)  # [kv_heads, rows, 2 * width]

        parts = []
        for pages, filled, rows, seen in self._own:
            end = filled + rows.stop - rows.start
            pages[layer, :, filled:end] = new_pages[:, rows]
            parts.append(_attend_causally(queries[rows], pages[layer, :, :end], seen))
        result = Partial(*(torch.cat(column) for column in zip(*parts, strict=True)))
        for runs, readers in self._shared:
            own = Partial(result.mix[readers], result.log_weight[readers])
            shared = (attend(queries[readers], pages[layer]) for pages in runs)
            result.mix[readers] = reduce(merged, shared, own).mix
        return result.mix.flatten(1)


def _angles(rotary: Tensor) -> tuple[Tensor, Tensor]:
    cosines, sines = rotary.chunk(2, dim=-1)
    return torch.cat([cosines, cosines], -1), torch.cat([-sines, sines], -1)


def _turned(heads: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    return heads * cosines + heads.roll(heads.shape[-1] // 2, -1) * sines


def _ancestry(parents: Sequence[int]) -> Tensor:
    """bool [rows, rows]: which rows each attends to, itself among them."""
    seen = torch.eye(len(parents), dtype=torch.bool)
    for row, parent in enumerate(parents):
        seen[row] |= seen[parent]
    return seen


def _seen(pages: Tensor, unseen: range) -> list[Tensor]:
    runs = [pages[:, :, : unseen.start], pages[:, :, unseen.stop :]] if unseen else [pages]
    return [run for run in runs if run.shape[2]]


def _attend_causally(queries: Tensor, pages: Tensor, seen: Tensor | None) -> Partial:
    """The queries are those of the last pages."""
    count = len(queries)
    if count == 1:
        return attend(queries, pages)
    own = pages[:, -count:]
    recent = attend(queries, own, causal=True) if seen is None else attend_masked(queries, own, seen)
    return merged(recent, attend(queries, pages[:, :-count])) if pages.shape[1] > count else recent
