"""Check a reply's sentences while later ones are being written.

The work done ahead only fills the reviewer's memory. The verdicts come from a review of the finished text,
so a wrong guess at where a sentence ends costs time and nothing else.
"""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Self

from app.tutor.verify.claims import Claim, ClaimSplitter
from app.tutor.verify.review import Basis, Review, Reviewer


class CheckAhead:
    """For one reply. Leaving its block stops the checking."""

    def __init__(self, reviewer: Reviewer, turn: Callable[[], AbstractAsyncContextManager[None]]) -> None:
        self._reviewer = reviewer
        self._turn = turn
        self._splitter = ClaimSplitter(reviewer.titles)
        self._waiting = asyncio.Queue[tuple[Claim, Basis] | None]()
        """None only wakes the worker."""
        self._finished: tuple[str, Basis] | None = None

    async def __aenter__(self) -> Self:
        self._worker = asyncio.create_task(self._work())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._worker.cancel()
        await asyncio.gather(self._worker, return_exceptions=True)

    def follow(self, text: str, basis: Basis) -> None:
        """Call it with the text so far, whenever that grows. It never waits."""
        if basis.sources is not None:
            for claim in self._splitter.finished_in(text):
                self._waiting.put_nowait((claim, basis))

    async def review(self, text: str, basis: Basis) -> Review:
        """Of the finished text. One that makes no claims of its own waits for no turn."""
        if basis.sources is None:
            return self._reviewer.review(text, basis)
        self._finished = text, basis
        self._waiting.put_nowait(None)
        return await self._worker

    async def _work(self) -> Review:
        """A turn is for one sentence, until the text ends and its learner is waiting for all the rest."""
        while True:
            first = await self._waiting.get()
            async with self._turn():
                await self._check(first)
                if self._finished:
                    while not self._waiting.empty():
                        await self._check(self._waiting.get_nowait())
                    return await asyncio.to_thread(self._reviewer.review, *self._finished)

    async def _check(self, waiting: tuple[Claim, Basis] | None) -> None:
        if waiting:
            await asyncio.to_thread(self._reviewer.prepare, *waiting)
