"""Attention to a part of a sequence, in a form that can be merged with attention to the other parts."""

from typing import NamedTuple

import torch
from torch import Tensor

from models.engine.fused.attention_kernels import bias_of, kernel_for


class Partial(NamedTuple):
    mix: Tensor  # [rows, heads, width]
    log_weight: Tensor  # float32 [rows, heads]: the log of the softmax's denominator

    def of_rows(self, rows: Tensor) -> "Partial":
        return Partial(self.mix[rows], self.log_weight[rows])


def attend(queries: Tensor, pages: Tensor, *, causal: bool = False) -> Partial:
    """queries: [rows, heads, width]; pages: [kv_heads, positions, 2 * width]. Causal needs a page a row."""
    (rows, heads, width), kv_heads = queries.shape, len(pages)
    if causal:
        # The fused kernels mask only a square, so these few pages, which are the step's own, are repeated.
        stacked, pages = queries.transpose(0, 1), pages.repeat_interleave(heads // kv_heads, dim=0)
    else:
        # The heads that share a KV head stand as further rows, so that the pages are read once.
        stacked = queries.transpose(0, 1).reshape(kv_heads, -1, width)
    kernel = kernel_for(queries.device, queries.dtype, width, masked=False)
    mix, log_weight = kernel(stacked[None], pages[None, ..., :width], pages[None, ..., width:], causal, None)
    return Partial(mix.reshape(heads, rows, width).transpose(0, 1), log_weight.reshape(heads, rows).T)


def attend_masked(queries: Tensor, pages: Tensor, seen: Tensor) -> Partial:
    """As `attend`, with sequences as a first dimension. Their rows come back end to end.

    `seen` is bool [sequences, rows, positions], and each row must see something.
    """
    (sequences, rows, heads, width), kv_heads = queries.shape, pages.shape[1]
    stacked = queries.transpose(1, 2).reshape(sequences, kv_heads, -1, width)
    bias = bias_of(seen, heads // kv_heads, queries.dtype)
    kernel = kernel_for(queries.device, queries.dtype, width, masked=True)
    mix, log_weight = kernel(stacked, pages[..., :width], pages[..., width:], False, bias)
    return Partial(
        mix.reshape(sequences, heads, rows, width).transpose(1, 2).flatten(0, 1),
        log_weight.reshape(sequences, heads, rows).transpose(1, 2).flatten(0, 1),
    )


def merged(first: Partial, second: Partial) -> Partial:
    share = torch.sigmoid(second.log_weight - first.log_weight).unsqueeze(-1)
    mix = torch.lerp(first.mix.float(), second.mix.float(), share).to(first.mix.dtype)
    return Partial(mix, torch.logaddexp(first.log_weight, second.log_weight))
