"""Record: gather what happens to one question into its answer, its stored turn and its request row."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from app.db import new_id
from app.decoders.protocol import Meter
from app.decoders.skills import Prompter
from app.errors import BookwarmError, DecoderError
from app.marking.equations import equations_in
from app.telemetry.tables import Outcome, RequestRecord
from app.tutor.citations import citations_of
from app.tutor.generation import Writer
from app.tutor.history.state import Move, Part
from app.tutor.history.tables import Turn
from app.tutor.query.parser import ParsedQuery
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Answer, Covered, Equation, Timings, Usage
from app.tutor.verify.review import Basis, Review


@dataclass(frozen=True)
class Written:
    """A reply's finished text."""

    text: str
    basis: Basis
    writer: Writer


class Trace:
    def __init__(self, record: RequestRecord, prompter: Prompter) -> None:
        self.record = record
        self.prompter = prompter
        self.writers: list[Writer] = []
        """The last one writes the answer. Any before it translated the question, or were refused."""
        self._began = time.perf_counter()

    def elapsed_ms(self) -> float:
        return round((time.perf_counter() - self._began) * 1000, 2)

    @contextmanager
    def searching(self) -> Iterator[None]:
        began_ms = self.elapsed_ms()
        yield
        self.record.search_ms = round(self.elapsed_ms() - began_ms, 2)

    def routed(self, plan: Plan) -> None:
        """A fallback changes the path, and not the path that was preferred."""
        self.record.sqlmodel_update(plan.route.model_dump() | {"model": plan.backend.current.model})
        self.record.preferred_path = self.record.preferred_path or (plan.stands_in_for or plan).route.path

    def wrote(self) -> None:
        self.record.ttft_ms = self.record.ttft_ms or self.elapsed_ms()

    def failed(self, error: Exception) -> None:
        record, explained = self.record, isinstance(error, BookwarmError)
        is_refusal = explained and record.path is None and not isinstance(error, DecoderError)
        record.outcome = Outcome.REFUSED if is_refusal else Outcome.ERROR
        record.error = error.for_operator if isinstance(error, BookwarmError) else type(error).__name__

    def close(self) -> tuple[Usage, Timings]:
        """Copy the meters into the record, and stop the clock. Later calls change nothing."""
        record = self.record
        if record.total_ms is None:
            record.total_ms = self.elapsed_ms()
            own = self.writers[-1].meters if self.writers else []
            spent = [meter for writer in self.writers[:-1] for meter in writer.meters if meter.finish_reason]
            spent += self.prompter.meters
            for name in Usage.model_fields:
                counts = [count for meter in spent + own if (count := getattr(meter, name)) is not None]
                setattr(record, name, sum(counts) if counts else None)
            first = own[0] if own else Meter()
            record.queue_ms = _ms(first.queue_s)
            record.prefill_ms = _ms(first.prefill_s)
            record.first_decode_ms = _ms(first.first_decode_s)
            # A stand-in's own short prefix is always cached. The one that was wanted was not.
            record.cache_hit = first.cache_hit and record.path == record.preferred_path
        usage = Usage.model_validate(record, from_attributes=True)
        return usage, Timings.model_validate(record, from_attributes=True)


def answer_of(trace: Trace, query: ParsedQuery, written: Written, checked: Review) -> Answer:
    notes = [*filter(None, [query.book.unread_note]), *written.writer.notes, *checked.notes]
    if query.missing and query.task == "question" and query.has_subject:
        notes.append(f"I could not find {query.missing} in this book, so I did not keep to it.")
    if not written.text:
        notes.append("The model gave no reply.")
    usage, timings = trace.close()
    span, move, text = query.span, move_of(query, written), written.text
    if lesson := move.state.lesson and move.state.lesson.place:
        lesson.exhibit = checked.quotes.index(move.exhibit) if move.exhibit in checked.quotes else None
    return Answer(
        id=trace.record.id,
        conversation_id=query.question.conversation_id or new_id(),
        answer=written.text,
        found=checked.found,
        citations=citations_of(checked.quotes, query.book),
        sentences=list(checked.statements),
        notes=list(dict.fromkeys([*notes, *checked.omissions])),
        unchecked=bool(checked.omissions),
        cut_short=written.writer.cut_short,
        marking=move.marking,
        asks=move.asks,
        equations=[Equation(text=text[each.start : each.end], **asdict(each)) for each in equations_in(text)],
        lesson=lesson,
        task=query.task,
        mode=query.mode,
        scope=Covered(first_page=span.pages[0], last_page=span.pages[-1], title=span.title),
        route=written.writer.plan.route,
        usage=usage,
        timings=timings,
    )


def move_of(query: ParsedQuery, written: Written) -> Move:
    return written.basis.move or Move(
        query.state.after_aside(), asks=written.text.rstrip('*”" \n').endswith("?")
    )


def turn_of(query: ParsedQuery, answer: Answer, move: Move) -> Turn:
    question = query.question
    return Turn(
        question=question.question,
        selection=question.selection.model_dump() if question.selection else None,
        subject=query.subject,
        state=move.state.stored(),
        scope_was_named=query.span_was_named,
        scope=Part.of(query.span).model_dump(),
        **answer.model_dump(include=set(Turn.model_fields) - {"scope"}),
    )


def _ms(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds * 1000, 2)
