"""A summary in prose: an overview, then a paragraph for each part, written from that part's own text.

Asked for a long text at once, a model dwells on the opening. A short one is read whole.
"""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from app.books.key_sentences import leading
from app.books.parts import Part
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.library import text
from app.tutor.history.kept_summaries import Keep
from app.tutor.methods.open import prompts
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer

# In units of one question's evidence: what is read whole, and what all the parts share.
_BUDGETS_WHOLE = 1.5
_BUDGETS_READ = 6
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
    """How many to write."""
    headings: str = ""


def paragraphs_for(
    title: str, parts: Sequence[Part], budget_chars: float, *, simply: bool
) -> list[Paragraph]:
    everything = sorted(sentence for part in parts for sentence in part.cited + part.others)
    if len(parts) == 1 or sum(len(sentence.text) for sentence in everything) <= _BUDGETS_WHOLE * budget_chars:
        read = [s for part in parts for s in _telling(part, _BUDGETS_WHOLE * budget_chars)]
        return [Paragraph(None, prompts.whole_summary(title, simply=simply), read, _WHOLE_SENTENCES)]
    sample = [sentence for part in parts for sentence in _telling(part, budget_chars / len(parts))]
    headings = "".join(f"{part.title}\n" for part in parts if part.title)
    each = max(1, min(_MOST_SENTENCES_EACH, _MOST_SENTENCES // len(parts)))
    chars = budget_chars * min(1, _BUDGETS_READ / len(parts))
    return [
        Paragraph(None, prompts.overview(title, simply=simply), sample, _OVERVIEW_SENTENCES, headings),
        *(Paragraph(p.title, prompts.summary(each, simply=simply), _telling(p, chars), each) for p in parts),
    ]


class Summarising:
    found = makes_claims = True

    def __init__(
        self,
        paragraphs: Sequence[Paragraph],
        cited: Sequence[Sentence],
        token_limit: int | None,
        keep: Keep | None,
    ) -> None:
        self._paragraphs, self._limit, self._keep = paragraphs, token_limit, keep
        self.citations = [Citation.of(sentence) for sentence in cited]
        self.sources = [sentence for paragraph in paragraphs for sentence in paragraph.read]

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        written = ""
        for paragraph in self._paragraphs:
            before = "\n\n" * bool(written) + (f"**{paragraph.title}:** " if paragraph.title else "")
            async with aclosing(self._sentences(paragraph, writer)) as sentences:
                async for sentence in sentences:
                    yield before + sentence
                    written, before = written + before + sentence, " "
        if self._keep and written and not writer.meter.truncated:
            await asyncio.to_thread(self._keep, written, self.citations, writer.notes)

    async def _sentences(self, paragraph: Paragraph, writer: Writer) -> AsyncGenerator[str, None]:
        """Each as soon as it is whole. A decoder that runs on is stopped, and its last words dropped."""
        tokens = paragraph.sentences * _SENTENCE_TOKENS
        if self._limit:
            tokens = max(1, min(tokens, self._limit // len(self._paragraphs)))
        read = paragraph.headings + " ".join(sentence.text for sentence in paragraph.read)
        grounds = read if writer.plan.decoder.info.is_small else None
        ask, held, begun = partial(prompts.request, words=paragraph.request), "", False
        async with aclosing(writer.drafting(ask, [read], tokens, grounds=grounds)) as pieces:
            async for piece in pieces:
                if len(spans := text.sentences(held := held + piece)) > 1:
                    yield one_line(held[: spans[-1][0]])
                    held, begun = held[spans[-1][0] :], True
        if (rest := one_line(held)) and (text.ends_sentence(rest) or not begun):
            yield rest if text.ends_sentence(rest) else f"{rest}…"


def _telling(part: Part, chars: float) -> list[Sentence]:
    """Its most telling sentences, in the book's order."""
    return sorted(leading(part.cited + part.others, chars))
