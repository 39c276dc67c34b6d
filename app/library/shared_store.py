"""The files behind each book, in a bucket that several machines share. The data folder is a cache of it.

The layout is the data folder's, except that a stage's folder is one object: `<stage>-<recipe>.tar`.
"""

import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from app.library.bucket import Bucket
from app.library.kinds import BookFormat
from app.library.store import DRAFT, PASSWORD, FileStore, StoredFile, is_intact
from app.library.tables import Book, StageName


class SharedStore(FileStore):
    def __init__(self, data_dir: Path, bucket: Bucket) -> None:
        super().__init__(data_dir)
        self._bucket = bucket

    def holds(self, path: Path) -> bool:
        return self._bucket.holds(self._key(path))

    def find(self, path: Path) -> Path | None:
        return path if path.is_file() or self._bucket.get(self._key(path), path) else None

    def save_source(self, book_id: str, upload: BinaryIO, book_format: BookFormat) -> StoredFile:
        stored = super().save_source(book_id, upload, book_format)
        self._push(self.source(book_id, book_format))
        return stored

    def move_source(self, origin: Book, target: Book) -> None:
        super().move_source(origin, target)
        self._push(self.source(target.id, target.format))

    def password(self, book_id: str) -> str | None:
        """No machine keeps a copy, which the one that reads the book could not then remove."""
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, PASSWORD)
            return path.read_bytes().decode() if self._bucket.get(self._password_key(book_id), path) else None

    def save_password(self, book_id: str, password: str) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            (path := Path(scratch, PASSWORD)).touch(mode=0o600)
            path.write_bytes(password.encode())
            self._bucket.put(path, self._password_key(book_id))

    def forget_password(self, book_id: str) -> None:
        super().forget_password(book_id)
        self._bucket.delete(self._password_key(book_id))

    @contextmanager
    def reading(self, book_id: str) -> Iterator[Path]:
        workspace = self.workspace(book_id)
        held = {path: path.stat().st_mtime_ns for path in self._pull_folder(workspace)}
        try:
            yield workspace
        finally:
            for path in _files_in(workspace):
                if held.get(path) != path.stat().st_mtime_ns:
                    self._push(path)

    def intact(self, book_id: str, stage: StageName, recipe: str) -> Path | None:
        folder = self._derived(book_id, stage, recipe)
        if is_intact(folder):
            return folder
        with FileLock(self.folder(book_id) / "fetch.lock"):
            return folder if is_intact(folder) or self._pull_output(folder, stage) else None

    def copy_to(self, book: Book, other: FileStore) -> None:
        there = SharedStore(other.data_dir, self._bucket)
        there.find(there.source(book.id, book.format))
        if password := self.password(book.id):
            FileStore(other.data_dir).save_password(book.id, password)
        there._pull_folder(there.workspace(book.id))
        for stage in book.stages:
            if stage.recipe:
                there._pull_output(there._derived(book.id, stage.name, stage.recipe), stage.name)

    def copy_from(self, book: Book, other: FileStore) -> None:
        there = SharedStore(other.data_dir, self._bucket)
        single = [there.source(book.id, book.format), there.folder(book.id) / PASSWORD]
        for path in filter(Path.is_file, [*single, *_files_in(there.workspace(book.id))]):
            there._push(path)
        for stage in book.stages:
            if stage.recipe and (folder := other.intact(book.id, stage.name, stage.recipe)):
                there._push_output(folder)

    def remove(self, book_id: str) -> None:
        super().remove(book_id)
        self._bucket.delete(self._key(self.folder(book_id)))

    def _publish(self, draft: Path, stage: StageName, confirm: Callable[[], None]) -> None:
        # Listed before `confirm`, so that however late the rest happens, it removes nothing newer.
        folder = self._key(draft.parent)
        older = {key for key in self._bucket.keys(folder) if key.startswith(f"{folder}/{stage}-")}
        confirm()
        for key in older - {self._push_output(draft)}:
            self._bucket.delete(key)
        with FileLock(draft.parent / "fetch.lock"):
            super()._publish(draft, stage, confirm)

    def _key(self, path: Path) -> str:
        return path.relative_to(self.data_dir).as_posix()

    def _password_key(self, book_id: str) -> str:
        return self._key(self.folder(book_id) / PASSWORD)

    def _push(self, path: Path) -> None:
        self._bucket.put(path, self._key(path))

    def _pull_folder(self, folder: Path) -> list[Path]:
        paths = (self.data_dir / key for key in self._bucket.keys(self._key(folder)))
        return [path for path in paths if self.find(path)]

    def _push_output(self, folder: Path) -> str:
        key = f"{self._key(folder).removesuffix(DRAFT)}.tar"
        with tempfile.TemporaryDirectory() as scratch:
            with tarfile.open(packed := Path(scratch, "output.tar"), "w") as archive:
                for path in folder.iterdir():
                    archive.add(path, path.name)
            self._bucket.put(packed, key)
        return key

    def _pull_output(self, folder: Path, stage: StageName) -> bool:
        """Returns whether the bucket holds it, as it was written."""
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, suffix=DRAFT) as scratch:
            packed, unpacked = Path(scratch, "output.tar"), Path(scratch, "output")
            if self._bucket.get(f"{self._key(folder)}.tar", packed):
                with suppress(tarfile.TarError), tarfile.open(packed, "r:") as archive:
                    archive.extractall(unpacked, filter="data")
            if not is_intact(unpacked):
                return False
            for old in folder.parent.glob(f"{stage}-*"):
                if not old.name.endswith(DRAFT):
                    shutil.rmtree(old)
            unpacked.rename(folder)
        return True


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(DRAFT)]
