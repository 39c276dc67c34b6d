from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends

from app.api.dependencies import App, Asker, Attended, Caller, Taught
from app.bin.losses import Losses
from app.classes.schemas import (
    Done,
    ExerciseChange,
    MoreExercises,
    NewReading,
    ReadingChange,
    ReadingView,
    SetExerciseView,
)
from app.classes.set_exercises import citation_for
from app.classes.tables import Reading
from app.practice.schemas import ExerciseView, PracticeSet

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
def delete_reading(app: App, caller: Caller, reading: _Managed) -> None:
    """Put it in the bin, with its exercises and learners' marks on them."""
    app.core.bin.put(caller, reading)


@router.get("/{reading_id}/losses")
def get_reading_losses(app: App, caller: Caller, reading: _Managed) -> Losses:
    """Whose work would go with the reading."""
    return app.core.bin.losses(caller, reading)


@router.get("/{reading_id}/exercises")
def list_set_exercises(app: App, reading: _Managed) -> list[SetExerciseView]:
    """With their answers, in the book's order."""
    return app.set_exercises.of(reading)


@router.post("/{reading_id}/exercises", status_code=HTTPStatus.CREATED)
async def write_exercises(
    app: App, reading: _Managed, caller: Asker, more: MoreExercises
) -> list[SetExerciseView]:
    """Have more exercises written for review. Returns all that the reading has."""
    return await app.teaching.write_exercises(reading, caller, more)


@router.put("/{reading_id}/exercises/{set_id}")
def edit_exercise(
    app: App, caller: Caller, reading: _Managed, set_id: str, change: ExerciseChange
) -> SetExerciseView:
    """Learners' copies change with it. If it becomes another exercise, their marks go to the bin."""
    return app.set_exercises.change(
        reading, caller, set_id, change, partial(citation_for, app.shelf, reading)
    )


@router.delete("/{reading_id}/exercises/{set_id}", status_code=HTTPStatus.NO_CONTENT)
def discard_exercise(app: App, caller: Caller, reading: _Managed, set_id: str) -> None:
    """Put it in the bin, with learners' marks on it. It is not written again."""
    app.core.bin.put(caller, app.set_exercises.find(reading, set_id))


@router.get("/{reading_id}/exercises/{set_id}/losses")
def get_exercise_losses(app: App, caller: Caller, reading: _Managed, set_id: str) -> Losses:
    """Whose marks would go with the exercise."""
    return app.core.bin.losses(caller, app.set_exercises.find(reading, set_id))


@router.put("/{reading_id}/done", status_code=HTTPStatus.NO_CONTENT)
def mark_read(app: App, caller: Caller, reading: _Published, done: Done) -> None:
    """Say whether the caller has read it."""
    app.readings.mark_done(reading, caller, done=done.done)


@router.post("/{reading_id}/practice")
def practise_reading(app: App, caller: Caller, reading: _Published) -> PracticeSet:
    """The reading's exercises, which join the caller's deck the first time."""
    copies = app.homework.copies(reading, caller)
    return PracticeSet(exercises=[ExerciseView.of(copy, homework=True) for copy in copies], notes=[])
