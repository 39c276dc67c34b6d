"""The engine's kinds of work. A job proposes its next piece of input, and is then given the result."""

import hashlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from models.engine.drafting import Drafter
from models.engine.prefix_cache import Branch, Claim, Entry, Lease
from models.engine.runner import Piece, Runner, in_whole_blocks
from models.engine.sampling import sample
from models.messages import Segment, Vectors, positions, token_ids, window


@dataclass(frozen=True)
class EncodedPrefix:
    owner: str
    """What it is forgotten with."""
    segments: list[Segment]
    lora: Path | None = None
    lasting: bool = True
    """Whether it is worth saving to disk."""
    book: range = range(0)
    """The positions that only a request's question attends to."""

    @cached_property
    def key(self) -> str:
        """Made from the content, since it outlives this process."""
        digest = hashlib.sha256(self.lora.read_bytes() if self.lora else b"")
        for segment in self.segments:
            digest.update(segment.rows.tobytes() if isinstance(segment, Vectors) else repr(segment).encode())
        return f"{self.owner}/{digest.hexdigest()[:32]}"

    @cached_property
    def tokens(self) -> int:
        return positions(self.segments)

    @cached_property
    def ids(self) -> NDArray[np.int32]:
        return np.array(token_ids(self.segments), dtype=np.int32)


@dataclass(frozen=True)
class Started:
    """The prompt has been read."""

    cached_tokens: int
    queue_s: float
    prefill_s: float
    log_probs: tuple[float, ...] = ()
    """Of each watched token, as the first of the reply."""


@dataclass(frozen=True)
class Finished:
    reason: Literal["stop", "length"]


GenerationEvent = Started | int | Finished | Exception
"""`Started`, token ids, then `Finished`. An exception may take the place of any, and is the last."""


class Job(ABC):
    """Reads whatever is missing of its prefix. Progress lives in the entry, so jobs share that work."""

    lease: Lease

    def __init__(self, prefix: EncodedPrefix, claim: Claim, total_tokens: int) -> None:
        self.prefix, self.claim, self.total_tokens = prefix, claim, total_tokens
        self.key = (
            prefix.key
        )  # now, since making it takes time and can fail, which the engine's thread must not
        self.cancelled = False
        self.error: Exception | None = None

    @property
    def entry(self) -> Entry:
        return self.lease.entry

    @property
    def prefix_ready(self) -> bool:
        return self.entry.filled_tokens == self.prefix.tokens

    @property
    def waiting_for_disk(self) -> bool:
        return bool(self.entry.loading and not self.entry.loading.done())

    @property
    def unseen(self) -> range:
        """The positions that its next piece will not attend to."""
        return range(0)

    @property
    @abstractmethod
    def done(self) -> bool: ...

    @property
    def ended(self) -> bool:
        return self.cancelled or self.error is not None or self.done

    def cancel(self) -> None:
        """Takes effect before the job's next forward pass. Safe from any thread."""
        self.cancelled = True

    def begin(self, lease: Lease) -> None:
        self.lease = lease

    def fail(self, error: Exception) -> None:
        # The traceback's frames would keep the failed state's memory alive.
        self.error = error.with_traceback(None)

    def propose(self, runner: Runner[Any], most_tokens: int) -> Piece[Any] | None:
        """None if there is nothing to run just now."""
        entry, prefix = self.entry, self.prefix
        loading, entry.loading = entry.loading, None
        dumped = loading.result() if loading else None
        if dumped is not None and entry.loading_tokens == prefix.tokens:
            entry.state = runner.restore(dumped, prefix.tokens, prefix.lora)
            entry.filled_tokens = prefix.tokens
        if self.prefix_ready:
            return None
        if entry.state is None:
            entry.state = runner.start(prefix.tokens, prefix.lora)
        if dumped is not None:
            runner.restore_part(entry.state, dumped, entry.loading_tokens - entry.filled_tokens)
            entry.filled_tokens = entry.loading_tokens
            return None  # the next part may be on disk too
        return Piece(
            entry.state, window(prefix.segments, entry.filled_tokens, entry.filled_tokens + most_tokens)
        )

    def accept(self, runner: Runner[Any], piece: Piece[Any], logits: Tensor) -> None:
        self.entry.filled_tokens += piece.tokens
        self.entry.computed_tokens += piece.tokens


class Warming(Job):
    def __init__(self, prefix: EncodedPrefix, claim: Claim) -> None:
        super().__init__(prefix, claim, prefix.tokens)

    @property
    def done(self) -> bool:
        return self.prefix_ready


