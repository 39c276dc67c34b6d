"""The process that reads one file: a `ReadRequest` on standard input, `Report` lines on output."""

import errno
import gc
import logging
import math
import sys
import warnings
from collections.abc import Callable

from app.errors import UnreadableBookError
from app.library.kinds import BookFormat
from app.library.reading.document import Document, ReadingPausedError, ReadRequest, Report

_ADDRESS_SPACE_HEADROOM = 2 * 1024**3
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    logging.disable()
    # Nearly all that is made here lives to the end, so frequent searches for garbage find none.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    warnings.simplefilter("ignore")
    request = ReadRequest.model_validate_json(sys.stdin.buffer.read())
    _limit_resources(request)
    try:
        _send(Report(document=read(request, lambda progress: _send(Report(progress=progress)))))
    except UnreadableBookError as error:
        _send(Report(error=str(error)))
    except ReadingPausedError as pause:
        _send(Report(paused=True, document=pause.document))
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        _send(Report(disk_full=True))


def read(request: ReadRequest, report: Callable[[float], None]) -> Document:
    """A format's libraries are imported only for that format, because each book pays for the start."""
    if request.format == BookFormat.PDF:
        from app.library.pdf.extract import extract

        return extract(request, report)
    from app.library.flowing.extract import extract_flowing

    return extract_flowing(request)


def _limit_resources(request: ReadRequest) -> None:
    """A backstop, in case the parent, which enforces the real limits, dies or looks too late."""
    if sys.platform == "linux":
        import resource

        for kind, limit in [
            (resource.RLIMIT_AS, request.memory_bytes + _ADDRESS_SPACE_HEADROOM),
            (resource.RLIMIT_CPU, math.ceil(2 * request.timeout_s) + 1),
            (resource.RLIMIT_CORE, 0),
        ]:
            _, hard = resource.getrlimit(kind)
            resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard), hard))


def _send(report: Report) -> None:
    sys.stdout.buffer.write(report.model_dump_json().encode() + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
