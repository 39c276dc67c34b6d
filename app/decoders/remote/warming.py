"""Warm a remote server's cache by asking it questions whose answers nobody reads."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future

from app.decoders.protocol import Meter, Prefix, Sampling
from app.decoders.remote.dialects.base import Call
from app.decoders.remote.loop import BackgroundLoop
from app.decoders.remote.warmth import DailyBudget, Warmth
from app.errors import BookwarmError, DecoderError, PromptTooLongError
from models.messages import Message

# Hybrid and sliding-window models resume only at checkpoints, and a server makes one where two
# prompts part. So the questions differ from their first word, and there may be need of all three.
_QUESTIONS = ("Ready?", "Is the book there?", "May I begin?")
_ONE_TOKEN = Sampling(max_tokens=1, temperature=0)


class Warming:
    """One warm-up at a time for each replica. Safe to call from any thread."""

    def __init__(
        self,
        loop: BackgroundLoop,
        ask: Callable[[Call], Awaitable[Meter]],
        warmth: Warmth,
        budget: DailyBudget | None,
    ) -> None:
        """Where there is a `budget`, requests cost money, and the server is trusted to cache at once."""
        self._loop = loop
        self._ask = ask
        self._warmth = warmth
        self._budget = budget
        self._lock = threading.RLock()
        self._running: dict[str, Future[None]] = {}
        self._failures: dict[str, str] = {}
        self._turns: dict[str, asyncio.Lock] = {}
        self.on_overflow: Callable[[PromptTooLongError], bool] = lambda _: False

    def is_running(self, key: str) -> bool:
        return key in self._running

    def start(self, prefix: Prefix, tokens: int, replica: str) -> None:
        with self._lock:
            if prefix.key not in self._running:
                self._failures.pop(prefix.key, None)
                self._running[prefix.key] = future = self._loop.start(self._warm(prefix, tokens, replica))
                future.add_done_callback(lambda _: self._finished(prefix.key))

    def take_failure(self, key: str) -> str | None:
        with self._lock:
            return self._failures.pop(key, None)

    def stop(self, matches: Callable[[str], bool]) -> None:
        with self._lock:
            self._failures = {key: cause for key, cause in self._failures.items() if not matches(key)}
            for future in [future for key, future in self._running.items() if matches(key)]:
                future.cancel()

    def _finished(self, key: str) -> None:
        with self._lock:
            del self._running[key]

    async def _warm(self, prefix: Prefix, tokens: int, replica: str) -> None:
        try:
            async with self._turns.setdefault(replica, asyncio.Lock()):
                if self._budget and not self._budget.spend(tokens):
                    raise DecoderError(
                        f"Warm-ups have used the day's {self._budget.tokens:,} tokens. Questions still work, "
                        "and fill the cache themselves. To spend more, raise BOOKWARM_WARM_TOKENS_PER_DAY."
                    )
                meters: list[Meter] = []
                for question in _QUESTIONS[: 1 if self._budget else None]:
                    turns = [Message.of("user", question)]
                    meters.append(await self._ask(Call(prefix, turns, _ONE_TOKEN, background=True)))
                    if meters[-1].cache_hit:
                        break
                self._warmth.used(prefix.key, meters[-1].served_by or replica, hit=meters[0].cache_hit)
        except BookwarmError as error:
            if isinstance(error, PromptTooLongError) and await asyncio.to_thread(self.on_overflow, error):
                return  # the book now takes another path
            with self._lock:
                self._failures[prefix.key] = str(error)
