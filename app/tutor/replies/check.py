"""Check what a learner states or has worked out. The key is written first, by a decoder that has not seen it.

Shown the learner's answer, a decoder agrees with it, and will even call the book wrong. Only a working is
given the message itself, and the calculator finds its values.
"""

import asyncio
import re
from contextlib import aclosing
from dataclasses import dataclass, replace

from app.library.text import sentences
from app.marking.equations import equations_in
from app.tutor.generation import Writer
from app.tutor.history.state import Move, OpenQuestion
from app.tutor.prompts import Request, asking, noting
from app.tutor.replies.calculation import worked_again, working_for
from app.tutor.replies.explain import Explanation, for_learner
from app.tutor.replies.marked import in_their_language, verdict_on
from app.tutor.replies.reply import Unforeseen, Writing
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Marking
from app.tutor.verify.figures import figures
from app.tutor.verify.review import Basis

# The answer comes last, since a decoder that opens with yes or no will argue for its guess.
STATE_KEY = "In two or three sentences, say what the book holds on this, and so what the answer is. Be brief."
DIAGNOSE = (
    "That is mistaken. In one kind sentence, name the step or idea that I got wrong, and say what is true "
    "instead. Speak to me as “you”."
)
_VERDICTS: dict[Marking | None, str] = {
    "right": "**So you are right.**",
    "partly": "**So you are partly right.**",
    "wrong": "**So that is not right.**",
    None: "I cannot be sure whether yours says the same, so compare the two.",
}
_DIAGNOSIS_TOKENS, _DIAGNOSIS_SENTENCES = 90, 2
_LONGEST_PLEA_WORDS = 7


class Key(Explanation):
    """The answer to the open question behind a learner's claim."""

    def worded(self, plan: Plan, request: Request) -> Request:
        return replace(
            request, words=asking(self.query.words, STATE_KEY), history=(), opening="The book says that"
        )


@dataclass(frozen=True)
class Check(Unforeseen):
    key: Key

    async def write(self, writer: Writer) -> Writing:
        query, evidence, text, basis = self.key.query, self.key.evidence, "", Basis(self.key.quotes)
        # The decoder drops figures when it restates, so a working is given the message that has them.
        message, working = query.question.question, None
        problem = max(message, query.words, key=_count)
        if figures(query.words) and (working := await working_for(problem, evidence, writer)):
            yield await in_their_language(text := working.text(), query, writer)
        else:
            async with aclosing(self.key.write(writer)) as writing:
                async for item in writing:
                    text, basis = (text, item) if isinstance(item, Basis) else (text + item, basis)
                    yield item
        # With no figure but the problem's own, they have given no result to mark.
        has_no_result = working and figures(working.answer) and _count(message) <= _count(query.words)
        if has_no_result or not (basis.found and text):
            yield basis
            return
        verdict = await verdict_on(
            query, OpenQuestion(prompt=query.words, answer=text), writer, _claim_in(message)
        )
        slips = await asyncio.to_thread(_slips, message)
        if verdict == "right":
            verdict = None if slips else verdict
        elif verdict and working and await worked_again(problem, evidence, writer) != working.answer:
            verdict = None
        lines = [_VERDICTS[verdict], *slips]
        said = await in_their_language(" ".join(lines), query, writer)
        if verdict in ("wrong", "partly") and not slips:
            words = noting("The answer", text) + noting("I wrote", message)
            request = Request(words + DIAGNOSE + for_learner(query), max_tokens=_DIAGNOSIS_TOKENS)
            said += f" {await writer.sentences(request, _DIAGNOSIS_SENTENCES)}"
        yield f"\n\n{said.rstrip()}"
        move = Move(query.state.after_aside(), verdict)
        yield replace(basis, move=move, remarks=said.splitlines())


def _slips(message: str) -> list[str]:
    """The learner's own sums that do not come out."""
    wrong = (each for each in equations_in(message) if not each.holds)
    return [f"Look again at “{message[each.start : each.end]}”: I get {each.value}." for each in wrong]


def _count(words: str) -> int:
    """Of figures, with repeats."""
    return len(re.findall(r"\d+(?:[.,]\d+)*", words))


def _claim_in(message: str) -> str:
    """Without a closing plea. To "Was I wrong?", a marker's "right" would mean the opposite."""
    *earlier, (start, _) = sentences(message) or [(0, 0)]
    plea = message[start:]
    is_plea = plea.endswith("?") and len(plea.split()) <= _LONGEST_PLEA_WORDS and not _count(plea)
    return message[:start].rstrip() if earlier and is_plea else message
