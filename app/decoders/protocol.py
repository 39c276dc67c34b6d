"""All that the tutor asks of a language model."""

import hashlib
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Protocol

from models.messages import Message

FinishReason = Literal["stop", "length"]


@dataclass(frozen=True)
class Prefix:
    """The opening of a prompt: the same for every learner and turn, and so worth caching."""

    owner: str
    """What it is forgotten with: a book's id, or a name for what all books share."""
    messages: tuple[Message, ...]
    lora: Path | None = None
    """A change to the model, in force for this prefix and whatever follows it."""

    @cached_property
    def key(self) -> str:
        return f"{self.owner}/{hashlib.sha256(repr((self.messages, self.lora)).encode()).hexdigest()[:32]}"


@dataclass(frozen=True)
class CacheState:
    tokens: int
    cached_tokens: int
    warming: bool

    @property
    def warm(self) -> bool:
        return self.cached_tokens >= self.tokens


@dataclass(frozen=True)
class Sampling:
    max_tokens: int
    temperature: float


@dataclass
class Meter:
    """Filled in as a reply proceeds, so that one that fails or is cancelled is still accounted for.

    What a decoder does not report stays None.
    """

    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    completion_tokens: int | None = None
    queue_s: float | None = None
    prefill_s: float | None = None
    first_decode_s: float | None = None
    finish_reason: FinishReason | None = None


@dataclass(frozen=True)
class DecoderInfo:
    model: str
    fingerprint: str
    runtime: str
    """Whatever, besides the model, decides its speed."""
    takes_embeddings: bool
    advertised_tokens: int
    ceiling_tokens: int
    limited_by: str
    kv_bytes_per_token: int | None


class Decoder(Protocol):
    """Safe to call from any thread. Only `generate` and `probe` wait for the model."""

    @property
    def info(self) -> DecoderInfo: ...

    @property
    def alive(self) -> bool: ...

    @property
    def cache_bytes(self) -> int | None:
        """The KV memory set aside for prefixes and running replies."""

    def count_tokens(self, text: str) -> int: ...

    def count_prompt(self, prefix: Prefix, turns: Sequence[Message]) -> int: ...

    def cache_state(self, prefix: Prefix) -> CacheState: ...

    def warm(self, prefix: Prefix, *, evict: bool) -> None:
        """Start caching a prefix, unless that is done or under way. Without `evict`, only in free room."""

    def take_warming_error(self, prefix: Prefix) -> str | None:
        """Why the prefix's last warm-up failed, reported once."""

    def forget(self, owner: str) -> None:
        """Drop an owner's prefixes and stop warming them. Replies under way are unharmed."""

    def generate(
        self, prefix: Prefix, turns: Sequence[Message], sampling: Sampling, meter: Meter
    ) -> AsyncGenerator[str, None]:
        """Stream the reply, caching the prefix on the way. Closing the stream stops the work.

        Raises `BusyError` or `DecoderError`.
        """

    def probe(self) -> list[tuple[int, float]]:
        """Measure cold prefill for a few seconds: pairs of prompt tokens and seconds, ascending."""

    def close(self) -> None: ...
