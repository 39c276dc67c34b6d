"""All that the tutor asks of a language model."""

import hashlib
from collections.abc import AsyncGenerator, Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, Protocol

from pydantic import BaseModel

from app.errors import PromptTooLongError
from models.messages import Message, Run

FinishReason = Literal["stop", "length", "content_filter"]

SHARED_OWNER = "retrieval"
"""Of a prefix that holds no book."""
PROBE_OWNER = "probe"
"""Begins the owner of a prefix that is sent only to measure the decoder."""


@dataclass(frozen=True)
class Prefix:
    """The opening of a prompt: the same for every learner and turn, and so worth caching."""

    owner: str
    """What it is forgotten with: a book's id, or a name for what all books share."""
    messages: tuple[Message, ...]
    lora: Path | None = None
    """A change to the model, in force for this prefix and whatever follows it."""
    frame: tuple[Message, ...] = ()
    """The messages with one vector for the book, if only the question need attend to it.

    Past turns and excerpts would be several times as slow to read, and the reply would be terser and worse.
    """

    @property
    def lasting(self) -> bool:
        """One that is used only once has an owner of its own, after a slash."""
        return "/" not in self.owner

    @cached_property
    def key(self) -> str:
        return f"{self.owner}/{hashlib.sha256(repr((self.messages, self.lora)).encode()).hexdigest()[:32]}"


@dataclass(frozen=True)
class CacheState:
    tokens: int
    cached_tokens: int
    warming: bool
    saved: bool = False
    """Whether it is on disk, from where it comes back in a moment."""

    @property
    def warm(self) -> bool:
        return self.cached_tokens >= self.tokens


class CacheUse(BaseModel):
    """What a model's server does not tell is None."""

    memory_bytes: int | None = None
    memory_budget_bytes: int | None = None
    disk_bytes: int | None = None
    disk_budget_bytes: int | None = None


@dataclass(frozen=True)
class Sampling:
    max_tokens: int
    temperature: float
    learner: str = ""
    """Whose reply it is. A decoder that queues takes turns between learners."""
    opening: str = ""
    """Words that a decoder in this process takes as said already. It streams only what follows them."""
    watched: tuple[str, ...] = ()
    """Words of one token, whose chances of coming first the meter is to get, if the decoder can tell."""
    speculative: bool = False
    """The prompt is only to be read, as the learner may soon send it. The engine here does so when idle."""
    pictures: tuple[bytes, ...] = field(default=(), repr=False)
    """JPEGs, which a decoder that `takes_pictures` is shown with the last turn."""


@dataclass
class Meter:
    """Filled in as a reply proceeds, so that one that fails or is cancelled is still accounted for.

    What a decoder does not report stays None.
    """

    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    spliced_tokens: int | None = None
    """Those of the cached ones whose KV came from a stored run, or from an earlier reply."""
    completion_tokens: int | None = None
    queue_s: float | None = None
    prefill_s: float | None = None
    first_decode_s: float | None = None
    finish_reason: FinishReason | None = None
    cache_hit: bool | None = None
    """Whether the prefix was found cached."""
    reading_s: float | None = None
    """The wait for the first token, thought or answer, less any queueing that the decoder knows of."""
    truncated: bool = False
    """Whether the decoder read much less than it was sent."""
    served_by: str | None = None
    log_probs: tuple[float, ...] = ()
    """One for each of the sampling's watched words, from a decoder in this process."""
    top_log_probs: dict[str, float] = field(default_factory=dict)
    """What a server may give instead: those of the likeliest first tokens."""


@dataclass(frozen=True)
class DecoderInfo:
    model: str
    fingerprint: str
    runtime: str
    """Whatever, besides the model, decides its speed."""
    refuses_embeddings: str | None
    """Why it cannot be given vectors, as a clause. None if it can."""
    advertised_tokens: int | None
    ceiling_tokens: int | None
    """What it says that it holds, prompt and reply together."""
    limited_by: str
    in_process: bool = False
    """Whether it runs here. If so, its ceiling is exact, it takes a LoRA, and it heeds all of `Sampling`."""
    charges: bool = False
    kv_bytes_per_token: int | None = None
    doubling_tokens: int | None = None
    """The length of prefix behind which each token takes twice the arithmetic."""
    takes_pictures: bool = False
    absent_because: str | None = None
    """Set if there is no language model: why not and what to do, in sentences that a learner may see."""


class KvStore(Protocol):
    """The runs of books whose KV a decoder has on disk. Safe to call from any thread."""

    def holds(self, run: Run) -> bool: ...

    def fits(self, run: Run) -> bool:
        """Whether it is within the decoder's ceiling."""

    def has_room(self, run: Run, sparing: Collection[str] | None) -> bool:
        """Whether the disk can take it with no loss to these owners. With None, to anybody."""

    def read(self, run: Run, given_up: Callable[[], bool]) -> bool:
        """Have it read, in time that nothing else wants. Waits, and returns whether it was stored."""

    def mark_used(self, owner: str) -> None:
        """So that its runs are the last to be evicted."""

    def trim(self) -> None:
        """Evict whatever the disk can no longer spare."""


class Decoder(Protocol):
    """Safe to call from any thread. Only `generate` and `refresh` wait for the model."""

    @property
    def info(self) -> DecoderInfo: ...

    @property
    def alive(self) -> bool: ...

    @property
    def cache_bytes(self) -> int | None:
        """The KV memory set aside for prefixes, conversations and running replies."""

    @property
    def cache_use(self) -> CacheUse: ...

    @property
    def store(self) -> KvStore | None:
        """None if it reads every excerpt afresh. Only a decoder that has one may be sent a `Cut`."""

    @property
    def token_scale(self) -> float:
        """What turns `count_tokens` into the model's tokens. It is 1 unless those are only estimated."""

    def refresh(self) -> None:
        """Bring `info` up to date, as a server may have been restarted with another model or size."""

    def on_warming_overflow(self, listener: Callable[[PromptTooLongError], bool]) -> None:
        """Whom to tell when a warm-up is refused as too long. It returns whether it could act on that."""

    def count_tokens(self, text: str) -> int:
        """In the unit of a page's stored count."""

    def count_prompt(self, prefix: Prefix, turns: Sequence[Message]) -> int:
        """In the model's tokens."""

    def cache_state(self, prefix: Prefix) -> CacheState: ...

    def warm(self, prefix: Prefix, *, evict: bool) -> None:
        """Start caching a prefix, unless that is done or under way. Without `evict`, only in free room."""

    def prepare(self, prefix: Prefix) -> None:
        """Start caching a prefix that nobody has asked for yet. It is the first to give up its room."""

    def take_warming_error(self, prefix: Prefix) -> str | None:
        """Why the prefix's last warm-up failed, reported once."""

    def release(self, owner: str) -> None:
        """Drop an owner's prefixes from memory and stop warming them. Replies under way are unharmed."""

    def forget(self, owner: str, *, keep_stored: bool = False) -> None:
        """Release them, and delete them from disk too. So are its runs, unless `keep_stored`."""

    def generate(
        self, prefix: Prefix, turns: Sequence[Message], sampling: Sampling, meter: Meter
    ) -> AsyncGenerator[str, None]:
        """Stream the reply, caching the prefix on the way. Closing the stream stops the work.

        Raises `BusyError` or `DecoderError`; `PromptTooLongError` only before any text. A reply that was
        filtered or refused ends in `DeclinedError`, so that no caller can take it for a whole one.
        """

    def close(self) -> None: ...
