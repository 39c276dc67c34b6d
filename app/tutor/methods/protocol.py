"""What the tutor needs of a reply, and the one that needs no decoder."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer


class Reply(Protocol):
    found: bool
    makes_claims: bool
    """Whether its sentences are to be checked against its citations."""
    citations: list[Citation]
    """Best first. Writing may add to them."""

    def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        """It is called again, with another writer, if the decoder refuses the prompt before any text."""


@dataclass
class Ready:
    text: str
    found: bool = False
    citations: list[Citation] = field(default_factory=list)
    makes_claims: bool = False
    notes: Sequence[str] = ()

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        for note in self.notes:
            writer.note(note)
        yield self.text
