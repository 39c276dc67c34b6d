"""How each path has served. Its cost does not grow with the number of records."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field
from sqlalchemy import String, cast
from sqlmodel import Session, col, func, select

from app.telemetry.filters import Filters
from app.telemetry.tables import Outcome, PathName, RequestRecord
from app.telemetry.tallies import Counts, count, total

_LATEST_TIMED = 2000


class FirstToken(BaseModel):
    """The percentiles are of the latest 2,000."""

    count: int
    p50_ms: float | None = None
    p90_ms: float | None = None
    p99_ms: float | None = None

    @classmethod
    def of(cls, times_ms: Sequence[float], count: int) -> "FirstToken":
        if not times_ms:
            return cls(count=0)
        p50, p90, p99 = np.percentile(times_ms, [50, 90, 99]).round(1)
        return cls(count=count, p50_ms=p50, p90_ms=p90, p99_ms=p99)


class PathSummary(BaseModel):
    count: int
    errors: int
    cancelled: int
    fallbacks: int = Field(description="Questions served in place of a path that was cold or too long.")
    rated_up: int
    rated_down: int
    cache_hit_rate: float | None = Field(
        description="The share of prefills that found their whole prefix cached."
    )
    prompt_tokens: int = Field(description="Over the requests whose decoder said how many were cached.")
    cached_tokens: int
    spliced_tokens: int
    cold: FirstToken
    warm: FirstToken


class Summary(BaseModel):
    count: int
    unrouted: int = Field(description="Requests that ended before a path was chosen.")
    paths: dict[PathName, PathSummary]
    outcomes: dict[Outcome, int] = Field({}, description="Of all requests, routed or not.")


def summarise(session: Session, filters: Filters) -> Summary:
    parts = count(session, filters)
    by_path = {
        path: [part for part in parts if part.path == path] for path in sorted({p.path for p in parts})
    }
    unrouted = total(by_path.pop("", []))
    paths = {
        path: _of_path(session, filters.model_copy(update={"path": path}), own)
        for path, own in by_path.items()
        if total(own)
    }
    outcomes = {outcome: total([part for part in parts if part.outcome == outcome]) for outcome in Outcome}
    return Summary(count=total(parts), unrouted=unrouted, paths=paths, outcomes=outcomes)


def _of_path(session: Session, filters: Filters, parts: Sequence[Counts]) -> PathSummary:
    hits, misses = total(parts, "hits"), total(parts, "misses")
    return PathSummary(
        count=total(parts),
        errors=total([part for part in parts if part.outcome == Outcome.ERROR]),
        cancelled=total([part for part in parts if part.outcome == Outcome.CANCELLED]),
        fallbacks=total([part for part in parts if part.fallback]),
        rated_up=total(parts, "rated_up"),
        rated_down=total(parts, "rated_down"),
        cache_hit_rate=hits / (hits + misses) if hits or misses else None,
        prompt_tokens=total(parts, "prompt_tokens"),
        cached_tokens=total(parts, "cached_tokens"),
        spliced_tokens=total(parts, "spliced_tokens"),
        cold=FirstToken.of(_latest_times(session, filters, warm=False), total(parts, "timed_cold")),
        warm=FirstToken.of(_latest_times(session, filters, warm=True), total(parts, "timed_warm")),
    )


def _latest_times(session: Session, filters: Filters, *, warm: bool) -> list[float]:
    time_ms = col(RequestRecord.ttft_ms)
    query = select(time_ms).where(
        *filters.conditions(), RequestRecord.cache_hit == warm, time_ms.is_not(None)
    )
    latest = query.order_by(col(RequestRecord.created_at).desc()).limit(_LATEST_TIMED).subquery()
    # As one text, because fetching thousands of rows takes longer than finding them.
    times = session.exec(select(func.aggregate_strings(cast(latest.c.ttft_ms, String), " "))).one()
    return list(map(float, (times or "").split()))
