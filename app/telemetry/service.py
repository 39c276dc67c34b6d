"""Store request records, and answer questions about them."""

import time
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

import structlog
from opentelemetry.trace import Tracer
from sqlalchemy import String, column, table, tuple_
from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Session, col, delete, func, select
from sqlmodel.sql.expression import SelectOfScalar

from app.db import Database
from app.errors import BookwarmError, UnknownIdError
from app.telemetry import tallies
from app.telemetry.filters import UNNAMED, Filters
from app.telemetry.metrics import Metrics
from app.telemetry.summary import Summary, summarise
from app.telemetry.tables import NOBODY, Outcome, Rating, RequestRecord
from app.telemetry.tracing import trace_question

log = structlog.get_logger()

_USER_ID = table("users", column("id", String)).c.id
_BATCH_ROWS = 1000
# The rest is left for the next time.
_LONGEST_EXPIRY_S = 5


class Telemetry:
    def __init__(self, database: Database, metrics: Metrics, tracer: Tracer) -> None:
        self._tracer = tracer
        self._database = database
        self._metrics = metrics

    def record(self, record: RequestRecord) -> None:
        """Never raises: a learner does not lose an answer because its record could not be kept."""
        self._metrics.observe(record)
        trace_question(self._tracer, record)
        shown = {"id", "book_id", "outcome", "path", "ttft_ms"}
        shown |= {"prompt_tokens", "cached_tokens", "spliced_tokens"}
        # A refusal may repeat what was asked for, such as the name of a chapter.
        shown |= {"error"} if record.outcome == Outcome.ERROR else set()
        log.info("question", **record.model_dump(mode="json", include=shown, exclude_none=True))
        try:
            with self._database.session() as session:
                # They may have been removed while the answer was being written.
                if not session.exec(select(_USER_ID).where(record.user_id == _USER_ID)).first():
                    record.user_id = NOBODY
                session.add(record)
                _tally(session, record)
        except SQLAlchemyError:
            log.exception("the request record could not be stored")

    def refused(self, user_id: str, book_id: str, error: BookwarmError) -> None:
        """For a question that never reached the tutor. `book_id` is empty if no one book was asked."""
        request_id = structlog.contextvars.get_contextvars().get("request_id")
        record = RequestRecord(request_id=request_id, user_id=user_id, book_id=book_id, model="", total_ms=0)
        record.outcome, record.error = Outcome.REFUSED, str(error)
        self.record(record)

    def requests(self, filters: Filters, limit: int, offset: int) -> tuple[Sequence[RequestRecord], int]:
        """A page of records, newest first, and how many match in all."""
        page = (
            select(RequestRecord).where(*filters.conditions()).order_by(col(RequestRecord.created_at).desc())
        )
        with self._database.session() as session:
            total = tallies.total(tallies.count(session, filters))
            return _as_shown(session, page.limit(limit).offset(offset)), total

    def batches(self, filters: Filters) -> Iterator[Sequence[RequestRecord]]:
        """All that match, newest first. No transaction stays open between batches."""
        key = tuple_(col(RequestRecord.created_at), col(RequestRecord.id))
        query = select(RequestRecord).where(*filters.conditions()).limit(_BATCH_ROWS)
        query = rest = query.order_by(col(RequestRecord.created_at).desc(), col(RequestRecord.id).desc())
        while True:
            with self._database.session() as session:
                if not (records := _as_shown(session, rest)):
                    return
            yield records
            rest = query.where(key < (records[-1].created_at, records[-1].id))

    def find(self, ids: Collection[str]) -> dict[str, RequestRecord]:
        with self._database.session() as session:
            found = _as_shown(session, select(RequestRecord).where(col(RequestRecord.id).in_(ids)))
        return {record.id: record for record in found}

    def rate(self, user_id: str, answer_id: str, rating: Rating | None) -> None:
        with self._database.session(exclusive="ratings") as session:
            record = session.get(RequestRecord, answer_id)
            if record is None or record.user_id != user_id or record.outcome != Outcome.OK:
                raise UnknownIdError(f"You were given no answer with the id '{answer_id}'.")
            _tally(session, record, -1)
            record.rating = rating
            _tally(session, record)

    def summary(self, filters: Filters) -> Summary:
        with self._database.session() as session:
            return summarise(session, filters)

    def expire(self, before: datetime) -> None:
        """Delete the records of the hours that ended by then, an hour at a time so that nobody waits long."""
        created_at, stop_at = col(RequestRecord.created_at), time.monotonic() + _LONGEST_EXPIRY_S
        while time.monotonic() < stop_at:
            with self._database.session(exclusive="ratings") as session:
                oldest = session.exec(select(func.min(created_at))).one()
                if oldest is None or (end := tallies.hour_of(oldest) + timedelta(hours=1)) > before:
                    return
                tallies.add(session, tallies.hour_of(oldest), created_at < end, -1)
                tallies.drop_empty(session, end)
                session.exec(delete(RequestRecord).where(created_at < end))


def _as_shown(session: Session, query: SelectOfScalar[RequestRecord]) -> Sequence[RequestRecord]:
    """Without the users who are not to be named."""
    records = session.exec(query).all()
    these = col(RequestRecord.id).in_([record.id for record in records])
    unnamed = set(session.exec(select(RequestRecord.id).where(these, UNNAMED)))
    session.expunge_all()
    for record in records:
        record.user_id = NOBODY if record.id in unnamed else record.user_id
    return records


def _tally(session: Session, record: RequestRecord, sign: int = 1) -> None:
    session.flush()
    tallies.add(session, tallies.hour_of(record.created_at), col(RequestRecord.id) == record.id, sign)
