"""How commands find the server that is running on a data folder.

The address counts only while the server's lock is held, so that a token is never sent to whatever
took the port after a crash.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def advertised(data_dir: Path, url: str) -> Iterator[None]:
    with ExitStack() as held:
        with suppress(Timeout):  # another server on this folder was first
            held.enter_context(FileLock(data_dir / "server.lock", timeout=1))
            (data_dir / "server.url").write_text(url)
        yield


def running_server(data_dir: Path) -> str | None:
    if not (data_dir / "server.url").exists():
        return None
    try:
        with FileLock(data_dir / "server.lock", blocking=False):
            return None
    except Timeout:
        return (data_dir / "server.url").read_text()
