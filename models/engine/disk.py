"""Prefixes that have been read, kept on disk so that they need never be read again.

A file is a state's bytes and then a checksum of its name and those bytes. It appears whole or not at all.
Nothing that goes wrong here is an error to the caller: the prefix is then simply computed.
"""

import hashlib
import os
import threading
import time
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import structlog
from torch import Tensor
from xxhash import xxh3_128

from models.memory import mapped_bytes

log = structlog.get_logger()

_CHECKSUM_BYTES = 16
_READ_BYTES = 1 << 20  # small enough to be checked while it is still in the processor's cache
_ABANDONED_DRAFT_S = 3600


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
        self._writer.submit(self._make_room, 0)

    @property
    def used_bytes(self) -> int:
        return sum(status.st_size for _, status in self._files())

    def holds(self, key: str) -> bool:
        return os.path.exists(self._path(key))  # noqa: PTH110  (unlike Path's, it never raises)

    def mark_used(self, key: str) -> None:
        with suppress(OSError):
            os.utime(self._path(key))

    def load(self, key: str) -> Future[Tensor | None]:
        """What was saved, or None if it has gone or is damaged."""
        return self._readers.submit(self._read, self._path(key))

    def save(self, key: str, dump: Callable[[], Tensor]) -> None:
        """`dump` is called later, on another thread."""
        if self.budget_bytes:
            with self._lock:
                self._unsaved.add(key)
            self._writer.submit(self._write, key, dump)

    def forget(self, owner: str) -> None:
        """Its saves that are under way are dropped too."""
        with self._lock:
            self._unsaved = {key for key in self._unsaved if not key.startswith(f"{owner}/")}
            for path in self._folder.glob(f"{_digest(owner)}-*.kv"):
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
        return self._folder / f"{_digest(key.rpartition('/')[0])}-{_digest(f'{self._made_by} {key}')}.kv"

    def _read(self, path: Path) -> Tensor | None:
        try:
            with path.open("rb", buffering=0) as file:
                dumped = mapped_bytes(max(0, os.fstat(file.fileno()).st_size - _CHECKSUM_BYTES))
                view, checksum = dumped.numpy().data, xxh3_128(path.name.encode())
                while count := file.readinto(view[:_READ_BYTES]):
                    checksum.update(view[:count])
                    view = view[count:]
                if file.read() == checksum.digest():
                    return dumped
            log.warning("a saved prefix is damaged, and will be made again", file=path.name)
            path.unlink(missing_ok=True)
        except OSError as error:
            log.warning("a saved prefix could not be read", cause=str(error))
        return None

    def _write(self, key: str, dump: Callable[[], Tensor]) -> None:
        path = self._path(key)
        draft = path.with_suffix(f".{uuid.uuid4().hex}.draft")
        try:
            data = dump().numpy().data
            if key not in self._unsaved or not self._make_room(len(data) + _CHECKSUM_BYTES):
                return
            checksum = xxh3_128(path.name.encode())
            checksum.update(data)
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # No fsync: what a power cut leaves half written fails its checksum.
            with draft.open("wb") as file:
                file.writelines([data, checksum.digest()])
            with self._lock:
                if key in self._unsaved:
                    draft.replace(path)
        except Exception as error:
            log.warning("a prefix could not be saved", cause=str(error))
        finally:
            with self._lock, suppress(OSError):
                self._unsaved.discard(key)
                draft.unlink(missing_ok=True)

    def _make_room(self, size_bytes: int) -> bool:
        """Delete the least recently used files, unless even an empty folder would be too small."""
        if size_bytes > self.budget_bytes:
            return False
        kept_bytes = size_bytes
        for path, status in sorted(self._files(), key=lambda file: -file[1].st_mtime_ns):
            kept_bytes += status.st_size
            abandoned = path.suffix == ".draft" and status.st_mtime < time.time() - _ABANDONED_DRAFT_S
            if abandoned or kept_bytes > self.budget_bytes:
                path.unlink(missing_ok=True)
        return True

    def _files(self) -> list[tuple[Path, os.stat_result]]:
        found = []
        for path in [*self._folder.glob("*.kv"), *self._folder.glob("*.draft")]:
            with suppress(OSError):
                found.append((path, path.stat()))
        return found


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
