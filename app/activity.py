"""Let background work wait while a learner is being answered."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Activity:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self.questions = 0
        self._changed_at = time.monotonic()

    @property
    def idle_s(self) -> float:
        return 0.0 if self.questions else time.monotonic() - self._changed_at

    @contextmanager
    def answering(self) -> Iterator[None]:
        self._add(1)
        try:
            yield
        finally:
            self._add(-1)

    def wait_for_lull(self, timeout_s: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self.questions, timeout_s)

    def _add(self, change: int) -> None:
        with self._changed:
            self.questions += change
            self._changed_at = time.monotonic()
            self._changed.notify_all()
