"""What a remote server is believed to have cached, and what may be spent on keeping it so."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

# Where a prefix lasts until it is displaced, only a request can tell whether it has been.
_RECHECK_S = 120.0
_RENEW_AT_SHARE_OF_LIFETIME = 0.8
_DAY_S = 24 * 3600
_PAID_RENEWALS = 2


@dataclass
class _Belief:
    replica: str
    used_at: float
    losses: int = 0
    """How many times in a row it was found evicted."""
    renewals: int = 0
    """How many more its last question has earned, where they cost money."""


class Warmth:
    """Safe to share between threads."""

    def __init__(self, lifetime_s: float | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._lifetime_s = lifetime_s
        self._clock = clock
        self._lock = threading.Lock()
        self._beliefs: dict[str, _Belief] = {}

    def is_warm(self, key: str, replica: str) -> bool:
        belief = self._beliefs.get(key)
        if belief is None or belief.replica != replica:
            return False
        return self._lifetime_s is None or self._clock() - belief.used_at < self._lifetime_s

    def is_due(self, key: str, replica: str) -> bool:
        """Whether upkeep should send a warm-up.

        A prefix that keeps being lost is checked ever less often. Otherwise more open books than the
        server holds would evict each other for ever.
        """
        belief = self._beliefs.get(key)
        if belief is None or belief.replica != replica:
            return True
        interval_s = _RENEW_AT_SHARE_OF_LIFETIME * self._lifetime_s if self._lifetime_s else _RECHECK_S
        return self._clock() - belief.used_at >= interval_s * (1 << min(belief.losses, 10))

    def used(self, key: str, replica: str, *, hit: bool | None, asked: bool = False) -> bool:
        """Note a request that read the prefix. Returns whether that showed it to have been evicted.

        `asked` is for a learner's question, as against a warm-up.
        """
        with self._lock:
            evicted = hit is False and self.is_warm(key, replica)
            losses = self._beliefs[key].losses + 1 if evicted else 0
            left = self._beliefs[key].renewals if key in self._beliefs else 0
            self._beliefs[key] = _Belief(replica, self._clock(), losses, _PAID_RENEWALS if asked else left)
            return evicted

    def take_renewal(self, key: str) -> bool:
        """Whether a question has earned one more paid warm-up. A book that is merely open earns none."""
        with self._lock:
            if not ((belief := self._beliefs.get(key)) and belief.renewals):
                return False
            belief.renewals -= 1
            return True

    def forget(self, matches: Callable[[str], bool]) -> None:
        with self._lock:
            self._beliefs = {key: belief for key, belief in self._beliefs.items() if not matches(key)}


class DailyBudget:
    """Tokens over any 24 hours. Safe to share between threads."""

    def __init__(self, tokens: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.tokens = tokens
        self._clock = clock
        self._lock = threading.Lock()
        self._spent: deque[tuple[float, int]] = deque()

    def spend(self, tokens: int) -> bool:
        """False, and nothing is spent, if that would pass the budget."""
        with self._lock:
            while self._spent and self._clock() - self._spent[0][0] >= _DAY_S:
                self._spent.popleft()
            if tokens + sum(spent for _, spent in self._spent) > self.tokens:
                return False
            self._spent.append((self._clock(), tokens))
            return True
