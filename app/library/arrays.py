"""A stage's vectors on disk: half precision, memory-mapped, and resumable while being written."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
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


@dataclass(frozen=True)
class PagedVectors:
    """Vectors made page by page, so that any run of pages is a run of rows."""

    rows: NDArray[np.float16]
    starts: list[int]
    """Each page's first row, and then the number of rows."""

    @classmethod
    def read(cls, folder: Path, name: str) -> "PagedVectors":
        starts = json.loads((folder / f"{name}.json").read_text())
        return cls(read_vectors(folder, starts[-1], name), starts)

    @staticmethod
    def write_starts(folder: Path, name: str, rows_of_each_page: Iterable[int]) -> None:
        (folder / f"{name}.json").write_text(json.dumps(list(accumulate(rows_of_each_page, initial=0))))

    def rows_of(self, pages: range) -> range:
        return range(self.starts[pages.start - 1], self.starts[pages.stop - 1])

    @cached_property
    def in_pairs(self) -> "PagedVectors":
        """Half as many, each the mean of two neighbours on one page. A page's odd row stays as it is."""
        pages = [_means_of_pairs(self.rows[start:stop]) for start, stop in pairwise(self.starts)]
        return PagedVectors(np.concatenate(pages), list(accumulate(map(len, pages), initial=0)))


def _means_of_pairs(rows: NDArray[np.float16]) -> NDArray[np.float16]:
    means = rows[::2].astype(np.float32)
    means[: len(rows) // 2] = (means[: len(rows) // 2] + rows[1::2]) / 2
    return means.astype(np.float16)
