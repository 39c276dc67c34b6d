"""Chat messages whose content may be text or ready-made input vectors."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Role = Literal["system", "user", "assistant"]


@dataclass(frozen=True)
class Vectors:
    """Rows that enter the decoder in place of token embeddings, one position each."""

    identity: str
    """Equal only for equal rows, so that they need not be read to be compared."""
    rows: NDArray[np.float16] = field(compare=False, repr=False)  # [positions, hidden]

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Message:
    role: Role
    parts: tuple[str | Vectors, ...]
    quoted_chars: int = field(default=0, compare=False, repr=False)
    """How much of its first part is excerpts, which make sense without the book that precedes them."""

    @classmethod
    def of(cls, role: Role, *parts: str | Vectors) -> "Message":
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
