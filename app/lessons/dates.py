"""Read an exam's date from a learner's words. A pattern finds each phrase, and dateutil reckons with it.

A parser that searches the whole text takes "chapters 4 to 6" for a date.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import MO, relativedelta

from app.books import numerals

_MONTH = "|".join(name for names in parser.parserinfo.MONTHS for name in names)
_WEEKDAY = "|".join(names[-1] for names in parser.parserinfo.WEEKDAYS) + "|mon|tue|wed|thu|fri"
_ORDINAL = r"\d{1,2}(?:st|nd|rd|th)"
_DAY = rf"(?:{_ORDINAL}|\d{{1,2}})"
_COUNT = rf"(?P<count>\d{{1,3}}|an?|a couple of|{'|'.join(numerals.WORDS)})"
_LENGTH = rf"{_COUNT} (?P<unit>day|week|fortnight|month)s?"
_EXAM = r"\b(?:exam\w*|test|quiz|finals?|mid-?term|paper|assessment|mock)s?\b"

_PART_OF_BOOK = re.compile(
    rf"\b(?:(?:chapter|section|unit|part|page|lesson|slide|exercise)s? |(?:ch|pp?)\.? ?){_DAY}[\d.]*"
    rf"(?:(?: ?[-–,&] ?|,? (?:to|and|through) )\d+(?:\.\d+)*\b(?! (?:day|week|month)))*",
    re.IGNORECASE,
)
_CALENDAR = re.compile(
    rf"\b(?:{_DAY}(?: of)? (?:{_MONTH})(?! (?:be|not|also|come|have)\b)|(?:{_MONTH})\.? (?:the )?{_DAY})\b"
    rf"(?![.:]\d)(?P<year>,? 20\d\d\b)?|(?P<iso>\b20\d\d-\d\d-\d\d\b)",
    re.IGNORECASE,
)
_FIGURES = re.compile(r"\b\d\d?(?:[/.-]\d\d?[/.-]20|/\d\d?/)\d\d\b|(?<=\bon )\d\d?/\d\d?\b")
_DAY_OF_MONTH = re.compile(rf"\bthe ({_ORDINAL})\b(?! (?:chapter|section|part|unit|edition))", re.IGNORECASE)
_FROM_NOW = [
    re.compile(rf"\b(?:in|have|got|only) (?:about |just )?{_LENGTH}\b", re.IGNORECASE),
    re.compile(rf"\b{_LENGTH} (?:left|away|from (?:now|today)|to go|until|till)\b", re.IGNORECASE),
]
_DAY_OF_WEEK = re.compile(rf"(?<!last )\b(?:{_WEEKDAY})\b", re.IGNORECASE)
_NEAR = {
    re.compile(r"\bday after tomorrow\b", re.IGNORECASE): 2,
    re.compile(r"\b(?:tomm?orr?ow|tmrw?)\b", re.IGNORECASE): 1,
    re.compile(rf"(?:{_EXAM}|\bis|'s|’s)(?: later)? (?:today|tonight|this (?:afternoon|evening))", re.I): 0,
}
_NEXT_WEEK = re.compile(r"\bnext week\b", re.IGNORECASE)
_ASKS_WHAT_TO_DO = re.compile(
    rf"\b(?:what|which|how)\b(?:(?!{_EXAM}|\b(?:for|by|before|until|in|with|have)\b(?! tomorrow))[^.?!,])*",
    re.IGNORECASE,
)


def exam_date(words: str, today: date) -> date | None:
    """The first day that the words can mean, since it is safer to be ready early. None if they name none.

    "What should I do tomorrow?" names no exam's date.
    """
    words = _ASKS_WHAT_TO_DO.sub("; ", _PART_OF_BOOK.sub("#", " ".join(words.split())))
    for find in (_by_calendar, _by_week, _by_count):
        with suppress(ValueError, OverflowError):  # such as 31 June
            if found := max(find(words, today), default=None):
                return found
    return None


def _by_calendar(words: str, today: date) -> Iterator[date]:
    for found in _CALENDAR.finditer(words):
        day = _parsed(found[0], today)
        yield day if day >= today or found["year"] or found["iso"] else day + relativedelta(years=1)
    for found in _FIGURES.finditer(words):
        years = [f"/{today.year}", f"/{today.year + 1}"] if found[0].count("/") == 1 else [""]
        readings = [_parsed(found[0] + year, today, dayfirst=df) for year in years for df in (True, False)]
        yield min((day for day in readings if day >= today), default=readings[0])
    for found in _DAY_OF_MONTH.finditer("" if _CALENDAR.search(words) else words):
        wanted = numerals.value(found[1])
        days = (today + timedelta(days=n) for n in range(62))
        yield from [day for day in days if day.day == wanted][:1]


def _by_week(words: str, today: date) -> Iterator[date]:
    tomorrow = today + timedelta(days=1)
    next_week = tomorrow + relativedelta(weekday=MO) if _NEXT_WEEK.search(words) else None
    yield from filter(None, [next_week])
    for found in _DAY_OF_WEEK.finditer(words):
        yield _parsed(found[0], next_week or tomorrow)


def _by_count(words: str, today: date) -> Iterator[date]:
    for found in (found for pattern in _FROM_NOW for found in pattern.finditer(words)):
        written, unit = found["count"].lower(), found["unit"].lower()
        count = numerals.value(written) or (2 if "couple" in written else int(written != "0"))
        days = {"day": 1, "week": 7, "fortnight": 14}.get(unit, 0)
        yield today + relativedelta(days=count * days, months=0 if days else count)
    yield from (today + timedelta(days=days) for pattern, days in _NEAR.items() if pattern.search(words))


def _parsed(phrase: str, earliest: date, *, dayfirst: bool = False) -> date:
    parsed: datetime = parser.parse(phrase, default=datetime.combine(earliest, time()), dayfirst=dayfirst)
    return parsed.date()
