"""Chat messages whose content may be text, ready-made input vectors, or cuts of text that was read before."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Role = Literal["system", "user", "assistant"]

TEMPLATE_DATE = "2025-01-01"
"""For chat templates that print today's date, which would turn every cached prefix cold at midnight."""


@dataclass(frozen=True)
class Vectors:
    """Rows that enter the decoder in place of token embeddings, one position each."""

    identity: str
    """Equal only for equal rows, so that they need not be read to be compared."""
    rows: NDArray[np.float16] = field(compare=False, repr=False)  # [positions, hidden]

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Run:
    """A stretch of a book that a decoder reads straight through, so as to keep its KV."""

    owner: str
    """What it is forgotten with."""
    text: str
    opening: tuple["Message", ...]
    """What it is read behind."""
    lora: Path | None = None


@dataclass(frozen=True)
class Cut:
    """Some of a run's text, whose KV a decoder may take from its store and need not read."""

    run: Run
    start: int
    end: int

    def __str__(self) -> str:
        return self.run.text[self.start : self.end]


Part = str | Vectors | Cut


@dataclass(frozen=True)
class Message:
    role: Role
    parts: tuple[Part, ...]
    quoted_parts: int = field(default=0, compare=False, repr=False)
    """How many of its first parts are excerpts, which make sense without the book that precedes them."""
    repeated_parts: int = field(default=0, compare=False, repr=False)
    """How many of its first parts the next request will begin with too."""

    @classmethod
    def of(cls, role: Role, *parts: Part) -> "Message":
        return cls(role, parts)


Segment = list[int] | Vectors
"""A run of decoder input: token ids, or vectors."""


def positions(segments: list[Segment]) -> int:
    return sum(map(len, segments))


def token_ids(segments: list[Segment]) -> list[int]:
    """Vectors are passed over."""
    return [token for segment in segments if isinstance(segment, list) for token in segment]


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
