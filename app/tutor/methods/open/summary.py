"""A summary in prose: an overview, then a paragraph for each part, written from that part's own text.

Asked for the whole at once, a model dwells on the opening.
"""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from app.library import text
from app.search.index import Sentence
from app.tutor.book.parts import Part
from app.tutor.book.shelf import LoadedBook
from app.tutor.history.kept_summaries import Keep
from app.tutor.methods.open import prompts
from app.tutor.schemas import Citation, Question
from app.tutor.writing.writer import Writer

# All the parts together are read in this many times one question's evidence.
_BUDGETS_READ = 6
_SENTENCE_TOKENS = 55
_OVERVIEW_SENTENCES = 2
_MOST_SENTENCES = 18
_MOST_SENTENCES_EACH = 3


@dataclass(frozen=True)
class _Paragraph:
    title: str | None
    request: str
    read: str
    sentences: int


class Summarising:
    found = makes_claims = True

    def __init__(
        self,
        question: Question,
        title: str,
        parts: Sequence[Part],
        book: LoadedBook,
        budget_tokens: int,
        keep: Keep | None,
    ) -> None:
        self._limit, self._keep = question.token_limit, keep
        self.citations = [Citation.of(sentence) for part in parts for sentence in part.cited]
        simply, budget_chars = question.mode == "explain", budget_tokens * book.chars_per_token
        each = max(1, min(_MOST_SENTENCES_EACH, _MOST_SENTENCES // len(parts)))
        readings = [_telling(part, budget_chars * min(1, _BUDGETS_READ / len(parts))) for part in parts]
        self.sources = [sentence for reading in readings for sentence in reading]

        outline = "\n".join(
            f"{f'{part.title}: ' if part.title else ''}{_joined(_telling(part, budget_chars / len(parts)))}"
            for part in parts
        )
        self._paragraphs = [
            _Paragraph(None, prompts.overview(title, simply=simply), outline, _OVERVIEW_SENTENCES)
        ]
        self._paragraphs += [
            _Paragraph(part.title, prompts.summary(each, simply=simply), _joined(reading), each)
            for part, reading in zip(parts, readings, strict=True)
        ]

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        written = ""
        for paragraph in self._paragraphs:
            if words := await self._written(paragraph, writer):
                title = f"**{paragraph.title}:** " if paragraph.title else ""
                piece = "\n\n" * bool(written) + title + words
                written += piece
                yield piece
        if self._keep and written and not writer.meter.truncated:
            await asyncio.to_thread(self._keep, written, self.citations, writer.notes)

    async def _written(self, paragraph: _Paragraph, writer: Writer) -> str:
        """Its whole sentences. A decoder that runs on is stopped."""
        tokens = paragraph.sentences * _SENTENCE_TOKENS
        if self._limit:
            tokens = max(1, min(tokens, self._limit // len(self._paragraphs)))
        draft = await writer.draft(
            partial(prompts.request, words=paragraph.request), [paragraph.read], tokens
        )
        draft = text.one_line(draft)
        whole = [end for start, end in text.sentences(draft) if text.ends_sentence(draft[start:end])]
        return draft[: whole[-1]] if whole else draft and f"{draft}…"


def _telling(part: Part, chars: float) -> list[Sentence]:
    """As many of its most telling sentences as fit, and at least one, in the book's order."""
    ranked = part.cited + part.others
    count = sum(total <= chars for total in accumulate(len(sentence.text) for sentence in ranked))
    return sorted(ranked[: max(1, count)])


def _joined(sentences: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)
