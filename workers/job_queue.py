"""Share ingest among workers on several machines, through Procrastinate.

A job is one book's turn in one queue. The stages' rows say what is left to do, and jobs are made from
them, so a job that is lost or repeated does no harm.
"""

import asyncio
import hashlib
from contextlib import suppress

import structlog
from procrastinate import App, PsycopgConnector
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from procrastinate.jobs import Status
from procrastinate.schema import SchemaManager
from sqlalchemy import inspect

from app.db import Database
from app.errors import StorageError
from workers.ingest import Ingest, Queue

log = structlog.get_logger()

_HEARTBEATS_IN_TIMEOUT = 6
_CONNECT_TIMEOUT_S = 5
# Jobs are disposable, so another release of Procrastinate gets a schema of its own, and none is migrated.
SCHEMA = f"jobs_{hashlib.sha256(SchemaManager.get_schema().encode()).hexdigest()[:8]}"


class JobQueue:
    def __init__(self, database: Database, ingest: Ingest, timeout_s: float) -> None:
        """A worker that has sent no heartbeat for `timeout_s` loses its job."""
        self._ingest = ingest
        self._timeout_s = timeout_s
        self._address = database.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
        with database.session(exclusive="migrations") as session:
            if not inspect(connection := session.connection()).has_schema(SCHEMA):
                script = (
                    f"CREATE SCHEMA {SCHEMA}; SET LOCAL search_path = {SCHEMA}; {SchemaManager.get_schema()}"
                )
                connection.exec_driver_sql(script, execution_options={"no_parameters": True})

    def drain(self, queue: Queue) -> None:
        """Queue a turn for each waiting book that has none, and run turns until no free one is left."""
        if waiting := self._ingest.waiting(queue):
            try:
                # psycopg refuses the loop that is the default on Windows.
                with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                    runner.run(self._drain(queue, waiting))
            except ConnectorException as error:
                raise StorageError(f"The job queue is unavailable: {error.__cause__}") from error

    async def _drain(self, queue: Queue, waiting: list[str]) -> None:
        connector = PsycopgConnector(
            conninfo=self._address,
            # Each query stands alone. A worker that froze before a separate commit would keep its rows
            # locked, and so hold up the one that came to take over.
            kwargs={"options": f"-c search_path={SCHEMA}", "autocommit": True},
            min_size=1,
            max_size=2,
            timeout=_CONNECT_TIMEOUT_S,
        )
        app = App(connector=connector)

        @app.task(name=f"ingest:{queue}", queue=queue)
        def turn(book_id: str) -> None:
            self._ingest.turn(book_id, queue)

        async with app.open_async():
            await self._drop_stalled(app, queue)
            queued = {
                job.task_kwargs["book_id"] for job in await app.job_manager.list_jobs_async(queue=queue)
            }
            for book_id in (book_id for book_id in waiting if book_id not in queued):
                lock = f"{queue}:{book_id}"
                with suppress(AlreadyEnqueued):
                    await turn.configure(lock=lock, queueing_lock=lock).defer_async(book_id=book_id)
            await app.run_worker_async(
                queues=[queue],
                wait=False,
                listen_notify=False,
                install_signal_handlers=False,
                delete_jobs="always",
                update_heartbeat_interval=self._timeout_s / _HEARTBEATS_IN_TIMEOUT,
                stalled_worker_timeout=self._timeout_s,
            )

    async def _drop_stalled(self, app: App, queue: Queue) -> None:
        """Their books are still waiting, and so are queued again."""
        jobs = app.job_manager
        for job in await jobs.get_stalled_jobs(queue=queue, seconds_since_heartbeat=self._timeout_s):
            log.warning("retrying a stalled job", book_id=job.task_kwargs["book_id"], queue=queue)
            with suppress(ConnectorException):  # another worker was first
                await jobs.finish_job(job, Status.FAILED, delete_job=True)
