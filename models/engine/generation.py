"""The jobs that read on from a prefix: a reply, a question that is being typed, and a run of a book."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from typing import Any, Literal

from torch import Tensor

from models.engine.jobs import EncodedPrefix, Job
from models.engine.prefix_cache import Branch, Claim, Lease
from models.engine.runner import Piece, Runner, Splice, in_whole_blocks
from models.engine.sampling import Prediction
from models.engine.speculation import Recycled, Speculator
from models.engine.splicing import SHORTEST_REPLY_TOKENS, Splicing, Stored
from models.messages import Segment, positions, token_ids, window


@dataclass(frozen=True)
class Started:
    """The prompt has been read."""

    cached_tokens: int
    queue_s: float
    prefill_s: float
    log_probs: tuple[float, ...] = ()
    """Of each watched token, as the first of the reply."""
    spliced_tokens: int = 0
    """Those of the cached ones that were first read in another prompt, and at other positions."""


@dataclass(frozen=True)
class Finished:
    reason: Literal["stop", "length"]


GenerationEvent = Started | int | Finished | Exception
"""`Started`, token ids, then `Finished`. An exception may take the place of any, and is the last."""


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
        stored: Sequence[Stored] = (),
    ) -> None:
        """`emit` is called on the engine's thread and must not block. `suffix` may not be empty.

        Its first `history_tokens`, fewer than all, are past turns that the next question will repeat.
        Only what follows its first `background_tokens`, also fewer than all, attends to the prefix's `book`.
        The reply does not. `stored` are parts of the suffix, short of its last token, that need not be read.
        """
        super().__init__(prefix, self._CLAIM, prefix.tokens + positions(suffix) + max_tokens)
        self.learner = learner
        self.history = token_ids(window(suffix, 0, history_tokens))
        self.steps_passed_over = 0
        self._suffix, self._emit, self._background_tokens = suffix, emit, background_tokens
        self._max_tokens, self._temperature, self._stop_ids = max_tokens, temperature, stop_ids
        self._watched = list(watched)
        self._speculator = Speculator(token_ids(suffix), prefix.ids)
        self._splicing = Splicing(stored)
        self._state: Any = None
        self._suffix_read = self._suffix_cached = self._history_kept = self._spliced = 0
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
        left = positions(self._suffix) - self._suffix_read
        return self.prefix.tokens - on_hand + left - self._splicing.tokens_from(self._suffix_read)

    @property
    def waiting_for_disk(self) -> bool:
        return super().waiting_for_disk or self._splicing.waiting

    @property
    def unseen(self) -> range:
        at_question = not self._reply and self._suffix_read >= self._background_tokens
        return in_whole_blocks(self.prefix.book) if self.prefix_ready and not at_question else range(0)

    def begin(self, lease: Lease) -> None:
        super().begin(lease)
        self._began, self._computed_before = time.perf_counter(), self.entry.computed_tokens

    def resume(self, runner: Runner[Any], branch: Branch) -> None:
        """Go on from as much of a branch as the suffix begins with, if that is further on."""
        if branch.kind == "history":
            self._history_kept = len(branch.ids)
        wanted = token_ids(self._suffix)[:-1]  # the last is read again, for its logits
        shared = sum(1 for _ in takewhile(bool, map(eq, branch.ids, wanted)))
        if shared > self._suffix_read:
            state = branch.state
            if shared < len(branch.ids):
                state = runner.fork(state, self.prefix.tokens + shared)
            self._state = runner.fork(state, self.total_tokens)
            self._suffix_read = self._suffix_cached = shared

    def fetch(self, replies: Sequence[Branch], recycled: Recycled, on_loaded: Callable[[], None]) -> None:
        """After `resume`. `replies` are the learner's earlier ones, which the past turns may repeat."""
        self._recycled = recycled
        self._splicing.add_replies(((reply.ids, reply.state) for reply in replies), self.history)
        self._splicing.fetch(self._suffix_read, on_loaded)

    def branches(self, runner: Runner[Any]) -> list[Branch]:
        """What a later question can use: past turns, if it has read more than it was given, and the reply."""
        is_new = self._history_kept < len(self.history) <= self._suffix_read
        found = self._branch_of(runner, self.history) if is_new else []
        said = self._reply[:-1]  # the last may not have been read
        if self._finished and runner.record_shape and len(said) >= SHORTEST_REPLY_TOKENS:
            first = self.prefix.tokens + self._suffix_read
            kept = Splice(first, first, runner.cut(self._state, range(first, first + len(said))))
            found.append(Branch(self.entry, said, kept, kept.records.numel(), "reply", self.learner))
        return found

    def _branch_of(self, runner: Runner[Any], ids: list[int], *, unsent: bool = False) -> list[Branch]:
        if self.error or not (ids and runner.shares_kv):
            return []
        tokens = self.prefix.tokens + len(ids)
        size_bytes = runner.fork_bytes(self.prefix.tokens, tokens)
        state = runner.fork(self._state, tokens)
        return [Branch(self.entry, ids, state, size_bytes, "unsent" if unsent else "history", self.learner)]

    def release(self) -> None:
        self._state, self._splicing = None, Splicing(())

    def fail(self, error: Exception) -> None:
        super().fail(error)
        self._emit(error)

    def propose(self, runner: Runner[Any], most_tokens: int) -> Piece[Any] | None:
        if self._reply:
            most = min(most_tokens, self._max_tokens - len(self._reply)) if runner.shares_kv else 1
            tokens, parents = self._speculator.tree(most, self._recycled)
            return Piece(
                self._state, [tokens], len(tokens), self.unseen, parents=parents if tokens[1:] else ()
            )
        if (piece := super().propose(runner, most_tokens)) or not self.prefix_ready:
            return piece
        if self._state is None:
            self._state = runner.fork(self.entry.state, self.total_tokens)
        start, whole = self._suffix_read, positions(self._suffix)
        end = min(self._splicing.reach(start, most_tokens), self._background_tokens if self.unseen else whole)
        splices = self._splicing.between(start, end, self.prefix.tokens)
        return Piece(self._state, window(self._suffix, start, end), int(end == whole), self.unseen, splices)

    def accept(self, runner: Runner[Any], piece: Piece[Any], predictions: list[Prediction]) -> None:
        if piece.state is not self._state:
            super().accept(runner, piece, predictions)
        elif self._reply:
            self._verify(runner, piece, predictions)
        else:
            self._suffix_read += piece.tokens
            self._spliced += piece.tokens - piece.rows
            self._splicing.drop_before(self._suffix_read)
            if predictions:
                self._start(runner, predictions[0])

    def _start(self, runner: Runner[Any], prediction: Prediction) -> None:
        computed = min(self.prefix.tokens, self.entry.computed_tokens - self._computed_before)
        cached = self.prefix.tokens - computed + self._suffix_cached + self._spliced
        queue_s, prefill_s = self._began - self._created, time.perf_counter() - self._began
        self._emit(Started(cached, queue_s, prefill_s, prediction.log_probs(self._watched), self._spliced))
        self._say(prediction)

    def _verify(self, runner: Runner[Any], piece: Piece[Any], predictions: list[Prediction]) -> None:
        """Each token is sampled as it would be alone. A right guess only means that another row is valid."""
        tokens = token_ids(piece.segments)
        self._recycled.learn(tokens, predictions)
        children = {(parent, tokens[row]): row for row, parent in enumerate(piece.parents) if row}
        path = [0]
        while (row := children.get((path[-1], self._say(predictions[path[-1]])))) and not self._finished:
            path.append(row)
        self._speculator.missed(
            [predictions[row] for (parent, _), row in children.items() if parent == path[-1]]
        )
        if piece.parents:
            runner.keep_path(self._state, len(tokens), path)

    def _say(self, prediction: Prediction) -> int:
        token = prediction.sample(self._temperature)
        if token in self._stop_ids:
            self._finish("stop")
            return token
        self._reply.append(token)
        self._speculator.add(token)
        self._recycled.count(token)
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

    def branches(self, runner: Runner[Any]) -> list[Branch]:
        return self._branch_of(runner, token_ids(self._suffix)[: self._suffix_read], unsent=True)

    def _start(self, runner: Runner[Any], prediction: Prediction) -> None:
        self.give_up()


class Storing(SpeculativePrefill):
    """Reads a run of a book for its KV, when there is nothing else to do."""

    records: Tensor | None = None
    """Set by the time that it has finished, unless it had to give up."""

    def __init__(
        self, prefix: EncodedPrefix, run: list[int], emit: Callable[[GenerationEvent], object]
    ) -> None:
        super().__init__(prefix, [run], emit, max_tokens=0, temperature=0, stop_ids=frozenset())

    def resume(self, runner: Runner[Any], branch: Branch) -> None:
        """It reads straight through."""

    def branches(self, runner: Runner[Any]) -> list[Branch]:
        return []

    def _start(self, runner: Runner[Any], prediction: Prediction) -> None:
        self.records = runner.cut(self._state, range(self.prefix.tokens, self.total_tokens))
        self._finish("stop")
