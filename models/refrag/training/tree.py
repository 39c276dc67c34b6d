"""Many short prompts that share their beginning, so that it is paid for once."""

from collections.abc import Sequence
from dataclasses import dataclass

from models.refrag.compressor import Chunk

Slot = int | Chunk
"""One position of decoder input: a token, or a chunk as its vector."""


@dataclass(frozen=True)
class Run:
    slots: Sequence[Slot]
    stands_for: int = 1
    """Above 1, the run is a sample of a stretch this many times as long.

    It then takes up that stretch's positions, and from other runs draws that stretch's share of
    attention. So a few hundred vectors weigh on an answer as a whole book's would.
    """


@dataclass(frozen=True)
class Branch:
    prompt: Sequence[Slot]
    target: Sequence[int]
    """The tokens to predict, each from all that precedes it."""
    after: int | None = None
    """How many of the trunk's slots the branch follows. By default, all."""
    background: int = 0
    """How many of the prompt's first slots are excerpts, which are read without the tree's `book`."""


@dataclass(frozen=True)
class Tree:
    trunk: Sequence[Run]
    branches: Sequence[Branch]
    """No branch sees another."""
    book: range = range(0)
    """Of the trunk's slots."""

    @property
    def trunk_slots(self) -> list[Slot]:
        return [slot for run in self.trunk for slot in run.slots]

    @property
    def targets(self) -> list[int]:
        return [token for branch in self.branches for token in branch.target]


@dataclass(frozen=True)
class Lesson:
    kind: str
    student: Tree
    teacher: Tree | None = None
    """The same, read as text. Without one, the student's targets themselves are what is taught."""
    teacher_rows: Sequence[int] | None = None
    """Which of the teacher's targets each of the student's is. By default they are the same."""
