"""Attention that also gives the softmax's denominator, by the best kernel that a device really has.

The fused ones are the operators behind `scaled_dot_product_attention`, which keeps the denominator back.
"""

from collections.abc import Callable
from functools import cache

import structlog
import torch
from torch import Tensor

log = structlog.get_logger()

Kernel = Callable[[Tensor, Tensor, Tensor, bool, Tensor | None], tuple[Tensor, Tensor]]
"""Takes queries, keys and values of [sequences, heads, positions, width], `causal`, and a `bias_of` or None.

Gives the mix, and the denominator's log as float32 [sequences, heads, rows]. Causal needs a key a row.
"""

_aten = torch.ops.aten
_MOST_SCORES = 2**23
PRODUCTS_BYTES = 12 * _MOST_SCORES
"""The most that `by_products` takes: up to three copies of the scores in float32."""
_BIAS_ALIGNMENT = 16
_TOLERANCE = 0.05


@cache
def kernel_for(device: torch.device, dtype: torch.dtype, width: int, *, masked: bool) -> Kernel:
    """Each has its own cards, types and widths, and a build of torch may lack any. Only work shows."""
    for kernel in _FUSED.get((device.type, masked), ()):
        try:
            _try(kernel, device, dtype, width, masked)
        except RuntimeError as error:
            cause = str(error).strip().partition("\n")[0]
            log.info("an attention kernel is passed over", kernel=kernel.__name__, cause=cause)
        else:
            return kernel
    return by_products


def bias_of(seen: Tensor, copies: int, dtype: torch.dtype) -> Tensor:
    """bool [sequences, rows, positions] to [sequences, 1, copies * rows, positions], to add to scores."""
    sequences, rows, positions = seen.shape
    room = (sequences, 1, copies, rows, positions + -positions % _BIAS_ALIGNMENT)
    bias = torch.full(room, -torch.inf, dtype=dtype, device=seen.device)[..., :positions]
    return bias.masked_fill_(seen[:, None, None], 0).flatten(2, 3)


def by_products(
    queries: Tensor, keys: Tensor, values: Tensor, causal: bool, bias: Tensor | None
) -> tuple[Tensor, Tensor]:
    """It runs anywhere. The rows go a few at a time, since a step's scores over a book take gigabytes."""
    step = max(1, _MOST_SCORES // keys.shape[:3].numel())

    def from_row(first: int) -> tuple[Tensor, Tensor]:
        rows = slice(first, first + step)
        scores = (queries[:, :, rows] * queries.shape[-1] ** -0.5 @ keys.mT).float()
        if causal:
            scores += scores.new_full(scores.shape[-2:], -torch.inf).triu_(first + 1)
        if bias is not None:
            scores += bias[:, :, rows]
        log_weight = scores.logsumexp(dim=-1)
        return scores.sub_(log_weight[..., None]).exp_().to(values.dtype) @ values, log_weight

    mixes, log_weights = zip(*map(from_row, range(0, queries.shape[2], step)), strict=True)
    return torch.cat(mixes, dim=2), torch.cat(log_weights, dim=2)


def cpu_flash(
    queries: Tensor, keys: Tensor, values: Tensor, causal: bool, bias: Tensor | None
) -> tuple[Tensor, Tensor]:
    found = _aten._scaled_dot_product_flash_attention_for_cpu(
        queries, keys, values, is_causal=causal, attn_mask=bias
    )
    return found[0], found[1]


def cuda_flash(
    queries: Tensor, keys: Tensor, values: Tensor, causal: bool, bias: Tensor | None
) -> tuple[Tensor, Tensor]:
    """It takes no bias."""
    found = _aten._scaled_dot_product_flash_attention(queries, keys, values, is_causal=causal)
    return found[0], found[1]


def cuda_efficient(
    queries: Tensor, keys: Tensor, values: Tensor, causal: bool, bias: Tensor | None
) -> tuple[Tensor, Tensor]:
    every_head = None if bias is None else bias.expand(-1, queries.shape[1], -1, -1)
    found = _aten._scaled_dot_product_efficient_attention(
        queries, keys, values, every_head, True, is_causal=causal
    )
    return found[0], found[1].narrow(-1, 0, queries.shape[2])  # it pads the rows


# By kind of device, and whether there is a mask. The best comes first.
_FUSED: dict[tuple[str, bool], tuple[Kernel, ...]] = {
    ("cpu", False): (cpu_flash,),
    ("cpu", True): (cpu_flash,),
    ("cuda", False): (cuda_flash, cuda_efficient),
    ("cuda", True): (cuda_efficient,),
}


def _try(kernel: Kernel, device: torch.device, dtype: torch.dtype, width: int, masked: bool) -> None:
    """Raises unless it runs and agrees with float32, on odd sizes and with keys and values interleaved."""
    generator = torch.Generator().manual_seed(0)
    packed = torch.randn(2, 2, 9, 3 * width, generator=generator).to(dtype)
    seen = torch.ones(2, 9, 9, dtype=torch.bool).triu()

    def attend(by: Kernel, inputs: Tensor, causal: bool) -> list[Tensor]:
        queries, keys, values = inputs.chunk(3, dim=-1)
        bias = bias_of(seen.to(inputs.device), 1, inputs.dtype) if masked else None
        return [each.float().cpu() for each in by(queries, keys, values, causal, bias)]

    for causal in (False,) if masked else (False, True):
        found = attend(kernel, packed.to(device), causal)
        exact = attend(by_products, packed.float(), causal)
        if not all(torch.allclose(*pair, atol=_TOLERANCE) for pair in zip(found, exact, strict=True)):
            raise RuntimeError("its results are wrong")
