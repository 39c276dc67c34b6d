"""When an exercise comes back, by FSRS, the Free Spaced Repetition Scheduler."""

from datetime import datetime, timedelta

from fsrs import Card, Rating, Scheduler

from app.practice.schemas import Verdict
from app.practice.tables import Exercise

# With one step, a miss comes back in the same sitting, and a right answer in days.
_STEPS = (timedelta(minutes=10),)
_SCHEDULER = Scheduler(learning_steps=_STEPS, relearning_steps=_STEPS)
_RATINGS = {"right": Rating.Good, "partly": Rating.Hard, "wrong": Rating.Again}
MISSES = ("partly", "wrong")
# To FSRS, "hard" is a pass, and lengthens the wait.
_LONGEST_WAIT_IF_PARTLY = timedelta(days=1)
_SHORTEST_WAIT_IF_UNMARKED = timedelta(days=1)


def record_attempt(exercise: Exercise, verdict: Verdict, at: datetime) -> datetime:
    """Updates the exercise, and returns when it is next due."""
    card = Card.from_json(exercise.memory) if exercise.memory else Card(card_id=0, due=at)
    exercise.earlier_memory = exercise.memory
    if verdict == "unmarked":  # It says nothing of what the learner remembers, so FSRS is not told of it.
        card.due = max(card.due, at + _SHORTEST_WAIT_IF_UNMARKED)
    else:
        card, _ = _SCHEDULER.review_card(card, _RATINGS[verdict], at)
        if verdict == "partly":
            card.due = min(card.due, at + _LONGEST_WAIT_IF_PARTLY)
        exercise.memory = card.to_json()
    if not exercise.attempts:
        exercise.right_first = verdict == "right"
    exercise.verdict, exercise.self_marked, exercise.due_at = verdict, False, card.due
    exercise.attempts += 1
    exercise.misses += verdict in MISSES
    return card.due


def overrule(exercise: Exercise, verdict: Verdict, at: datetime) -> datetime:
    """As if the latest reply had been given this verdict, except that it makes no first try right."""
    was_marked_so = exercise.verdict == verdict and not exercise.self_marked
    exercise.memory = exercise.earlier_memory
    exercise.attempts -= 1
    exercise.misses -= exercise.verdict in MISSES
    due_at = record_attempt(exercise, verdict, at)
    exercise.self_marked = not was_marked_so
    if exercise.self_marked and exercise.attempts == 1:
        exercise.right_first = False
    return due_at
