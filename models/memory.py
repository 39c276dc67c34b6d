"""Keep large tensors from staying in the process's memory after they have served."""

import ctypes
import mmap
from contextlib import suppress
from pathlib import Path

import torch

_MAPS = Path("/proc/self/maps")


def mapped_bytes(size: int) -> torch.Tensor:
    """Zeroed uint8 [size]. The allocator's own heap would keep a freed book's memory, in fragments."""
    region = mmap.mmap(-1, max(size, 1), access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # only Linux has these pages, and they only save time
        region.madvise(mmap.MADV_HUGEPAGE)
    return torch.frombuffer(region, dtype=torch.uint8)[:size]


def release_mapped(weight: torch.Tensor) -> None:
    """Give back the pages of a weight that is mapped from its file, and has never been written to.

    It stays valid, and is read again if it is used. Without this, all of a model's file would be resident
    beside the copy that is made of it. For any other tensor, and outside Linux, it does nothing.
    """
    with suppress(OSError):
        for line in _MAPS.read_bytes().splitlines():
            addresses, _, _, _, inode, *_ = line.split()
            start, stop = (int(address, 16) for address in addresses.split(b"-"))
            if int(inode) and start <= weight.data_ptr() and weight.data_ptr() + weight.nbytes <= stop:
                lead = weight.data_ptr() % mmap.PAGESIZE
                pages = ctypes.c_void_p(weight.data_ptr() - lead), ctypes.c_size_t(lead + weight.nbytes)
                ctypes.CDLL(None).madvise(*pages, mmap.MADV_DONTNEED)
