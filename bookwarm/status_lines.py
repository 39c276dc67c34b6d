"""Tell how a start is going, in whole lines, which read as well in a log file as on a terminal."""

import math
import time
from collections.abc import Callable

from app.runtime.status import Status

_INTERVAL_S = 10.0


class StatusLines:
    """Call it with each status. It says a new state at once, and other news at intervals."""

    def __init__(self, say: Callable[[str], object]) -> None:
        self._say = say
        self._last: Status | None = None
        self._said_at = -math.inf

    def __call__(self, status: Status) -> None:
        last, due = self._last, time.monotonic() - self._said_at >= _INTERVAL_S
        if last is None or status.state != last.state or (due and status.in_full != last.in_full):
            self._say(status.in_full)
            self._last, self._said_at = status, time.monotonic()
