"""The KV of a book's runs on disk, a row for each token, from which any of its sentences can be loaded.

A row is the token's records, with each value cut to four bits. Keys keep their eight.
"""

import math
from concurrent.futures import Future

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from models.engine.disk import CHECKSUM_BYTES, DiskTier
from models.engine.records import UNITS_BYTES

FORMAT = "records 1, values of four bits"
"""Changes whenever a stored row comes to mean something else."""

# The Hadamard transform leaves values about normal. This step, in deviations, then loses the least.
_STEP = 0.35
_VALUE_UNIT = slice(UNITS_BYTES // 2, UNITS_BYTES)
# Four bits become the top of a byte, and stand for the middle of the sixteen bytes that begin so.
_BYTES_A_STEP, _MIDDLE = 16, 8


class RunStore:
    """Safe to share between threads."""

    def __init__(self, disk: DiskTier, record_shape: tuple[int, int, int]) -> None:
        self.disk = disk
        *self._heads, self._record_bytes = record_shape
        self._half = (self._record_bytes - UNITS_BYTES) // 4  # of a value
        self._row_bytes = math.prod(self._heads) * (self._record_bytes - self._half)

    def file_bytes(self, tokens: int) -> int:
        return tokens * (self._row_bytes + CHECKSUM_BYTES)

    def save(self, key: str, records: Tensor) -> bool:
        """Waits for the disk, and returns whether the run is there."""
        self.disk.save(
            key, lambda: torch.from_numpy(np.stack([self._narrowed(row) for row in records.numpy()]))
        )
        self.disk.flush()
        return self.disk.holds(key)

    def load(self, key: str, tokens: range) -> Future[Tensor | None]:
        return self.disk.load_rows(key, tokens, self._row_bytes, self._widened)

    # These two are in numpy, since torch would start a team of threads beside the engine's.

    def _narrowed(self, records: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """One token's. Each byte has a value from the first half on top, and one from the second below."""
        half, row = self._half, records[..., : -self._half].copy()
        values = records[..., -2 * half :].view(np.int8).astype(np.float32)
        steps = np.maximum(_STEP * np.sqrt(np.square(values).mean(-1, keepdims=True)), 1)
        fours = np.floor(values / steps).clip(-8, 7).astype(np.int8).view(np.uint8)
        row[..., -half:] = fours[..., :half] << 4 | fours[..., half:] & 15
        row[..., _VALUE_UNIT].view(np.float32)[:] *= steps / _BYTES_A_STEP
        return row.ravel()

    def _widened(self, rows: Tensor) -> Tensor:
        half, narrow = self._half, rows.numpy().reshape(len(rows), *self._heads, -1)
        pairs = np.ascontiguousarray(narrow[..., -half:])
        halves = [pairs & 0xF0 | _MIDDLE, pairs * _BYTES_A_STEP | _MIDDLE]
        return torch.from_numpy(np.concatenate([narrow[..., :-half], *halves], axis=-1))
