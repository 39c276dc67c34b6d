"""The KV of a book's runs on disk, a row for each token, from which any of its sentences can be loaded."""

from concurrent.futures import Future

import numpy as np
from torch import Tensor

from models.engine.disk import CHECKSUM_BYTES, DiskTier

FORMAT = "records 1"
"""Changes whenever a stored row comes to mean something else."""


class RunStore:
    """Safe to share between threads."""

    def __init__(self, disk: DiskTier, record_shape: tuple[int, int, int]) -> None:
        self.disk, self._shape = disk, record_shape
        self.bytes_per_token = int(np.prod(record_shape))

    def file_bytes(self, tokens: int) -> int:
        return tokens * (self.bytes_per_token + CHECKSUM_BYTES)

    def save(self, key: str, records: Tensor) -> bool:
        """Waits for the disk, and returns whether the run is there."""
        self.disk.save(key, lambda: records.flatten(1))
        self.disk.flush()
        return self.disk.holds(key)

    def load(self, key: str, tokens: range) -> Future[Tensor | None]:
        return self.disk.load_rows(
            key, tokens, self.bytes_per_token, lambda rows: rows.view(-1, *self._shape)
        )
