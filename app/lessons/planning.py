"""What to do today: a pure function of where the learner stands, and of the days left until their exam.

Reviews that are due come first, then weak sections, then the rest in the book's order. The work is shared
equally among the days, and the last before the exam is kept for review.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import accumulate

from app.lessons.schemas import Activity
from app.lessons.standing import Standing, Unit

MOST_MINUTES = 120
_USUAL_MINUTES = 30
_FEWEST_MINUTES = 10
_STEP_MINUTES = 4
_REVIEW_MINUTES = 1
_PRACTICE_MINUTES = 8
# The learner's midnight is not known, so what they have done "today" is what they have done this recently.
_SITTING = timedelta(hours=8)


@dataclass(frozen=True)
class Work:
    do: Activity
    unit: Unit | None
    """None for a review."""
    why: str
    minutes: int


@dataclass(frozen=True)
class Day:
    work: Sequence[Work]
    note: str | None = None
    later: Sequence[Sequence[Unit]] = ()
    """What each of the days after it would begin, up to the one for review."""
    unreached: Sequence[Unit] = ()
    """What no day before the exam would begin."""


def plan_day(standing: Standing, days_left: int | None) -> Day:
    """`days_left` is 0 on the day of the exam, and None if no date is known."""
    reviews = list(_reviews(standing))
    if days_left is not None and days_left < 0:
        return Day(reviews, "The exam's date has passed. Set a new one, or delete this plan.")
    if not standing.units:
        return Day(reviews, "These pages have nothing to teach. Choose other chapters.")
    backlog = _backlog(standing)
    needed, done = sum(work.minutes for work in backlog), _minutes_done(standing)
    room = MOST_MINUTES - sum(work.minutes for work in reviews) - done
    if days_left is not None and days_left <= 1:
        return _last_day(standing, reviews, backlog, min(room, MOST_MINUTES if days_left else _USUAL_MINUTES))
    if not backlog:
        return Day(reviews, "You have learnt all of it. From here on, do the reviews as they come due.")

    days = days_left - 1 if days_left else None
    # What is done today counts towards today's share, or the list would fill up as fast as it was cleared.
    share = max(_FEWEST_MINUTES, (needed + done) / days) if days else _USUAL_MINUTES
    today = _fitting(backlog, min(share - done, room))
    notes = []
    if days and needed > (available := max(0, room) + (days - 1) * MOST_MINUTES):
        reach = sum(total <= available for total in accumulate(work.minutes for work in backlog))
        notes.append(
            f"There is more than fits: about {duration(needed)} of work, and {counted(days, 'day')} before "
            f"the last, which is for review. At {duration(MOST_MINUTES)} a day you would reach {reach} of "
            f"the {counted(len(backlog), 'section')} left. Ask your teacher which matter most."
        )
    if not today:
        notes.append("You have done today's share of new work." if done else "Today is full with reviews.")
    later = _shared_out(backlog[len(today) :], days - 1, min(share, MOST_MINUTES)) if days else []
    unreached = _units(backlog[len(today) + sum(map(len, later)) :]) if days else []
    return Day([*reviews, *today], " ".join(notes) or None, later, unreached)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def duration(minutes: int) -> str:
    return counted(minutes, "minute") if minutes < 100 else f"{round(minutes / 30) / 2:g} hours"


def _last_day(standing: Standing, reviews: list[Work], backlog: Sequence[Work], room: int) -> Day:
    """It is for review, but what has never been learnt is worth more than another look at what has."""
    today = _fitting(backlog, room)
    if left := len(backlog) - sum(work in backlog for work in today):
        note = (
            f"There is more than fits before the exam: {counted(left, 'section')} would be left unfinished."
        )
        unreached = _units(backlog[len(today) :])
        return Day([*reviews, *today], f"{note} Ask your teacher which matter most.", unreached=unreached)
    learnt = (unit for unit in standing.units if unit.is_learnt and _last_new_work(standing, unit) > _SITTING)
    checks = [
        Work("practise", unit, "A last check, with new questions.", _PRACTICE_MINUTES)
        for unit in sorted(learnt, key=lambda unit: (-unit.tally.missed, -_last_new_work(standing, unit)))
    ]
    room = min(room, MOST_MINUTES // 2 - _minutes_done(standing)) - sum(work.minutes for work in today)
    work = [*reviews, *today, *_fitting(checks, room)]
    return Day(work, None if work else "You are ready. There is nothing more to do today.")


def _reviews(standing: Standing) -> Iterator[Work]:
    if due := standing.due:
        why = f"{counted(due, 'question')} {'is' if due == 1 else 'are'} due, so as not to be forgotten."
        yield Work("review", None, why, min(MOST_MINUTES, due * _REVIEW_MINUTES))


def _backlog(standing: Standing) -> list[Work]:
    """The weak sections, the weakest first, and then the others in the book's order."""

    def urgency(unit: Unit) -> float:
        return unit.tally.missed / (unit.tally.missed + unit.tally.right) if unit.is_weak else 0

    left = sorted((unit for unit in standing.units if not unit.is_learnt), key=lambda unit: -urgency(unit))
    return [_work_on(unit, hints_only=standing.hints_only) for unit in left]


def _work_on(unit: Unit, *, hints_only: bool) -> Work:
    tally = unit.tally
    steps, marked = len(tally.steps), tally.right + tally.missed
    if unit.is_weak:
        missed = f"{tally.missed} of its {marked} questions" if marked > 1 else "its question"
        why = f"You missed {missed} at your latest try."
    elif tally.right:
        why = f"You have begun it, with {tally.right} right of the {tally.needed} that you need."
    elif unit.is_opening:
        why = "Its opening, before its first section, is new to you."
    else:
        why = "None of your answers on it could be marked." if tally.tried else "You have not started it."
    # Who has been through it and got most of it right needs more questions, and no second explanation.
    if unit.is_weak and tally.right >= max(tally.missed + 1, tally.needed):
        return Work("practise", unit, why, _PRACTICE_MINUTES)
    return Work("practise" if hints_only else "learn", unit, why, max(1, steps - tally.right) * _STEP_MINUTES)


def _fitting(backlog: Sequence[Work], minutes: float) -> list[Work]:
    """The first ones. One that runs over by a little is finished, and by a lot only begun."""
    chosen: list[Work] = []
    left = minutes
    for work in backlog:
        if left < _STEP_MINUTES / 2:
            break
        if work.minutes > left + _FEWEST_MINUTES or minutes - left + work.minutes > MOST_MINUTES:
            if left >= _FEWEST_MINUTES or not chosen:
                part = max(1, math.floor(left / _STEP_MINUTES)) * _STEP_MINUTES
                chosen.append(replace(work, why=f"{work.why} Do a part of it today.", minutes=part))
            break
        chosen.append(work)
        left -= work.minutes
    return chosen


def _shared_out(backlog: Sequence[Work], days: int, minutes_each: float) -> list[list[Unit]]:
    begun = list(zip(backlog, accumulate((work.minutes for work in backlog), initial=0), strict=False))
    return [[w.unit for w, after in begun if w.unit and after // minutes_each == day] for day in range(days)]


def _units(backlog: Sequence[Work]) -> list[Unit]:
    return [work.unit for work in backlog if work.unit]


def _minutes_done(standing: Standing) -> int:
    """A question joins the deck when it is first asked, so reviews are not among these."""
    return _STEP_MINUTES * sum(standing.at - each.created_at < _SITTING for each in standing.tried)


def _last_new_work(standing: Standing, unit: Unit) -> timedelta:
    """How long ago."""
    return standing.at - max(each.created_at for each in unit.tally.tried)
