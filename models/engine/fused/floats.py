"""The fused model's operations in floating point, on any device that torch has."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm, silu

from models.engine.fused.arithmetic import Attention, Heads, Kv, Norm, Projection
from models.engine.fused.partial_attention import Partial, attend, merged
from models.linear import use_fastest_linear


class FloatArithmetic:
    """A page is one position: its key, then its value."""

    page_tokens = 1

    def __init__(self, device: torch.device, dtype: torch.dtype) -> None:
        self.device, self.dtype = device, dtype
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


class _BatchAttention:
    """Each sequence reads its own positions. All that share a prefix then read it together, in one call."""

    def __init__(
        self, heads: Heads, rotary: Tensor, batch: Sequence[tuple[Kv, int]], dtype: torch.dtype
    ) -> None:
        self._heads = heads
        self._own: list[tuple[Tensor, int, slice]] = []  # pages, how many are filled, the sequence's rows
        readers: defaultdict[tuple[Tensor, range], list[int]] = defaultdict(list)
        positions: list[int] = []
        for kv, count in batch:
            rows = slice(len(positions), len(positions) + count)
            positions += range(kv.tokens, kv.tokens + count)
            self._own.append((kv.own.view(dtype), kv.tokens - kv.shared_pages, rows))
            if kv.shared is not None:
                readers[kv.shared, kv.unseen] += range(rows.start, rows.stop)
        self._shared = [
            (_seen(pages.view(dtype), unseen), torch.tensor(rows, device=rotary.device))
            for (pages, unseen), rows in readers.items()
        ]
        cosines, sines = rotary[positions, None].to(dtype).chunk(2, dim=-1)  # [rows, 1, width / 2]
        self._cosines, self._sines = torch.cat([cosines, cosines], -1), torch.cat([-sines, sines], -1)

    def __call__(self, layer: int, projected: Tensor) -> Tensor:
        heads = self._heads
        projected = projected.unflatten(1, (-1, heads.width))
        unturned, values = projected.split([heads.queries + heads.keys, heads.keys], dim=1)
        turned = unturned * self._cosines + unturned.roll(heads.width // 2, -1) * self._sines
        queries, keys = turned.split([heads.queries, heads.keys], dim=1)
        new_pages = torch.cat([keys, values], dim=-1).transpose(0, 1)  # [kv_heads, rows, 2 * width]

        parts = []
        for pages, filled, rows in self._own:
            end = filled + rows.stop - rows.start
            pages[layer, :, filled:end] = new_pages[:, rows]
            parts.append(_attend_causally(queries[rows], pages[layer, :, :end]))
        result = Partial(*(torch.cat(column) for column in zip(*parts, strict=True)))
        for runs, readers in self._shared:
            own = Partial(result.mix[readers], result.log_weight[readers])
            shared = (attend(queries[readers], pages[layer]) for pages in runs)
            result.mix[readers] = reduce(merged, shared, own).mix
        return result.mix.flatten(1)


def _seen(pages: Tensor, unseen: range) -> list[Tensor]:
    runs = [pages[:, :, : unseen.start], pages[:, :, unseen.stop :]] if unseen else [pages]
    return [run for run in runs if run.shape[2]]


def _attend_causally(queries: Tensor, pages: Tensor) -> Partial:
    """The queries are those of the last pages."""
    count = len(queries)
    if count == 1:
        return attend(queries, pages)
    recent = attend(queries, pages[:, -count:], causal=True)
    return merged(recent, attend(queries, pages[:, :-count])) if pages.shape[1] > count else recent