class Generation(Job):
    _CLAIM = Claim.DEMAND

    def __init__(
        self,
        prefix: EncodedPrefix,
        suffix: list[Segment],
        emit: Callable[[GenerationEvent], object],
        *,
        max_tokens: int,
        temperature: float,
        stop_ids: frozenset[int],
        learner: str = "",
        history_tokens: int = 0,
        watched: Sequence[int] = (),
        background_tokens: int = 0,
    ) -> None:
        """`emit` is called on the engine's thread and must not block. `suffix` may not be empty.

        Its first `history_tokens`, fewer than all, are past turns that the next question will repeat.
        Only what follows its first `background_tokens`, also fewer than all, attends to the prefix's `book`.
        The reply does not.
        """
        super().__init__(prefix, self._CLAIM, prefix.tokens + positions(suffix) + max_tokens)
        self.learner = learner
        self.history = token_ids(window(suffix, 0, history_tokens))
        self.steps_passed_over = 0
        self._suffix, self._emit, self._background_tokens = suffix, emit, background_tokens
        self._max_tokens, self._temperature, self._stop_ids = max_tokens, temperature, stop_ids
        self._watched = list(watched)
        self._drafter = Drafter(token_ids(suffix), prefix.ids)
        self._state: Any = None
        self._suffix_read = self._suffix_cached = self._history_kept = 0
        self._reply: list[int] = []
        self._finished = False
        self._created = time.perf_counter()

    @property
    def done(self) -> bool:
        return self._finished

    @property
    def unread_tokens(self) -> int:
        """Of its prompt."""
        on_hand = self.entry.loading_tokens if self.entry.loading else self.entry.filled_tokens
        return self.prefix.tokens - on_hand + positions(self._suffix) - self._suffix_read

    @property
    def unseen(self) -> range:
        at_question = not self._reply and self._suffix_read >= self._background_tokens
        return in_whole_blocks(self.prefix.book) if self.prefix_ready and not at_question else range(0)

    def begin(self, lease: Lease) -> None:
        super().begin(lease)
        self._began, self._computed_before = time.perf_counter(), self.entry.computed_tokens

    def resume(self, runner: Runner[Any], branch: Branch) -> None:
        """Go on from as much of a branch as the suffix begins with, if that is further on."""
        if branch.typed_by is None:
            self._history_kept = len(branch.ids)
        wanted = token_ids(self._suffix)[:-1]  # the last is read again, for its logits
        shared = sum(1 for _ in takewhile(bool, map(eq, branch.ids, wanted)))
        if shared > self._suffix_read:
            state = branch.state
            if shared < len(branch.ids):
                state = runner.fork(state, self.prefix.tokens + shared)
            self._state = runner.fork(state, self.total_tokens)
            self._suffix_read = self._suffix_cached = shared

    def branch(self, runner: Runner[Any]) -> Branch | None:
        """Its past turns, if it has read more of them than it was given."""
        is_new = self._history_kept < len(self.history) <= self._suffix_read
        return self._branch_of(runner, self.history) if is_new else None

    def _branch_of(self, runner: Runner[Any], ids: list[int], typed_by: str | None = None) -> Branch | None:
        if self.error or not (ids and runner.shares_kv):
            return None
        tokens = self.prefix.tokens + len(ids)
        size_bytes = runner.fork_bytes(self.prefix.tokens, tokens)
        return Branch(self.entry, ids, runner.fork(self._state, tokens), size_bytes, typed_by)

    def release(self) -> None:
        self._state = None

    def fail(self, error: Exception) -> None:
        super().fail(error)
        self._emit(error)

    def propose(self, runner: Runner[Any], most_tokens: int) -> Piece[Any] | None:
        if self._reply:
            most_drafted = min(most_tokens, self._max_tokens - len(self._reply)) - 1
            draft = self._drafter.draft(most_drafted) if runner.shares_kv else []
            return Piece(self._state, [[self._reply[-1], *draft]], 1 + len(draft), self.unseen)
        if (piece := super().propose(runner, most_tokens)) or not self.prefix_ready:
            return piece
        if self._state is None:
            self._state = runner.fork(self.entry.state, self.total_tokens)
        end = self._suffix_read + most_tokens
        segments = window(
            self._suffix, self._suffix_read, min(end, self._background_tokens) if self.unseen else end
        )
        return Piece(self._state, segments, int(positions(segments) == self.unread_tokens), self.unseen)

    def accept(self, runner: Runner[Any], piece: Piece[Any], logits: Tensor) -> None:
        if piece.state is not self._state:
            super().accept(runner, piece, logits)
        elif self._reply:
            self._verify(runner, token_ids(piece.segments)[1:], logits)
        else:
            self._suffix_read += piece.tokens
            if piece.logits:
                computed = min(self.prefix.tokens, self.entry.computed_tokens - self._computed_before)
                cached = self.prefix.tokens - computed + self._suffix_cached
                queue_s, prefill_s = self._began - self._created, time.perf_counter() - self._began
                log_probs = logits[0].float().log_softmax(-1)[self._watched].tolist() if self._watched else ()
                self._emit(Started(cached, queue_s, prefill_s, tuple(log_probs)))
                self._say(logits[0])

    def _verify(self, runner: Runner[Any], draft: list[int], logits: Tensor) -> None:
        """Each token is sampled as it would be alone. A right guess only means that the next row is valid."""
        for n, row in enumerate(logits):
            token = self._say(row)
            if self._finished or n == len(draft):
                return
            if token != draft[n]:
                runner.rewind(self._state, len(draft) - n)
                return

    def _say(self, logits: Tensor) -> int:
        token = sample(logits, self._temperature)
        if token in self._stop_ids:
            self._finish("stop")
            return token
        self._reply.append(token)
        self._drafter.add(token)
        self._emit(token)
        if len(self._reply) == self._max_tokens:
            self._finish("length")
        return token

    def _finish(self, reason: Literal["stop", "length"]) -> None:
        self._finished = True
        self._emit(Finished(reason))


class SpeculativePrefill(Generation):
    """Reads a question that is still being typed. It says nothing, and what it has read is kept."""

    _CLAIM = Claim.GUESS

    def give_up(self) -> None:
        self._finish("length")

    def branch(self, runner: Runner[Any]) -> Branch | None:
        return self._branch_of(runner, token_ids(self._suffix)[: self._suffix_read], self.learner)

    def _say(self, logits: Tensor) -> int:
        self.give_up()
        return 0
