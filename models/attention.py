"""Attention as plain matrix products, for bfloat16 on a CPU.

torch's fused CPU kernel gains nothing from bfloat16 instructions, while its matrix product does. The
query heads that share a KV head are stacked into one product, so keys and values are read only once.
"""

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

_NAME = "grouped_products"


def use_fastest_attention(model: Any) -> None:
    """Only a model that runs on stock fused attention is changed: any other needs more than it offers."""
    stock = model.config._attn_implementation == "sdpa"
    if stock and model.device.type == "cpu" and model.dtype == torch.bfloat16:
        model.set_attn_implementation(_NAME)


def grouped_attention(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    scaling: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """query: [1, heads, queries, width]; key, value: [1, kv_heads, keys, width]; mask: [1, 1, queries, keys].

    Returns [1, queries, heads, width].
    """
    _batch, heads, queries, width = query.shape
    kv_heads, keys = key.shape[1:3]
    stacked = (query * (scaling or width**-0.5)).reshape(kv_heads, -1, width)
    outputs = []
    # One KV head at a time: its scores stay in the processor's cache, and a batched product would
    # first copy keys that lie in a larger buffer.
    for q, k, v in zip(stacked, key[0], value[0], strict=True):
        scores = q @ k.T  # [heads / kv_heads * queries, keys]
        if attention_mask is not None:
            scores.view(-1, queries, keys).add_(attention_mask[0])
        outputs.append(scores.softmax(dim=-1) @ v)
    return torch.cat(outputs).view(1, heads, queries, -1).transpose(1, 2).contiguous(), None


AttentionInterface.register(_NAME, grouped_attention)
# Without this, the function above would silently be given no mask.
AttentionMaskInterface.register(_NAME, eager_mask)
