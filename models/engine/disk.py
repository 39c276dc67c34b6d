"""KV that has been read, kept on disk so that it need never be read again.

A file is rows of bytes, each followed by a checksum of itself, its place and the file's name, so that some
rows can be loaded without the rest. It appears whole or not at all. Nothing that goes wrong here is an error
to the caller: what is missing is then simply computed.
"""

import hashlib
import os
import shutil
import threading
import time
import uuid
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import structlog
from torch import Tensor
from xxhash import xxh3_128

from models.memory import mapped_bytes

log = structlog.get_logger()

CHECKSUM_BYTES = 16
_READ_BYTES = 1 << 20  # small enough to be checked while it is still in the processor's cache
_ABANDONED_DRAFT_S = 3600
# Left free on the disk, whatever the budget: so many bytes, or this share of a small one.
_SPARE_BYTES, _SPARE_SHARE = 2 << 30, 0.2


class DiskTier:
    """Safe to share between threads, and its folder between processes. A key is `owner/name`."""

    def __init__(self, folder: Path, budget_bytes: int, made_by: str) -> None:
        """`made_by` names the model and its arithmetic. Files made by another are never used, and age out."""
        self._folder, self.budget_bytes, self._made_by = folder, budget_bytes, made_by
        # Apart, so that a learner's load never waits behind a save.
        self._readers = ThreadPoolExecutor(2, "kv-load")
        self._writer = ThreadPoolExecutor(1, "kv-save")
        self._lock = threading.Lock()
        self._unsaved: set[str] = set()
        self.trim()

    @property
    def used_bytes(self) -> int:
        return sum(status.st_size for _, status in self._files())

    def holds(self, key: str) -> bool:
        return os.path.exists(self._path(key))  # noqa: PTH110  (unlike Path's, it never raises)

    def mark_used(self, key: str) -> None:
        with suppress(OSError):
            os.utime(self._path(key))

    def load(self, key: str) -> Future[Tensor | None]:
        """What was saved as one row, or None if it has gone or is damaged."""
        return self._readers.submit(self._read_whole, self._path(key))

    def load_rows(
        self, key: str, rows: range, row_bytes: int, then: Callable[[Tensor], Tensor]
    ) -> Future[Tensor | None]:
        """As `load`. `then` is given the [rows, row_bytes], on the thread that has read them."""

        def load() -> Tensor | None:
            self.mark_used(key)
            found = self._read(self._path(key), rows, row_bytes)
            return None if found is None else then(found)

        return self._readers.submit(load)

    def has_room(self, size_bytes: int, sparing: Collection[str] | None) -> bool:
        """Whether so much fits with none of its files of these owners lost. With None, no file at all."""
        files, names = self._files(), tuple(map(self._stem, sparing or ()))
        spared = (status.st_size for path, status in files if sparing is None or path.name.startswith(names))
        return sum(spared) + size_bytes <= self._limit(files)

    def mark_all_used(self, owner: str) -> None:
        for path in self._folder.glob(f"{self._stem(owner)}-*.kv"):
            with suppress(OSError):
                os.utime(path)

    def trim(self) -> None:
        """Give way to whatever else has been filling the disk."""
        self._writer.submit(self._make_room, 0)

    def save(self, key: str, dump: Callable[[], Tensor]) -> None:
        """`dump` is called later, on another thread. It gives uint8 [rows, bytes], or [bytes] for one row."""
        if self.budget_bytes:
            with self._lock:
                self._unsaved.add(key)
            self._writer.submit(self._write, key, dump)

    def forget(self, owner: str, *, whoever_made_it: bool = True) -> None:
        """Its saves that are under way are dropped too."""
        stem = _digest(owner) if whoever_made_it else self._stem(owner)
        with self._lock:
            self._unsaved = {key for key in self._unsaved if not key.startswith(f"{owner}/")}
            for path in self._folder.glob(f"{stem}-*.kv"):
                path.unlink(missing_ok=True)

    def drop(self, keys: Iterable[str], once_held: str) -> None:
        """After the saves asked for so far, and only if those have brought `once_held`."""

        def drop() -> None:
            for key in keys if self.holds(once_held) else ():
                with suppress(OSError):
                    self._path(key).unlink()

        self._writer.submit(drop)

    def flush(self) -> None:
        """Wait for the saves asked for so far."""
        self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self._readers.shutdown()
        self._writer.shutdown()

    def _path(self, key: str) -> Path:
        return self._folder / f"{self._stem(key.rpartition('/')[0])}-{_digest(key)}.kv"

    def _stem(self, owner: str) -> str:
        return f"{_digest(owner)}-{_digest(self._made_by)}"

    def _read_whole(self, path: Path) -> Tensor | None:
        with suppress(OSError):
            found = self._read(path, range(1), max(0, path.stat().st_size - CHECKSUM_BYTES))
            return None if found is None else found[0]
        return None

    def _read(self, path: Path, rows: range, row_bytes: int) -> Tensor | None:
        try:
            with path.open("rb", buffering=0) as file:
                found = mapped_bytes(len(rows) * row_bytes).view(len(rows), row_bytes)
                file.seek(rows.start * (row_bytes + CHECKSUM_BYTES))
                for number, row in zip(rows, found.numpy(), strict=True):
                    view, checksum = row.data, _checksum_of(path, number)
                    while count := file.readinto(view[:_READ_BYTES]):
                        checksum.update(view[:count])
                        view = view[count:]
                    if file.read(CHECKSUM_BYTES) != checksum.digest():
                        break
                else:
                    return found
            log.warning("saved KV is damaged, and will be made again", file=path.name)
            path.unlink(missing_ok=True)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("saved KV could not be read", cause=str(error))
        return None

    def _write(self, key: str, dump: Callable[[], Tensor]) -> None:
        path = self._path(key)
        draft = path.with_suffix(f".{uuid.uuid4().hex}.draft")
        try:
            rows = np.atleast_2d(dump().numpy())
            if key not in self._unsaved or not self._make_room(rows.nbytes + len(rows) * CHECKSUM_BYTES):
                return
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # No fsync: what a power cut leaves half written fails its checksum.
            with draft.open("wb") as file:
                for number, row in enumerate(rows):
                    checksum = _checksum_of(path, number)
                    checksum.update(row.data)
                    file.writelines([row.data, checksum.digest()])
            with self._lock:
                if key in self._unsaved:
                    draft.replace(path)
        except Exception as error:
            log.warning("KV could not be saved", cause=str(error))
        finally:
            with self._lock, suppress(OSError):
                self._unsaved.discard(key)
                draft.unlink(missing_ok=True)

    def _make_room(self, size_bytes: int) -> bool:
        """Delete the least recently used files, unless even an empty folder would be too small."""
        files = self._files()
        if size_bytes > (limit := self._limit(files)):
            return False
        kept_bytes = size_bytes
        for path, status in sorted(files, key=lambda file: -file[1].st_mtime_ns):
            kept_bytes += status.st_size
            abandoned = path.suffix == ".draft" and status.st_mtime < time.time() - _ABANDONED_DRAFT_S
            if abandoned or kept_bytes > limit:
                path.unlink(missing_ok=True)
        return True

    def _limit(self, files: list[tuple[Path, os.stat_result]]) -> int:
        """The most that the folder may hold just now."""
        disk = shutil.disk_usage(next(filter(os.path.exists, (self._folder, *self._folder.parents))))
        available = disk.free + sum(status.st_size for _, status in files)
        return max(0, min(self.budget_bytes, available - int(min(_SPARE_BYTES, _SPARE_SHARE * disk.total))))

    def _files(self) -> list[tuple[Path, os.stat_result]]:
        found = []
        for path in [*self._folder.glob("*.kv"), *self._folder.glob("*.draft")]:
            with suppress(OSError):
                found.append((path, path.stat()))
        return found


def _checksum_of(path: Path, row: int) -> xxh3_128:
    """Still to be given the row's bytes."""
    return xxh3_128(path.name.encode(), seed=row)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
