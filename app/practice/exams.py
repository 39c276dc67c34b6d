"""Mock exams: mixed questions on chosen chapters, with no marks until all are handed in."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from app.books.keys import ClosedKeys
from app.books.shelf import Shelf
from app.clean_text import storable
from app.db import Database, now
from app.errors import ConflictError, InvalidInputError, UnknownIdError
from app.practice.attempts import Attempts
from app.practice.deck import card_of, exercise_of
from app.practice.exam_schemas import ExamQuestion, ExamReply, ExamRequest, ExamView
from app.practice.held_back import questions_shown
from app.practice.schedule import overrule, record_attempt
from app.practice.schemas import Card, Feedback, PracticeRequest, Verdict
from app.practice.service import Practice
from app.practice.tables import Exam, Exercise
from app.tutor.schemas import Scope, span_of

_WORTH = {"right": 1.0, "partly": 0.5}


class Exams:
    def __init__(self, database: Database, shelf: Shelf, practice: Practice, attempts: Attempts) -> None:
        self._database = database
        self._shelf = shelf
        self._practice = practice
        self._attempts = attempts

    async def set(self, user_id: str, book_id: str, request: ExamRequest) -> ExamView:
        """Each part gets an equal share. It avoids the last exam's questions while there are others."""
        scopes = [Scope(section=id_) if id_ else None for id_ in dict.fromkeys(request.sections or [0])]
        if len(scopes) > request.count:
            raise InvalidInputError(f"{len(scopes)} parts need at least as many questions. Raise the count.")
        asked_at = now()
        book = await asyncio.to_thread(self._shelf.get, book_id)
        discarded, last = await asyncio.to_thread(self._had, user_id, book_id)
        cards: list[Card] = []
        questions = []
        for n, scope in enumerate(scopes):
            part = (await asyncio.to_thread(span_of, book, scope)).title or book.title
            share, own = (request.count - len(cards)) // (len(scopes) - n), list[Card]()
            for avoided in (last, []):
                if lacking := share - len(own):
                    # An exam may be longer than a practice set, so the count is not held to that limit.
                    more = PracticeRequest(scope=scope, kind="mixed").model_copy(update={"count": lacking})
                    own += await self._practice.write(
                        user_id, book_id, more, [*discarded, *avoided, *cards, *own]
                    )
            cards += own
            questions += [ExamQuestion(**card.model_dump(), part=part) for card in own]
        if not cards:
            keys = await asyncio.to_thread(self._practice.closed_keys, user_id, book_id)
            why = f" {keys.note}" if keys else ""
            raise ConflictError(f"Those parts have too little text to ask about.{why} Choose others.")
        exam = Exam(
            user_id=user_id,
            book_id=book_id,
            cards=[card.model_dump() for card in cards],
            questions=[question.model_dump() for question in questions],
        )
        return await asyncio.to_thread(lambda: self._shown(self._add(exam, asked_at)))

    def of(self, user_id: str, book_id: str | None) -> list[ExamView]:
        """Newest first."""
        with self._database.session() as session:
            exams = _exams(session, user_id, book_id)
        keys = {id_: self._practice.closed_keys(user_id, id_) for id_ in {exam.book_id for exam in exams}}
        return [_view_without(exam, keys[exam.book_id]) for exam in exams]

    def get(self, user_id: str, exam_id: str) -> ExamView:
        with self._database.session() as session:
            exam = _owned(session, user_id, exam_id)
        return self._shown(exam)

    def save(self, user_id: str, exam_id: str, number: int, sent: ExamReply) -> None:
        """It changes nothing if a later reply to that question has been saved.

        One that was held up is taken even while the book is in the bin, since it is not sent again.
        """
        with self._database.session(exclusive=f"deck {user_id}", hidden_too=True) as session:
            exam = _unfinished(session, user_id, exam_id)
            questions = [ExamQuestion.model_validate(each) for each in exam.questions]
            question = questions[_index(exam, number)]
            if question.replied_at is None or question.replied_at <= sent.at:
                question.reply, question.replied_at = storable(sent.reply), sent.at
                exam.questions = [each.model_dump(mode="json") for each in questions]

    async def hand_in(self, user_id: str, exam_id: str, sent: Sequence[str] | None) -> ExamView:
        """Mark the replies that are `sent`, or else the saved ones.

        Its questions join the learner's deck, so that the missed ones come back. If the decoder is busy or
        away, the exam stays open with its replies saved.
        """
        marks: dict[tuple[int, str], Feedback] = {}
        while True:
            exam = await asyncio.to_thread(self._with_replies, user_id, exam_id, sent)
            numbered = list(enumerate(_replies(exam, sent)))
            lacking = [each for each in numbered if each not in marks]
            answered = [(Card.model_validate(exam.cards[n]), reply) for n, reply in lacking]
            marks |= zip(lacking, await self._attempts.feedback(user_id, exam.book_id, answered), strict=True)
            if view := await asyncio.to_thread(self._finished, user_id, exam_id, sent, marks):
                return view

    def overrule(self, user_id: str, exam_id: str, number: int, verdict: Verdict) -> ExamView:
        """The question's exercise is overruled too, unless it has been tried since."""
        with self._database.session(exclusive=f"deck {user_id}") as session:
            if not (exam := _owned(session, user_id, exam_id)).finished_at:
                raise ConflictError("There is no verdict to change. Hand the exam in first.")
            card = exam.cards[index := _index(exam, number)]
            exercise = _held(session, exam).get((card["prompt"], card["kind"]))
            if exercise and exercise.attempts == card.get("attempt", 1):
                overrule(exercise, verdict, now())
            exam.questions = [
                question | {"own_verdict": verdict} if n == index else question
                for n, question in enumerate(exam.questions)
            ]
        return self._shown(exam)

    def _with_replies(self, user_id: str, exam_id: str, sent: Sequence[str] | None) -> Exam:
        with self._database.session(exclusive=f"deck {user_id}") as session:
            exam = _unfinished(session, user_id, exam_id)
            if sent is not None:
                replies = zip(exam.questions, _replies(exam, sent), strict=True)
                exam.questions = [question | {"reply": storable(reply)} for question, reply in replies]
        return exam

    def _finished(
        self,
        user_id: str,
        exam_id: str,
        sent: Sequence[str] | None,
        marks: Mapping[tuple[int, str], Feedback],
    ) -> ExamView | None:
        """None if a reply was saved during the marking, since it was promised to count."""
        with self._database.session(exclusive=f"deck {user_id}") as session:
            exam = _unfinished(session, user_id, exam_id)
            replies = _replies(exam, sent)
            if any(each not in marks for each in enumerate(replies)):
                return None
            _finish(session, exam, replies, [marks[each] for each in enumerate(replies)])
        return _view(exam, exam.questions)

    def _shown(self, exam: Exam) -> ExamView:
        return _view_without(exam, self._practice.closed_keys(exam.user_id, exam.book_id))

    def _had(self, user_id: str, book_id: str) -> tuple[list[Card], list[Card]]:
        """What the learner has discarded, and their last exam's questions."""
        deck = self._practice.deck.of(user_id, book_id, discarded_too=True)
        with self._database.session() as session:
            last = [card for exam in _exams(session, user_id, book_id)[:1] for card in exam.cards]
        return [card_of(each) for each in deck if each.discarded], [
            Card.model_validate(card) for card in last
        ]

    def _add(self, exam: Exam, asked_at: datetime) -> Exam:
        """A request that was sent twice gets the exam that was set while it waited."""
        query = select(Exam).filter_by(user_id=exam.user_id, book_id=exam.book_id)
        with self._database.session(exclusive=f"deck {exam.user_id}") as session:
            meanwhile = session.exec(query.where(Exam.created_at >= asked_at)).all()
            session.add(exam := next((each for each in meanwhile if _parts(each) == _parts(exam)), exam))
        return exam


