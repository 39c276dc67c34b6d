"""Keep a library's files from the machine's other users.

Bookwarm closes its own entries, and not the folder that it was given, which may be a mount point or hold
other people's things. What lies in a closed folder needs no care of its own.
"""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

import structlog

log = structlog.get_logger()

_FOLDERS = ("books", "kv", "adapters", "evals")


def make_data_folder(folder: Path) -> None:
    """Or mend one. Whatever writes there later finds its own folder closed already."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in _FOLDERS:
        make_private(folder / name, is_folder=True)


def make_database_file(file: Path) -> None:
    """SQLite gives a new journal the mode of its database."""
    make_private(file, is_folder=False)
    close_database_files(file)


def close_database_files(file: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        close_to_others(file.with_name(file.name + suffix))


def make_private(path: Path, *, is_folder: bool) -> None:
    """A new one is never open, even for a moment. An old file is not opened, which would drop its locks."""
    allowed = _allowed_in(path.parent)
    try:
        if is_folder:
            path.mkdir(mode=allowed)
        else:
            path.touch(mode=allowed & 0o666, exist_ok=False)
    except FileExistsError:
        close_to_others(path)
        return
    # Or a command run with sudo would lock the service out of it.
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):  # a network disk may not let root do so
            os.chown(path, (parent := path.parent.stat()).st_uid, parent.st_gid)


def close_to_others(path: Path) -> None:
    """If it exists. No permission is ever added."""
    try:
        mode = stat.S_IMODE(path.stat().st_mode)
        if excess := mode & 0o777 & ~_allowed_in(path.parent):
            path.chmod(mode & ~excess)
    except FileNotFoundError:
        pass
    except OSError as error:  # It is another user's, or its disk has no modes.
        log.warning("other users may be able to read this", path=str(path), cause=error.strerror)


def _allowed_in(folder: Path) -> int:
    """A folder that its group may write to, and others may not, is shared on purpose."""
    shared = folder.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH) == stat.S_IWGRP
    return 0o770 if shared else 0o700
