"""Download a model into the hub's cache, going on from wherever an earlier attempt stopped.

huggingface_hub throws away a file that it has not finished, which for one shard is gigabytes. So large files
are fetched here, to where it keeps them. It then finds them there, and does the rest.
"""

import errno
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from filelock import FileLock, Timeout
from huggingface_hub import HfApi, RepoFile, constants, get_session, hf_hub_url, snapshot_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import (
    build_hf_headers,
    disable_progress_bars,
    filter_repo_objects,
    hf_raise_for_status,
)

from models.errors import DownloadError, ModelError

# Safetensors only: pickled weights and remote code can run anything.
WANTED = ["*.json", "*.jinja", "*.model", "*.safetensors", "*.txt"]
UNWANTED = ["onnx/*", "openvino/*", "original/*", "runs/*", "consolidated*"]

_REFUSALS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
# The library is often on the same disk, and must go on taking uploads.
_SPARE_DISK_BYTES = 200e6
_LOCK_POLL_S = 0.5


@dataclass(frozen=True)
class _Blob:
    """A large file, which the cache keeps under its SHA-256."""

    url: str
    size_bytes: int
    path: Path
    link: Path
    """Its name in the snapshot. Where links cannot be made, that is the file itself."""
    lock: Path

    @property
    def partial(self) -> Path:
        return self.path.with_suffix(".incomplete")

    @property
    def is_whole(self) -> bool:
        return self.path.exists() or self.link.exists()

    @property
    def held_bytes(self) -> int:
        with suppress(FileNotFoundError):
            return self.size_bytes if self.is_whole else self.partial.stat().st_size
        return 0


class Download:
    """Its methods raise `DownloadError` for a fault that may pass, and `ModelError` for any other."""

    def __init__(self, name: str) -> None:
        """It asks the hub what the model's files are, and fetches none of them yet."""
        self.name = name
        self._cache = Path(constants.HF_HUB_CACHE).expanduser()
        with self._explained():
            revision = HfApi().repo_info(name).sha or constants.DEFAULT_REVISION
            tree = HfApi().list_repo_tree(name, recursive=True, revision=revision)
            files = [entry for entry in tree if isinstance(entry, RepoFile)]
        folder = repo_folder_name(repo_id=name, repo_type="model")
        self._blobs = [
            _Blob(
                hf_hub_url(name, file.path, revision=revision),
                file.size,
                self._cache / folder / "blobs" / file.lfs.sha256,
                self._cache / folder / "snapshots" / revision / file.path,
                self._cache / ".locks" / folder / f"{file.lfs.sha256}.lock",
            )
            for file in filter_repo_objects(
                files, allow_patterns=WANTED, ignore_patterns=UNWANTED, key=lambda file: file.path
            )
            if file.lfs and file.lfs.sha256.isalnum()
        ]
        self.size_bytes = sum(blob.size_bytes for blob in self._blobs)
        """Of its large files, which are nearly all of it."""

    @property
    def held_bytes(self) -> int:
        return sum(blob.held_bytes for blob in self._blobs)

    def run(self, on_progress: Callable[[], object]) -> Path:
        """Returns the snapshot's folder. `on_progress` is called whenever `held_bytes` may have changed."""
        with self._explained():
            self._cache.mkdir(parents=True, exist_ok=True)
            missing_bytes = self.size_bytes - self.held_bytes
            if missing_bytes and shutil.disk_usage(self._cache).free < missing_bytes + _SPARE_DISK_BYTES:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            for blob in self._blobs:
                with _alone(blob, on_progress):
                    if not blob.is_whole:
                        _complete(blob, on_progress)
            with disable_progress_bars():
                return Path(snapshot_download(self.name, allow_patterns=WANTED, ignore_patterns=UNWANTED))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            code = error.errno if isinstance(error, OSError) else None
            if code in (errno.ENOSPC, errno.EDQUOT):
                needed_gb = (self.size_bytes - self.held_bytes + _SPARE_DISK_BYTES) / 1e9
                raise DownloadError(
                    f"The disk is too full for {self.name}, which needs {needed_gb:.1f} GB free in "
                    f"{self._cache}. Free some space, or set HF_HOME to a folder on another disk."
                ) from error
            if code in (errno.EACCES, errno.EROFS):
                raise ModelError(
                    f"{self.name} cannot be downloaded, as {self._cache} cannot be written to. "
                    "Mend that, or set HF_HOME to another folder."
                ) from error
            status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
            if status in _REFUSALS:
                cause = f"the hub answered {status} {HTTPStatus(status).phrase}"
            if status in _REFUSALS or isinstance(error, HFValidationError | OfflineModeIsEnabled):
                raise ModelError(
                    f"The model {self.name} is not a folder and could not be downloaded ({cause}). "
                    "Check the name, or give the folder that holds it. A gated model needs HF_TOKEN."
                ) from error
            raise DownloadError(
                f"The download of {self.name} broke off ({cause}). Check the network."
            ) from error


@contextmanager
def _alone(blob: _Blob, on_progress: Callable[[], object]) -> Iterator[None]:
    """A server and a worker may share a cache. One of them fetches a file, and the other watches it grow."""
    lock = FileLock(blob.lock, timeout=_LOCK_POLL_S)
    while not lock.is_locked:
        with suppress(Timeout):
            lock.acquire()
        on_progress()
    try:
        yield
    finally:
        lock.release()


def _complete(blob: _Blob, on_progress: Callable[[], object]) -> None:
    """A broken connection is made again at once, for as long as each one brings something."""
    blob.path.parent.mkdir(parents=True, exist_ok=True)
    while (held_bytes := blob.held_bytes) < blob.size_bytes:
        cause: Exception = ConnectionError("the hub sent nothing")
        try:
            _fetch_rest(blob, on_progress)
        except Exception as error:
            cause = error
        if blob.held_bytes <= held_bytes:
            raise cause
    with blob.partial.open("r+b") as file:
        os.fsync(file.fileno())
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if digest != blob.path.name:
        blob.partial.unlink()
        raise ConnectionError(f"{blob.link.name} arrived damaged")
    blob.partial.replace(blob.path)


def _fetch_rest(blob: _Blob, on_progress: Callable[[], object]) -> None:
    headers = build_hf_headers() | {"Range": f"bytes={blob.held_bytes}-", "Accept-Encoding": "identity"}
    with get_session().stream(
        "GET", blob.url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT, follow_redirects=True
    ) as response:
        hf_raise_for_status(response)
        # A mirror may ignore the range, and send the whole file.
        with blob.partial.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                file.flush()
                on_progress()
