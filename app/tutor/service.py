"""A question's way: scope, route, evidence, reply, check, record."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import ExitStack, aclosing, suppress
from dataclasses import replace
from functools import partial

import structlog

from app.db import new_id
from app.decoders.protocol import Sampling
from app.errors import BookwarmError, NotFoundError, PromptTooLongError
from app.runtime.activity import Turns
from app.telemetry.service import Telemetry
from app.telemetry.tables import Outcome, RequestRecord
from app.tutor.history.conversations import Conversations
from app.tutor.methods.protocol import Method, Reply
from app.tutor.query.inquiry import Inquiry, Interpreter, Lent
from app.tutor.routing.backends import Backends
from app.tutor.routing.planner import Plan, Planner
from app.tutor.schemas import Answer, Covered, Event, Evidence, PathName, Question, Token
from app.tutor.surroundings import Surroundings
from app.tutor.trace import Trace
from app.tutor.verify.checker import Checker
from app.tutor.verify.citations import completed, picture_for
from app.tutor.verify.review import Review, review
from app.tutor.warming.drafts import Drafts
from app.tutor.warming.warmer import Warmer
from app.tutor.writing.rehearsal import Prompt, first_prompt
from app.tutor.writing.suffix import Past
from app.tutor.writing.writer import Writer

_MOST_PICTURES = 2


class Tutor:
    def __init__(
        self,
        core: Surroundings,
        planner: Planner,
        warmer: Warmer,
        responder: Method,
        backends: Backends,
        conversations: Conversations,
        telemetry: Telemetry,
        checker: Checker | None = None,
    ) -> None:
        self._core = core
        self._planner = planner
        self._warmer = warmer
        self._method = responder
        self._backends = backends
        self._conversations = conversations
        self._telemetry = telemetry
        self._checker = checker or Checker()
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
        request_id = structlog.contextvars.get_contextvars().get("request_id")
        record = RequestRecord(
            request_id=request_id, user_id=user_id, book_id=book_id, model=self._backends.text.current.model
        )
        trace = Trace(record)
        try:
            with self._core.activity.answering(user_id):
                self._drafts.withdraw(user_id)
                inquiry, plan = await asyncio.to_thread(self._prepare, trace, question)
                inquiry, question = replace(inquiry, lent=lent), inquiry.question
                yield plan.route

                inquiry = await self._method.understood(inquiry, self._writer(trace, inquiry, plan))
                reply = await self._gather(trace, inquiry, plan)
                yield Evidence(citations=completed(reply.citations, plan.book))

                text, refused = "", list[PathName]()
                while True:
                    try:
                        async with aclosing(self._write(trace, inquiry, plan, reply)) as pieces:
                            async for piece in pieces:
                                record.ttft_ms = record.ttft_ms or trace.elapsed_ms()
                                text += piece
                                yield Token(text=piece)
                        break
                    except PromptTooLongError as error:
                        plan = await asyncio.to_thread(self._fall_back, trace, plan, question, error, refused)
                        yield plan.route
                async with self._check_turn.take(user_id):
                    checked = await asyncio.to_thread(
                        review, self._checker, text, reply, inquiry, plan.book.index
                    )
            answer = _answer(trace, inquiry, plan, text, checked, self._method.name)
            await asyncio.to_thread(self._conversations.append, user_id, book_id, inquiry, answer)
            record.outcome, record.found = Outcome.OK, answer.found
        except Exception as error:
            explained = isinstance(error, BookwarmError)
            record.outcome = Outcome.REFUSED if explained and record.path is None else Outcome.ERROR
            record.error = error.for_operator if isinstance(error, BookwarmError) else type(error).__name__
            raise
        finally:
            trace.close()
            await asyncio.shield(asyncio.to_thread(self._telemetry.record, record))
        # Last of all, so that a client that has its answer also finds it stored and recorded.
        yield answer

    def draft(self, user_id: str, book_id: str, question: Question) -> bool:
        """Get ready for a question that is being typed. Returns at once, with whether drafts are read."""
        wanted = self._core.settings.drafts
        charged = any(backend.decoder.info.charges for backend in self._backends.distinct)
        if reading := wanted == "on" or (wanted == "auto" and not charged):
            self._drafts.offer(user_id, partial(self._rehearse, user_id, book_id, question))
        return reading

    async def _rehearse(self, user_id: str, book_id: str, question: Question) -> Prompt | None:
        """The way of `ask` up to its first request to the decoder. Nothing is warmed, kept or recorded."""

        def prepared() -> tuple[Inquiry, Plan, Reply] | None:
            inquiry = self._interpret(user_id, book_id, question)
            if inquiry.task == "summary" or question.refrag.layout == "in_place":
                return None
            plan = self._planner.right_now(self._preferred(book_id, inquiry), inquiry.question)
            if plan.route.path != "retrieval" and not plan.decoder.cache_state(plan.prefix).warm:
                return None
            return inquiry, plan, self._method.reply_to(inquiry, plan)

        if (ready := await asyncio.to_thread(prepared)) is None:
            return None
        inquiry, plan, reply = ready
        return await first_prompt(reply.write, plan, *self._terms(user_id, inquiry, plan))

    def _interpret(self, user_id: str, book_id: str, question: Question) -> Inquiry:
        book = self._planner.book(book_id)
        pages = self._planner.pages(book, question.scope)
        history = self._conversations.history(user_id, book.id, question.conversation_id)
        # Every route's questions and drafts come this way, so none escapes a teacher's hints-only.
        guidance = self._core.class_books.guidance(user_id, book.id)
        question = question.model_copy(update={"mode": guidance.mode_for(question.mode)})
        return replace(Interpreter.of(book).interpret(question, pages, history), guidance=guidance)

    def _preferred(self, book_id: str, inquiry: Inquiry) -> Plan:
        question = inquiry.question
        plan = self._planner.for_task(self._planner.when_warm(book_id, question), question, inquiry.task)
        return self._planner.for_explanation(plan, question) if inquiry.wants_explaining else plan

    def _prepare(self, trace: Trace, question: Question) -> tuple[Inquiry, Plan]:
        record = trace.record
        inquiry = self._interpret(record.user_id, record.book_id, question)
        question = inquiry.question
        record.task, record.mode = inquiry.task, question.mode

        preferred = self._preferred(record.book_id, inquiry)
        plan = self._planner.right_now(preferred, question)
        if not inquiry.scope_was_named:
            self._warmer.touch(record.book_id, question)
        if plan.prefix != preferred.prefix:
            if inquiry.scope_was_named:  # perhaps only in passing, so it may not displace an open book
                preferred.decoder.prepare(preferred.prefix)
            else:
                preferred.decoder.warm(preferred.prefix, evict=True)
        record.preferred_path = preferred.route.path
        trace.routed(plan.route, plan.backend.current.model)
        return inquiry, plan

    def _fall_back(
        self, trace: Trace, plan: Plan, question: Question, error: PromptTooLongError, refused: list[PathName]
    ) -> Plan:
        """Adds the plan's path to `refused`. Retrieval gets a second try, to fit the lower ceiling."""
        plan.backend.lower(error)
        if plan.route.path in refused or trace.record.ttft_ms:
            raise error
        refused.append(plan.route.path)
        plan = self._planner.after_refusals(plan.book.id, question, refused)
        trace.routed(plan.route, plan.backend.current.model)
        return plan

    async def _gather(self, trace: Trace, inquiry: Inquiry, plan: Plan) -> Reply:
        began_ms = trace.elapsed_ms()
        async with self.search_turn.take(trace.record.user_id):
            reply = await asyncio.to_thread(self._method.reply_to, inquiry, plan)
        trace.record.search_ms = round(trace.elapsed_ms() - began_ms, 2)
        return reply

    async def _write(
        self, trace: Trace, inquiry: Inquiry, plan: Plan, reply: Reply
    ) -> AsyncGenerator[str, None]:
        with ExitStack() as afterwards:
            if inquiry.question.refrag.layout == "in_place" and inquiry.task == "question" and reply.sources:
                plan = await asyncio.to_thread(self._planner.expanded_in_place, plan, reply.sources)
                afterwards.callback(plan.decoder.forget, plan.prefix.owner)
            writer = self._writer(trace, inquiry, plan)
            if plan.decoder.info.takes_pictures:
                pictures = await asyncio.to_thread(self._pictures, inquiry, plan, reply)
                writer.sampling = replace(writer.sampling, pictures=pictures)
            async with aclosing(reply.write(writer)) as pieces:
                async for piece in pieces:
                    yield piece
            trace.cut_short = writer.cut_short

    def _pictures(self, inquiry: Inquiry, plan: Plan, reply: Reply) -> tuple[bytes, ...]:
        """Those that the learner pointed at, or else the best quote's. One that is lost is done without."""
        quotes = [*inquiry.selected] or [c.as_sentence() for c in reply.citations[:1] if not c.book_id]
        names = dict.fromkeys(filter(None, (picture_for(quote, plan.book) for quote in quotes)))
        pictures = []
        for name in list(names)[:_MOST_PICTURES] if inquiry.task == "question" else ():
            with suppress(NotFoundError):
                pictures.append(self._core.library.picture(plan.book.id, name).read_bytes())
        return tuple(pictures)

    def _writer(self, trace: Trace, inquiry: Inquiry, plan: Plan) -> Writer:
        writer = Writer(plan, *self._terms(trace.record.user_id, inquiry, plan))
        trace.follow(writer.meter, writer.notes)
        return writer

    def _terms(self, user_id: str, inquiry: Inquiry, plan: Plan) -> tuple[Sampling, Past]:
        question = inquiry.question
        sampling = Sampling(question.token_limit or plan.framing.answer_tokens, question.temperature, user_id)
        return sampling, Past(inquiry.history, self._method.history_tokens(plan))


def _answer(trace: Trace, inquiry: Inquiry, plan: Plan, text: str, checked: Review, method: str) -> Answer:
    notes = [*filter(None, [plan.book.unread_note]), *trace.notes, *checked.notes]
    if inquiry.missing and inquiry.task == "question" and inquiry.has_subject:
        notes.append(f"I could not find {inquiry.missing} in this book, so I did not keep to it.")
    if not text:
        notes.append("The model gave no reply.")
    usage, timings = trace.close()
    return Answer(
        id=trace.record.id,
        conversation_id=inquiry.question.conversation_id or new_id(),
        answer=text,
        found=checked.found,
        citations=completed(checked.citations, plan.book),
        sentences=checked.statements,
        notes=notes,
        cut_short=trace.cut_short,
        task=inquiry.task,
        mode=inquiry.question.mode,
        scope=Covered(first_page=plan.pages[0], last_page=plan.pages[-1], title=inquiry.span.title),
        method=method,
        route=plan.route,
        usage=usage,
        timings=timings,
    )
