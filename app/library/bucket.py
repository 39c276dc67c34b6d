"""Whole files under an fsspec URL: a folder, or S3. Each appears whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import fsspec
import structlog
from fsspec.implementations.local import LocalFileSystem

from app.db import new_id, permissions
from app.errors import StorageError, missing_extra
from app.library.store import DRAFT, flush_to_disk
from app.runtime.outages import is_disk_full

log = structlog.get_logger()


class Bucket:
    """Keys are paths from its root, with slashes. Any fault but a full disk is raised as a `StorageError`."""

    def __init__(self, url: str) -> None:
        try:
            # Other processes write here too, so a listing is never reused.
            self._files, self._root = fsspec.url_to_fs(url, use_listings_cache=False)
        except ImportError as error:
            raise missing_extra("S3", "s3") from error
        self._is_folder = isinstance(self._files, LocalFileSystem)
        if self._is_folder:
            permissions.close_to_others(Path(self._at("books")))

    def holds(self, key: str) -> bool:
        """False only on the store's own word. The library's `isfile` takes any fault for an absence."""
        with _reaching():
            with suppress(FileNotFoundError):
                return bool(self._files.info(self._at(key))["type"] == "file")
            # A bucket that is gone, or a folder that is not mounted, also says that of every file.
            self._files.info(self._root if self._is_folder else self._root.partition("/")[0])
        return False

    def keys(self, folder: str) -> set[str]:
        with _reaching():
            found = self._files.find(self._at(folder))
        return {path.removeprefix(f"{self._root}/") for path in found if not path.endswith(DRAFT)}

    def put(self, path: Path, key: str) -> None:
        with _reaching():
            if self._is_folder:
                # Not before it is needed, or a disk that is not mounted would pass for an empty store.
                Path(self._root).mkdir(parents=True, exist_ok=True)
                permissions.make_private(Path(self._at("books")), is_folder=True)
                with _drafting(Path(self._at(key))) as draft:
                    self._files.put_file(str(path), str(draft))
                    draft.chmod(path.stat().st_mode)
            else:
                self._files.put_file(str(path), self._at(key))

    def get(self, key: str, path: Path) -> bool:
        """Returns whether there is such a file."""
        if not self.holds(key):
            return False
        with _reaching(), suppress(FileNotFoundError), _drafting(path) as draft:
            self._files.get_file(self._at(key), str(draft))
        return path.is_file()

    def delete(self, key: str) -> None:
        """A file, or a folder with all that is in it."""
        with _reaching(), suppress(FileNotFoundError):
            self._files.rm(self._at(key), recursive=True)
            # S3 answers a bulk delete with 200, and lists the keys that it kept in a part that is not read.
            if kept := self._files.find(self._at(key)):
                raise OSError(f"the store did not delete {kept[0]}")

    def _at(self, key: str) -> str:
        return f"{self._root}/{key}"


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each filesystem has errors of its own
        if is_disk_full(error):
            raise
        log.error("file store unavailable", cause=repr(error))
        raise StorageError("The file store is unavailable. `bookwarm doctor` shows the cause.") from error


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(new_id() + DRAFT)
    try:
        yield draft
        flush_to_disk(draft)
        draft.replace(path)
        flush_to_disk(path.parent)
    finally:
        draft.unlink(missing_ok=True)
