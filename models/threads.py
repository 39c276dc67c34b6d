"""Keep torch's CPU threads quick in a process that computes on several threads of its own.

OpenMP keeps a team of helpers for each thread that has ever computed. Once they outnumber the cores,
idle or not, GNU's runtime lets them sleep between operators, and waking them makes each step of
decoding half as slow again. So a thread dismisses its team when it has no more work.
"""

import ctypes
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

_SOFT_PAUSE = 1

_computing: list[int] = []  # threads
_computing_changed = threading.Condition()


def dismiss_helpers() -> None:
    """The calling thread's team comes back when it next computes. Other runtimes need nothing."""
    if runtime := _gnu_openmp():
        runtime.omp_pause_resource_all(_SOFT_PAUSE)


@contextmanager
def briefly_computing() -> Iterator[None]:
    with _computing_changed:
        _computing.append(threading.get_ident())
    try:
        yield
    finally:
        dismiss_helpers()
        with _computing_changed:
            _computing.remove(threading.get_ident())
            _computing_changed.notify_all()


def give_way(most_s: float) -> None:
    """Wait while others are `briefly_computing`. Two teams on the same cores take longer than in turn."""
    with _computing_changed:
        _computing_changed.wait_for(lambda: not _computing, most_s)


@cache
def _gnu_openmp() -> ctypes.CDLL | None:
    with suppress(AttributeError, OSError):
        runtime = ctypes.CDLL("libgomp.so.1", mode=os.RTLD_NOLOAD)
        return runtime if hasattr(runtime, "omp_pause_resource_all") else None
    return None
