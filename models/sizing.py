"""How much memory a decoder needs, how much a device has, and what is left for the KV cache.

It is all arithmetic on totals, never on what happens to be free, so that each start comes to the same answer.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import torch

from models.devices import decoder_dtype
from models.int8.library import Kernels, native_kernels
from models.precision import INTEGER_PRECISIONS, Precision

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUP = Path("/proc/self/cgroup")

# The search models, the checker, the decoder's table of words, and torch itself.
_BESIDE_INT8_WEIGHTS_BYTES = 1.8e9
_BESIDE_FLOAT_WEIGHTS_BYTES = 2.6e9
# Kept for the system, loaded books, and the process that reads an upload.
_LEAST_SPARE_BYTES = 1.5e9
_USUAL_SPARE_BYTES = 3e9
_LEAST_KV_BYTES = 0.6e9
_BRANCH_BYTES = 0.3e9
_WINDOW_HEADROOM = 1.15
_SHARE_OF_FREE_CUDA = 0.6


@dataclass(frozen=True)
class KvBudget:
    total_bytes: int
    branch_bytes: float = math.inf
    """The part that conversations and drafts may take. Without a limit, questions alone would fill it all."""


def needed_bytes(parameters: float, device: torch.device, precision: Precision) -> float:
    """The least memory on which a server with a decoder of this size runs."""
    return _loaded_bytes(parameters, device, precision) + _LEAST_KV_BYTES + _LEAST_SPARE_BYTES


def memory_bytes(device: torch.device) -> int:
    """All that a card has, or else the system's, within any limit on this process's control group."""
    if device.type == "cuda":
        return int(torch.cuda.get_device_properties(device).total_memory)
    return min([psutil.virtual_memory().total, *_cgroup_limits()])


def default_kv_budget(
    parameters: float, device: torch.device, precision: Precision, window_bytes: int
) -> KvBudget:
    """Call it once the weights are loaded, since on a card the budget is a share of what they leave.

    In the system's memory it is a quarter, or up to a third to hold `window_bytes`, if that much is left.
    """
    if device.type == "cuda":
        return KvBudget(int(_SHARE_OF_FREE_CUDA * torch.cuda.mem_get_info(device)[0]))
    memory = memory_bytes(device)
    wanted = min(max(memory // 4, int(_WINDOW_HEADROOM * window_bytes)), memory // 3)
    left = memory - _loaded_bytes(parameters, device, precision) - _USUAL_SPARE_BYTES
    return KvBudget(int(min(wanted, max(left, _LEAST_KV_BYTES))), _BRANCH_BYTES)


def _loaded_bytes(parameters: float, device: torch.device, precision: Precision) -> float:
    if precision in INTEGER_PRECISIONS and device.type == "cpu" and isinstance(native_kernels(), Kernels):
        return parameters + _BESIDE_INT8_WEIGHTS_BYTES
    dtype = torch.float32 if precision == "float32" else decoder_dtype(device)
    return parameters * dtype.itemsize + _BESIDE_FLOAT_WEIGHTS_BYTES


def _cgroup_limits() -> list[int]:
    """A container's is at the root. A service's is on its own group, or on one above that."""
    files, limits = [_CGROUPS / "memory.max", _CGROUPS / "memory" / "memory.limit_in_bytes"], []
    with suppress(OSError):
        own = Path(_OWN_CGROUP.read_text().rpartition("0::/")[2].strip())
        files += [_CGROUPS / group / "memory.max" for group in (own, *own.parents)]
    for file in files:
        with suppress(OSError, ValueError):  # There is no such file, or it says "max".
            limits.append(int(file.read_text()))
    return limits
