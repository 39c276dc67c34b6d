"""Keys and values in a form that every arithmetic can splice, so that a GPU may read a book for a CPU.

A record is one KV head at one position: the key's unit and the value's as float32, then the key's bytes and
the value's as int8. Each vector is padded to whole blocks and put through their Hadamard transform before it
is rounded, as in the int8 kernels. A key keeps the rotary embedding of the position at which it was read.
"""

import math
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import pad

from models.int8.library import BLOCK

UNITS_BYTES = 8
_LIMIT = 127
_LEAST_PEAK = 1e-10


def record_bytes(width: int) -> int:
    return UNITS_BYTES + 2 * (width + -width % BLOCK)


def encoded(vectors: Tensor) -> Tensor:
    """[..., key and value, width] to uint8 [..., record_bytes]."""
    mixed = _hadamard(pad(vectors.float(), (0, -vectors.shape[-1] % BLOCK)))
    units = mixed.abs().amax(-1).clamp(min=_LEAST_PEAK) / _LIMIT
    rounded = (mixed / units[..., None]).round().to(torch.int8).flatten(-2)
    return torch.cat([units.contiguous().view(torch.uint8), rounded.view(torch.uint8)], dim=-1)


def decoded(records: Tensor, width: int) -> Tensor:
    """The inverse of `encoded`, in float32."""
    units = records[..., :UNITS_BYTES].contiguous().view(torch.float32)
    rounded = records[..., UNITS_BYTES:].view(torch.int8).unflatten(-1, (2, -1))
    return _hadamard(rounded * units[..., None]).narrow(-1, 0, width)


def _hadamard(vectors: Tensor) -> Tensor:
    """It is its own inverse."""
    return (vectors.reshape(-1, BLOCK) @ _matrix(vectors.device)).view(vectors.shape)


@cache
def _matrix(device: torch.device) -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return (matrix / math.sqrt(BLOCK)).to(device)
