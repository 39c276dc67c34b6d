"""A question for which search finds nothing, though the decoder may: it holds the book or the conversation.

The decoder may see what search missed, or it may answer from what it learnt elsewhere. So it first answers
to itself, and goes on only if the book bears that out. Where that cannot be checked, the book must at least
have its words, which is a second search and no verdict.
"""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, replace

from app.retrieval.confidence import Confidence
from app.retrieval.evidence import Context
from app.tutor.finder import Finder
from app.tutor.generation import Writer
from app.tutor.prompts import Request, asking
from app.tutor.replies.explain import IF_NOT_COVERED, Explanation, held_by
from app.tutor.replies.reply import Reply, Writing, nothing_found
from app.tutor.routing.planner import Plan
from app.tutor.understanding.sorting import carries_on
from app.tutor.verify.checker import Checker
from app.tutor.verify.refusal import disclaims

_PROBE = f"Answer in one sentence, from the book.{IF_NOT_COVERED}"
_PROBE_TOKENS = 64


@dataclass(frozen=True)
class Probe:
    explanation: Explanation
    """What would be written if search were sure."""
    finder: Finder
    checker: Checker
    quotes = ()

    def first_request(self, plan: Plan) -> Request | None:
        if not (self.explanation.evidence.from_conversation or plan.route.path == "whole_book"):
            return None
        words = asking(self.explanation.query.words, _PROBE)
        return Request(words, self._context(plan).excerpts, max_tokens=_PROBE_TOKENS)

    async def write(self, writer: Writer) -> Writing:
        reply: Reply = nothing_found(self.explanation.query)
        if await carries_on(self.explanation.query, writer.prompter):
            reply = replace(self.explanation, evidence=await asyncio.to_thread(self.finder.again))
        elif request := await asyncio.to_thread(self.first_request, writer.plan):
            reply = await asyncio.to_thread(self._after, await writer.text(request), writer.plan)
        async with aclosing(reply.write(writer)) as writing:
            async for item in writing:
                yield item

    def _after(self, attempt: str, plan: Plan) -> Reply:
        query, evidence = self.explanation.query, self.explanation.evidence
        sources = [*self._context(plan).sentences, *held_by(plan, query)]
        findings = self.checker.check(attempt, sources, language=query.book.index.language)
        quotes = [quote for found in findings if found.draws_on_book for quote in found.quotes]
        if not quotes or disclaims(attempt):
            return nothing_found(query)
        if evidence.from_conversation:
            return replace(self.explanation, evidence=replace(evidence, confidence=Confidence.DOUBTFUL))
        evidence = self.finder.around(quotes)
        if not any(found.verdict == "supported" for found in findings):
            evidence = replace(evidence, confidence=Confidence.DOUBTFUL)
        return Explanation(query, evidence)

    def _context(self, plan: Plan) -> Context:
        evidence = self.explanation.evidence
        return plan.context(evidence) if evidence.from_conversation else Context((), ())
