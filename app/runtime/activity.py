"""The questions in flight: how many are let in, whose turn it is, and when background work should wait."""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from app.errors import BusyError, TooManyRequestsError

_NEWEST_WEIGHT = 0.2


class Activity:
    def __init__(self, most_questions: int, most_each: int) -> None:
        self.questions = 0
        self._most_questions, self._most_each = most_questions, most_each
        self._changed = threading.Condition()
        self._changed_at = time.monotonic()
        self._by_learner = Counter[str]()
        self._usual_answer_s = 2.0

    @property
    def idle_s(self) -> float:
        return 0.0 if self.questions else time.monotonic() - self._changed_at

    @contextmanager
    def answering(self, learner: str) -> Iterator[None]:
        """Raises at once, before any work is done, if the queue or the learner's share of it is full."""
        with self._changed:
            if self._by_learner[learner] >= self._most_each:
                message = f"You have {self._most_each} questions under way. Wait for one to be answered."
                raise TooManyRequestsError(message, self._usual_answer_s)
            if self.questions >= self._most_questions:
                message = f"{self.questions} questions are already being answered. Try again in a moment."
                raise BusyError(message, self._usual_answer_s)
            self._add(learner, 1)
        began = time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                self._add(learner, -1)
                self._usual_answer_s += _NEWEST_WEIGHT * (time.monotonic() - began - self._usual_answer_s)

    def wait_for_lull(self, timeout_s: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self.questions, timeout_s)

    def _add(self, learner: str, change: int) -> None:
        self.questions += change
        self._by_learner += {learner: change}  # which also drops a count of zero
        self._changed_at = time.monotonic()
        self._changed.notify_all()


class Turns:
    """Learner by learner, however many questions each has waiting. For one event loop."""

    def __init__(self, at_once: int = 1) -> None:
        self._shared = asyncio.Semaphore(at_once)
        self._own = WeakValueDictionary[str, asyncio.Lock]()

    @asynccontextmanager
    async def take(self, learner: str) -> AsyncIterator[None]:
        async with self._own.setdefault(learner, asyncio.Lock()), self._shared:
            yield
