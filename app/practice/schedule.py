"""When an exercise comes back, by FSRS, the Free Spaced Repetition Scheduler."""

from datetime import datetime, timedelta

from fsrs import Card, Rating, Scheduler

from app.practice.schemas import Verdict
from app.practice.tables import Exercise

# With one step, a miss comes back in the same sitting, and a right answer in days.
_STEPS = (timedelta(minutes=10),)
_SCHEDULER = Scheduler(learning_steps=_STEPS, relearning_steps=_STEPS)
_RATINGS = {"right": Rating.Good, "partly": Rating.Hard, "wrong": Rating.Again, "unmarked": Rating.Again}
_MISSES = ("partly", "wrong")
# To FSRS, "hard" is a pass, and lengthens the wait.
_LONGEST_WAIT_IF_PARTLY = timedelta(days=1)


def record_attempt(exercise: Exercise, verdict: Verdict, at: datetime) -> datetime:
    """Updates the exercise, and returns when it is next due."""
    card = Card.from_json(exercise.memory) if exercise.memory else Card(card_id=0, due=at)
    card, _ = _SCHEDULER.review_card(card, _RATINGS[verdict], at)
    if verdict == "partly":
        card.due = min(card.due, at + _LONGEST_WAIT_IF_PARTLY)
    exercise.earlier_memory, exercise.memory, exercise.due_at = exercise.memory, card.to_json(), card.due
    exercise.verdict, exercise.self_marked = verdict, False
    exercise.attempts += 1
    exercise.misses += verdict in _MISSES
    return card.due


def overrule(exercise: Exercise, verdict: Verdict, at: datetime) -> datetime:
    """As if the latest reply had been given this verdict."""
    was_marked_so = exercise.verdict == verdict and not exercise.self_marked
    exercise.memory = exercise.earlier_memory
    exercise.attempts -= 1
    exercise.misses -= exercise.verdict in _MISSES
    due_at = record_attempt(exercise, verdict, at)
    exercise.self_marked = not was_marked_so
    return due_at
