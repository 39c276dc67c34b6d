from http import HTTPStatus

from fastapi import APIRouter

from app.api.dependencies import App, Asker, Caller
from app.practice.exam_schemas import ExamReplies, ExamReply, ExamRequest, ExamView
from app.practice.schemas import OwnVerdict

router = APIRouter(tags=["practice"])


@router.post("/books/{book_id}/exams", status_code=HTTPStatus.CREATED)
async def set_exam(app: App, caller: Asker, book_id: str, request: ExamRequest | None = None) -> ExamView:
    """Begin a mock exam over chosen chapters."""
    return await app.exams.set(caller.id, book_id, request or ExamRequest())


@router.get("/exams")
def list_exams(app: App, caller: Caller, book_id: str | None = None) -> list[ExamView]:
    """The caller's mock exams, newest first."""
    return app.exams.of(caller.id, book_id)


@router.get("/exams/{exam_id}")
def get_exam(app: App, caller: Caller, exam_id: str) -> ExamView:
    """With the replies that have been saved, and their marks once it is handed in."""
    return app.exams.get(caller.id, exam_id)


@router.put("/exams/{exam_id}/replies/{number}", status_code=HTTPStatus.NO_CONTENT)
def save_exam_reply(app: App, caller: Caller, exam_id: str, number: int, sent: ExamReply) -> None:
    """Keep the reply to one question, counted from 1. Nothing is marked yet."""
    app.exams.save(caller.id, exam_id, number, sent)


@router.post("/exams/{exam_id}/replies")
async def hand_in_exam(app: App, caller: Asker, exam_id: str, sent: ExamReplies) -> ExamView:
    """Have an exam marked. Its questions then join the caller's deck."""
    return await app.exams.hand_in(caller.id, exam_id, sent.replies)


@router.put("/exams/{exam_id}/questions/{number}/verdict")
def overrule_exam_verdict(app: App, caller: Caller, exam_id: str, number: int, own: OwnVerdict) -> ExamView:
    """Replace the verdict on one question of a finished exam, counted from 1, with the learner's own."""
    return app.exams.overrule(caller.id, exam_id, number, own.verdict)
