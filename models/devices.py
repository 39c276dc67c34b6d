"""Choose where tensors live, and at what precision."""

import sys
import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from itertools import takewhile

import structlog
import torch

from models.errors import ModelError
from models.int8.library import Kernels, native_kernels

log = structlog.get_logger()

# MPS counts a tensor's elements in a signed 32-bit integer, and may abort the process on a larger one.
_MOST_ELEMENTS = {"mps": 2**31 - 1}
# MPS has one command buffer, which two threads at once corrupt.
_TURNS = {"mps": threading.RLock()}


def pick_device(wanted: str = "auto") -> torch.device:
    """`auto` prefers CUDA, then a CPU that has the int8 kernels, then MPS, then any CPU.

    A named one that is absent or broken is an error.
    """
    present = _present()
    if wanted == "auto":
        return next(device for device in _by_preference() if not _fault_of(device))
    kind, _, index = wanted.partition(":")
    if kind not in present or (index and not index.isdecimal()):
        raise ModelError(f"Unknown device '{wanted}'. Use auto, cpu, mps, cuda or cuda:N.")
    if int(index or 0) >= present[kind]:
        raise ModelError(
            f"The device '{wanted}' is not available to torch {torch.__version__} on this machine. "
            "Check the driver and the torch build, or use the device 'auto'."
        )
    if fault := _fault_of(device := torch.device(wanted)):
        raise ModelError(f"{fault} Or use the device 'auto'.")
    return device


def passed_over() -> list[str]:
    """Why `auto` does not use each device that it would prefer to the one that it picks."""
    return [str(fault) for fault in takewhile(bool, map(_fault_of, _by_preference()))]


def using(device: torch.device) -> AbstractContextManager[object]:
    """Around any work on the device: some bear only one thread, and torch answers for its current card."""
    if device.type == "cuda" and device.index:
        return torch.cuda.device(device.index)
    return _TURNS.get(device.type) or nullcontext()


def wait_for(device: torch.device) -> None:
    """Until it has done all that it was given."""
    if device.type != "cpu":
        torch.accelerator.synchronize(device)


def most_elements(device: torch.device) -> int:
    """In one tensor."""
    return _MOST_ELEMENTS.get(device.type, sys.maxsize)


def decoder_dtype(device: torch.device) -> torch.dtype:
    """Never float16: many models' activations overflow it, and nothing in their files tells which."""
    return torch.bfloat16 if device.type != "cpu" or has_bfloat16(device) else torch.float32


def has_bfloat16(device: torch.device) -> bool:
    """In its instructions. Emulated, it is slower than float32."""
    if device.type == "cuda":
        with using(device):
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def emulates_bfloat16(device: torch.device) -> bool:
    """Whether it is an older card, whose fast products and fused attention take only float16."""
    return device.type == "cuda" and not has_bfloat16(device)


def _present() -> dict[str, int]:
    return {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}


def _by_preference() -> list[torch.device]:
    """MPS compiles and keeps a graph for each length of text, and has not been measured against int8."""
    return [
        torch.device(f"{kind}:{index}" if index else kind)
        for kind, count in _present().items()
        for index in range(count)
        if kind != "mps" or not isinstance(native_kernels(), Kernels)
    ]


@cache
def _fault_of(device: torch.device) -> str | None:
    """A card is counted even if its driver is too old, or torch has no kernels for it. Only work shows."""
    try:
        with using(device):
            square = torch.ones(8, 8, device=device)
            (square @ square).softmax(dim=-1).sum().item()
    except (AssertionError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        log.warning("a device cannot be used", device=str(device), cause=cause)
        return (
            f"torch {torch.__version__} cannot compute on {device}: {cause}. "
            "Update the driver, or install a torch that is built for this card."
        )
    return None
