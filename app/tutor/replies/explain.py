"""The decoder's own answer, from the evidence, streamed as it is written."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from textwrap import shorten

from app.errors import BookwarmError
from app.index.book_index import Sentence
from app.library.text import ends_sentence
from app.retrieval.confidence import Confidence
from app.retrieval.evidence import Context, Evidence
from app.tutor.generation import Writer
from app.tutor.prompts import Request, asking, noting
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.shape import Shape, questions_in, shape_of
from app.tutor.replies.reply import Writing, nothing_found
from app.tutor.routing.planner import Plan
from app.tutor.verify.review import Basis

NOT_COVERED = "The book does not cover this."
IF_NOT_COVERED = f" If the book does not deal with this subject, reply only: {NOT_COVERED}"

EXPLAIN = (
    "If the question assumes something that the book says is not so, correct that first. Otherwise open "
    "with the answer. Go on to each reason, step or detail that the book gives, and say nothing twice."
)
ENUMERATE = "List every one that the book gives, each with a few words of explanation."
SURVEY = (
    "The excerpts are from all over the book, in its order. Go through all of them. Give a list with one "
    "short line for each different thing that answers the question, with the book's names and figures."
)
STATE = "Give the book's answer, in one or two sentences."
STATE_EACH = "Give the book's answer to each question."
FILL = "Write this sentence out with the blank filled in, as the book has it."
SIMPLIFY = "Explain this in a few short sentences of plain words, as to a beginner. Keep to the book's facts."
MAKE = (
    "Do just that, with no preamble. Build on the book's ideas and terms, make up any analogy, example or "
    "problem that I want, and take a quite different line from any before."
)
# Told only to make problems, a decoder solves each, even if it is asked not to.
SET = (
    "Write the problems that I want, numbered and with no headings. Each gives a small case and then asks "
    "one thing, in at most three sentences. Give no solutions, and reuse no problem from before."
)
ANEW = " You have begun to repeat yourself, so use nothing from your earlier replies."
UNFOLD = "Say in a few sentences what that passage says or asks, and which ideas of the book help with it."
COMPARE = "Say what each part is about. Then say what they have in common, and how they differ."
CORRECT = "The question assumes something that the book contradicts. Say what the book holds, and why."
JUSTIFY = (
    "Begin with the letter and the words of the right option. Then explain why, in two or three sentences."
)

_LEVELS = {
    "primary": " Write for a child of ten, in short sentences.",
    "secondary": " Write for a student of fifteen, and explain any technical term that you use.",
    "university": " Write for a university student, with the book's technical terms and full detail.",
}
_RECALLED_CHARS = 240
_MAKING_FACTOR = 1.25
_LOOP_WORDS = 30
_GIST_CHARS, _MOST_PROSE_BREAKS = 140, 2


@dataclass(frozen=True)
class Explanation:
    query: ParsedQuery
    evidence: Evidence
    against: Sequence[Sentence] = ()
    """Sentences that contradict what the question assumes."""
    has_repeated: bool = False
    """Whether a first try at a request began as an earlier reply did."""

    @property
    def quotes(self) -> Sequence[Sentence]:
        return list(dict.fromkeys([*self.against, *self.evidence.quotes]))

    def first_request(self, plan: Plan) -> Request:
        return self.request(plan, plan.context(self.evidence))

    async def write(self, writer: Writer) -> Writing:
        """The first words are held back for as long as they may be the agreed refusal. A loop is cut off."""
        context = await asyncio.to_thread(writer.plan.context, self.evidence)
        request = self.request(writer.plan, context)
        yield Basis(self.quotes, [*context.sentences, *held_by(writer.plan, self.query)])
        said, holding = "", True
        try:
            async with aclosing(writer.stream(request)) as pieces:
                async for piece in pieces:
                    if (said[-1:].isspace() or piece[:1].isspace()) and _has_looped(said):
                        break
                    said += piece
                    if not holding:
                        yield piece
                    elif said.startswith(NOT_COVERED):
                        break
                    elif not (holding := NOT_COVERED.startswith(said)):
                        yield request.opening + said
        except BookwarmError:
            if holding and said:  # the learner still gets what was said before the failure
                yield said
            raise
        if said.startswith(NOT_COVERED):
            refusal = nothing_found(self.query)
            yield refusal.text
            yield refusal.basis
        elif holding and said:
            yield said

    def request(self, plan: Plan, context: Context) -> Request:
        query = self.query
        history = [(turn.question, turn.answer) for turn in query.history]
        request = self.worded(plan, Request("", context.excerpts, history))
        words = request.words + for_learner(query)
        if query.follows and not (query.selected or query.choice):
            # Spliced excerpts were not read behind the conversation, so "it" would mean their subject.
            words = noting("This follows on from", shorten(query.follows, _RECALLED_CHARS)) + words
        if self.evidence.confidence is Confidence.DOUBTFUL:
            words += IF_NOT_COVERED
        can_open = plan.decoder.info.in_process and not query.reply_language
        return replace(request, words=words, opening=request.opening * can_open)

    def worded(self, plan: Plan, request: Request) -> Request:
        """`request` has the excerpts and the conversation, and is given the question and its task."""
        query, evidence = self.query, self.evidence
        asked = query.asked
        if query.restated and query.words != asked:
            asked = f"{asked}\nThat is: {query.words}"
        key = noting("Key sentence", " ".join(quote.as_read for quote in evidence.quotes))
        if query.choice:
            return replace(request, words=asking(str(query.choice), JUSTIFY))
        if query.gapped:
            return replace(request, words=key + asking(query.gapped, FILL), history=())
        if query.is_request:
            # In the learner's voice, or the decoder speaks of "the student".
            words = noting("Passage", " ".join(quote.text for quote in query.selected))
            words += noting("The subject", query.topic)
            task = (SET if query.kind == "problems" else MAKE) + ANEW * self.has_repeated
            length = at_most(int(_MAKING_FACTOR * plan.budget.answer_words))
            return replace(
                request,
                words=f"{words}{query.question.question}\n\n{task}{length}",
                history=[(asked, _gist_of(said, query)) for asked, said in request.history],
                opening="Here is something quite different." * self.has_repeated,
            )
        length = at_most(plan.budget.answer_words)
        if self.against:  # Left to itself, a decoder explains why the false thing is true.
            fact = noting("The book says", " ".join(quote.text for quote in sorted(self.against)))
            words = fact + asking(asked, CORRECT + length)
            return replace(request, words=words, opening="In fact, the book says that")
        notes = noting("Passage", " ".join(quote.text for quote in query.selected))
        if plan.budget.sparing and evidence.key_words and shape_of(query.words).is_single and not notes:
            notes, request = key, replace(request, excerpts=())
        return replace(request, words=notes + asking(asked, _task_of(query) + length))


def _has_looped(said: str) -> bool:
    """Whether it has just ended a long stretch of prose for the second time. Code may rightly recur."""
    if not ends_sentence(said.rstrip()) or "```" in said or len(words := said.split()) < 2 * _LOOP_WORDS:
        return False
    return " ".join(words[-_LOOP_WORDS:]) in " ".join(words[:-_LOOP_WORDS])


def _gist_of(reply: str, query: ParsedQuery) -> str:
    """Asked for more, a decoder copies the last with new nouns. Other requests may refer to a list."""
    is_needed = reply.count("\n") > _MOST_PROSE_BREAKS and query.kind != "problems"
    return reply if is_needed else f"{reply[:_GIST_CHARS]}…"


def for_learner(query: ParsedQuery, *, in_english: bool = False) -> str:
    """What ends a request: the teacher's level, and the language of the reply."""
    language = "" if in_english else query.reply_language
    return _LEVELS.get(query.guidance.level or "", "") + f" Write your answer in {language}." * bool(language)


def at_most(words: int) -> str:
    return f" Use at most {words} words."


def held_by(plan: Plan, query: ParsedQuery) -> list[Sentence]:
    """The sentences that a plan's prefix holds as text. A decoder may use any of them."""
    layout = query.book.layout
    pieces = (layout.pieces[n] for n in layout.of_span(query.span) if plan.route.path == "whole_book")
    return [piece.quote for piece in pieces if not piece.exercise]


def _task_of(query: ParsedQuery) -> str:
    if query.mode == "explain":
        return SIMPLIFY
    if query.places and not query.has_subject:
        return COMPARE
    if query.selected and not query.has_subject:
        return UNFOLD
    shape = shape_of(query.words)
    if shape is Shape.FACT:
        return STATE_EACH if len(questions_in(query.words)) > 1 else STATE
    return {Shape.SEVERAL: ENUMERATE, Shape.SURVEY: SURVEY}.get(shape, EXPLAIN)
