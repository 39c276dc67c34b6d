"""The fused model's operations in floating point, on any device that torch has."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm, silu

from models.devices import emulates_bfloat16
from models.engine.fused.arithmetic import Attention, Heads, Kv, Norm, Projection
from models.engine.fused.attention_kernels import PRODUCTS_BYTES
from models.engine.fused.batch_attention import BatchAttention, angles, turned
from models.engine.fused.own_attention import GATHERING_BYTES
from models.engine.records import decoded, encoded
from models.linear import use_fastest_linear

# An output then overflows only if the sizes of one row's weights add up to 4,094.
_FLOAT16_PEAK = 16
# Records pass through several copies in float32, so only this many numbers go at once.
_RECODED_NUMBERS = 2**22


class FloatArithmetic:
    """A page is one position: its key, then its value."""

    page_tokens = 1

    def __init__(self, device: torch.device, dtype: torch.dtype, *, splices: bool = True) -> None:
        """`dtype` is of the weights and the KV. A card that only emulates bfloat16 is given float16.

        Many models' activations pass 65,504, the most that float16 holds, so beside it they are float32.
        """
        if dtype == torch.bfloat16 and emulates_bfloat16(device):
            dtype = torch.float16
        self.device, self.splices, self._stored = device, splices, dtype
        self.dtype = torch.float32 if dtype == torch.float16 else dtype
        self.name = self.fingerprint = str(dtype).removeprefix("torch.")
        self.gathers = device.type != "cpu"
        """Whether attention reads many sequences in one call, at the price of copying them."""

    def projection(
        self, weight: Tensor, bias: Tensor | None, norm: Norm | None = None, *, gated: bool = False
    ) -> Projection:
        linear = (self._scaled_linear if self._stored == torch.float16 else self._linear)(weight, bias)
        gains, epsilon = (norm[0].to(self.device, self.dtype), norm[1]) if norm else (None, None)

        def project(inputs: Tensor, add_to: Tensor | None = None) -> Tensor:
            outputs = linear(inputs if gains is None else rms_norm(inputs, gains.shape, gains, epsilon))
            if gated:
                gates, values = outputs.chunk(2, dim=-1)
                outputs = silu(gates).mul_(values)
            return outputs if add_to is None else add_to.add_(outputs)

        return project

    def page_bytes(self, width: int) -> int:
        return 2 * width * self._stored.itemsize

    def scratch_bytes(self, heads: Heads, rows: int, depth: int) -> int:
        """A CPU's fused attention works in place, through small tiles. A GPU may have no fused kernel."""
        return GATHERING_BYTES + PRODUCTS_BYTES if self.gathers else 0

    def attention(self, heads: Heads, rotary: Tensor, batch: Sequence[tuple[Kv, int]]) -> Attention:
        return BatchAttention(heads, rotary, batch, self._stored, self.gathers)

    def cut(self, heads: Heads, pages: Tensor, positions: range) -> Tensor:
        vectors = self._vectors(pages)[positions.start : positions.stop]
        return torch.cat([encoded(part.contiguous()) for part in vectors.split(_at_once(vectors))]).cpu()

    def splice(self, heads: Heads, pages: Tensor, first: int, records: Tensor, rotary: Tensor) -> None:
        places, turn = self._vectors(pages)[first : first + len(records)], angles(rotary[:, None])
        step = _at_once(places)
        for place, part in zip(places.split(step), records.to(self.device).split(step), strict=True):
            vectors = decoded(part, heads.width)
            vectors[..., 0, :] = turned(vectors[..., 0, :], *turn)
            place.copy_(vectors)

    def compact(self, heads: Heads, pages: Tensor, first: int, kept: Sequence[int]) -> None:
        """By slices, since a list of places would be sent to the device, and waited for."""
        if moved := [pages[:, :, old] for new, old in enumerate(kept, first) if old != new]:
            end = first + len(kept)
            pages[:, :, end - len(moved) : end] = torch.stack(moved, dim=2)

    def _linear(self, weight: Tensor, bias: Tensor | None) -> Callable[[Tensor], Tensor]:
        linear = nn.Linear(weight.shape[1], len(weight), bias=False, device="meta")
        for name, values in (("weight", weight), ("bias", bias)):
            if values is not None:
                setattr(linear, name, nn.Parameter(values.to(self.device, self._stored), requires_grad=False))
        use_fastest_linear(linear)
        return linear.forward

    def _scaled_linear(self, weight: Tensor, bias: Tensor | None) -> Callable[[Tensor], Tensor]:
        """Each row is brought within float16's range for the product, and scaled back in float32."""
        product = self._linear(weight, None)
        offsets = None if bias is None else bias.to(self.device, self.dtype)

        def linear(inputs: Tensor) -> Tensor:
            scales = inputs.abs().amax(-1, keepdim=True).float().clamp_(min=1).div_(_FLOAT16_PEAK)
            outputs = product((inputs / scales).half()) * scales
            return outputs if offsets is None else outputs.add_(offsets)

        return linear

    def _vectors(self, pages: Tensor) -> Tensor:
        """A view, as [positions, layers, kv_heads, key and value, width]."""
        vectors: Tensor = pages.view(self._stored).unflatten(-1, (2, -1))
        return vectors.movedim(2, 0)


def _at_once(vectors: Tensor) -> int:
    """How many positions."""
    return max(1, _RECODED_NUMBERS // vectors.shape[1:].numel())
