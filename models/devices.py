"""Choose where tensors live, and at what precision."""

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from itertools import takewhile

import structlog
import torch

from models.errors import ModelError

log = structlog.get_logger()

# Their activations pass 65,504, the most that float16 holds, and every logit then comes out as NaN.
_OVERFLOW_IN_FLOAT16 = ("gemma2", "gemma3")
# MPS has one command buffer, which two threads at once corrupt.
_TURNS = {"mps": threading.RLock()}


def pick_device(wanted: str = "auto") -> torch.device:
    """`auto` prefers CUDA, then MPS, then the CPU. A named one that is absent or broken is an error."""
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
    """Around any work on the device, since some bear only one thread at a time."""
    return _TURNS.get(device.type) or nullcontext()


def decoder_dtype(device: torch.device, model_type: str = "") -> torch.dtype:
    """Half precision wherever the hardware has it, and the model can bear it."""
    if has_bfloat16(device):
        return torch.bfloat16
    too_narrow = device.type == "cpu" or model_type.startswith(_OVERFLOW_IN_FLOAT16)
    return torch.float32 if too_narrow else torch.float16


def has_bfloat16(device: torch.device) -> bool:
    """In its instructions. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _present() -> dict[str, int]:
    return {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}


def _by_preference() -> list[torch.device]:
    return [
        torch.device(f"{kind}:{index}" if index else kind)
        for kind, count in _present().items()
        for index in range(count)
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
