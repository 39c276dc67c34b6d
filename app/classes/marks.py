"""How exercises went, counted by the database."""

from typing import Any

from sqlalchemy import ColumnElement, Label, and_, func

from app.practice.schedule import MISSES


def marks_of(exercises: Any) -> list[Label[int]]:
    """An aggregate for each field of `Marks`, under its name.

    `exercises` has the columns `right_first`, `verdict` and `self_marked`.
    """
    first, verdict, own = exercises.right_first, exercises.verdict, exercises.self_marked
    right, missed, not_first = verdict == "right", verdict.in_(MISSES), first.is_not(True)
    conditions: dict[str, ColumnElement[bool]] = {
        "answered": verdict.is_not(None),
        "right_first": and_(first, ~missed),
        "right_later": and_(~first, right, ~own),
        "right_first_or_later": and_(first.is_(None), right, ~own),
        "claimed": and_(own, right, not_first),
        "unmarked": and_(not_first, verdict == "unmarked"),
        "forgotten": and_(first, missed),
        "missed": and_(not_first, missed),
        "right": right,
    }
    return [func.count().filter(condition).label(name) for name, condition in conditions.items()]
