"""The engine's kinds of work. A job proposes its next piece of input, and is then given the result."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.engine.prefix_cache import Claim, Entry, Lease
from models.engine.runner import Piece, Runner
from models.engine.sampling import Prediction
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


class Job(ABC):
    """Reads whatever is missing of its prefix. Progress lives in the entry, so jobs share that work."""

    lease: Lease

    def __init__(self, prefix: EncodedPrefix, claim: Claim, total_tokens: int) -> None:
        self.prefix, self.claim, self.total_tokens = prefix, claim, total_tokens
        # Now, since making it takes time and can fail, which the engine's thread must not.
        self.key = prefix.key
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

    def accept(self, runner: Runner[Any], piece: Piece[Any], predictions: list[Prediction]) -> None:
        self.entry.filled_tokens += piece.tokens
        self.entry.computed_tokens += piece.tokens


class Warming(Job):
    def __init__(self, prefix: EncodedPrefix, claim: Claim) -> None:
        super().__init__(prefix, claim, prefix.tokens)

    @property
    def done(self) -> bool:
        return self.prefix_ready