def _parts(exam: Exam) -> list[str]:
    return [question["part"] for question in exam.questions]


def _exams(session: Session, user_id: str, book_id: str | None) -> Sequence[Exam]:
    query = select(Exam).where(Exam.user_id == user_id).order_by(col(Exam.created_at).desc())
    return session.exec(query.where(Exam.book_id == book_id) if book_id else query).all()


def _owned(session: Session, user_id: str, exam_id: str) -> Exam:
    exam = session.get(Exam, exam_id)
    if exam is None or exam.user_id != user_id:
        raise UnknownIdError(f"You have no exam with the id '{exam_id}'. GET /v1/exams lists yours.")
    return exam


def _unfinished(session: Session, user_id: str, exam_id: str) -> Exam:
    exam = _owned(session, user_id, exam_id)
    if exam.finished_at:
        raise ConflictError("This exam has been handed in. GET /v1/exams has its marks.").plainly(
            "This exam has been handed in. Load the page again to see its marks."
        )
    return exam


def _index(exam: Exam, number: int) -> int:
    count = len(exam.questions)
    if not 1 <= number <= count:
        raise InvalidInputError(f"The exam has no question {number}. Its questions go from 1 to {count}.")
    return number - 1


def _replies(exam: Exam, sent: Sequence[str] | None) -> Sequence[str]:
    if sent is None:
        return [question["reply"] or "" for question in exam.questions]
    if len(sent) != len(exam.cards):
        raise InvalidInputError(
            f"The exam has {len(exam.cards)} questions, and {len(sent)} replies came. "
            "Send an empty one for each that is unanswered."
        )
    return sent


