"""Comment on a learner's own paragraph, a sentence at a time, and leave the rewriting to them.

Asked for comments, a decoder agrees with false sentences and finds fault with true ones. Asked whether the
book agrees with one sentence, it is seldom wrong. So it words a comment only after that is settled.
"""

import asyncio
import re
from contextlib import aclosing
from dataclasses import dataclass

from app.clean_text import one_line
from app.index.book_index import Sentence
from app.index.words import overlap
from app.marking.answering import agrees, can_answer
from app.retrieval.evidence import Context
from app.tutor.finder import Finder
from app.tutor.generation import Writer
from app.tutor.prompts import Request, noting, quoted
from app.tutor.replies.explain import Explanation, for_learner
from app.tutor.replies.marked import in_their_language
from app.tutor.replies.reply import Unforeseen, Writing
from app.tutor.verify.checker import Checker
from app.tutor.verify.claims import Claim, claims_of
from app.tutor.verify.review import Basis
from app.tutor.verify.sources import Sources, joined

INSTEAD = "The book does not bear that out. In two sentences, say what it holds on this point."
FURTHER = "In one sentence, tell me an important thing that the book says on this, and I do not."
_REMARKS = {
    True: "The book agrees.",
    False: "**The book does not bear this out.**",
    None: "I cannot tell whether the book agrees.",
}
_REDRAFT = "How would you put that in your next draft?"
_MOST_SENTENCES = 12
_TOO_MANY = f"Only the first {_MOST_SENTENCES} sentences were checked. Send the rest by themselves."
_PASSAGE_CHARS = 700
_COMMENT_TOKENS, _COMMENT_SENTENCES = 100, 2
_PERSONAL = re.compile(r"\b(?:i(?! think| believe| argue)|me|my|you|please)\b", re.IGNORECASE)
_ON_THE_SUBJECT = 0.6  # a share of terms


@dataclass(frozen=True)
class Coaching(Unforeseen):
    explanation: Explanation
    """What is written if no sentence can be checked."""
    finder: Finder
    checker: Checker

    async def write(self, writer: Writer) -> Writing:
        query = self.explanation.query
        context = await asyncio.to_thread(writer.plan.context, self.explanation.evidence)
        shown = self.checker.sources(context.sentences)
        claims = [claim for claim in claims_of(query.question.question) if not _is_to_the_tutor(claim, shown)]
        if not (claims and await can_answer(writer.prompter)):
            async with aclosing(self.explanation.write(writer)) as writing:
                async for item in writing:
                    yield item
            return
        remarks, has_faults, read = [], False, list(context.sentences)
        for claim in claims[:_MOST_SENTENCES]:
            own, nearest = await asyncio.to_thread(self._evidence_on, claim, writer)
            earlier = claim.earlier[-1] if claim.earlier and claim is not claims[0] else ""
            verdict = await agrees(
                quoted([joined(nearest)]), claim.alone, writer.prompter, subject=query.topic, earlier=earlier
            )
            remark = await in_their_language(_REMARKS[verdict], query, writer)
            remarks.append(f"“{one_line(claim.written)}” {one_line(remark)}")
            yield f"- {remarks[-1]}\n"
            read += own.sentences
            if verdict is False:
                has_faults = True
                said = await self._comment(claim.alone, INSTEAD, own, writer, "Instead, the book says that")
                yield f"\n  {said}\n"
            elif verdict is None and nearest:  # A decoder that is unsure would only echo the learner.
                quote = max(nearest, key=lambda each: overlap(f"{query.topic} {claim.alone}", each.text))
                compare = await in_their_language(f"Compare page {quote.label}:", query, writer)
                remarks.append(f"{one_line(compare)} “{one_line(quote.text)}”")
                yield f"\n  {remarks[-1]}\n"
        if not has_faults:
            paragraph = " ".join(claim.written for claim in claims)
            further = await self._comment(paragraph, FURTHER, context, writer, "The book also says that")
            yield f"\n{further}\n"
        yield f"\n{await in_their_language(_REDRAFT, query, writer)}"
        notes = [_TOO_MANY] * (len(claims) > _MOST_SENTENCES)
        yield Basis(self.explanation.quotes, read, notes=notes, remarks=remarks)

    def _evidence_on(self, claim: Claim, writer: Writer) -> tuple[Context, list[Sentence]]:
        """What search finds for this sentence alone, and the nearest of it. An essay ranges too widely."""
        words = f"{self.explanation.query.topic}. {claim.alone}"
        context = writer.plan.context(self.finder.searched(words))
        return context, self.checker.sources(context.sentences).gathered(words, _PASSAGE_CHARS)

    async def _comment(self, written: str, task: str, context: Context, writer: Writer, opening: str) -> str:
        query = self.explanation.query
        opening *= writer.plan.decoder.info.in_process and not query.reply_language
        words = noting("The subject", query.topic) + noting("I wrote", written) + task + for_learner(query)
        request = Request(words, context.excerpts, opening=opening, max_tokens=_COMMENT_TOKENS, repeated="")
        said = await writer.sentences(request, _COMMENT_SENTENCES)
        return said and f"{opening} {said}".lstrip()


def _is_to_the_tutor(claim: Claim, shown: Sources) -> bool:
    """As "Here is my essay" is."""
    share = shown.share_held(claim.alone, shown.quotes)
    return not share or (share < _ON_THE_SUBJECT and bool(_PERSONAL.search(claim.written)))
