"""The fused model's operations in int8, on an x86 or ARM processor."""

import ctypes
from collections.abc import Sequence

import torch
from torch import Tensor

from models.engine.fused.arithmetic import Attention, Heads, Kv, Norm, Projection
from models.engine.fused.floats import FloatArithmetic
from models.engine.records import record_bytes
from models.int8.library import BLOCK, Kernels
from models.int8.projection import Finish, Int8Projection, address


class _Sequence(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("shared", "own")),
        *((name, ctypes.c_int64) for name in ("shared_pages", "own_pages", "first_own_page")),
        *((name, ctypes.c_int64) for name in ("position", "first_row", "rows")),
        *((name, ctypes.c_int64) for name in ("first_unseen_page", "unseen_pages")),
        ("parents", ctypes.POINTER(ctypes.c_int64)),
    )


class _Pages(ctypes.Structure):
    _fields_ = (
        ("memory", ctypes.c_void_p),
        *((name, ctypes.c_int64) for name in ("layers", "kv_heads", "pages", "width")),
    )


class _Batch(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in ("heads", "kv_heads", "width")),
        ("rotary", ctypes.c_void_p),
        ("sequences", ctypes.POINTER(_Sequence)),
        *((name, ctypes.c_int64) for name in ("sequence_count", "rows", "spans")),
        ("scratch", ctypes.c_void_p),
    )


class Int8Arithmetic:
    device = torch.device("cpu")
    dtype = torch.float32
    page_tokens = BLOCK
    splices = True

    def __init__(self, kernels: Kernels, *, narrow: bool = False) -> None:
        """If `narrow`, the layers' weights have six bits."""
        self._kernels, self._narrow = kernels, narrow
        self.name = "int8" + " with six-bit weights" * narrow
        self.fingerprint = kernels.fingerprint + " narrow" * narrow

    def projection(
        self, weight: Tensor, bias: Tensor | None, norm: Norm | None = None, *, gated: bool = False
    ) -> Projection:
        finish = Finish.GATED if gated else Finish.PLAIN
        return Int8Projection(self._kernels, weight, bias, norm, finish, narrow=self._narrow)

    def page_bytes(self, width: int) -> int:
        return int(self._kernels.call.page_bytes(width))

    def scratch_bytes(self, heads: Heads, rows: int, depth: int) -> int:
        call = self._kernels.call
        described = _Batch(heads.queries, heads.keys, heads.width, rows=rows, spans=call.spans_in(depth))
        return int(call.scratch_bytes(ctypes.byref(described)))

    def attention(self, heads: Heads, rotary: Tensor, batch: Sequence[tuple[Kv, int]]) -> Attention:
        call, rows = self._kernels.call, 0
        sequences = (_Sequence * len(batch))()
        for n, (kv, count) in enumerate(batch):
            shared, own = kv.own if kv.shared is None else kv.shared, kv.own
            places = (shared.data_ptr(), own.data_ptr(), shared.shape[2], own.shape[2], kv.shared_pages)
            unseen = (kv.unseen.start // BLOCK, len(kv.unseen) // BLOCK)
            parents = _numbers(kv.parents) if kv.parents else None
            sequences[n] = _Sequence(*places, kv.tokens, rows, count, *unseen, parents)
            rows += count
        spans = call.spans_in(max(kv.tokens - len(kv.unseen) + count for kv, count in batch))
        shape = (heads.queries, heads.keys, heads.width)
        described = _Batch(
            *shape, address(rotary, len(rotary), heads.width), sequences, len(batch), rows, spans
        )
        scratch = torch.empty(call.scratch_bytes(ctypes.byref(described)), dtype=torch.uint8)

        def attend(layer: int, projected: Tensor) -> Tensor:
            described.scratch = scratch.data_ptr()
            outputs = torch.empty(rows, heads.queries * heads.width, dtype=torch.float32)
            inputs = address(projected, rows, (heads.queries + 2 * heads.keys) * heads.width)
            call.attend(ctypes.byref(described), layer, inputs, outputs.data_ptr(), torch.get_num_threads())
            return outputs

        return attend

    def cut(self, heads: Heads, pages: Tensor, positions: range) -> Tensor:
        records = torch.empty(len(positions), *pages.shape[:2], record_bytes(heads.width), dtype=torch.uint8)
        self._kernels.call.cut(
            _pages(heads, pages), positions.start, len(positions), records.data_ptr(), torch.get_num_threads()
        )
        return records

    def splice(self, heads: Heads, pages: Tensor, first: int, records: Tensor, rotary: Tensor) -> None:
        records, angles = records.contiguous(), address(rotary, len(pages), heads.width)
        self._kernels.call.splice(
            _pages(heads, pages), first, len(records), records.data_ptr(), angles, torch.get_num_threads()
        )

    def compact(self, heads: Heads, pages: Tensor, first: int, kept: Sequence[int]) -> None:
        self._kernels.call.compact(_pages(heads, pages), first, len(kept), _numbers(kept))


def _pages(heads: Heads, pages: Tensor) -> object:
    return ctypes.byref(_Pages(pages.data_ptr(), *pages.shape[:3], heads.width))


def _numbers(values: Sequence[int]) -> ctypes.Array[ctypes.c_int64]:
    return (ctypes.c_int64 * len(values))(*values)


class Int8Weights(FloatArithmetic):
    """Int8 projections with exact attention, for a model whose keys have a bias."""

    def __init__(self, kernels: Kernels) -> None:
        super().__init__(torch.device("cpu"), torch.float32, splices=False)
        self._int8 = Int8Arithmetic(kernels)
        self.name, self.fingerprint = "int8 with float32 attention", f"{kernels.fingerprint} float32"

    def projection(
        self, weight: Tensor, bias: Tensor | None, norm: Norm | None = None, *, gated: bool = False
    ) -> Projection:
        return self._int8.projection(weight, bias, norm, gated=gated)

    def attention(self, heads: Heads, rotary: Tensor, batch: Sequence[tuple[Kv, int]]) -> Attention:
        attend = super().attention(heads, rotary, batch)
        return lambda layer, projected: attend(layer, projected).contiguous()
