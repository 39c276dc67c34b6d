"""What the pipeline needs of a reply, and the reply that needs no decoder."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Protocol

from app.index.book_index import Sentence
from app.library.text import sentences
from app.tutor.generation import Writer
from app.tutor.prompts import Request
from app.tutor.query.parser import ParsedQuery
from app.tutor.routing.planner import Plan
from app.tutor.verify.review import Basis

Writing = AsyncGenerator[str | Basis, None]
"""A text in pieces, and what it rests on. The last basis counts.

Words that follow a basis are checked against it as they come, so a reply that streams gives one first.
"""


class Reply(Protocol):
    """A question's evidence, and how to write from it. It never changes, and serves on any path."""

    @property
    def quotes(self) -> Sequence[Sentence]:
        """What the learner is shown before the first word, best first."""

    def first_request(self, plan: Plan) -> Request | None:
        """What `write` would first put to the decoder, so that a draft can have it read ahead. It blocks."""

    def write(self, writer: Writer) -> Writing: ...


class Unforeseen:
    """For a reply that knows neither its quotes nor its first request until it has begun."""

    quotes: Sequence[Sentence] = ()

    def first_request(self, plan: Plan) -> None:
        return None


@dataclass(frozen=True)
class Stated:
    """A reply whose text is known."""

    text: str
    basis: Basis = field(default_factory=Basis)

    @property
    def quotes(self) -> Sequence[Sentence]:
        return self.basis.quotes

    def first_request(self, plan: Plan) -> None:
        return None

    async def write(self, writer: Writer) -> Writing:
        yield self.text
        yield self.basis


def basis_without_keys(quotes: Sequence[Sentence], query: ParsedQuery) -> Basis:
    """For a look-up. It has a note if any of the quotes is held back for the learner's homework."""
    keys = query.guidance.closed_keys
    shown = keys.shown(quotes, query.words)
    return Basis(shown, notes=[keys.note] * (len(shown) < len(quotes)))


def not_found(text: str) -> Stated:
    return Stated(text, Basis(found=False))


def nothing_found(query: ParsedQuery) -> Stated:
    if title := query.span.title:
        return not_found(f"I found nothing about that in this part of the book ({title}). Try a wider scope.")
    return not_found("The book does not seem to say. If you think that it does, try other words.")


async def in_sentences(writing: Writing) -> Writing:
    """Each sentence waits until it is whole."""
    waiting = ""
    async with aclosing(writing):
        async for item in writing:
            if isinstance(item, Basis):
                yield item
                continue
            *whole, waiting = _sentences(waiting + item)
            for sentence in whole:
                yield sentence
    for sentence in _sentences(waiting):
        yield sentence


def breaks_after(sentence: str) -> str:
    """What is left of one that is dropped, so that its paragraph still ends."""
    return sentence[len(sentence.rstrip("\n")) :]


def _sentences(words: str) -> list[str]:
    """At least one, each with the space after it, so that they join up again."""
    starts = [start for start, _ in sentences(words)]
    return [words[start:end] for start, end in pairwise([0, *starts[1:], len(words)])]
