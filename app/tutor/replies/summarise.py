"""A summary in prose: an overview, then a paragraph for each part, written from that part's own text.

Asked for a long text at once, a model dwells on the opening. A short one is read whole.
"""

import asyncio
import hashlib
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from app.books.key_sentences import leading
from app.books.keys import ClosedKeys
from app.books.parts import Part, parts_of
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.library import text
from app.tutor.generation import Writer
from app.tutor.history.kept_summaries import Summaries
from app.tutor.prompts import BOOKLESS, Request
from app.tutor.query.parser import ParsedQuery
from app.tutor.replies.reply import Reply, Stated, Writing, not_found
from app.tutor.replies.sharing import SharedRuns
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Citation
from app.tutor.verify.review import Basis

# In units of one question's evidence: what is read whole, and what all the parts share.
_BUDGETS_WHOLE = 1.5
_BUDGETS_READ = 6
_USUAL_PARAGRAPH_TOKENS = 60
_SENTENCE_TOKENS = 55
_WHOLE_SENTENCES = 6
_OVERVIEW_SENTENCES = 2
_MOST_SENTENCES = 18
_MOST_SENTENCES_EACH = 3


@dataclass(frozen=True)
class Paragraph:
    title: str | None
    request: str
    read: Sequence[Sentence]
    sentences: int
    """How many sentences to write."""
    headings: str = ""


def summary_for(query: ParsedQuery, kept: Summaries, runs: SharedRuns[str | Basis]) -> Reply:
    book, limit = query.book, query.question.max_tokens
    parts = parts_of(query.span, book.contents, book.index, limit and limit // _USUAL_PARAGRAPH_TOKENS)
    if not parts:
        return not_found(f"{query.span.title or 'The book'} has no text that I can read.")
    keys = query.guidance.closed_keys
    if shown := [own for part in parts if (own := _without_keys(part, keys))]:
        return Summary(query, shown, kept, runs)
    return Stated(keys.note)


@dataclass(frozen=True)
class Summary:
    """It is made from the book alone, so learners share one run of it, and it is kept for the next."""

    query: ParsedQuery
    parts: Sequence[Part]
    kept: Summaries
    runs: SharedRuns[str | Basis]

    @property
    def quotes(self) -> Sequence[Sentence]:
        return [sentence for part in self.parts for sentence in part.cited]

    def first_request(self, plan: Plan) -> None:
        """None is worth reading ahead, since the first is a small share of the work."""

    def write(self, writer: Writer) -> Writing:
        question, paragraphs = self.query.question, self._paragraphs(writer.plan)
        if question.temperature or question.path:  # the one asks for variety, the other for that path's work
            return self._written(paragraphs, writer)
        made_from = (
            paragraphs,
            BOOKLESS.messages,
            writer.plan.decoder.info.fingerprint,
            question.max_tokens,
        )
        key = hashlib.sha256(repr(made_from).encode()).hexdigest()
        return self.runs.follow((self.query.book.id, key), lambda: self._kept(key, paragraphs, writer))

    def _paragraphs(self, plan: Plan) -> list[Paragraph]:
        book, parts, simple = self.query.book, self.parts, "simple " * (self.query.mode == "explain")
        title = f"“{self.query.span.title}”" if self.query.span.title else f"the book “{book.title}”"
        chars = plan.budget.evidence_tokens * book.chars_per_token
        whole_chars = min(_BUDGETS_WHOLE * chars, plan.budget.most_evidence_tokens * book.chars_per_token)
        if len(parts) == 1 or sum(len(s.text) for p in parts for s in p.cited + p.others) <= whole_chars:
            request = (
                f"Summarise {title} in one paragraph of {simple}prose. "
                "Open with a sentence that says what it is about, then give its main points in order."
            )
            read = [sentence for part in parts for sentence in _telling(part, whole_chars)]
            return [Paragraph(None, request, read, _WHOLE_SENTENCES)]
        overview = Paragraph(
            None,
            f"In two {simple}sentences, give an overview of {title} as a whole.",
            [sentence for part in parts for sentence in _telling(part, chars / len(parts))],
            _OVERVIEW_SENTENCES,
            "".join(f"{part.title}\n" for part in parts if part.title),
        )
        each = max(1, min(_MOST_SENTENCES_EACH, _MOST_SENTENCES // len(parts)))
        request = (
            f"Summarise the main points of this text in {each} {simple}sentences of prose. "
            "State the points themselves, with no introduction."
        )
        chars *= min(1, _BUDGETS_READ / len(parts))
        return [overview, *(Paragraph(part.title, request, _telling(part, chars), each) for part in parts)]

    async def _kept(self, key: str, paragraphs: Sequence[Paragraph], writer: Writer) -> Writing:
        book_id = self.query.book.id
        if kept := await asyncio.to_thread(self.kept.find, book_id, key):
            yield self._basis(paragraphs, kept.notes)
            yield kept.text
            return
        written = ""
        async with aclosing(self._written(paragraphs, writer)) as writing:
            async for item in writing:
                if isinstance(item, str):
                    written += item
                yield item
        if written and not any(meter.truncated for meter in writer.meters):
            citations = [Citation.of(quote) for quote in self.quotes]
            await asyncio.to_thread(self.kept.keep, book_id, key, written, citations, writer.notes)

    async def _written(self, paragraphs: Sequence[Paragraph], writer: Writer) -> Writing:
        limit, begun = self.query.question.max_tokens, False
        yield self._basis(paragraphs, notes=())
        for paragraph in paragraphs:
            tokens = min(paragraph.sentences * _SENTENCE_TOKENS, writer.plan.budget.answer_tokens)
            tokens = max(1, min(tokens, limit // len(paragraphs))) if limit else tokens
            read = paragraph.headings + " ".join(sentence.text for sentence in paragraph.read)
            before = "\n\n" * begun + (f"**{paragraph.title}:** " if paragraph.title else "")
            async with aclosing(
                _sentences(Request(paragraph.request, [read], max_tokens=tokens), writer)
            ) as said:
                async for sentence in said:
                    yield before + sentence
                    before, begun = " ", True
        yield self._basis(paragraphs, writer.notes)

    def _basis(self, paragraphs: Sequence[Paragraph], notes: Sequence[str]) -> Basis:
        read = [sentence for paragraph in paragraphs for sentence in paragraph.read]
        return Basis(self.quotes, read, notes=tuple(notes))


async def _sentences(request: Request, writer: Writer) -> AsyncGenerator[str, None]:
    """Each sentence as soon as it is whole. A decoder that runs on is stopped, and its last words dropped."""
    held, begun = "", False
    async with aclosing(writer.stream(request)) as pieces:
        async for piece in pieces:
            if len(spans := text.sentences(held := held + piece)) > 1:
                yield one_line(held[: spans[-1][0]])
                held, begun = held[spans[-1][0] :], True
    if (rest := one_line(held)) and (text.ends_sentence(rest) or not begun):
        yield rest if text.ends_sentence(rest) else f"{rest}…"


def _without_keys(part: Part, keys: ClosedKeys) -> Part | None:
    """The next most telling sentences take the place of those that are held back."""
    shown, count = keys.shown(part.cited + part.others), len(part.cited)
    return Part(part.title, shown[:count], shown[count:]) if shown else None


def _telling(part: Part, chars: float) -> list[Sentence]:
    """A part's most telling sentences, in the book's order."""
    return sorted(leading(part.cited + part.others, chars))
