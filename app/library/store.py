"""The files behind each book, in the data folder. Each appears whole or not at all.

books/<id>/source.<format>        the upload
books/<id>/password               of an encrypted upload, only until it has been tried
books/<id>/reading/               what the reading process keeps: the cover, pictures, the work of OCR,
                                  and an encrypted upload's unlocked copy
books/<id>/<stage>-<recipe>/      derived, and rebuilt when missing, damaged or stale
"""

import hashlib
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from app.library.kinds import BookFormat
from app.library.tables import Book, StageName

PASSWORD = "password"
DRAFT = ".draft"

_BLOCK_BYTES = 1024 * 1024
_CHECKSUM = "checksum"


@dataclass(frozen=True)
class StoredFile:
    sha256: str
    size_bytes: int


class FileStore:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self.root = data_dir / "books"

    def folder(self, book_id: str) -> Path:
        return self.root / book_id

    def source(self, book_id: str, book_format: BookFormat = BookFormat.PDF) -> Path:
        """Where it belongs. `find` says whether it is there."""
        return self.folder(book_id) / f"source.{book_format}"

    def workspace(self, book_id: str) -> Path:
        return self.folder(book_id) / "reading"

    def holds(self, path: Path) -> bool:
        """`path` is a `source`, or a file in a `workspace`."""
        return path.is_file()

    def find(self, path: Path) -> Path | None:
        """The same path, ready to be read, if the store holds it."""
        return path if path.is_file() else None

    def save_source(self, book_id: str, upload: BinaryIO, book_format: BookFormat) -> StoredFile:
        """On disk when this returns. The file counts as present only once the book's row names it."""
        path, digest = self.source(book_id, book_format), hashlib.sha256()
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            while block := upload.read(_BLOCK_BYTES):
                digest.update(block)
                file.write(block)
        flush_to_disk(path, path.parent, self.root)
        return StoredFile(digest.hexdigest(), path.stat().st_size)

    def move_source(self, origin: Book, target: Book) -> None:
        path = self.source(target.id, target.format)
        path.parent.mkdir(exist_ok=True)
        self.source(origin.id, origin.format).replace(path)

    def password(self, book_id: str) -> str | None:
        path = self.folder(book_id) / PASSWORD
        return path.read_bytes().decode() if path.exists() else None

    def save_password(self, book_id: str, password: str) -> None:
        path = self.folder(book_id) / PASSWORD
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_bytes(password.encode())

    def forget_password(self, book_id: str) -> None:
        (self.folder(book_id) / PASSWORD).unlink(missing_ok=True)

    def lock(self, book_id: str, name: str) -> FileLock:
        """A lock that does not wait, and that the system lets go if its holder dies."""
        return FileLock(self.folder(book_id) / f"{name}.lock", blocking=False)

    @contextmanager
    def reading(self, book_id: str) -> Iterator[Path]:
        """Yield the workspace as the last reading left it. What is added is kept, however the block ends."""
        yield self.workspace(book_id)

    @contextmanager
    def building(
        self, book_id: str, stage: StageName, recipe: str, confirm: Callable[[], None]
    ) -> Iterator[Path]:
        """Yield a draft folder, and publish it if the block ends well, in place of the stage's others.

        An interrupted draft is kept, so that the next attempt can go on from it. `confirm` is called
        last of all, and raises if the work is no longer the caller's to publish.
        """
        final = self._derived(book_id, stage, recipe)
        draft = final.with_name(final.name + DRAFT)
        draft.mkdir(exist_ok=True)
        yield draft
        (draft / _CHECKSUM).write_bytes(_checksum(draft))
        self._publish(draft, stage, confirm)

    def intact(self, book_id: str, stage: StageName, recipe: str) -> Path | None:
        """The stage's folder, if it is there and as it was written."""
        folder = self._derived(book_id, stage, recipe)
        return folder if is_intact(folder) else None

    def copy_to(self, book: Book, other: "FileStore") -> None:
        """Whatever is held for the book, into another data folder."""
        _copy_folder(self.folder(book.id), other.folder(book.id))

    def copy_from(self, book: Book, other: "FileStore") -> None:
        _copy_folder(other.folder(book.id), self.folder(book.id))

    def remove(self, book_id: str) -> None:
        shutil.rmtree(self.folder(book_id), ignore_errors=True)

    def _derived(self, book_id: str, stage: StageName, recipe: str) -> Path:
        return self.folder(book_id) / f"{stage}-{recipe}"

    def _publish(self, draft: Path, stage: StageName, confirm: Callable[[], None]) -> None:
        confirm()
        for old in draft.parent.glob(f"{stage}-*"):
            if old != draft:
                shutil.rmtree(old)
        draft.rename(draft.with_name(draft.name.removesuffix(DRAFT)))


def is_intact(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def flush_to_disk(*paths: Path) -> None:
    """A new file outlasts a power cut only if its folder is flushed too.

    Windows flushes only a file that is open for writing, and cannot open a folder.
    """
    windows = sys.platform == "win32"
    for path in (path for path in paths if not (windows and path.is_dir())):
        descriptor = os.open(path, os.O_RDWR if windows else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _checksum(folder: Path) -> bytes:
    crc = 0
    for path in sorted(folder.iterdir()):
        if path.name != _CHECKSUM:
            with path.open("rb") as file:
                while block := file.read(_BLOCK_BYTES):
                    crc = zlib.crc32(block, crc)
    return b"%08x" % crc


def _copy_folder(origin: Path, target: Path) -> None:
    """A file that a worker replaces meanwhile is left out. Its checksum then has it made again."""
    if origin == target:
        return
    for folder, subfolders, names in os.walk(origin):
        subfolders[:] = [name for name in subfolders if not name.endswith(DRAFT)]
        (into := target / Path(folder).relative_to(origin)).mkdir(parents=True, exist_ok=True)
        for name in (name for name in names if not name.endswith((DRAFT, ".lock"))):
            try:
                shutil.copy(Path(folder, name), into / name)
            except FileNotFoundError:
                continue
            flush_to_disk(into / name, into)
