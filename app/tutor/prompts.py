"""The prompt template. Pure functions from a book, a conversation and a request to messages.

The prefix is the same for every mode and learner, so that it is cached. What differs from one request to the
next stands last, after the excerpts, where a decoder heeds it most.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from app.books.runs import LEAD_IN
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.decoders.protocol import SHARED_OWNER, Prefix
from app.retrieval.evidence import Excerpt
from models.messages import Cut, Message, Run, Vectors
from models.refrag.card import Source

_INSTRUCTIONS = (
    "You are a tutor, helping a student with a book. Excerpts from the book come with each question. "
    "Give the answer first, and then explain it in your own words, using the book's facts, terms and "
    "reasons. If the student assumes something that the book contradicts, say so and give the book's "
    "view. Never invent facts, and never repeat the question."
)

PAGE_MARKUP_TOKENS = 8
"""The most that `whole_book` adds to a page's stored count."""
# A compressed book's skeleton: the text between its vectors, by which a decoder can say where a thing is.
SKELETON_PAGE = "[{}]"
SKELETON_HEADING = "\n# {}\n"
# About what a chat template adds to a question and its answer.
_TURN_MARKUP_TOKENS = 14


def opening(*book: str | Vectors) -> tuple[Message, ...]:
    """The instructions, and the book as text, as vectors or not at all. Nothing personal may enter it."""
    return (Message("system", (_INSTRUCTIONS, "\n\nThe book:\n", *book) if book else (_INSTRUCTIONS,)),)


def whole_book(book: LoadedBook, span: Span) -> tuple[Message, ...]:
    texts = ((page.label, span.text_of(page).rstrip("\n")) for page in book.pages(span.pages))
    return opening("".join(f"\n[Page {label}]\n{text}\n" for label, text in texts if text))


BOOKLESS = Prefix(SHARED_OWNER, opening())
"""The retrieval path's prefix, which serves every book."""
FRAME = opening(Vectors("gap", np.zeros((1, 1), dtype=np.float16)))
"""The opening, with one vector where the book goes."""
_WORDING = [[[message.role, *message.parts] for message in opening("")], [SKELETON_PAGE, SKELETON_HEADING]]
TEMPLATE = Source(name="open", fingerprint=hashlib.sha256(json.dumps(_WORDING).encode()).hexdigest()[:16])
"""How an adapter's card names the words that its vectors were trained among."""


@dataclass(frozen=True)
class Request:
    """One thing that is asked of the decoder."""

    words: str
    excerpts: Sequence[Excerpt | str] = ()
    """The first is put nearest to the words, and is the last to be cut."""
    history: Sequence[tuple[str, str]] = ()
    """Earlier questions with their answers, oldest first."""
    opening: str = ""
    """Words that a decoder in this process takes as said already."""
    max_tokens: int | None = None
    """None for the answer's own limit."""
    watched: tuple[str, ...] = ()
    """Words whose chances of coming first are wanted."""
    repeated: str | None = None
    """If other requests will bring the same excerpts, how their words begin. The decoder keeps that much."""


@dataclass(frozen=True)
class Suffix:
    """What follows the prefix."""

    turns: list[Message]
    notes: list[str]
    """For the learner: what did not fit."""


def runs_of(book: LoadedBook, lora: Path | None) -> list[Run]:
    """What a decoder reads ahead of any question, so that it need not read the excerpts of each."""
    return [Run(book.id, text, BOOKLESS.messages, lora) for text in book.runs.texts]


def with_cuts(excerpt: Excerpt, book: LoadedBook, runs: Sequence[Run]) -> Excerpt:
    places = book.runs.places(excerpt.pieces) or ()
    return replace(
        excerpt, cuts=[p if isinstance(p, str) else Cut(runs[p.run], p.start, p.end) for p in places]
    )


def asking(question: str, task: str) -> str:
    return f"Question: {question}\n\n{task}"


def noting(label: str, words: str) -> str:
    """A labelled line to go before a question, or nothing if there are no words."""
    return f"{label}: {words}\n\n" if words else ""


def messages(request: Request) -> list[Message]:
    past = [(Message.of("user", asked), Message.of("assistant", said)) for asked, said in request.history]
    excerpts = quoted(request.excerpts)
    parts, repeated = [*excerpts, request.words], 0
    if request.repeated is not None:
        parts[-1:], repeated = [request.repeated, request.words.removeprefix(request.repeated)], len(parts)
    return [
        *(message for turn in past for message in turn),
        Message("user", tuple(parts), len(excerpts), repeated),
    ]


def quoted(excerpts: Sequence[Excerpt | str]) -> list[str | Cut]:
    """As parts of a message, with the first excerpt last."""
    parts: list[str | Cut] = []
    for excerpt in reversed(excerpts):
        parts += [
            *(excerpt.cuts if isinstance(excerpt, Excerpt) and excerpt.cuts else [str(excerpt)]),
            "\n\n",
        ]
    if not parts:
        return []
    return [Cut(parts[0].run, 0, len(LEAD_IN)) if isinstance(parts[0], Cut) else LEAD_IN, *parts]


def suffix_for(
    request: Request,
    history_tokens: int,
    count_tokens: Callable[[str], int],
    fits: Callable[[Sequence[Message]], bool],
) -> Suffix:
    """The request as messages, cut until it `fits`: old turns, then the weaker excerpts, then the best."""
    recent, excerpts = _recent(request.history, history_tokens, count_tokens), list(request.excerpts)

    def turns() -> list[Message]:
        return messages(replace(request, history=recent, excerpts=excerpts))

    while (recent or excerpts) and not fits(turns()):
        if recent:
            recent.pop(0)
        elif len(excerpts) > 1 or len(str(excerpts[0])) < 2:
            excerpts.pop()
        else:
            excerpts[0] = _shortened(str(excerpts[0]))

    notes, count = [], len(request.history)
    if left_out := count - len(recent):
        notes.append(f"The earliest {left_out} of this conversation's {count} turns were left out.")
    if recent and recent[-1] != request.history[-1]:
        notes.append("Only the beginning of the last turn was read again.")
    if excerpts != list(request.excerpts):
        notes.append("Not all of the quoted evidence fitted in the prompt.")
    return Suffix(turns(), notes)


def _recent(
    history: Sequence[tuple[str, str]], allowance: int, count_tokens: Callable[[str], int]
) -> list[tuple[str, str]]:
    """The latest turns that an allowance of tokens holds. One that is over it alone is cut to fit.

    Old turns go several at a time, because history stays cached only while it begins with the same turn.
    """

    def cost(question: str, answer: str) -> int:
        return count_tokens(f"{question}\n{answer}") + _TURN_MARKUP_TOKENS

    kept: list[tuple[str, str, int]] = []
    for question, answer in history:
        while (tokens := cost(question, answer)) > allowance and (question or answer):
            if len(question) > len(answer):
                question = _shortened(question)
            else:
                answer = _shortened(answer)
        kept.append((question, answer, tokens))
        if sum(each[-1] for each in kept) > allowance:
            while len(kept) > 1 and sum(each[-1] for each in kept) > allowance / 2:
                kept.pop(0)
    return [(question, answer) for question, answer, tokens in kept if tokens <= allowance]


def _shortened(text: str) -> str:
    return text[: len(text) * 3 // 4]
