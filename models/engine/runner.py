"""What the engine asks of a causal language model: start a state, fork it, extend it, store it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from models.messages import Segment, Vectors, positions

State = TypeVar("State")

_BLOCK_TOKENS = 64  # the largest page of KV, so that every arithmetic leaves out the same positions
MOST_TREE_TOKENS = _BLOCK_TOKENS


@dataclass(frozen=True)
class Splice:
    """Keys and values that were read earlier and elsewhere, to be used in place of reading their tokens."""

    at: int
    """The position that the first of them is to have."""
    origin: int
    """The position at which it was read."""
    records: Tensor
    """As `Runner.cut` gave them."""

    @property
    def positions(self) -> range:
        return range(self.at, self.at + len(self.records))

    def within(self, start: int, stop: int) -> "Splice":
        """Its part between two positions, which may be empty."""
        first = max(0, start - self.at)
        return Splice(self.at + first, self.origin + first, self.records[first : max(0, stop - self.at)])


@dataclass(frozen=True)
class Piece(Generic[State]):
    """Input to append to a state."""

    state: State
    segments: list[Segment]
    logits: int = 0
    """How many of its last positions are to predict their next token."""
    unseen: range = range(0)
    """Positions that it does not attend to, `in_whole_blocks`, of those that a fork shares with its parent.

    A runner heeds it only where `shares_kv`.
    """
    splices: Sequence[Splice] = ()
    """Parts of it that are not to be read, in order, before those that predict. Only where `record_shape`."""
    parents: Sequence[int] = ()
    """If its tokens are a tree, the place of the earlier one that each follows. Only where `shares_kv`.

    The first is the root, and its own parent. `keep_path` must be called before the state is used again.
    """

    @property
    def tokens(self) -> int:
        return positions(self.segments)

    @property
    def rows(self) -> int:
        """How many of its tokens go through the model."""
        return self.tokens - sum(len(splice.records) for splice in self.splices)


class Runner(ABC, Generic[State]):
    """Not thread-safe, except that a state which nothing extends may be dumped from any thread."""

    arithmetic: str
    """In words, for people."""
    kv_format: str
    """Equal, for one model, only where a dumped state means the same."""
    kv_bytes_per_token: int
    shares_kv: bool
    """Whether a fork reads its parent's KV where it lies, and can be cut back to an earlier position."""
    record_shape: tuple[int, int, int] | None = None
    """Of what `cut` gives for each position. None if it cannot cut and splice."""
    free_rows = 1
    """How many rows a pass can take in about the time of one, which goes on fetching the weights."""
    doubling_tokens: int | None = None
    """The depth at which a token's attention takes as much arithmetic as its weights do."""

    def __init__(self, model: Any, device: torch.device) -> None:
        config = model.config.get_text_config(decoder=True)
        self.device = device
        self.window_tokens: int = config.max_position_embeddings
        stop = model.generation_config.eos_token_id
        self.stop_ids = frozenset[int](stop if isinstance(stop, list) else [] if stop is None else [stop])
        # A step is the longest that one request can keep another waiting.
        self.step_tokens = 2048 if device.type == "cuda" else 256

    def run(self, pieces: Sequence[Piece[State]]) -> list[Tensor]:
        """Append each piece to its state, in place. Returns its logits: float32 [piece.logits, vocabulary].

        They may be on the runner's device.
        No state may come twice. After an exception, none of them may be used again.
        """
        with torch.inference_mode():
            return self._run(pieces)

    @abstractmethod
    def start(self, capacity: int, lora: Path | None = None) -> State:
        """Keys and values made under a LoRA are good only under it, so it stays with the state."""

    @abstractmethod
    def fork(self, state: State, capacity: int) -> State:
        """A state that can grow to `capacity` positions in all. The original may not grow after this.

        Where `shares_kv`, a capacity below the length of a fork keeps just that much of it.
        """

    def keep_path(self, state: State, tokens: int, path: Sequence[int]) -> None:
        """Of its last `tokens` positions, keep those at the places in `path`. Only where `shares_kv`."""
        raise NotImplementedError

    def cut(self, state: State, positions: range) -> Tensor:
        """Some of a fork's own KV, as uint8 [positions, layers, kv_heads, record_bytes] on the CPU."""
        raise NotImplementedError

    @abstractmethod
    def kv_bytes(self, capacity: int) -> int:
        """The memory that `start` takes."""

    @abstractmethod
    def fork_bytes(self, shared_tokens: int, capacity: int) -> int:
        """The memory that a fork adds, when the state that was started holds `shared_tokens`."""

    @abstractmethod
    def longest_within(self, budget_bytes: int) -> int:
        """The most positions that a state and one fork of it can hold, wherever the first ends."""

    def scratch_bytes(self, rows: int, depth: int) -> int:
        """What attention needs for the length of one pass."""
        return 0

    def dump_part(self, state: State, positions: range) -> Tensor:
        """As `dump`, of a state that may still be growing past them. Only where `shares_kv`."""
        raise NotImplementedError

    def restore_part(self, state: State, dumped: Tensor, tokens: int) -> None:
        """Append what `dump_part` gave, to a state that ends where that began."""
        raise NotImplementedError

    @abstractmethod
    def dump(self, state: State) -> Tensor:
        """A state that was started and is now full, as uint8 [bytes] on the CPU."""

    @abstractmethod
    def restore(self, dumped: Tensor, tokens: int, lora: Path | None) -> State: ...

    @abstractmethod
    def _run(self, pieces: Sequence[Piece[State]]) -> list[Tensor]: ...


def in_whole_blocks(span: range) -> range:
    """As much of it as a piece can leave unseen."""
    first, stop = -(-span.start // _BLOCK_TOKENS), span.stop // _BLOCK_TOKENS
    return range(first * _BLOCK_TOKENS, stop * _BLOCK_TOKENS) if first < stop else range(0)


def embed(table: nn.Module, segments: Sequence[Segment], device: torch.device, dtype: torch.dtype) -> Tensor:
    """[positions, hidden]"""
    rows = [
        torch.tensor(s.rows, device=device)
        if isinstance(s, Vectors)
        else table(torch.tensor(s, device=device))
        for s in segments
    ]
    return torch.cat([row.to(dtype) for row in rows])
