"""One thread that owns the model and takes turns between jobs: admit, choose, step.

Live jobs share its time equally. Warm-ups run one at a time, in the gaps.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from models.engine.jobs import EncodedPrefix, Job, Steps, Warming
from models.engine.prefix_cache import Lease, PrefixCache
from models.engine.runner import Runner
from models.errors import EngineBusyError, ModelError
from models.threads import dismiss_helpers

_MAX_RUNNING = 4
_MAX_WAITING = 64
# Under constant load there are no gaps, and the book that would relieve the load would stay cold.
_WARMING_PATIENCE_S = 10.0
_GAP_POLL_S = 0.02


@dataclass(frozen=True)
class PrefixProgress:
    filled_tokens: int
    warming: bool


@dataclass(eq=False)
class _Running:
    job: Job
    lease: Lease
    steps: Steps
    spent_s: float


class Engine:
    """Every method is safe from any thread, and none waits for the model."""

    def __init__(
        self, runner: Runner, budget_bytes: int, others_busy: Callable[[], bool] = lambda: False
    ) -> None:
        """Warm-ups also hold back while `others_busy()`: a question's search needs the processor."""
        self.runner = runner
        self._others_busy = others_busy
        self._cache = PrefixCache(budget_bytes)
        self._changed = threading.Condition()  # guards the cache and all below
        self._waiting: deque[Job] = deque()
        self._warmings: dict[str, Warming] = {}  # queued or running, oldest first
        self._failures: dict[str, Exception] = {}
        self._live: list[_Running] = []
        self._background: _Running | None = None
        self._background_due = 0.0
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="engine", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    @property
    def budget_bytes(self) -> int:
        return self._cache.budget_bytes

    @property
    def used_bytes(self) -> int:
        return self._cache.used_bytes

    @property
    def ceiling_tokens(self) -> int:
        """The longest sequence that fits the window and, twice, the budget: shared and forked."""
        per_copy = self.budget_bytes // 2 - self.runner.kv_fixed_bytes
        return max(0, min(self.runner.window_tokens, per_copy // self.runner.kv_bytes_per_token))

    def submit(self, job: Job) -> None:
        self._check_fits(job)
        with self._changed:
            if self._closed:
                raise ModelError("The engine has stopped.")
            if len(self._waiting) >= _MAX_WAITING:
                raise EngineBusyError(f"{_MAX_WAITING} requests are already waiting for the model.")
            self._waiting.append(job)
            self._changed.notify()

    def warm(self, prefix: EncodedPrefix, *, evict: bool) -> None:
        """Read a prefix in the background, once. Without `evict`, only if there is free room."""
        job = Warming(prefix, evict=evict)
        self._check_fits(job)
        with self._changed:
            if self.progress(prefix.key).filled_tokens < prefix.tokens:
                self._warmings.setdefault(prefix.key, job).evict |= evict
                self._changed.notify()

    def progress(self, key: str) -> PrefixProgress:
        with self._changed:
            entry = self._cache.get(key)
            return PrefixProgress(entry.filled_tokens if entry else 0, key in self._warmings)

    def take_failure(self, key: str) -> Exception | None:
        """Why the last warm-up of a prefix failed. Each failure is reported once."""
        with self._changed:
            return self._failures.pop(key, None)

    def forget(self, matches: Callable[[str], bool]) -> None:
        """Drop the prefixes whose keys match, and stop warming them."""
        with self._changed:
            for key in filter(matches, {*self._cache.keys(), *self._warmings, *self._failures}):
                self._cache.forget(key)
                self._failures.pop(key, None)
                if warming := self._warmings.pop(key, None):
                    warming.cancel()
            self._changed.notify()

    def close(self) -> None:
        """Fail whatever is unfinished, and wait for the current forward pass to end."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _check_fits(self, job: Job) -> None:
        tokens = max(job.prefix.capacity, job.working_tokens)
        if tokens > self.ceiling_tokens:
            raise ModelError(f"{tokens:,} tokens do not fit the ceiling of {self.ceiling_tokens:,}.")

    def _serve(self) -> None:
        try:
            while running := self._next_turn():
                self._step(running)
        finally:
            with self._changed:
                self._closed = True
                for job in [*self._waiting, *(running.job for running in self._live)]:
                    job.fail(ModelError("The engine has stopped."))

    def _next_turn(self) -> _Running | None:
        with self._changed:
            while not self._closed:
                self._admit_live()
                self._admit_background()
                now = time.monotonic()
                gap = not self._live and not self._others_busy()
                if self._background and (gap or now > self._background_due):
                    self._background_due = now + _WARMING_PATIENCE_S
                    return self._background
                if self._live:
                    return min(self._live, key=lambda running: running.spent_s)
                dismiss_helpers()
                self._changed.wait(_GAP_POLL_S if self._background else None)
            return None

    def _admit_live(self) -> None:
        self._waiting = deque(job for job in self._waiting if not job.cancelled)
        while self._waiting and len(self._live) < _MAX_RUNNING:
            running = self._start(self._waiting[0], evict=True)
            if running is None and self._background:
                # A warm-up gives up its memory to a learner, and is taken up again afterwards.
                self._cache.release(self._background.lease)
                self._background = None
                continue
            if running is None:
                return
            self._waiting.popleft()
            self._live.append(running)

    def _admit_background(self) -> None:
        # Learners who opened a book come before warm-ups made on speculation.
        for job in sorted(self._warmings.values(), key=lambda job: not job.evict):
            current = self._background
            if self._waiting or (current and (current.job is job or not job.evict)):
                return
            if running := self._start(job, evict=job.evict):
                if current:
                    self._cache.release(current.lease)
                self._background = running
                self._background_due = time.monotonic() + _WARMING_PATIENCE_S
                return
            if job.evict:
                return
            del self._warmings[job.prefix.key]

    def _start(self, job: Job, *, evict: bool) -> _Running | None:
        working_bytes = self.runner.kv_bytes(job.working_tokens) if job.working_tokens else 0
        prefix_bytes = self.runner.kv_bytes(job.prefix.capacity)
        lease = self._cache.acquire(job.prefix.key, prefix_bytes, working_bytes, evict=evict)
        if lease is None:
            return None
        level = min((running.spent_s for running in self._live), default=0.0)
        return _Running(job, lease, job.run(self.runner, lease.entry), spent_s=level)

    def _step(self, running: _Running) -> None:
        began = time.perf_counter()
        try:
            if not running.job.cancelled:
                next(running.steps)
                running.spent_s += time.perf_counter() - began
                return
        except StopIteration:
            pass
        except Exception as error:
            running.job.fail(error)
        self._retire(running)

    def _retire(self, running: _Running) -> None:
        job = running.job
        running.steps.close()
        with self._changed:
            self._cache.release(running.lease)
            if not isinstance(job, Warming):
                self._live.remove(running)
                return
            self._background = None
            if not job.cancelled:
                del self._warmings[job.prefix.key]
                if job.error:
                    self._failures[job.prefix.key] = job.error
