"""How often one may guess a password, and ask."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage, Storage
from limits.strategies import MovingWindowRateLimiter

from app.accounts.names import folded
from app.accounts.tables import Role, User
from app.accounts.tokens import digest
from app.errors import TooManyRequestsError

# A school has one address for everyone, and anyone can type another's name. So the tight limit is on
# the two together, and neither alone lets one person lock the rest out cheaply.
_BY_NAME_AND_ADDRESS = RateLimitItemPerMinute(10, 5)
_BY_NAME = RateLimitItemPerMinute(50, 5)
_BY_ADDRESS = RateLimitItemPerMinute(300, 5)


class Rates:
    def __init__(self, questions_per_minute: int, storage: Storage | None) -> None:
        self._limiter = MovingWindowRateLimiter(storage or MemoryStorage())
        self._questions = RateLimitItemPerMinute(questions_per_minute)

    @contextmanager
    def guessing(self, name: str, address: str, password_mark: str = "") -> Iterator[None]:
        """Around a check of a secret. A success forgives the attempts at that name from that address.

        Guesses count against one password, so a new `password_mark` lifts a lockout on every server.
        """
        who = digest(f"{password_mark} {folded(name)}")
        refusal = "There have been too many failed attempts to sign in."
        shared = [(_BY_ADDRESS, address), *([(_BY_NAME, who)] if name else [])]
        for limit, key in shared:
            if not self._limiter.test(limit, key):
                raise self._refused(refusal, limit, key)
        own = f"{who} {address}"
        # Counted beforehand, or guesses sent together would all be let through.
        if name and not self._limiter.hit(_BY_NAME_AND_ADDRESS, own):
            raise self._refused(refusal, _BY_NAME_AND_ADDRESS, own)
        try:
            yield
        except Exception:
            for limit, key in shared:
                self._limiter.hit(limit, key)
            raise
        self._limiter.clear(_BY_NAME_AND_ADDRESS, own)

    def count_question(self, user: User) -> None:
        """Admins are not limited: they run evaluations, and integrations that ask for many people."""
        if user.role != Role.ADMIN and not self._limiter.hit(self._questions, "ask", user.id):
            refusal = f"You may ask {self._questions.amount} questions a minute."
            raise self._refused(refusal, self._questions, "ask", user.id)

    def _refused(self, cause: str, limit: RateLimitItem, *keys: str) -> TooManyRequestsError:
        wait_s = max(1.0, self._limiter.get_window_stats(limit, *keys).reset_time - time.time())
        return TooManyRequestsError(f"{cause} Try again in {wait_s:.0f} s.", wait_s)
