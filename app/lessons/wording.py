"""A learner's standing, and their work for today, in the chat's Markdown."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Literal

from app.lessons.planning import Day, Work, counted, duration
from app.lessons.standing import Standing, Unit
from app.study.export import as_text

Saved = Literal["plan", "date"]

_SAVED = {"plan": "this plan", "date": "the date for the whole book, which has no outline to choose from"}
_MOST_NAMED = 5
_MOST_LISTED = 4
_MOST_DAYS = 6  # so that a weekday names each


def progress(standing: Standing, day: Day, exam_on: date | None, today: date) -> str:
    tried, units = standing.tried, standing.units
    right, unmarked = (sum(each.verdict == verdict for each in tried) for verdict in ("right", "unmarked"))
    if not tried:
        lead = "You have answered no questions on this yet, so I cannot tell how you are doing."
    else:
        lead = f"You have mastered **{len(standing.mastered)} of {counted(len(units), 'section')}**."
        if marked := len(tried) - unmarked:
            lead += f" At your latest tries you had {right} of {counted(marked, 'question')} right."
        if unmarked:
            lead += f" {counted(unmarked, 'answer')} could not be marked."
    mastered = standing.mastered
    groups = {
        "Mastered": mastered,
        "Due for review": [unit for unit in units if unit.is_learnt and unit not in mastered],
        "Needs work": [unit for unit in units if unit.is_weak],
        "Begun": [unit for unit in units if unit.tally.tried and not (unit.is_learnt or unit.is_weak)],
        "Not started": [unit for unit in units if tried and not unit.tally.tried],
    }
    lines = [f"- **{name}:** {_named(its)}" for name, its in groups.items() if its]
    ending = f"Next: {_line(day.work[0])}" if day.work else day.note
    return _paragraphs(lead, "\n".join(lines), _when(exam_on, today), ending)


def advice(
    standing: Standing, day: Day, exam_on: date | None, today: date, *, saved: Saved | None = None
) -> str:
    lead = f"You have mastered {len(standing.mastered)} of the {counted(len(standing.units), 'section')}."
    lines = [f"{n}. {_line(work)}" for n, work in enumerate(day.work[:_MOST_LISTED], start=1)]
    if rest := day.work[_MOST_LISTED:]:
        then, minutes = _named([work.unit for work in rest if work.unit]), sum(work.minutes for work in rest)
        lines.append(f"{len(lines) + 1}. **Then go on to** {then} ({minutes} min).")
    if saved:
        ending = f"I have saved {_SAVED[saved]}. Ask “What should I do today?” each day, or open **Learn**."
    elif exam_on is None:
        ending = (
            "Tell me your exam's date, as in “My exam is on 12 March”, and I will plan the days until then."
        )
    else:
        ending = ""
    return _paragraphs(
        " ".join(filter(None, [_when(exam_on, today), lead if standing.units else ""])),
        f"**Today, about {duration(sum(work.minutes for work in day.work))}:**" if lines else "",
        "\n".join(lines),
        _days_after(today, day.later),
        f"**No time is left for:** {_named(day.unreached)}." if day.unreached else "",
        day.note,
        ending,
    )


def in_words(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def _when(exam_on: date | None, today: date) -> str:
    if exam_on is None:
        return ""
    days = (exam_on - today).days
    distance = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
    return f"Your exam is {distance}, on {in_words(exam_on)}."


def _days_after(today: date, later: Sequence[Sequence[Unit]]) -> str:
    days = [
        (today + timedelta(days=n), units) for n, units in enumerate(later[:_MOST_DAYS], start=1) if units
    ]
    lines = [f"- **{day:%A}:** {_named(units)}" for day, units in days]
    return "**The next days:**\n\n" + "\n".join(lines) if lines else ""


def _line(work: Work) -> str:
    if work.unit is None:
        return f"**Review** ({work.minutes} min). {work.why} Open **Practise** and press **Review now**."
    title, name = as_text(work.unit.title), as_text(work.unit.name)
    if work.do == "learn":
        return f"**Learn {title}** ({work.minutes} min). {work.why} Type “Teach me {name}”."
    how = f"{'Look over' if work.unit.tally.tried else 'Read'} it, then open **Practise** and choose it."
    return f"**Practise {title}** ({work.minutes} min). {work.why} {how}"


def _named(units: Sequence[Unit]) -> str:
    titles = "; ".join(as_text(unit.title) for unit in units[:_MOST_NAMED])
    return f"{titles}; and {len(units) - _MOST_NAMED} more" if len(units) > _MOST_NAMED else titles


def _paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))
