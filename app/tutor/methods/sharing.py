"""A summary is made from the book alone, so learners who ask for the same one share one run of it."""

import asyncio
from collections.abc import AsyncGenerator, Hashable, Sequence
from contextlib import aclosing

from app.index.book_index import Sentence
from app.tutor.methods.protocol import Reply
from app.tutor.writing.writer import Writer


class SharedRuns:
    """For one event loop."""

    def __init__(self) -> None:
        self._runs: dict[Hashable, _Run] = {}

    def share(self, key: Hashable, reply: Reply) -> Reply:
        """If a reply with this key is being written when this one's turn comes, it follows that instead."""
        return _Shared(self._runs, key, reply)


class _Run:
    """It goes on for as long as anyone listens, though the learner who began it may have left."""

    def __init__(self, reply: Reply, writer: Writer) -> None:
        self.reply, self.writer = reply, writer
        self.listeners = 0
        self._pieces: list[str] = []
        self._grown = asyncio.Event()
        self.task = asyncio.create_task(self._write())
        self.task.add_done_callback(lambda _: self._grown.set())

    async def follow(self) -> AsyncGenerator[str, None]:
        read = 0
        while read < len(self._pieces) or not self.task.done():
            if read < len(self._pieces):
                yield self._pieces[read]
                read += 1
            else:
                self._grown.clear()
                await self._grown.wait()
        self.task.result()

    async def _write(self) -> None:
        async with aclosing(self.reply.write(self.writer)) as pieces:
            async for piece in pieces:
                self._pieces.append(piece)
                self._grown.set()


class _Shared:
    def __init__(self, runs: dict[Hashable, _Run], key: Hashable, own: Reply) -> None:
        self._runs, self._key, self._own = runs, key, own
        self.found, self.makes_claims, self.citations = own.found, own.makes_claims, own.citations

    @property
    def sources(self) -> Sequence[Sentence]:
        return self._own.sources

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        if (run := self._runs.get(self._key)) is None:
            run = self._runs[self._key] = _Run(self._own, writer)
        run.listeners += 1
        try:
            async with aclosing(run.follow()) as pieces:
                async for piece in pieces:
                    yield piece
            self.citations, writer.cut_short = run.reply.citations, run.writer.cut_short
            for note in run.writer.notes:
                writer.note(note)
        finally:
            run.listeners -= 1
            if (not run.listeners or run.task.done()) and self._runs.get(self._key) is run:
                del self._runs[self._key]
            if not run.listeners:
                run.task.cancel()
                await asyncio.gather(run.task, return_exceptions=True)
