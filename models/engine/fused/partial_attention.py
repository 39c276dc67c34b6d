"""Attention to a part of a sequence, in a form that can be merged with attention to the other parts."""

from typing import NamedTuple

import torch
from torch import Tensor

_aten = torch.ops.aten


class Partial(NamedTuple):
    mix: Tensor  # [rows, heads, width]
    log_weight: Tensor  # float32 [rows, heads]: the log of the softmax's denominator


def attend(queries: Tensor, pages: Tensor, *, causal: bool = False) -> Partial:
    """queries: [rows, heads, width]; pages: [kv_heads, positions, 2 * width]. Causal needs a page a row."""
    (rows, heads, width), kv_heads = queries.shape, len(pages)
    if causal:
        # The fused kernels mask only a square, so these few pages, which are the step's own, are repeated.
        stacked, pages = queries.transpose(0, 1), pages.repeat_interleave(heads // kv_heads, dim=0)
    else:
        # The heads that share a KV head stand as further rows, so that the pages are read once.
        stacked = queries.transpose(0, 1).reshape(kv_heads, -1, width)
    mix, log_weight = _kernel(stacked[None], pages[None, ..., :width], pages[None, ..., width:], causal)
    return Partial(mix.reshape(heads, rows, width).transpose(0, 1), log_weight.reshape(heads, rows).T)


def attend_masked(queries: Tensor, pages: Tensor, seen: Tensor) -> Partial:
    """As `attend`, where `seen` is bool [rows, positions]."""
    keys, values = pages.repeat_interleave(queries.shape[1] // len(pages), dim=0).chunk(2, dim=-1)
    scores = (
        (queries.transpose(0, 1) * keys.shape[-1] ** -0.5 @ keys.mT).float().masked_fill(~seen, -torch.inf)
    )
    return Partial((scores.softmax(-1).to(values.dtype) @ values).transpose(0, 1), scores.logsumexp(-1).T)


def merged(first: Partial, second: Partial) -> Partial:
    share = torch.sigmoid(second.log_weight - first.log_weight).unsqueeze(-1)
    mix = torch.lerp(first.mix.float(), second.mix.float(), share).to(first.mix.dtype)
    return Partial(mix, torch.logaddexp(first.log_weight, second.log_weight))


def _kernel(queries: Tensor, keys: Tensor, values: Tensor, causal: bool) -> tuple[Tensor, Tensor]:
    """The operators behind `scaled_dot_product_attention`, which itself keeps the denominator back."""
    if queries.is_cpu:
        found = _aten._scaled_dot_product_flash_attention_for_cpu(queries, keys, values, is_causal=causal)
    elif queries.is_cuda and queries.dtype == torch.bfloat16:
        found = _aten._scaled_dot_product_flash_attention(queries, keys, values, is_causal=causal)
    elif queries.is_cuda:
        found = _aten._scaled_dot_product_efficient_attention(
            queries, keys, values, None, True, is_causal=causal
        )
    else:
        found = by_products(queries, keys, values, causal)
    return found[0], found[1].narrow(-1, 0, queries.shape[2])  # one of them pads the rows


def by_products(queries: Tensor, keys: Tensor, values: Tensor, causal: bool) -> tuple[Tensor, Tensor]:
    scores = (queries * queries.shape[-1] ** -0.5 @ keys.mT).float()
    if causal:
        scores += torch.full(scores.shape[-2:], -torch.inf, device=scores.device).triu(1)
    log_weight = scores.logsumexp(dim=-1, keepdim=True)
    return (scores - log_weight).exp().to(values.dtype) @ values, log_weight.squeeze(-1)
