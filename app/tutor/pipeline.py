"""A message's way: parse, retrieve, route, generate, verify, record."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

import structlog

from app.decoders.protocol import Sampling
from app.decoders.skills import Prompter
from app.errors import PromptTooLongError
from app.retrieval.evidence import Lent
from app.runtime.activity import Turns
from app.telemetry.service import Telemetry
from app.telemetry.tables import Outcome, PathName, RequestRecord
from app.tutor.citations import citations_of, pictures_of
from app.tutor.controls import steps_for
from app.tutor.generation import Writer
from app.tutor.history.state import Tried
from app.tutor.query.kinds import as_reply
from app.tutor.query.parser import ParsedQuery
from app.tutor.recording import Trace, Written, answer_of, move_of, turn_of
from app.tutor.replies.reply import Reply, Writing
from app.tutor.routing.on_demand import await_vectors
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Answer, Event, Evidence, Question, Token
from app.tutor.steps import Steps
from app.tutor.surroundings import LearnersRecord, Surroundings
from app.tutor.translation import needs_translation, translated
from app.tutor.understanding.sorting import as_answered, understood
from app.tutor.verify.ahead import CheckAhead
from app.tutor.verify.checker import Checker
from app.tutor.verify.review import Basis, Review, Reviewer
from app.tutor.warming.drafts import Drafts, Prefill
from app.tutor.warming.warmer import Warmer


class Tutor:
    def __init__(
        self,
        core: Surroundings,
        steps: Steps,
        warmer: Warmer,
        checker: Checker,
        telemetry: Telemetry,
        prompter: Prompter,
        record: LearnersRecord,
    ) -> None:
        self._core = core
        self._steps = steps
        self._warmer = warmer
        self._checker = checker
        self._telemetry = telemetry
        self._prompter = prompter
        self._learners_record = record
        # A second search uses the cores while the first is in Python. More would only slow each other, and
        # fill the threads that others need.
        self.search_turn = Turns(at_once=2)
        self._check_turn = Turns()
        self._drafts = Drafts(core.activity, self.search_turn)

    async def ask(
        self, user_id: str, book_id: str, question: Question, lent: Sequence[Lent] = ()
    ) -> AsyncGenerator[Event, None]:
        """A question that cannot be served raises before the first event. However it ends, it is recorded.

        Closing the generator stops the work.
        """
        steps = steps_for(question, self._steps)  # the usual ones, unless it is an evaluation's control
        async with self._recorded(user_id, book_id) as trace:
            if steps.planner.needs_vectors(question):  # before `answering`, which pauses the worker
                await await_vectors(self._core.library, book_id, question)
            with self._core.activity.answering(user_id):
                self._drafts.withdraw(user_id)
                query = replace(await self._parse(trace, steps, question), lent=lent)
                reply = await self._retrieve(trace, steps, query)
                async with (
                    self._verifying(user_id, query) as check,
                    aclosing(self._route_and_generate(trace, steps, query, reply, check)) as events,
                ):
                    async for event in events:
                        if isinstance(event, Written):
                            written = event
                        else:
                            yield event
                    checked = await check.review(written.text, written.basis)
            answer = await self._record(trace, query, written, checked)
        if answer.task == "lesson" and answer.asks and not written.writer.plan.decoder.info.charges:
            following = question.model_copy(
                update={"task": "continue", "conversation_id": answer.conversation_id}
            )
            self._drafts.offer(user_id, partial(self._next_step, user_id, book_id, following))
        # Last of all, so that a client that has its answer also finds it stored and recorded.
        yield answer

    def draft(self, user_id: str, book_id: str, question: Question) -> bool:
        """Get ready for a question that is being typed. Returns at once, with whether drafts are read."""
        wanted = self._core.settings.drafts
        charged = any(backend.decoder.info.charges for backend in self._steps.backends.distinct)
        if reading := wanted == "on" or (wanted == "auto" and not charged):
            self._drafts.offer(user_id, partial(self._speculate, user_id, book_id, question))
        return reading

    async def _parse(self, trace: Trace, steps: Steps, question: Question) -> ParsedQuery:
        record = trace.record
        query = await asyncio.to_thread(steps.parse, record.user_id, record.book_id, question)
        record.task, record.mode = query.task, query.mode
        if reply := await as_answered(query, trace.prompter):
            query = reply
        else:
            query = await understood(await self._translated(trace, steps, query), trace.prompter)
        record.task, record.mode = query.task, query.mode
        return query

    async def _translated(self, trace: Trace, steps: Steps, query: ParsedQuery) -> ParsedQuery:
        if steps.backends.text.decoder.info.absent_because or not needs_translation(query):
            return query
        plan = await asyncio.to_thread(steps.planner.bookless, query.book, query.question)
        trace.writers.append(writer := Writer(plan, _sampling(query.user_id, query.question, plan)))
        with suppress(PromptTooLongError):  # the answer meets the same refusal, and lowers the ceiling
            return await translated(query, writer)
        return query

    async def _retrieve(self, trace: Trace, steps: Steps, query: ParsedQuery) -> Reply:
        with trace.searching():
            async with self.search_turn.take(trace.record.user_id):
                return await asyncio.to_thread(steps.retrieve, query)

    async def _route_and_generate(
        self, trace: Trace, steps: Steps, query: ParsedQuery, reply: Reply, check: CheckAhead
    ) -> AsyncGenerator[Event | Written, None]:
        """Once, unless a model's server refuses the prompt as too long. Then the next path is tried."""
        refused: list[PathName] = []
        while True:
            writer = await asyncio.to_thread(self._route, trace, steps, query, reply, refused)
            plan, text, basis = writer.plan, "", Basis()
            yield plan.route
            if not refused:
                yield Evidence(citations=citations_of(reply.quotes, query.book))
            try:
                async with aclosing(reply.write(writer)) as writing:
                    async for item in writing:
                        if isinstance(item, Basis):
                            basis = item
                            await self._count(query, basis.tried)
                        else:
                            trace.wrote()
                            text += item
                            check.follow(text, basis)
                            yield Token(text=item)
                yield Written(text, basis, writer)
                return
            except PromptTooLongError as error:
                await asyncio.to_thread(plan.backend.lower, error)
                if text or plan.route.path in refused:  # retrieval gets two tries
                    raise
                refused.append(plan.route.path)
            finally:
                if not plan.prefix.lasting:
                    plan.decoder.forget(plan.prefix.owner)

    def _route(
        self, trace: Trace, steps: Steps, query: ParsedQuery, reply: Reply, refused: Sequence[PathName]
    ) -> Writer:
        plan = steps.route(query, reply, refused)
        self._warmer.asked(query, plan)
        trace.routed(plan)
        trace.writers.append(writer := self._writer(query, reply, plan, trace.prompter))
        return writer

    async def _count(self, query: ParsedQuery, tried: Tried | None) -> None:
        if tried and (asked := tried.question).quote:
            card = (asked.prompt, asked.answer, asked.quote, tried.verdict)
            await asyncio.to_thread(self._learners_record.attempted, query.user_id, query.book.id, *card)

    def _verifying(self, user_id: str, query: ParsedQuery) -> CheckAhead:
        return CheckAhead(Reviewer(self._checker, query), partial(self._check_turn.take, user_id))

    async def _record(self, trace: Trace, query: ParsedQuery, written: Written, checked: Review) -> Answer:
        record, answer = trace.record, await asyncio.to_thread(answer_of, trace, query, written, checked)
        append, is_first = self._steps.conversations.append, query.question.conversation_id is None
        turn = turn_of(query, answer, move_of(query, written))
        await asyncio.to_thread(append, record.user_id, record.book_id, turn, is_first=is_first)
        record.outcome, record.found = Outcome.OK, answer.found
        return answer

    @asynccontextmanager
    async def _recorded(self, user_id: str, book_id: str) -> AsyncIterator[Trace]:
        """Leaves one request row, however the block ends."""
        request_id = structlog.contextvars.get_contextvars().get("request_id")
        model = self._steps.backends.text.current.model
        record = RequestRecord(request_id=request_id, user_id=user_id, book_id=book_id, model=model)
        trace = Trace(record, self._prompter.serving(user_id))
        try:
            yield trace
        except Exception as error:
            trace.failed(error)
            raise
        finally:
            trace.close()
            await asyncio.shield(asyncio.to_thread(self._telemetry.record, trace.record))

    def _speculate(self, user_id: str, book_id: str, question: Question) -> Prefill | None:
        """Take a draft as far as its first prompt. Nothing is warmed, kept or recorded."""
        steps = steps_for(question, self._steps)
        query = steps.parse(user_id, book_id, question)
        if query.task not in ("question", "contents") or query.state.awaits_reply:
            return None
        plan = steps.route(query, reply := steps.retrieve(query))
        if plan.route.path != "retrieval" and not plan.decoder.cache_state(plan.prefix).warm:
            return None
        request = reply.first_request(plan)
        writer = self._writer(query, reply, plan, self._prompter.serving(user_id))
        return partial(writer.prefill, request) if request else None

    def _next_step(self, user_id: str, book_id: str, question: Question) -> Prefill | None:
        """Write a lesson's next step while the learner reads this one. It is kept, and not recorded."""
        query = as_reply(self._steps.parse(user_id, book_id, question), "next")
        plan = self._steps.route(query, reply := self._steps.retrieve(query))
        return partial(
            _unread, reply.write(self._writer(query, reply, plan, self._prompter.serving(user_id)))
        )

    def _writer(self, query: ParsedQuery, reply: Reply, plan: Plan, prompter: Prompter) -> Writer:
        sampling = _sampling(query.user_id, query.question, plan)
        if plan.decoder.info.takes_pictures and query.task == "question":
            pictures = pictures_of(query.selected or reply.quotes[:1], query.book, self._core.library)
            sampling = replace(sampling, pictures=pictures)
        return Writer(plan, sampling, prompter)


async def _unread(writing: Writing) -> None:
    async with aclosing(writing):
        async for _ in writing:
            pass


def _sampling(user_id: str, question: Question, plan: Plan) -> Sampling:
    return Sampling(question.max_tokens or plan.budget.answer_tokens, question.temperature, user_id)
