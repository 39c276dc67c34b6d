"""Hourly and daily counts of requests, kept in step with their rows, so that no total reads every row."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, literal, literal_column, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, col, delete, func

from app.telemetry.filters import FELL_BACK, Filters
from app.telemetry.tables import Rating, RequestRecord, Tally

_HIT, _TIMED = col(RequestRecord.cache_hit), col(RequestRecord.ttft_ms).is_not(None)
_KINDS: dict[str, Any] = {
    "path": func.coalesce(RequestRecord.path, literal_column("''")),
    "outcome": col(RequestRecord.outcome),
    "fallback": FELL_BACK,
}
# Some servers do not say what was cached. Their prompts would make the reused share look smaller than it is.
_METERED = col(RequestRecord.cached_tokens).is_not(None)
_COUNTED: dict[str, ColumnElement[int]] = {
    "requests": func.count(),
    "rated_up": func.count().filter(col(RequestRecord.rating) == Rating.UP),
    "rated_down": func.count().filter(col(RequestRecord.rating) == Rating.DOWN),
    "hits": func.count().filter(_HIT.is_(True)),
    "misses": func.count().filter(_HIT.is_(False)),
    "timed_warm": func.count().filter(_HIT.is_(True), _TIMED),
    "timed_cold": func.count().filter(_HIT.is_(False), _TIMED),
    **{
        name: func.coalesce(func.sum(getattr(RequestRecord, name)).filter(_METERED), 0)
        for name in ("prompt_tokens", "cached_tokens", "spliced_tokens")
    },
}
_HOUR, _DAY = 1, 24

Counts = Row[Any]
"""A `Tally`'s kind and counts."""


def hour_of(moment: datetime) -> datetime:
    return _start(moment, _HOUR)


def add(session: Session, hour: datetime, rows: ColumnElement[bool], sign: int = 1) -> None:
    """Count stored rows, all of that hour. A `sign` of -1 takes them back."""
    connection, moment = session.connection(), Tally.metadata.tables["tallies"].c.start.type
    insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(Tally)
    sums = {name: getattr(Tally, name) + insert.excluded[name] for name in _COUNTED}
    key = ["hours", "start", *_KINDS]
    for hours in (_HOUR, _DAY):
        counted = _from_rows([rows], sign).add_columns(literal(hours), literal(_start(hour, hours), moment))
        statement = insert.from_select([*_KINDS, *_COUNTED, "hours", "start"], counted)
        connection.execute(statement.on_conflict_do_update(index_elements=key, set_=sums))


def drop_empty(session: Session, before: datetime) -> None:
    # Naming both lengths lets the primary key serve the range.
    old = col(Tally.hours).in_([_HOUR, _DAY]), col(Tally.start) < before
    session.exec(delete(Tally).where(*old, col(Tally.requests) == 0))


def count(session: Session, filters: Filters) -> list[Counts]:
    """Parts that add up to the exact counts. Some may be negative."""
    since, until = filters.since, filters.until
    is_untallied = filters.book_id or filters.user_id or filters.found is not None
    if is_untallied or (since and until and since >= until):
        queries = [_from_rows(filters.conditions())]
    else:
        # Whole days, less the start of the first that is outside the period, plus the start of the last.
        queries = [_from_tallies(filters, _DAY)]
        for end, sign in ((since, -1), (until, 1)):
            if end:
                day = filters.model_copy(update={"since": _start(end, _DAY), "until": end})
                hour = day.model_copy(update={"since": hour_of(end)})
                queries += [_from_tallies(day, _HOUR, sign), _from_rows(hour.conditions(), sign)]
    return [row for query in queries for row in session.connection().execute(query)]


def total(parts: Sequence[Counts], name: str = "requests") -> int:
    return sum(int(getattr(part, name)) for part in parts)


def _from_rows(conditions: Sequence[ColumnElement[bool]], sign: int = 1) -> Select[Any]:
    kinds = [kind.label(name) for name, kind in _KINDS.items()]
    counts = [(sign * counted).label(name) for name, counted in _COUNTED.items()]
    return select(*kinds, *counts).where(*conditions).group_by(*_KINDS.values())


def _from_tallies(filters: Filters, hours: int, sign: int = 1) -> Select[Any]:
    kinds = [getattr(Tally, name) for name in _KINDS]
    query = select(*kinds, *((sign * func.sum(getattr(Tally, name))).label(name) for name in _COUNTED))
    query = query.filter_by(hours=hours, **filters.model_dump(include=set(_KINDS), exclude_none=True))
    if filters.since:
        query = query.where(col(Tally.start) >= _start(filters.since, hours))
    if filters.until:
        query = query.where(col(Tally.start) < _start(filters.until, hours))
    return query.group_by(*kinds)


def _start(moment: datetime, hours: int) -> datetime:
    moment = moment.astimezone(UTC)
    return moment.replace(hour=moment.hour - moment.hour % hours, minute=0, second=0, microsecond=0)
