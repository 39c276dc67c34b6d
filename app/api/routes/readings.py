from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends

from app.api.dependencies import App, Asker, Attended, Caller, Taught
from app.classes.schemas import (
    Done,
    ExerciseChange,
    MoreExercises,
    NewReading,
    ReadingChange,
    ReadingView,
    SetExerciseView,
)
from app.classes.tables import Reading
from app.practice.schemas import PracticeSet

router = APIRouter(prefix="/classes/{class_id}/readings", tags=["classes"])


def _published(app: App, caller: Caller, school_class: Attended, reading_id: str) -> Reading:
    return app.readings.find(school_class, caller, reading_id, drafts=False)


def _managed(app: App, caller: Caller, school_class: Taught, reading_id: str) -> Reading:
    return app.readings.find(school_class, caller, reading_id, drafts=True)


_Published = Annotated[Reading, Depends(_published)]
_Managed = Annotated[Reading, Depends(_managed)]


@router.get("")
def list_readings(app: App, caller: Caller, school_class: Attended) -> list[ReadingView]:
    """The soonest due first. Only teachers see those that are not published."""
    drafts = app.core.classes.teaches(caller, school_class)
    return app.readings.of(school_class, caller, drafts=drafts)


@router.post("", status_code=HTTPStatus.CREATED)
def set_reading(app: App, caller: Caller, school_class: Taught, new: NewReading) -> ReadingView:
    """Draft a reading of a part of one of the class's books."""
    return app.readings.view(app.teaching.set_reading(school_class, caller, new), caller)


@router.get("/{reading_id}")
def get_reading(app: App, caller: Caller, reading: _Managed) -> ReadingView:
    """One reading, published or not."""
    return app.readings.view(reading, caller)


@router.patch("/{reading_id}")
def change_reading(app: App, caller: Caller, reading: _Managed, change: ReadingChange) -> ReadingView:
    """Publish a reading, or change its title, note or due date."""
    return app.readings.view(app.readings.change(reading, change), caller)


@router.delete("/{reading_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_reading(app: App, reading: _Managed) -> None:
    """Learners keep the exercises that they have begun."""
    app.readings.remove(reading)


@router.get("/{reading_id}/exercises")
def list_set_exercises(app: App, reading: _Managed) -> list[SetExerciseView]:
    """With their answers, in the book's order."""
    return app.readings.exercises(reading)


@router.post("/{reading_id}/exercises", status_code=HTTPStatus.CREATED)
async def write_exercises(
    app: App, reading: _Managed, caller: Asker, more: MoreExercises
) -> list[SetExerciseView]:
    """Have more exercises written for review. Returns all that the reading has."""
    return await app.teaching.write_exercises(reading, caller, more)


@router.put("/{reading_id}/exercises/{set_id}")
def edit_exercise(app: App, reading: _Managed, set_id: str, change: ExerciseChange) -> SetExerciseView:
    """Reword an exercise. Learners' copies change with it."""
    return app.readings.change_exercise(reading, set_id, change)


@router.delete("/{reading_id}/exercises/{set_id}", status_code=HTTPStatus.NO_CONTENT)
def discard_exercise(app: App, reading: _Managed, set_id: str) -> None:
    """It leaves learners' decks too, and is not written again."""
    app.readings.discard_exercise(reading, set_id)


@router.put("/{reading_id}/done", status_code=HTTPStatus.NO_CONTENT)
def mark_read(app: App, caller: Caller, reading: _Published, done: Done) -> None:
    """Say whether the caller has read it."""
    app.readings.mark_done(reading, caller, done=done.done)


@router.post("/{reading_id}/practice")
def practise_reading(app: App, caller: Caller, reading: _Published) -> PracticeSet:
    """The reading's exercises, which join the caller's deck the first time."""
    return PracticeSet(exercises=app.teaching.practise(reading, caller), notes=[])
