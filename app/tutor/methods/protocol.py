"""What the tutor needs of a method and of its replies, and the reply that needs no decoder."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from app.index.book_index import Sentence
from app.tutor.query.inquiry import Inquiry
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer


class Reply(Protocol):
    found: bool
    """Writing may make it false."""
    makes_claims: bool
    """Whether its sentences are to be checked against the book."""
    citations: list[Citation]
    """Best first. Writing may add to them."""

    @property
    def sources(self) -> Sequence[Sentence]:
        """What the decoder was shown besides the citations. Those that bear the answer out are cited too."""

    def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        """It is called again, with another writer, if the decoder refuses the prompt before any text."""


class Method(Protocol):
    name: str

    def history_tokens(self, plan: Plan) -> int:
        """How much of the conversation the decoder reads again."""

    async def understood(self, inquiry: Inquiry, writer: Writer) -> Inquiry:
        """The inquiry, with whatever the decoder must add before the book can be searched."""

    def reply_to(self, inquiry: Inquiry, plan: Plan) -> Reply:
        """Searches, and so blocks."""


@dataclass
class Ready:
    text: str
    found: bool = False
    citations: list[Citation] = field(default_factory=list)
    makes_claims: bool = False
    notes: Sequence[str] = ()
    sources: Sequence[Sentence] = ()

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        for note in self.notes:
            writer.note(note)
        yield self.text
