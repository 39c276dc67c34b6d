"""The decoder's own answer, streamed as it is written."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial

from app.errors import BookwarmError
from app.index.book_index import Sentence
from app.tutor.methods.looked_up import nothing_found
from app.tutor.methods.open import prompts
from app.tutor.methods.open.evidence import Reading
from app.tutor.methods.open.requests import Request
from app.tutor.query.inquiry import Inquiry
from app.tutor.schemas import Citation
from app.tutor.verify.checker import Checker
from app.tutor.verify.refusal import disclaims
from app.tutor.writing.writer import Writer

_PROBE_TOKENS = 64
_LIKELY_BIAS = 3.0  # logits


class Answering:
    def __init__(self, inquiry: Inquiry, reading: Reading, request: Request) -> None:
        self._inquiry, self._request = inquiry, request
        self.found = self.makes_claims = True
        self.sources = reading.sentences
        self.citations = [Citation.of(quote) for quote in reading.quotes]
        needless = request.bare or inquiry.question.refrag.layout == "in_place"
        self._excerpts = [] if needless else [prompts.shown(excerpt) for excerpt in reading.excerpts]

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        """The first words are held back for as long as they may be the agreed refusal."""
        request = self._request
        ask = partial(prompts.request, words=request.words)
        grounds = "\n".join(self._excerpts) * request.grounded if writer.plan.decoder.info.is_small else None
        stream = writer.stream(
            ask,
            self._excerpts,
            quoting=request.likely,
            bias=_LIKELY_BIAS,
            opening=request.opening,
            grounds=grounds,
            alone=request.alone,
        )
        held, holding = "", True
        try:
            async with aclosing(stream) as pieces:
                async for piece in pieces:
                    if not holding:
                        yield piece
                    elif (held := held + piece).startswith(prompts.NOT_COVERED):
                        self.found, held = False, nothing_found(self._inquiry)
                        break
                    elif not (holding := prompts.NOT_COVERED.startswith(held)):
                        yield request.lead + request.opening + held
        except BookwarmError:
            if holding and held:  # the learner still gets what was said before the failure
                yield held
            raise
        if holding and held:
            yield held


class Probing:
    """For when search finds nothing, but the decoder holds the book or the question may be a follow-up.

    The decoder may see what search missed, or it may answer from what it learnt elsewhere. So it first
    answers to itself, and goes on only if the book bears that out.
    """

    def __init__(
        self,
        inquiry: Inquiry,
        reading: Reading,
        checker: Checker,
        answer_from: Callable[[list[Sentence]], Answering],
    ) -> None:
        self._inquiry, self._checker, self._answer_from = inquiry, checker, answer_from
        self.found = self.makes_claims = True
        self.sources = reading.sentences
        self._excerpts = [prompts.shown(excerpt) for excerpt in reading.excerpts]
        self.citations: list[Citation] = []

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        ask = partial(prompts.request, words=prompts.asking(self._inquiry.words, prompts.PROBE))
        draft, language = (
            await writer.draft(ask, self._excerpts, _PROBE_TOKENS),
            writer.plan.book.index.language,
        )
        findings = await asyncio.to_thread(self._checker.check, draft, self.sources, language=language)
        quotes = [quote for found in findings if found.verdict == "supported" for quote in found.quotes]
        if not quotes or disclaims(draft):
            self.found = False
            yield nothing_found(self._inquiry)
            return
        answering = await asyncio.to_thread(self._answer_from, quotes)
        async with aclosing(answering.write(writer)) as pieces:
            async for piece in pieces:
                yield piece
        self.found, self.citations = answering.found, answering.citations
