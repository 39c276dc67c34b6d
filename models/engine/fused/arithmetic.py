"""The operations that a fused model is built from, which int8 kernels and torch each provide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

Norm = tuple[Tensor, float]
"""The gains and epsilon of an RMS norm."""


@dataclass(frozen=True)
class Heads:
    queries: int
    keys: int
    width: int


@dataclass(eq=False)
class Kv:
    """One sequence's keys and values, as [layers, kv_heads, pages, whatever a page holds].

    Its first `shared_pages` pages are those of `shared`, which nothing writes to. The rest are in `own`.
    """

    own: Tensor
    shared: Tensor | None = None
    shared_pages: int = 0
    tokens: int = 0
    unseen: range = range(0)
    """Positions, in whole shared pages, that new rows do not attend to."""
    parents: Sequence[int] = ()
    """If the new rows are a tree, as in a `Piece`."""


class Projection(Protocol):
    def __call__(self, inputs: Tensor, add_to: Tensor | None = None) -> Tensor:
        """[rows, inputs] to [rows, outputs]. `add_to` is changed in place, and returned."""


Attention = Callable[[int, Tensor], Tensor]
"""From a layer's number and its [rows, queries, keys and values] to [rows, heads * width].

It applies the rotary embedding and stores the rows' keys and values, but does not count them as added.
One that gathers has stored them only after its `finish`.
"""


class Arithmetic(Protocol):
    name: str
    fingerprint: str
    device: torch.device
    dtype: torch.dtype
    """Of the activations."""
    page_tokens: int
    splices: bool
    """Whether its keys bear being rounded into records."""

    def projection(
        self, weight: Tensor, bias: Tensor | None, norm: Norm | None = None, *, gated: bool = False
    ) -> Projection:
        """If `gated`, the first half of the outputs, through SiLU, multiplies the second."""

    def page_bytes(self, width: int) -> int:
        """For one KV head in one layer."""

    def scratch_bytes(self, heads: Heads, rows: int, depth: int) -> int:
        """For one pass of attention."""

    def attention(self, heads: Heads, rotary: Tensor, batch: Sequence[tuple[Kv, int]]) -> Attention:
        """`batch` gives each sequence and its new rows. `rotary` is [positions, cosines and sines].

        A sequence may come several times, at rising positions.
        """

    # Below, `pages` are a sequence's own, and positions are counted from the first of those.

    def cut(self, heads: Heads, pages: Tensor, positions: range) -> Tensor:
        """Their records."""

    def splice(self, heads: Heads, pages: Tensor, first: int, records: Tensor, rotary: Tensor) -> None:
        """Store records from `first` on, with their keys turned by `rotary`: [layers, cosines and sines]."""

    def compact(self, heads: Heads, pages: Tensor, first: int, kept: Sequence[int]) -> None:
        """Move some rising positions together, from `first` on, without changing a bit of them."""
