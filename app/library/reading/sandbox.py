"""Read a book's file in a child process, under time and memory limits.

PDFium is native code and not thread-safe, and a small file can ask it for unbounded work. A crash
or a runaway must cost one book, not the server.
"""

import errno
import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory

import psutil
from pydantic import ValidationError

from app.errors import UnreadableBookError
from app.library.reading.document import Document, ReadingPausedError, ReadRequest, Report
from app.settings import MEGABYTE

_WATCH_INTERVAL_S = 0.05
_LONGEST_PROGRESS_LINE = 1000


def read_book(request: ReadRequest, report: Callable[[float], None]) -> Document:
    """Calls `report` with the fraction done, often. An exception from it stops the child.

    Raises `ReadingPausedError` if there is more OCR to do. Call it again to go on.
    """
    request.workspace.mkdir(exist_ok=True)
    # -P keeps the working directory's files from being imported in place of Bookwarm's own.
    command = [sys.executable, "-P", "-m", f"{__package__}.child"]
    with (
        # A child that is killed cannot clear up after itself.
        TemporaryDirectory(prefix="bookwarm-", ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Each of numpy's threads would reserve address space, and none would have work.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "TMPDIR": scratch},
            # In its own session, the child does not mistake the terminal's Ctrl-C for a fault in the file.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same, on Windows
        ) as child,
    ):
        assert child.stdin
        assert child.stdout
        latest: deque[bytes] = deque([Report(progress=0).model_dump_json().encode()], maxlen=1)
        listener = threading.Thread(target=latest.extend, args=(child.stdout,), daemon=True)
        listener.start()
        try:
            with child.stdin:
                child.stdin.write(request.model_dump_json().encode())
            _watch(child, request, lambda: report(_progress(latest[0])))
        finally:
            kill_with_descendants(child)
            listener.join()

    last = _parse(latest[0])
    if last.paused:
        raise ReadingPausedError(last.document)
    if last.document:
        return last.document
    if last.disk_full:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if last.error:
        raise UnreadableBookError(last.error)
    raise ChildProcessError(f"the reader crashed on this file, with exit status {child.returncode}")


def _watch(child: subprocess.Popen[bytes], request: ReadRequest, tick: Callable[[], None]) -> None:
    deadline = time.monotonic() + request.timeout_s
    process = psutil.Process(child.pid)
    while child.poll() is None:
        if time.monotonic() > deadline:
            raise UnreadableBookError(
                f"Reading the file took longer than the time limit of {request.timeout_s:g} s. "
                "Export it again in a simpler form, or raise BOOKWARM_PARSE_TIMEOUT_S."
            )
        with suppress(psutil.NoSuchProcess):
            if process.memory_info().rss > request.memory_bytes:
                raise UnreadableBookError(
                    f"Reading the file needed more than the memory limit of "
                    f"{request.memory_bytes // MEGABYTE} MB. "
                    "Export it again in a simpler form, or raise BOOKWARM_PARSE_MEMORY_MB."
                )
        tick()
        time.sleep(_WATCH_INTERVAL_S)


def kill_with_descendants(child: subprocess.Popen[bytes]) -> None:
    """Such as Tesseract and LibreOffice."""
    started: list[psutil.Process] = []
    if child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            started = psutil.Process(child.pid).children(recursive=True)
    child.kill()
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _progress(line: bytes) -> float:
    """The last line holds the whole book, and is not worth parsing twice."""
    return _parse(line).progress if len(line) < _LONGEST_PROGRESS_LINE else 1.0


def _parse(line: bytes) -> Report:
    try:
        return Report.model_validate_json(line)
    except ValidationError:  # the child died in the middle of a line
        return Report(progress=0)
