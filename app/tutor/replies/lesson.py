"""A lesson: each step explains one idea of the book's and asks one question on it.

Which step comes next follows from the book and the learner's record. The decoder only supplies the words.
"""

import asyncio
import hashlib
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from app.books.lesson_steps import Step, steps_of
from app.index.book_index import Sentence
from app.retrieval.evidence import Context, Evidence
from app.tutor.finder import Finder
from app.tutor.generation import Writer
from app.tutor.history.kept_summaries import Summaries
from app.tutor.history.state import Lesson, Move, OpenQuestion, Part, State
from app.tutor.prompts import Request, noting
from app.tutor.query.parser import ParsedQuery
from app.tutor.replies.explain import at_most, for_learner
from app.tutor.replies.marked import VERDICTS, answer_to, in_their_language, tried, verdict_on_own
from app.tutor.replies.reply import Reply, Stated, Unforeseen, Writing, not_found, nothing_found
from app.tutor.replies.setting import question_for
from app.tutor.replies.sharing import SharedRuns
from app.tutor.routing.planner import Plan
from app.tutor.surroundings import LearnersRecord
from app.tutor.verify.review import Basis

TEACH = (
    "I am new to this. Teach me its main idea in one paragraph of your own plain words, explaining each term "
    "as you come to it. Use the book's example if it gives one. Do not mention the excerpt, and ask nothing."
)
# Without this, each step of a long section defines its subject again, and leaves out its own point.
GOING_ON = (
    " I have already learnt the start of this section, so do not define its subject again. Open with the new "
    "point, step or objection that this passage makes."
)
TEACH_AGAIN = (
    "I do not understand that answer yet. Explain it in a new and simpler way, with an everyday example "
    "or comparison. Do not judge my reply, and ask nothing."
)
_STEP_SHARE = 0.8  # of an answer's usual length
_AGAIN_WORDS = 70
_GO_ON = "Continue when you are ready."
_WHAT_NEXT = "Name the next part, or ask for a quiz."
_NO_LESSON = "No lesson is under way. Ask me to teach you a chapter or a section."


@dataclass(frozen=True)
class Lessons:
    record: LearnersRecord
    kept: Summaries
    runs: SharedRuns[str | Writer | OpenQuestion]

    def reply_to(self, query: ParsedQuery, finder: Finder) -> Reply:
        begins = query.kind not in ("next", "answer", "stuck", "reveal")
        if (lesson := self._begun(query, finder) if begins else query.state.lesson) is None:
            return nothing_found(query) if begins else not_found(_NO_LESSON)
        steps = steps_of(query.book, lesson.part.span)
        firsts = (query.book.layout.pieces[step.pieces[0]].quote for step in steps)
        lesson = lesson.among(starts := [(quote.page, quote.start) for quote in firsts])
        if query.state.open and not begins and query.kind != "next" and lesson.step < len(steps):
            return _Feedback(query, lesson, query.state.open, finder.whole(steps[lesson.step].pieces))
        known = set() if lesson.revising else self._known(query)
        for n, step in list(enumerate(steps))[lesson.step + 1 :]:
            if known.isdisjoint(step.pieces) and (evidence := finder.whole(step.pieces)).quotes:
                skipped = sum(not known.isdisjoint(each.pieces) for each in steps[lesson.step + 1 : n])
                here = lesson.but(step=n, at=starts[n], steps=len(steps), missed=False)
                task = TEACH + GOING_ON * (n > 0 and steps[n - 1].title == step.title)
                within = replace(query, span=lesson.part.span)
                return Teaching(within, here, step, task, evidence, skipped, self)
        return Stated(query.guidance.closed_keys.note) if begins else _Ending(query, lesson)

    def _begun(self, query: ParsedQuery, finder: Finder) -> Lesson | None:
        if not ((span := finder.part()) and (steps := steps_of(query.book, span))):
            return None
        known = self._known(query)
        return Lesson(
            part=Part.of(span),
            title=span.title or query.book.title,
            steps=len(steps),
            revising=not any(known.isdisjoint(step.pieces) for step in steps),
            language=query.language,
        )

    def _known(self, query: ParsedQuery) -> set[int]:
        """The pieces on which the learner has a question right, and not yet due again."""
        quotes = self.record.known(query.user_id, query.book.id)
        return {n for quote in quotes for n in query.book.layout.of_sentence(quote)}


