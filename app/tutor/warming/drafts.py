"""Speculative prefill: questions that are still being typed are read in whatever time real ones leave."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field

import structlog
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from app.errors import BookwarmError
from app.runtime.activity import Activity, Turns

log = structlog.get_logger()

Prefill = Callable[[], Coroutine[None, None, None]]
"""Has the decoder read a prompt."""
Speculate = Callable[[], Prefill | None]
"""Searches for a draft, and so blocks. It returns None if there is no prompt worth reading."""

_MOST_EACH = RateLimitItemPerMinute(120)
_MOST_WAITING = 64
_STALE_S = 20.0
_LULL_POLL_S = 0.05


@dataclass
class _Draft:
    learner: str
    speculate: Speculate
    offered_at: float = field(default_factory=time.monotonic)
    superseded: asyncio.Event = field(default_factory=asyncio.Event)
    withdrawn: asyncio.Event = field(default_factory=asyncio.Event)


class Drafts:
    """One draft is worked on at a time, and each learner has at most one more waiting. For one event loop."""

    def __init__(self, activity: Activity, search_turn: Turns) -> None:
        self._activity, self._search_turn = activity, search_turn
        self._limiter = MovingWindowRateLimiter(MemoryStorage())
        self._waiting: dict[str, _Draft] = {}  # by learner; a newer draft keeps the older one's place
        self._current: _Draft | None = None
        self._worker: asyncio.Task[None] | None = None

    def offer(self, learner: str, speculate: Speculate) -> None:
        """A draft past a limit is dropped, which costs its learner only time."""
        has_place = learner in self._waiting or len(self._waiting) < _MOST_WAITING
        if not (has_place and self._limiter.hit(_MOST_EACH, learner)):
            return
        self._waiting[learner] = _Draft(learner, speculate)
        if self._current and self._current.learner == learner:
            self._current.superseded.set()
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())

    def withdraw(self, learner: str) -> None:
        """The learner's question has come. What has been read for it stays cached."""
        self._waiting.pop(learner, None)
        if self._current and self._current.learner == learner:
            self._current.withdrawn.set()

    async def _work(self) -> None:
        while self._waiting:
            if self._activity.questions:
                await asyncio.sleep(_LULL_POLL_S)
                continue
            self._current = draft = self._waiting.pop(next(iter(self._waiting)))
            try:
                if time.monotonic() - draft.offered_at < _STALE_S:
                    await self._read(draft)
            except BookwarmError:
                pass  # the question itself will meet the same fault, and report it
            except Exception as error:
                log.warning("a draft could not be read", cause=type(error).__name__)  # never its words
            finally:
                self._current = None

    async def _read(self, draft: _Draft) -> None:
        began = time.monotonic()
        async with self._search_turn.take(draft.learner):
            prefill = await asyncio.to_thread(draft.speculate)
        if prefill is None or draft.withdrawn.is_set():
            return

        async def outdated() -> None:
            # Reading gets as long as searching took, or a steady typist's drafts would only ever be searched.
            await asyncio.sleep(time.monotonic() - began)
            await draft.superseded.wait()

        reading = asyncio.create_task(prefill())
        tasks = [reading, asyncio.create_task(outdated()), asyncio.create_task(draft.withdrawn.wait())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if not reading.cancelled():
            reading.result()
