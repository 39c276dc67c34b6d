"""Follow a calibration while it runs, and stop it. It goes by the database, so any replica can do either."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Literal

import structlog
from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement
from sqlalchemy.exc import OperationalError
from sqlmodel import Session, col, update

from app.calibration import survey
from app.calibration.findings import Depth, Findings
from app.calibration.tables import CalibrationRun
from app.db import Database, now
from app.decoders.protocol import Decoder
from app.errors import BookwarmError, ConflictError

log = structlog.get_logger()

RunState = Literal["running", "done", "stopped", "failed"]

_HEARTBEAT_S = 0.5
_PRESUMED_DEAD_AFTER = timedelta(seconds=30)


class Run(BaseModel):
    depth: Depth
    state: RunState
    step: str = Field(description="What is being measured, or was last.")
    progress: float = Field(
        description="From 0 to 1. It stays at 0 while a server's ceiling is searched for."
    )
    error: str | None
    started_at: datetime


class StoppedError(ConflictError):
    pass


class Runs:
    """Of one decoder. Safe to share between threads."""

    def __init__(self, database: Database, decoder: Decoder) -> None:
        self._database = database
        self._decoder = decoder
        self._closing = threading.Event()

    def latest(self) -> Run | None:
        with self._database.session() as session:
            return self._latest(session)

    def begin(self, depth: Depth) -> CalibrationRun:
        """It is refused while any server is at one."""
        row = CalibrationRun(runtime=self._decoder.info.runtime, depth=depth)
        with self._database.session(exclusive="calibration") as session:
            if (latest := self._latest(session)) and latest.state == "running":
                raise ConflictError("The decoder is being measured already. Try again when that has ended.")
            session.merge(row)
        return row

    def carry_out(self, row: CalibrationRun, depth: Depth, keep: Callable[[Findings], None]) -> Findings:
        """It is `done` only after `keep`, so whoever sees that also finds the new findings."""
        try:
            self._decoder.refresh()
            log.info("measuring the decoder", model=self._decoder.info.model, depth=depth)
            keep(found := asyncio.run(self._watched(row, depth)))
        except StoppedError:
            self._end(row, state="stopped")
            raise
        except Exception as error:
            cause = str(error) if isinstance(error, BookwarmError) else "The server's log has the cause."
            self._end(row, state="failed", error=cause)
            raise
        self._end(row, state="done", progress=1.0)
        return found

    def stop(self) -> None:
        """Whichever server is at it stops within a moment."""
        running = (
            col(CalibrationRun.runtime) == self._decoder.info.runtime,
            col(CalibrationRun.state) == "running",
        )
        with self._database.session() as session:
            session.exec(update(CalibrationRun).where(*running).values(state="stopped"))

    def close(self) -> None:
        """Stop this server's run, and any that it begins later."""
        self._closing.set()

    async def _watched(self, row: CalibrationRun, depth: Depth) -> Findings:
        def report(step: str) -> None:
            row.step = step

        def advance(progress: float) -> None:
            row.progress = progress

        work = asyncio.create_task(survey.measure(self._decoder, depth, report, advance))
        while not (await asyncio.wait([work], timeout=_HEARTBEAT_S))[0]:
            if self._closing.is_set() or await asyncio.to_thread(self._was_stopped, row):
                work.cancel()
                await asyncio.wait([work])
                raise StoppedError("The measurement was stopped. The earlier findings stand.")
        return work.result()

    def _was_stopped(self, row: CalibrationRun) -> bool:
        """It is also the run's heartbeat."""
        news = {"step": row.step, "progress": row.progress, "seen_at": now()}
        with suppress(OperationalError), self._database.session() as session:
            return not session.exec(update(CalibrationRun).where(*_under_way(row)).values(news)).rowcount
        return False  # A measurement is not given up because its progress cannot be noted.

    def _end(self, row: CalibrationRun, **values: Any) -> None:
        with self._database.session() as session:
            session.exec(update(CalibrationRun).where(*_under_way(row)).values(values))

    def _latest(self, session: Session) -> Run | None:
        if (row := session.get(CalibrationRun, self._decoder.info.runtime)) is None:
            return None
        run = Run.model_validate(row, from_attributes=True)
        if run.state == "running" and now() - row.seen_at > _PRESUMED_DEAD_AFTER:
            run.state, run.error = "failed", "The server that was measuring has gone."
        return run


def _under_way(row: CalibrationRun) -> list[ColumnElement[bool]]:
    return [col(CalibrationRun.id) == row.id, col(CalibrationRun.state) == "running"]