@dataclass(frozen=True)
class Teaching:
    """A step is made from the book alone, so learners share one run of it, and it is kept for the next."""

    query: ParsedQuery
    lesson: Lesson
    step: Step
    task: str
    evidence: Evidence
    skipped: int
    lessons: Lessons

    @property
    def quotes(self) -> Sequence[Sentence]:
        return list(dict.fromkeys(filter(None, [*self.evidence.quotes, self.step.exhibit])))

    def first_request(self, plan: Plan) -> None:
        return None

    async def write(self, writer: Writer) -> Writing:
        context = await asyncio.to_thread(writer.plan.context, self.evidence)
        length = at_most(int(_STEP_SHARE * writer.plan.budget.answer_words))
        words = self.task + length + for_learner(self.query)
        request, question = Request(words, context.excerpts), None
        made_from = (
            [*map(str, context.excerpts)],
            words,
            writer.sampling.max_tokens,
            writer.sampling.temperature,
            [closed.id for closed in self.query.guidance.closed_keys.keys],
        )
        key = hashlib.sha256(repr((made_from, writer.plan.decoder.info.fingerprint)).encode()).hexdigest()
        skipping = f"I have skipped {self.skipped} step{'s' * (self.skipped > 1)} that you already know."
        remarks = [await in_their_language(skipping, self.query, writer)] if self.skipped else []
        remarks += [f"**{self.step.title}**"] if self.step.title else []
        yield (basis := Basis(self.quotes, context.sentences, remarks=remarks))
        yield "".join(f"{remark}\n\n" for remark in remarks)
        run = self.lessons.runs.follow(
            (self.query.book.id, key), lambda: self._kept(key, request, context, writer)
        )
        async with aclosing(run) as items:
            async for item in items:
                if isinstance(item, Writer):
                    writer.take_notes_of(item)
                    continue
                question = item if isinstance(item, OpenQuestion) else None
                yield f"\n\n{item.prompt}" if isinstance(item, OpenQuestion) else item
        assert question, "a run ends with its question"
        move = Move(State(open=question, lesson=self.lesson), asks=True, exhibit=self.step.exhibit)
        yield replace(basis, move=move, remarks=[*remarks, question.prompt])

    async def _kept(
        self, key: str, request: Request, context: Context, writer: Writer
    ) -> AsyncGenerator[str | Writer | OpenQuestion, None]:
        """The explanation and the question are kept apart, so that the one is not lost with the other."""
        kept, book_id = self.lessons.kept, self.query.book.id
        if found := await asyncio.to_thread(kept.find, book_id, key):
            yield (written := found.text)
        else:
            written = ""
            async with aclosing(writer.stream(request)) as pieces:
                async for piece in pieces:
                    written += piece
                    yield piece
            yield writer
            if written and not writer.notes:
                await asyncio.to_thread(kept.keep, book_id, key, written, [], [])
        if found := await asyncio.to_thread(kept.find, book_id, f"{key} question"):
            yield OpenQuestion.model_validate_json(found.text)
            return
        question = await question_for(self.evidence.quotes[0], context, self.query, writer, taught=written)
        await asyncio.to_thread(kept.keep, book_id, f"{key} question", question.model_dump_json(), [], [])
        yield question


@dataclass(frozen=True)
class _Feedback(Unforeseen):
    """A first miss gets another explanation and another question. After a second, the lesson moves on."""

    query: ParsedQuery
    lesson: Lesson
    asked: OpenQuestion
    evidence: Evidence

    async def write(self, writer: Writer) -> Writing:
        query, lesson, asked = self.query, self.lesson, self.asked
        verdict = await verdict_on_own(query, asked, self.evidence, writer)
        attempt, quotes = tried(query, asked, verdict), [asked.quote.as_sentence()] if asked.quote else []
        yield Basis(tried=attempt)
        if attempt and not lesson.missed:
            lesson = lesson.but(asked=lesson.asked + 1, right=lesson.right + (verdict == "right"))
        lines = [VERDICTS[verdict]] * (query.kind == "answer") + [answer_to(asked)]
        is_miss = verdict == "wrong" or query.kind != "answer"
        if not (is_miss and self.evidence.quotes) or lesson.missed:
            lesson = lesson.but(finished=lesson.step + 1 == lesson.steps)
            lines.append(_farewell(lesson) if lesson.finished else _GO_ON)
            yield await in_their_language("\n\n".join(lines), query, writer)
            yield Basis(quotes, move=Move(State(lesson=lesson), verdict))
            return
        said = await in_their_language("\n\n".join(lines), query, writer)
        context = await asyncio.to_thread(writer.plan.context, self.evidence)
        yield (basis := Basis(quotes, context.sentences, remarks=said.splitlines()))
        yield f"{said}\n\n"
        words = noting("Question", asked.prompt) + noting("Its answer", asked.answer)
        words += noting("I replied", query.question.question * (query.kind == "answer"))
        request = Request(words + TEACH_AGAIN + at_most(_AGAIN_WORDS) + for_learner(query), context.excerpts)
        taught = ""
        async with aclosing(writer.stream(request)) as pieces:
            async for piece in pieces:
                taught += piece
                yield piece
        question = await question_for(
            self.evidence.quotes[-1], context, query, writer, [asked.prompt], taught
        )
        yield f"\n\n{question.prompt}"
        move = Move(State(open=question, lesson=lesson.but(missed=True)), verdict, asks=True)
        yield replace(basis, move=move, remarks=[*basis.remarks, question.prompt])


@dataclass(frozen=True)
class _Ending(Unforeseen):
    query: ParsedQuery
    lesson: Lesson

    async def write(self, writer: Writer) -> Writing:
        skipped = [answer_to(asked)] if (asked := self.query.state.open) and not asked.is_learners else []
        yield await in_their_language("\n\n".join([*skipped, _farewell(self.lesson)]), self.query, writer)
        ended = self.lesson.but(step=self.lesson.steps - 1, finished=True)
        yield Basis(move=Move(State(lesson=ended)))


def _farewell(lesson: Lesson) -> str:
    score = f" You had {lesson.right} of {lesson.asked} right at the first try." * bool(lesson.asked)
    review = " What you missed will come up again in Practise." * (lesson.right < lesson.asked)
    return f"That is the end of the lesson on {lesson.title}.{score}{review} {_WHAT_NEXT}"
