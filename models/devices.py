"""Choose where tensors live, at what precision, and how much memory the KV cache may take."""

from pathlib import Path

import psutil
import torch

from models.errors import ModelError

_CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")
_WINDOW_HEADROOM = 1.15


def pick_device(wanted: str = "auto") -> torch.device:
    """`auto` prefers CUDA, then MPS, then the CPU. A named device that is absent is an error."""
    present = {
        "cuda": torch.cuda.device_count(),
        "mps": int(torch.backends.mps.is_available()),
        "cpu": 1,
    }
    if wanted == "auto":
        return torch.device(next(kind for kind, count in present.items() if count))
    kind, _, index = wanted.partition(":")
    if kind not in present or (index and not index.isdecimal()):
        raise ModelError(f"Unknown device '{wanted}'. Use auto, cpu, mps, cuda or cuda:N.")
    if int(index or 0) >= present[kind]:
        raise ModelError(
            f"The device '{wanted}' is not available to torch {torch.__version__} on this machine. "
            "Check the driver and the torch build, or use the device 'auto'."
        )
    return torch.device(wanted)


def decoder_dtype(device: torch.device) -> torch.dtype:
    """Half precision wherever the hardware has it."""
    if has_bfloat16(device):
        return torch.bfloat16
    return torch.float32 if device.type == "cpu" else torch.float16


def has_bfloat16(device: torch.device) -> bool:
    """In its instructions. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def default_kv_budget_bytes(device: torch.device, window_bytes: int = 0) -> int:
    """Call this once the weights are loaded. It leaves room for activations and other models.

    In the system's memory it grows, within bounds, to hold `window_bytes` and some answers beside them.
    """
    if device.type == "cuda":
        free_bytes, _ = torch.cuda.mem_get_info(device)
        return int(free_bytes * 0.6)
    memory = system_memory_bytes()
    return min(max(memory // 4, int(_WINDOW_HEADROOM * window_bytes)), memory // 3)


def system_memory_bytes() -> int:
    total = psutil.virtual_memory().total
    limit = _CGROUP_LIMIT.read_text().strip() if _CGROUP_LIMIT.is_file() else "max"
    return min(total, int(limit)) if limit.isdecimal() else total
