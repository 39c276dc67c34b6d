from http import HTTPStatus

from fastapi import APIRouter

from app.api.dependencies import App, Asker, Caller
from app.db import now
from app.errors import ConflictError
from app.practice.schemas import (
    Attempt,
    ExerciseView,
    Marking,
    OwnVerdict,
    PracticeRequest,
    PracticeSet,
)

router = APIRouter(tags=["practice"])


@router.post("/books/{book_id}/practice", status_code=HTTPStatus.CREATED)
async def set_exercises(
    app: App, caller: Asker, book_id: str, request: PracticeRequest | None = None
) -> PracticeSet:
    """Add exercises on a scope to the caller's deck. They ask about its main ideas first."""
    return await app.practice.set(caller.id, book_id, request or PracticeRequest())


@router.get("/practice")
def list_exercises(
    app: App, caller: Caller, book_id: str | None = None, due: bool = False
) -> list[ExerciseView]:
    """The caller's deck, the soonest due first. With `due`, only what is up for review now."""
    exercises = app.deck.of(caller.id, book_id, now() if due else None)
    set_ids = app.homework.set_ids(caller)
    return [ExerciseView.of(exercise, homework=exercise.set_id in set_ids) for exercise in exercises]


@router.post("/practice/{exercise_id}/attempts")
async def mark_attempt(app: App, caller: Asker, exercise_id: str, attempt: Attempt) -> Marking:
    """Mark a reply, show the quote, and schedule the next review."""
    return await app.attempts.mark(caller.id, exercise_id, attempt)


@router.put("/practice/{exercise_id}/verdict")
def overrule_verdict(app: App, caller: Caller, exercise_id: str, own: OwnVerdict) -> ExerciseView:
    """Replace the verdict on the latest reply with the learner's own, and schedule the review again."""
    exercise = app.deck.overrule(caller.id, exercise_id, own.verdict, now())
    return ExerciseView.of(exercise, homework=exercise.set_id in app.homework.set_ids(caller))


@router.delete("/practice/{exercise_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_exercise(app: App, caller: Caller, exercise_id: str) -> None:
    """Put one of the caller's own exercises in the bin. It is not set again."""
    if (exercise := app.deck.find(caller.id, exercise_id)).set_id in app.homework.set_ids(caller):
        raise ConflictError("Your teacher set this exercise, so it cannot be discarded.")
    app.core.bin.put(caller, exercise)
