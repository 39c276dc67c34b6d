"""One thread that owns the model: admit, step, retire.

Questions are batched, and join or leave the batch at any step. Questions that are still being typed, then
warm-ups, and then the runs of books that are to be stored, go one at a time in the gaps.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from models.devices import using
from models.engine.disk import DiskTier
from models.engine.generation import Generation, SpeculativePrefill, Storing
from models.engine.jobs import EncodedPrefix, Job, Warming
from models.engine.prefix_cache import Claim, PrefixCache
from models.engine.runner import Runner
from models.engine.saving import Saving
from models.engine.speculation import Recycled
from models.engine.step import Step, failing_alone, most_rows
from models.errors import ModelError
from models.threads import dismiss_helpers, give_way

MAX_RUNNING = 16
# Under constant load there are no gaps, and the book that would relieve the load would stay cold.
_WARMING_PATIENCE_S = 1.0
_GAP_POLL_S = 0.02
# The longest that answers stand still between passes, for a search or a check.
_GIVING_WAY_S = 0.25


@dataclass(frozen=True)
class PrefixProgress:
    filled_tokens: int
    warming: bool
    saved: bool


class Engine:
    """Every method is safe from any thread, and none waits for the model. Its caller bounds the queue."""

    def __init__(
        self,
        runner: Runner[Any],
        budget_bytes: int,
        disk: DiskTier,
        others_busy: Callable[[], bool] = lambda: False,
        branch_budget_bytes: float = math.inf,
    ) -> None:
        """Warm-ups also hold back while `others_busy()`: a question's search needs the processor."""
        self.runner, self.budget_bytes, self.disk = runner, budget_bytes, disk
        deepest = max(0, min(runner.window_tokens, runner.longest_within(budget_bytes)))
        kv_bytes = max(0, budget_bytes - runner.scratch_bytes(most_rows(runner), deepest))
        self.ceiling_tokens = max(0, min(deepest, runner.longest_within(kv_bytes)))
        """The longest sequence that fits the window and the budget."""
        self._others_busy = others_busy
        self._cache = PrefixCache(kv_bytes, branch_budget_bytes)
        self._saving = Saving(runner, disk)
        self._recycled = Recycled()
        self._changed = threading.Condition()  # guards the cache and all below
        self._waiting: list[Generation] = []
        self._live: list[Generation] = []
        self._anticipated: list[SpeculativePrefill] = []  # queued
        self._ahead: list[SpeculativePrefill] = []  # at most one typed question, and one run
        self._warmings: dict[str, Warming] = {}  # queued or running, oldest first
        self._background: Warming | None = None
        self._background_due = 0.0
        self._failures: dict[str, Exception] = {}
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="engine", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    @property
    def used_bytes(self) -> int:
        return self._cache.used_bytes

    def submit(self, job: Generation) -> None:
        self._check_fits(job)
        with self._changed:
            if self._closed:
                raise ModelError("The engine has stopped.")
            if isinstance(job, SpeculativePrefill):
                self._anticipated.append(job)
            else:
                self._waiting.append(job)
            self._changed.notify()

    def warm(self, prefix: EncodedPrefix, claim: Claim) -> None:
        """Load or read a prefix in the background, once, if its claim finds it room."""
        job = Warming(prefix, claim)
        self._check_fits(job)
        with self._changed:
            if entry := self._cache.get(prefix.key):
                entry.claim = max(entry.claim, claim)
            if not entry or entry.filled_tokens < prefix.tokens:
                job = self._warmings.setdefault(prefix.key, job)
                job.claim = max(job.claim, claim)
                self._changed.notify()

    def progress(self, key: str) -> PrefixProgress:
        with self._changed:
            entry = self._cache.get(key)
            return PrefixProgress(
                entry.filled_tokens if entry else 0, key in self._warmings, self.disk.holds(key)
            )

    def take_failure(self, key: str) -> Exception | None:
        """Why the last warm-up of a prefix failed. Each failure is reported once."""
        with self._changed:
            return self._failures.pop(key, None)

    def release(self, owner: str) -> None:
        """Drop an owner's prefixes from memory, and stop warming them."""
        with self._changed:
            for key in {*self._cache.keys(), *self._warmings, *self._failures}:
                if key.startswith(f"{owner}/"):
                    self._cache.forget(key)
                    self._failures.pop(key, None)
                    if warming := self._warmings.pop(key, None):
                        warming.cancel()
            self._changed.notify()

    def forget(self, owner: str, *, keep_stored: bool = False) -> None:
        """From the disk too, and with them whatever else it has there, unless `keep_stored`."""
        with self._changed:
            self.release(owner)
            self.disk.forget(owner, whoever_made_it=not keep_stored)

    def close(self) -> None:
        """Fail whatever is unfinished, and wait for the current forward pass and for saves to end."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()
        self.disk.close()

    def _check_fits(self, job: Job) -> None:
        if job.total_tokens > self.ceiling_tokens:
            raise ModelError(
                f"{job.total_tokens:,} tokens do not fit the ceiling of {self.ceiling_tokens:,}."
            )

    def _serve(self) -> None:
        try:
            while jobs := self._next_jobs():
                self._step(*jobs)
                if self.runner.device.type == "cpu":
                    give_way(_GIVING_WAY_S)
        finally:
            with self._changed:
                self._closed = True
                for job in [*self._waiting, *self._live, *self._anticipated, *self._ahead]:
                    job.fail(ModelError("The engine has stopped."))

    def _next_jobs(self) -> tuple[list[Generation], Job | None] | None:
        with self._changed:
            while not self._closed:
                with using(self.runner.device):
                    self._retire_ended()
                    self._admit_live()
                    self._admit_ahead()
                    self._admit_background()
                    for job in filter(None, [*self._live, self._background]):
                        self._saving.load(job, self._wake)
                live = [job for job in self._live if not job.waiting_for_disk and not job.error]
                if (spare := self._spare_work()) or live:
                    return live, spare
                dismiss_helpers()
                self._changed.wait(_GAP_POLL_S if self._live or self._background or self._ahead else None)
            return None

    def _step(self, live: list[Generation], spare: Job | None) -> None:
        with using(self.runner.device):
            step = Step(self.runner, live, spare)
            step.run()
        with self._changed, using(self.runner.device):
            for job, piece in step.pieces.items():
                if piece.state is job.entry.state and self._cache.get(job.key) is job.entry:
                    self._saving.save(job, piece.tokens)
            if isinstance(spare, Warming):
                self._background_due = time.monotonic() + _WARMING_PATIENCE_S
            self._retire_ended()

    def _spare_work(self) -> Job | None:
        warming = self._background if self._background and not self._background.waiting_for_disk else None
        if warming and (warming.entry.loading or time.monotonic() > self._background_due):
            return warming
        if self._live or self._others_busy():
            return None
        ahead = {type(job): job for job in self._ahead if not job.waiting_for_disk}
        return ahead.get(SpeculativePrefill) or warming or ahead.get(Storing)

    def _admit_live(self) -> None:
        """A free place goes to the learner who has the fewest, and then to the one who has waited longest."""
        self._waiting = [job for job in self._waiting if not job.cancelled]
        while self._waiting and len(self._live) < MAX_RUNNING:
            places = Counter(job.learner for job in self._live)
            job = min(self._waiting, key=lambda job: places[job.learner])
            if self._begin_reply(job):
                self._waiting.remove(job)
                self._live.append(job)
            elif self._ahead:
                self._ahead[-1].give_up()
                self._retire_ended()
            elif self._background:
                self._set_background(None)  # it gives up its memory to a learner, and is taken up again later
            else:
                return

    def _admit_ahead(self) -> None:
        for job in list(self._anticipated):
            if self._waiting or type(job) in map(type, self._ahead):
                continue
            self._anticipated.remove(job)
            if not job.cancelled and self.runner.shares_kv and self._begin_reply(job):
                self._ahead.append(job)
            else:
                job.give_up()

    def _admit_background(self) -> None:
        def precedence(job: Warming) -> tuple[int, bool]:
            return -job.claim, not self.disk.holds(job.key)

        for job in sorted(self._warmings.values(), key=precedence):
            if self._waiting or (self._background and precedence(self._background) <= precedence(job)):
                return
            if self._begin(job, working_bytes=0):
                self._set_background(job)
            elif job.claim == Claim.DEMAND:
                return
            else:
                del self._warmings[job.key]

    def _set_background(self, job: Warming | None) -> None:
        if self._background:
            self._cache.release(self._background.lease)
        self._background, self._background_due = job, time.monotonic() + _WARMING_PATIENCE_S

    def _begin_reply(self, job: Generation) -> bool:
        if not self._begin(job, self.runner.fork_bytes(job.prefix.tokens, job.total_tokens)):
            return False
        past = self._cache.longest_branch(job.entry, job.history)
        with failing_alone(job):
            for branch in filter(None, [past, self._cache.take_unsent(job.entry, job.learner)]):
                job.resume(self.runner, branch)
            job.fetch(self._cache.replies(job.entry, job.learner), self._recycled, self._wake)
        return True

    def _begin(self, job: Job, working_bytes: int) -> bool:
        key = job.key
        size_bytes, is_run = self.runner.kv_bytes(job.prefix.tokens), isinstance(job, Storing)
        # Conversations never expire, so they would keep a book from being stored for ever.
        lease = self._cache.acquire(key, size_bytes, working_bytes, job.claim, over_branches=is_run)
        if lease is None:
            return False
        job.begin(lease)
        self.disk.mark_used(key)
        self._saving.load(job, self._wake)
        return True

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify()

    def _retire_ended(self) -> None:
        ended = [job for job in (*self._live, *self._ahead) if job.ended]
        self._live = [job for job in self._live if job not in ended]
        self._ahead = [job for job in self._ahead if job not in ended]
        for job in ended:
            self._cache.release(job.lease)
            with failing_alone(job):
                for branch in job.branches(self.runner):
                    self._cache.keep(branch)
            job.release()
            self._cache.check()
        if (warming := self._background) and warming.ended:
            self._set_background(None)
            if not warming.cancelled:
                del self._warmings[warming.key]
                if warming.error:
                    self._failures[warming.key] = warming.error
            self._cache.check()