def _held(session: Session, exam: Exam) -> dict[tuple[str, str], Exercise]:
    """The learner's own exercises on the book, by prompt and kind."""
    own = select(Exercise).filter_by(user_id=exam.user_id, book_id=exam.book_id, set_id=None)
    return {(exercise.prompt, exercise.kind): exercise for exercise in session.exec(own)}


def _finish(session: Session, exam: Exam, replies: Sequence[str], marks: Sequence[Feedback]) -> None:
    exam.finished_at = at = now()
    held, cards = _held(session, exam), []
    for card, mark in zip(map(Card.model_validate, exam.cards), marks, strict=True):
        exercise = held.get((card.prompt, card.kind)) or exercise_of(card, exam.user_id, exam.book_id)
        record_attempt(exercise, mark.verdict, at)
        session.add(exercise)
        cards.append(card.model_dump() | {"attempt": exercise.attempts})
    exam.cards = cards
    exam.questions = [
        question | {"reply": storable(reply), "marking": mark.model_dump()}
        for question, reply, mark in zip(exam.questions, replies, marks, strict=True)
    ]


def _view(exam: Exam, questions: Sequence[dict[str, Any]]) -> ExamView:
    view = ExamView(**exam.model_dump() | {"questions": list(map(_as_overruled, questions))}, score=None)
    if exam.finished_at:
        verdicts = [each.marking.verdict for each in view.questions if each.marking]
        view.score = sum(_WORTH.get(verdict, 0) for verdict in verdicts)
        view.unmarked = verdicts.count("unmarked")
        view.out_of = len(verdicts) - view.unmarked
        view.self_marked = sum(each.self_marked for each in view.questions)
    return view


def _as_overruled(stored: dict[str, Any]) -> ExamQuestion:
    """The marker's own marking is what is stored, so a learner's verdict opens nothing that it held back."""
    question, own = ExamQuestion.model_validate(stored), stored.get("own_verdict")
    if question.marking and own and own != question.marking.verdict:
        changes = {"verdict": own, "unmarked_because": None, "feedback": f"You marked this {own}."}
        question.marking, question.self_marked = question.marking.model_copy(update=changes), True
    return question


def _view_without(exam: Exam, keys: ClosedKeys) -> ExamView:
    view = _view(exam, questions_shown(exam, keys))
    return view.model_copy(update={"notes": [keys.note] if keys else []})
