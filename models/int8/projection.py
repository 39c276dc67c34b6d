"""A linear layer whose weights are held, and whose products are formed, in int8."""

import ctypes
from enum import IntEnum

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from models.int8.library import BLOCK, Kernels
from models.memory import mapped_bytes


class Finish(IntEnum):
    PLAIN = 0
    GELU = 1
    GATED = 2
    """The first half of the outputs, through SiLU, multiplies the second."""


class _Projection(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in ("inputs", "outputs", "finish", "signed")),
        ("epsilon", ctypes.c_double),
        *((name, ctypes.c_void_p) for name in ("gains", "biases", "panels", "units", "offsets")),
        ("narrow", ctypes.c_int64),
    )


class Int8Projection:
    """Safe to share between threads. It keeps no reference to the weights that it was made from."""

    def __init__(
        self,
        kernels: Kernels,
        weight: Tensor,
        bias: Tensor | None = None,
        norm: tuple[Tensor, float] | None = None,
        finish: Finish = Finish.PLAIN,
        *,
        coarse: bool = False,
        narrow: bool = False,
    ) -> None:
        """`weight` is [outputs, inputs]. `norm` is the gains and epsilon of an RMS norm of the inputs.

        Without VNNI, `coarse` rounds the inputs to seven bits, which is quicker. Instead of that, `narrow`
        rounds the weights to six.
        """
        self._project = kernels.call.project
        weight, bias = weight.detach().float(), torch.zeros(len(weight)) if bias is None else bias.detach()
        self.inputs, self.outputs = weight.shape[1], len(weight) // (2 if finish == Finish.GATED else 1)
        if finish == Finish.GATED:
            weight, bias = _interleaved(weight), _interleaved(bias[:, None])[:, 0]
        weight = weight.contiguous()
        self._depth, columns = _whole_blocks(self.inputs), _whole_blocks(len(weight))
        gains, epsilon = (norm[0].detach().float().clone(), norm[1]) if norm else (None, 0.0)
        self._arrays = (
            gains,
            pad(bias.float(), (0, columns - len(bias))).clone(),
            mapped_bytes(columns * self._depth * (6 if narrow else 8) // 8),
            torch.zeros(columns, dtype=torch.float32),
            torch.zeros(columns, dtype=torch.int32),
        )
        addresses = (None if array is None else array.data_ptr() for array in self._arrays)
        outputs = 2 * self.outputs if finish == Finish.GATED else self.outputs
        signed = narrow or not coarse
        self._struct = _Projection(self.inputs, len(weight), finish, signed, epsilon, *addresses, narrow)
        kernels.call.pack(ctypes.byref(self._struct), weight.data_ptr(), torch.get_num_threads())
        self._struct.outputs = outputs

    def __call__(self, inputs: Tensor, add_to: Tensor | None = None) -> Tensor:
        """[rows, inputs] to [rows, outputs], in float32. `add_to` is changed in place, and returned."""
        rows = inputs.shape[0]
        outputs = torch.empty(rows, self.outputs, dtype=torch.float32) if add_to is None else add_to
        scratch = torch.empty(rows * (self._depth + 8), dtype=torch.uint8)
        self._project(
            ctypes.byref(self._struct),
            address(inputs, rows, self.inputs),
            rows,
            address(outputs, rows, self.outputs),
            add_to is not None,
            scratch.data_ptr(),
            torch.get_num_threads(),
        )
        return outputs


class Int8Linear(nn.Module):
    """Stands in for a `Linear` in a model that is otherwise left as it is."""

    def __init__(self, kernels: Kernels, linear: nn.Linear) -> None:
        super().__init__()
        self._projection = Int8Projection(kernels, linear.weight, linear.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1]).contiguous()
        return self._projection(rows).view(*inputs.shape[:-1], -1)


def address(matrix: Tensor, rows: int, width: int) -> int:
    """The kernels trust what they are given, so every matrix passes through here."""
    if matrix.shape != (rows, width) or matrix.dtype != torch.float32 or not matrix.is_contiguous():
        raise ValueError(f"expected contiguous float32 [{rows}, {width}], not {matrix.dtype} {matrix.shape}")
    return matrix.data_ptr()


def _whole_blocks(count: int) -> int:
    return count + -count % BLOCK


def _interleaved(rows: Tensor) -> Tensor:
    """From all gates and then all that they gate, to half a block of each in turn."""
    halves: Tensor = rows.unflatten(0, (2, -1))  # [2, outputs / 2, inputs]
    halves = pad(halves, (0, 0, 0, -halves.shape[1] % (BLOCK // 2)))
    halves = halves.unflatten(1, (-1, BLOCK // 2))
    return halves.transpose(0, 1).flatten(0, 2)
