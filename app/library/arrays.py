"""A stage's vectors on disk: half precision, memory-mapped, and resumable while being written."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

_USUAL_NAME = "vectors"


def write_vectors(
    folder: Path,
    items: Sequence[T],
    encode: Callable[[Sequence[T]], NDArray[np.floating[Any]]],
    *,
    width: int,
    batch_size: int,
    report: Callable[[float], None],
    name: str = _USUAL_NAME,
) -> None:
    """Write one row for each item, going on after whatever whole rows the folder already holds."""
    row_bytes = width * np.dtype(np.float16).itemsize
    with (folder / f"{name}.f16").open("ab") as file:
        done = file.tell() // row_bytes
        file.truncate(done * row_bytes)
        for start in range(done, len(items), batch_size):
            batch = items[start : start + batch_size]
            file.write(encode(batch).astype("<f2").tobytes())
            file.flush()
            # After a power cut, a file can be longer than what reached the disk.
            os.fsync(file.fileno())
            report((start + len(batch)) / len(items))


def read_vectors(folder: Path, rows: int, name: str = _USUAL_NAME) -> NDArray[np.float16]:
    """[rows, width]"""
    return np.memmap(folder / f"{name}.f16", dtype="<f2", mode="r").reshape(rows, -1)
