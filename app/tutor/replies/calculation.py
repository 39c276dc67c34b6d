"""A worked calculation. The decoder takes the method from the book, and the calculator does the sums."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass

from app.index.book_index import Sentence
from app.marking.working import EXCERPT_TOKENS, WORKING, Working, worked
from app.retrieval.evidence import Evidence
from app.tutor.generation import Writer
from app.tutor.prompts import Request, asking, quoted
from app.tutor.replies.explain import Explanation
from app.tutor.replies.marked import in_their_language
from app.tutor.replies.reply import Writing
from app.tutor.routing.planner import Plan
from app.tutor.verify.figures import figures_stated
from app.tutor.verify.review import Basis

REASON = "Say which rule or formula of the book applies, and solve this step by step, in few words."
_REASONING_TOKENS = 200


async def working_for(
    problem: str, evidence: Evidence, writer: Writer, excerpt_tokens: int = EXCERPT_TOKENS
) -> Working | None:
    """None if it could not be done, or there is nothing to calculate: the book's figures would be used."""
    if not figures_stated(problem):
        return None
    context = await asyncio.to_thread(writer.plan.context, evidence, excerpt_tokens)
    return await worked(problem, quoted(context.excerpts), writer.prompter)


async def reasoned_working_for(problem: str, evidence: Evidence, writer: Writer) -> Working | None:
    """A decoder picks the method far better in prose, where it gets the sums wrong. So it does that first."""
    if not (figures_stated(problem) and await writer.prompter.can(WORKING)):
        return None
    context = await asyncio.to_thread(writer.plan.context, evidence, 2 * EXCERPT_TOKENS)
    request = Request(asking(problem, REASON), context.excerpts, max_tokens=_REASONING_TOKENS)
    reasoned = await worked(problem, quoted([await writer.text(request)]), writer.prompter)
    return reasoned or await working_for(problem, evidence, writer)


async def worked_again(problem: str, evidence: Evidence, writer: Writer) -> str | None:
    """Its result. A formula is misread too often for a learner to be called wrong on one working."""
    again = await working_for(problem, evidence, writer, 2 * EXCERPT_TOKENS)
    return again.answer if again else None


@dataclass(frozen=True)
class Calculation:
    explanation: Explanation
    """What is written if no working can be had."""

    @property
    def quotes(self) -> Sequence[Sentence]:
        return self.explanation.quotes

    def first_request(self, plan: Plan) -> None:
        return None

    async def write(self, writer: Writer) -> Writing:
        query = self.explanation.query
        if working := await reasoned_working_for(query.problem, self.explanation.evidence, writer):
            yield await in_their_language(working.text(), query, writer)
            yield Basis(self.quotes)
            return
        async with aclosing(self.explanation.write(writer)) as writing:
            async for item in writing:
                yield item
