"""A reading's exercises, as its teachers write and change them."""

from collections.abc import Callable, Sequence

from sqlmodel import Session, col, delete, select, update

from app.accounts.tables import User
from app.books.shelf import Shelf
from app.classes.homework import HOMEWORK_LOCK, add_copy, place_in_book, show_or_hide_copies
from app.classes.readings import scope_of
from app.classes.schemas import ExerciseChange, SetExerciseView
from app.classes.tables import Reading, SetExercise
from app.db import Database
from app.db.hiding import BinEntry
from app.errors import InvalidInputError, UnknownIdError
from app.index.words import overlap
from app.practice.deck import idea_of
from app.practice.schemas import Card
from app.practice.tables import Exercise
from app.tutor.schemas import Citation, span_of

# A question is another one if neither wording has this share of the other's words.
_SAME_QUESTION = 0.5


class SetExercises:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, reading: Reading, *, discarded_too: bool = False) -> list[SetExerciseView]:
        """In the book's order."""
        with self._database.session(hidden_too=discarded_too) as session:
            found = session.exec(select(SetExercise).where(SetExercise.reading_id == reading.id)).all()
        kept = (each for each in found if discarded_too or not each.discarded)
        return [SetExerciseView(**each.model_dump()) for each in sorted(kept, key=place_in_book)]

    def find(self, reading: Reading, set_id: str) -> SetExercise:
        with self._database.session() as session:
            return _exercise(session, reading, set_id)

    def add(self, reading: Reading, cards: Sequence[Card]) -> None:
        """But for any that it has gained while they were being written."""
        with self._database.session(exclusive=HOMEWORK_LOCK) as session:
            held = set(
                map(idea_of, session.exec(select(SetExercise).where(SetExercise.reading_id == reading.id)))
            )
            new = (SetExercise(reading_id=reading.id, **card.model_dump()) for card in cards)
            session.add_all(each for each in new if idea_of(each) not in held)

    def change(
        self,
        reading: Reading,
        teacher: User,
        set_id: str,
        change: ExerciseChange,
        cite: Callable[[ExerciseChange], Citation],
    ) -> SetExerciseView:
        """Learners' copies change with it. If it becomes another exercise, their marks go to the bin."""
        citation = cite(change).model_dump()  # outside the lock, since it may load the book
        with self._database.session(exclusive=HOMEWORK_LOCK) as session:
            exercise = _exercise(session, reading, set_id)
            _require_sound(change, exercise.kind)
            values, is_same = change.model_dump(exclude={"keep_marks"}), _is_reworded(exercise, change)
            copies, holders = col(Exercise.set_id) == set_id, list[str]()
            if not (is_same if change.keep_marks is None else change.keep_marks):
                holders += session.exec(select(Exercise.user_id).where(copies))
                _set_aside(session, exercise, teacher)
            if not is_same:
                values["citation"] = citation
            exercise.sqlmodel_update(values)
            session.exec(update(Exercise).where(copies).values(values))
            for user_id in holders:
                add_copy(session, exercise, reading, user_id)
        return SetExerciseView(**exercise.model_dump())


def citation_for(shelf: Shelf, reading: Reading, change: ExerciseChange) -> Citation:
    """Of the reading's sentences that hold the answer, the most like the question. Else its first page."""
    book = shelf.get(reading.book_id)
    sentences = span_of(book, scope_of(reading)).sentences(book.index)
    holding = [each for each in sentences if overlap(change.expected, each.text) == 1]
    if best := max(holding, key=lambda each: overlap(change.prompt, each.text), default=None):
        return Citation.of(best)
    first = book.index.pages[reading.first_page - 1]
    return Citation.of_page(first.page, first.label)


def _is_reworded(exercise: SetExercise, change: ExerciseChange) -> bool:
    """One of the book's own stays the same exercise when it is first given an answer."""
    answers = {each.casefold().rstrip(". ") for each in (exercise.expected, change.expected)}
    prompts = (exercise.prompt, change.prompt)
    alike = (
        exercise.prompt == change.prompt or max(overlap(*prompts), overlap(*prompts[::-1])) >= _SAME_QUESTION
    )
    return alike and (not exercise.expected or len(answers) == 1)


def _set_aside(session: Session, exercise: SetExercise, teacher: User) -> None:
    """Puts it in the bin as it stands, under a new id, with every copy, if anyone has answered it.

    Either way no copy stays, so that a reply to the old question is not taken for one to the new.
    """
    copies = col(Exercise.set_id) == exercise.id
    answered = select(Exercise.id).where(copies, Exercise.attempts > 0).execution_options(hidden_too=True)
    if session.exec(answered.limit(1)).first():
        former = SetExercise(**exercise.model_dump(exclude={"id", "discarded"}), discarded=True)
        former.hidden_by = former.id
        session.add_all([former, BinEntry(id=former.id, kind="set_exercise", deleted_by=teacher.id)])
        session.exec(update(Exercise).where(copies).values(set_id=former.id))
        show_or_hide_copies(session, exercise.reading_id)
    else:
        session.exec(delete(Exercise).where(copies))


def _exercise(session: Session, reading: Reading, set_id: str) -> SetExercise:
    exercise = session.get(SetExercise, set_id)
    if exercise is None or exercise.reading_id != reading.id or exercise.discarded:
        raise UnknownIdError(f"The reading has no exercise with the id '{set_id}'. List its exercises.")
    return exercise


def _require_sound(change: ExerciseChange, kind: str) -> None:
    """One of the book's own may go without an answer, and the learner then marks it."""
    options = change.options
    if not change.prompt or not (change.expected or kind == "book"):
        raise InvalidInputError("An exercise needs a question and an answer.")
    if (options or kind == "choice") and (len(options) < 2 or len({*options} - {""}) < len(options)):
        raise InvalidInputError("A choice needs at least two options, all different.")
    if options and change.expected and change.expected not in options:
        raise InvalidInputError("The answer must be one of the options, written just as it is there.")
