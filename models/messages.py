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

    @classmethod
    def of(cls, role: Role, *parts: str | Vectors) -> "Message":
        return cls(role, parts)


Segment = list[int] | Vectors
"""A run of decoder input: token ids, or vectors."""


def positions(segments: list[Segment]) -> int:
    return sum(map(len, segments))
