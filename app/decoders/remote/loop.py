"""An event loop on a thread of its own, so that warm-ups and every caller share one set of connections."""

import asyncio
from collections.abc import AsyncGenerator, Coroutine
from concurrent.futures import Future
from contextlib import ExitStack, aclosing, suppress
from typing import Any, TypeVar

from anyio.from_thread import start_blocking_portal

from app.errors import DecoderError

T = TypeVar("T")


class BackgroundLoop:
    def __init__(self, name: str) -> None:
        self._open = ExitStack()
        portal = self._open.enter_context(start_blocking_portal(name=name))
        self._loop, self._portal_tasks = portal.call(asyncio.get_running_loop), portal.call(asyncio.all_tasks)

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """Cancelling the future cancels the work."""
        # The portal's own way waits for the loop, which may be waiting for a lock that the caller holds.
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def relay(self, pieces: AsyncGenerator[str, None]) -> AsyncGenerator[str, None]:
        """Run `pieces` on this loop, for a caller on another. Closing the relay closes them."""
        caller, queue = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def deliver(item: str | None) -> None:
            with suppress(RuntimeError):  # the caller's loop has closed, and nobody is listening
                caller.call_soon_threadsafe(queue.put_nowait, item)

        async def pump() -> None:
            async with aclosing(pieces):
                async for piece in pieces:
                    deliver(piece)

        pumping = self.start(pump())
        pumping.add_done_callback(lambda _: deliver(None))
        try:
            while (piece := await queue.get()) is not None:
                yield piece
            if pumping.cancelled():
                raise DecoderError("Bookwarm is stopping. Ask again.")
            pumping.result()
        finally:
            pumping.cancel()

    def close(self, last: Coroutine[Any, Any, None]) -> None:
        """Cancel whatever is running, run `last`, and stop."""

        async def wind_up() -> None:
            others = asyncio.all_tasks() - self._portal_tasks - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)
            await last

        self.start(wind_up()).result()
        self._open.close()
