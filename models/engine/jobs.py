"""The engine's two kinds of work. Each is a generator that yields after every forward pass."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch

from models.engine.prefix_cache import Entry
from models.engine.runner import Runner, State
from models.engine.sampling import sample
from models.messages import Segment, Vectors, positions

Steps = Generator[None, None, None]


@dataclass(frozen=True)
class EncodedPrefix:
    key: str
    """Equal only for equal segments."""
    segments: list[Segment]
    spare_tokens: int = 0
    """Room kept after the prefix, in which one request at a time can run without copying it."""
    lora: Path | None = None

    @property
    def tokens(self) -> int:
        return positions(self.segments)

    @property
    def capacity(self) -> int:
        return self.tokens + self.spare_tokens


@dataclass(frozen=True)
class Started:
    """The prompt has been read."""

    cached_tokens: int
    queue_s: float
    prefill_s: float


@dataclass(frozen=True)
class Finished:
    reason: Literal["stop", "length"]


GenerationEvent = Started | int | Finished | Exception
"""`Started`, token ids, then `Finished`. An exception may take the place of any, and is the last."""


class Job(ABC):
    def __init__(self, prefix: EncodedPrefix, working_tokens: int = 0) -> None:
        self.prefix = prefix
        self.working_tokens = working_tokens
        """Positions of KV that the job needs for itself, beside the shared prefix."""
        self.cancelled = False

    def cancel(self) -> None:
        """Takes effect before the job's next forward pass. Safe from any thread."""
        self.cancelled = True

    @abstractmethod
    def run(self, runner: Runner, entry: Entry) -> Steps: ...

    @abstractmethod
    def fail(self, error: Exception) -> None: ...

    def _fill_prefix(self, runner: Runner, entry: Entry) -> Steps:
        """Progress lives in the entry, so jobs that share a prefix share the work of reading it."""
        while (start := entry.filled_tokens) < self.prefix.tokens:
            end = min(start + runner.step_tokens, self.prefix.tokens)
            try:
                if entry.state is None:
                    entry.state = runner.start(self.prefix.capacity, self.prefix.lora)
                runner.extend(entry.state, window(self.prefix.segments, start, end))
            except Exception:
                # Some layers may have taken the step and others not.
                entry.state, entry.filled_tokens = None, 0
                raise
            entry.filled_tokens = end
            yield


class Warming(Job):
    def __init__(self, prefix: EncodedPrefix, *, evict: bool) -> None:
        super().__init__(prefix)
        self.evict = evict
        self.error: Exception | None = None

    def run(self, runner: Runner, entry: Entry) -> Steps:
        return self._fill_prefix(runner, entry)

    def fail(self, error: Exception) -> None:
        # The traceback's frames would keep the failed state's memory alive.
        self.error = error.with_traceback(None)


class Generation(Job):
    def __init__(
        self,
        prefix: EncodedPrefix,
        suffix: list[Segment],
        emit: Callable[[GenerationEvent], object],
        *,
        max_tokens: int,
        temperature: float,
        stop_ids: frozenset[int],
    ) -> None:
        """`emit` is called on the engine's thread and must not block. `suffix` may not be empty."""
        super().__init__(prefix, prefix.tokens + positions(suffix) + max_tokens)
        self._suffix = suffix
        self._emit = emit
        self._max_tokens = max_tokens
        self._temperature = temperature
        self._stop_ids = stop_ids
        self._created = time.perf_counter()

    def run(self, runner: Runner, entry: Entry) -> Steps:
        began, cached_tokens = time.perf_counter(), entry.filled_tokens
        yield from self._fill_prefix(runner, entry)
        with _spare_room(entry) as granted:
            state = runner.fork(entry.state, self.working_tokens, in_place=granted)
            logits = yield from self._read_suffix(runner, state)
            self._emit(Started(cached_tokens, began - self._created, time.perf_counter() - began))
            yield from self._decode(runner, state, logits)

    def _read_suffix(self, runner: Runner, state: State) -> Generator[None, None, torch.Tensor]:
        for start in range(0, positions(self._suffix), runner.step_tokens):
            yield
            logits = runner.extend(state, window(self._suffix, start, start + runner.step_tokens))
        return logits

    def _decode(self, runner: Runner, state: State, logits: torch.Tensor) -> Steps:
        for remaining in reversed(range(self._max_tokens)):
            token = sample(logits, self._temperature)
            if token in self._stop_ids:
                self._emit(Finished("stop"))
                return
            self._emit(token)
            if remaining:
                yield
                logits = runner.extend(state, [[token]])
        self._emit(Finished("length"))

    def fail(self, error: Exception) -> None:
        self._emit(error)


@contextmanager
def _spare_room(entry: Entry) -> Iterator[bool]:
    """Hold the room after the entry's prefix, and say so, unless another request has it."""
    if entry.spare_room_taken:
        yield False
        return
    entry.spare_room_taken = True
    try:
        yield True
    finally:
        entry.spare_room_taken = False


def window(segments: list[Segment], start: int, end: int) -> list[Segment]:
    """Positions `start` up to `end` of the segments laid end to end."""
    pieces: list[Segment] = []
    for segment in segments:
        cut = slice(max(start, 0), max(end, 0))
        if isinstance(segment, Vectors):
            pieces.append(Vectors(f"{segment.identity}[{cut.start}:{cut.stop}]", segment.rows[cut]))
        else:
            pieces.append(segment[cut])
        start, end = start - len(segment), end - len(segment)
    return [piece for piece in pieces if len(piece)]
