"""What of a prefix goes to disk, and when.

A long one is saved in parts while it is being read, so that a restart or an eviction loses little. Once it
is complete, one file takes their place, since that is loaded without a copy.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from torch import Tensor

from models.devices import using
from models.engine.disk import DiskTier
from models.engine.jobs import Job
from models.engine.runner import Runner

PART_TOKENS = 2048


class Saving:
    """For the engine's thread."""

    def __init__(self, runner: Runner[Any], disk: DiskTier) -> None:
        self._runner, self._disk = runner, disk

    def load(self, job: Job, on_loaded: Callable[[], None]) -> None:
        """Start to fetch whatever the disk has of what the job's prefix needs next."""
        entry = job.entry
        if entry.loading or job.prefix_ready:
            return
        if entry.state is None and self._disk.holds(job.key):
            key, entry.loading_tokens = job.key, job.prefix.tokens
        elif (start := entry.filled_tokens) in self._starts(job) and self._disk.holds(_part(job, start)):
            key, entry.loading_tokens = _part(job, start), start + PART_TOKENS
        else:
            return
        entry.loading = self._disk.load(key)
        entry.loading.add_done_callback(lambda _: on_loaded())

    def save(self, job: Job, added_tokens: int) -> None:
        """After a pass has added so many positions to the job's prefix."""
        entry, starts = job.entry, self._starts(job)
        if not job.prefix.lasting:
            return
        if job.prefix_ready:
            self._disk.save(job.key, partial(self._dumped, entry.state))
            self._disk.drop([_part(job, start) for start in starts], once_held=job.key)
            return
        for start in starts:
            if entry.filled_tokens - added_tokens < start + PART_TOKENS <= entry.filled_tokens:
                positions = range(start, start + PART_TOKENS)
                self._disk.save(_part(job, start), partial(self._dumped, entry.state, positions))

    def _dumped(self, state: Any, positions: range | None = None) -> Tensor:
        """Called on the disk's thread."""
        with using(self._runner.device):
            return self._runner.dump(state) if positions is None else self._runner.dump_part(state, positions)

    def _starts(self, job: Job) -> range:
        """Of the parts that end before the prefix does."""
        return range(0, (job.prefix.tokens - PART_TOKENS) * self._runner.shares_kv, PART_TOKENS)


def _part(job: Job, start: int) -> str:
    return f"{job.key} from {start} to {start + PART_TOKENS}"
