"""Attention to the positions that a sequence does not share: where they lie, or gathered with others'.

A CPU waits for memory, and so reads each sequence in place. A GPU waits for each operator to be launched, so
there a layer's pages of many sequences are copied into one padded tensor, and read in one call.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from models.engine.fused.arithmetic import Heads
from models.engine.fused.partial_attention import Partial, attend, attend_masked, merged

_MOST_GATHERED_BYTES = 128 * 2**20  # for one group, in one layer
_MOST_HELD_BYTES = 32 * 2**20  # the new keys and values that wait for the end of a pass
GATHERING_BYTES = _MOST_GATHERED_BYTES + _MOST_HELD_BYTES
_BUCKET_POSITIONS = 64  # MPS compiles, and keeps, a graph for each shape


@dataclass(frozen=True)
class Run:
    """New rows that stand side by side in a sequence."""

    rows: range
    """In the batch."""
    first: int
    """The page of the first."""
    ancestry: NDArray[np.bool_] | None
    """If they are a tree, [rows, rows]: which rows each attends to, itself among them."""

    @property
    def end(self) -> int:
        return self.first + len(self.rows)


@dataclass(frozen=True)
class Own:
    """A sequence's own pages, and the runs that a pass adds to them, at rising positions."""

    pages: Tensor  # [layers, kv_heads, positions, 2 * width]
    runs: list[Run]

    @property
    def rows(self) -> list[int]:
        return [row for run in self.runs for row in run.rows]

    @property
    def depth(self) -> int:
        return self.runs[-1].end


class InPlace:
    """One run, which stores its keys and values and then reads the pages where they lie."""

    def __init__(self, pages: Tensor, run: Run) -> None:
        self._pages, self._run = pages, run
        self._seen = None if run.ancestry is None else torch.from_numpy(run.ancestry).to(pages.device)
        self.rows: Sequence[int | None] = run.rows

    def __call__(self, layer: int, queries: Tensor, new_pages: Tensor) -> Partial:
        """Of the whole batch, queries: [rows, heads, width]; new_pages: [kv_heads, rows, 2 * width]."""
        run, rows = self._run, slice(self._run.rows.start, self._run.rows.stop)
        queries, pages = queries[rows], self._pages[layer, :, : run.end]
        recent = pages[:, run.first :].copy_(new_pages[:, rows])
        if len(queries) == 1:
            return attend(queries, pages)
        if self._seen is None:
            found = attend(queries, recent, causal=True)
        else:
            found = attend_masked(queries[None], recent[None], self._seen[None])
        return merged(found, attend(queries, pages[:, : run.first])) if run.first else found


class Gathered:
    """Several runs, read by a fixed number of operators. Their keys and values are held until `store`."""

    def __init__(self, group: Sequence[Own]) -> None:
        self._group, device = group, group[0].pages.device
        most_rows, depth = _padded_size(group)
        _, kv_heads, _, page_width = group[0].pages.shape
        zeros = group[0].pages.new_zeros(kv_heads, 1, page_width)
        # For each sequence, its pages in each layer, and the zeros that follow them.
        self._pages = [
            (own.pages[:, :, : own.depth].unbind(), zeros.expand(-1, depth - own.depth, -1)) for own in group
        ]
        self.rows: Sequence[int | None] = [
            row for own in group for row in own.rows + [None] * (most_rows - len(own.rows))
        ]
        """For each row of the result, that of the batch, or None if it is padding."""
        slots = [
            n * depth + page
            for n, own in enumerate(group)
            for run in own.runs
            for page in range(run.first, run.end)
        ]
        self._slots = torch.tensor(slots, device=device)
        self._new_rows = torch.tensor([row for own in group for row in own.rows], device=device)
        self._query_rows = torch.tensor([row or 0 for row in self.rows], device=device).view(len(group), -1)
        self._seen = torch.from_numpy(np.stack([_seen(own, most_rows, depth) for own in group])).to(device)
        self._held: dict[int, Tensor] = {}

    def __call__(self, layer: int, queries: Tensor, new_pages: Tensor) -> Partial:
        """As `InPlace`."""
        pages = torch.cat([part for layers, zeros in self._pages for part in (layers[layer], zeros)], dim=1)
        pages[:, self._slots] = self._held[layer] = new_pages[:, self._new_rows]
        by_sequence = pages.unflatten(1, (len(self._group), -1)).transpose(0, 1)
        return attend_masked(queries[self._query_rows], by_sequence, self._seen)

    def store(self) -> None:
        """One write for each run, of all the layers that it has been through."""
        layers = torch.tensor(list(self._held), device=self._slots.device)
        runs = [(own.pages, run) for own in self._group for run in own.runs]
        held = torch.stack(list(self._held.values())).split([len(run.rows) for _, run in runs], dim=2)
        for (pages, run), new_pages in zip(runs, held, strict=True):
            pages[layers, :, run.first : run.end] = new_pages


def in_place(sequences: Sequence[Own]) -> list[InPlace]:
    return [InPlace(own.pages, run) for own in sequences for run in own.runs]


def gathering(heads: Heads, sequences: Sequence[Own]) -> list[InPlace | Gathered]:
    """As few groups as `GATHERING_BYTES` allows. A lone run, and a long prompt, gain nothing by a copy."""
    groups: list[list[Own]] = []
    left: list[Own] = []
    held_bytes = 0
    for own in sorted(sequences, key=lambda own: (len(own.rows), own.depth)):
        layers, kv_heads, _, page_width = own.pages.shape
        held_bytes += len(own.rows) * layers * kv_heads * page_width * own.pages.itemsize
        if held_bytes > _MOST_HELD_BYTES or not _fits(heads, [own]):
            left.append(own)
        elif groups and _fits(heads, [*groups[-1], own]):
            groups[-1].append(own)
        else:
            groups.append([own])
    parts: list[InPlace | Gathered] = [*in_place(left)]
    for group in groups:
        parts += [Gathered(group)] if group[1:] or group[0].runs[1:] else in_place(group)
    return parts


def _fits(heads: Heads, group: Sequence[Own]) -> bool:
    """A mask is charged as float32 for every head, which also bounds the work that padding wastes."""
    rows, depth = _padded_size(group)
    vectors = (2 * heads.keys * depth + 4 * heads.queries * rows) * heads.width * group[0].pages.itemsize
    return len(group) * (vectors + 4 * heads.queries * rows * depth) <= _MOST_GATHERED_BYTES


def _padded_size(group: Sequence[Own]) -> tuple[int, int]:
    """The rows and the positions that each of them is given."""
    depth = max(own.depth for own in group)
    return max(len(own.rows) for own in group), depth + -depth % _BUCKET_POSITIONS


def _seen(own: Own, rows: int, depth: int) -> NDArray[np.bool_]:
    seen, row = np.zeros((rows, depth), dtype=np.bool_), 0
    seen[:, 0] = True  # as every real row does, so that the padding's softmax is of something
    for run in own.runs:
        block = seen[row : (row := row + len(run.rows))]
        block[:, : run.first] = True
        block[:, run.first : run.end] = np.tri(len(block)) if run.ancestry is None else run.ancestry
    return seen
