"""Let several listeners follow one run of a stream."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Hashable
from contextlib import aclosing
from typing import Generic, TypeVar

T = TypeVar("T")


class SharedRuns(Generic[T]):
    """For one event loop."""

    def __init__(self) -> None:
        self._runs: dict[Hashable, _Run[T]] = {}

    async def follow(
        self, key: Hashable, start: Callable[[], AsyncGenerator[T, None]]
    ) -> AsyncGenerator[T, None]:
        """All of the run with this key, which is started if there is none.

        It goes on for as long as anyone listens, though whoever began it may have left.
        """
        if (run := self._runs.get(key)) is None:
            run = self._runs[key] = _Run(start())
        run.listeners += 1
        try:
            async with aclosing(run.follow()) as items:
                async for item in items:
                    yield item
        finally:
            run.listeners -= 1
            if (not run.listeners or run.task.done()) and self._runs.get(key) is run:
                del self._runs[key]
            if not run.listeners:
                run.task.cancel()
                await asyncio.gather(run.task, return_exceptions=True)


class _Run(Generic[T]):
    def __init__(self, stream: AsyncGenerator[T, None]) -> None:
        self.listeners = 0
        self._items: list[T] = []
        self._grown = asyncio.Event()
        self.task = asyncio.create_task(self._read(stream))
        self.task.add_done_callback(lambda _: self._grown.set())

    async def follow(self) -> AsyncGenerator[T, None]:
        read = 0
        while read < len(self._items) or not self.task.done():
            if read < len(self._items):
                yield self._items[read]
                read += 1
            else:
                self._grown.clear()
                await self._grown.wait()
        self.task.result()

    async def _read(self, stream: AsyncGenerator[T, None]) -> None:
        async with aclosing(stream):
            async for item in stream:
                self._items.append(item)
                self._grown.set()
