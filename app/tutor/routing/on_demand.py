"""REFRAG vectors that no fit adapter calls for are made when a request forces their path."""

import asyncio
import time

from app.library.service import Library, require_answerable
from app.library.tables import UNFINISHED, StageName
from app.tutor.schemas import OpenRequest

_POLL_S = 0.25
# There may be no worker, or it may have other books to index first.
_STALL_S = 60.0


def request_vectors(library: Library, book_id: str, request: OpenRequest) -> float | None:
    """Ask for what the request needs. Returns the worker's progress, or None once it has finished."""
    progress = []
    for needed in filter(None, (book_id, request.refrag.vectors_of)):
        require_answerable(library.book(needed))
        library.want_vectors(needed)
        if (stage := library.book(needed).stage(StageName.REFRAG)).state in UNFINISHED:
            progress.append(stage.progress)
    return min(progress, default=None)


async def await_vectors(library: Library, book_id: str, request: OpenRequest) -> None:
    """Wait for as long as the worker gets on. If it stalls, the router refuses the path and says why."""
    last, deadline = None, 0.0
    while (progress := await asyncio.to_thread(request_vectors, library, book_id, request)) is not None:
        if progress != last:
            last, deadline = progress, time.monotonic() + _STALL_S
        if time.monotonic() > deadline:
            return
        await asyncio.sleep(_POLL_S)
