"""A worked calculation. The decoder takes the method from the book, and the calculator does the sums."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass

from app.index.book_index import Sentence
from app.marking.working import Working, worked
from app.retrieval.evidence import Context
from app.tutor.generation import Writer
from app.tutor.prompts import quoted
from app.tutor.replies.explain import Explanation
from app.tutor.replies.marked import in_their_language
from app.tutor.replies.reply import Writing
from app.tutor.routing.planner import Plan
from app.tutor.verify.figures import figures_stated
from app.tutor.verify.review import Basis


async def working_for(problem: str, context: Context, writer: Writer) -> Working | None:
    """None if there is nothing to calculate, or it could not be done."""
    if not figures_stated(problem):
        return None
    return await worked(problem, quoted(context.excerpts), writer.prompter)


@dataclass(frozen=True)
class Calculation:
    explanation: Explanation
    """What is written if no working can be had."""
    problem: str

    @property
    def quotes(self) -> Sequence[Sentence]:
        return self.explanation.quotes

    def first_request(self, plan: Plan) -> None:
        return None

    async def write(self, writer: Writer) -> Writing:
        context = await asyncio.to_thread(writer.plan.context, self.explanation.evidence)
        if working := await working_for(self.problem, context, writer):
            yield await in_their_language(working.text(), self.explanation.query, writer)
            yield Basis(self.quotes)
            return
        async with aclosing(self.explanation.write(writer)) as writing:
            async for item in writing:
                yield item
