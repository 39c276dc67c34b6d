"""Foretell how a machine would run the thorough decoder, without downloading it."""

import time
from dataclasses import dataclass
from functools import partial

import torch

from models.devices import decoder_dtype, system_memory_bytes
from models.int8.library import Kernels, native_kernels
from models.int8.projection import Int8Projection
from models.precision import Precision
from models.threads import briefly_computing

# Of the thorough decoder: one of its largest matrices, and the weights that a token of a prompt meets.
_MATRIX = (11008, 2048)
_LAYER_WEIGHTS = 2.8e9
_PROMPT_ROWS = 128
_TRIALS = 20  # the first few wait for threads and caches
# Attention and the steps between the matrices take the rest of the time.
_MATRIX_SHARE = 0.85


@dataclass(frozen=True)
class Forecast:
    memory_bytes: int
    """Of the device."""
    weight_bytes: float
    prompt_tokens_per_s: float


@briefly_computing()
@torch.inference_mode()
def forecast(device: torch.device, precision: Precision) -> Forecast:
    """It times one matrix product of the decoder's size, in the arithmetic that the decoder would use."""
    weight, rows = torch.randn(_MATRIX), torch.randn(_PROMPT_ROWS, _MATRIX[1])
    if precision == "auto" and device.type == "cpu" and isinstance(kernels := native_kernels(), Kernels):
        multiply, bytes_each = partial(Int8Projection(kernels, weight), rows), 1
    else:
        dtype = torch.float32 if precision == "float32" else decoder_dtype(device)
        multiply = partial(torch.matmul, rows.to(device, dtype), weight.to(device, dtype).T)
        bytes_each = dtype.itemsize

    def seconds() -> float:
        began = time.perf_counter()
        multiply()[0, 0].item()  # reading a result waits for the device
        return time.perf_counter() - began

    weights_per_s = _PROMPT_ROWS * weight.numel() / min(seconds() for _ in range(_TRIALS))
    memory = torch.cuda.mem_get_info(device)[1] if device.type == "cuda" else system_memory_bytes()
    return Forecast(memory, bytes_each * _LAYER_WEIGHTS, _MATRIX_SHARE * weights_per_s / _LAYER_WEIGHTS)
