"""A multiple-choice question gets its option first, and then why."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np

from app.index.book_index import Sentence
from app.retrieval.evidence import Excerpt
from app.tutor.generation import Writer
from app.tutor.prompts import Request, asking
from app.tutor.query.pasted import MultipleChoice
from app.tutor.replies.explain import IF_NOT_COVERED, Explanation
from app.tutor.replies.reply import Writing
from app.tutor.routing.planner import Plan
from app.tutor.verify.review import Basis

CHOOSE = "Answer with the letter of the right option."
CHOSEN = "Answer:"
# In log-probability. No liking for a letter is worth so much, so the other rotations need not be read.
_CLEAR_LEAD = 4.0


@dataclass(frozen=True)
class Choice:
    """A decoder in this process has its options weighed. Any other simply writes the explanation."""

    choice: MultipleChoice
    explanation: Explanation
    because: str = "The book explains that"

    @property
    def quotes(self) -> Sequence[Sentence]:
        return self.explanation.quotes

    def first_request(self, plan: Plan) -> Request:
        if not plan.decoder.info.in_process:
            return self.explanation.first_request(plan)
        return rotations(self.choice, plan.context(self.explanation.evidence).excerpts)[0]

    def write(self, writer: Writer) -> Writing:
        return (
            self._weighed(writer) if writer.plan.decoder.info.in_process else self.explanation.write(writer)
        )

    async def _weighed(self, writer: Writer) -> Writing:
        context = await asyncio.to_thread(writer.plan.context, self.explanation.evidence)
        option = self.choice.lettered[await likeliest(self.choice, context.excerpts, writer)]
        opening = f"{option}\n\n" + ("" if self.explanation.query.reply_language else self.because)
        yield Basis(self.quotes, context.sentences)
        yield opening
        request = self.explanation.request(writer.plan, context)
        words = request.words.removesuffix(IF_NOT_COVERED)  # It is too late to refuse.
        request = replace(request, words=words, opening=opening, repeated=_stem_of(self.choice))
        async with aclosing(writer.stream(request)) as pieces:
            async for piece in pieces:
                yield piece


def rotations(choice: MultipleChoice, excerpts: Sequence[Excerpt]) -> list[Request]:
    """A decoder has a favourite letter, so each option is tried under every letter."""
    options = choice.options
    letters = tuple(f" {letter}" for letter in ascii_uppercase[: len(options)])
    weighing = Request("", excerpts, opening=CHOSEN, max_tokens=1, watched=letters, repeated=_stem_of(choice))
    rotated = (replace(choice, options=options[n:] + options[:n]) for n in range(len(options)))
    return [replace(weighing, words=asking(str(each), CHOOSE)) for each in rotated]


def _stem_of(choice: MultipleChoice) -> str:
    return asking(choice.stem, "").rstrip()


async def likeliest(choice: MultipleChoice, excerpts: Sequence[Excerpt], writer: Writer) -> int:
    """The place of the option that a decoder in this process thinks right."""
    totals = np.zeros(len(choice.options))
    for shift, request in enumerate(rotations(choice, excerpts)):
        totals += np.roll(await writer.weigh(request), shift)
        second, best = np.sort(totals)[-2:]
        if best - second >= _CLEAR_LEAD:
            break
    return int(totals.argmax())
