"""When background work runs."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import structlog
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from app.errors import BookwarmError
from app.jobs import JobName
from app.tutor.warmer import Warmer
from workers.ingest import QUEUES, Ingest

log = structlog.get_logger()

_INGEST_SWEEP_S = 1.0
_NEW_BOOKS_S = 1.0
_UPKEEP_S = 10.0
_DECODER_CHECK_S = 30.0


class Scheduler:
    def __init__(self) -> None:
        self._scheduler = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(len(QUEUES) + 6)},
            # One run of a job at a time; one that comes due meanwhile is dropped, not saved up.
            job_defaults={"max_instances": 1, "coalesce": True, "misfire_grace_time": None},
            timezone=UTC,
        )
        self._ingest: Ingest | None = None

    def add_ingest(self, ingest: Ingest) -> None:
        """The sweep finds new uploads, and resumes stages that stalled or are to be tried again."""
        self._ingest = ingest
        ingest.requeue_stale()
        self.add_decoder_check("requeue_stale", ingest.requeue_stale)
        for queue in QUEUES:
            self._every(_INGEST_SWEEP_S, f"ingest:{queue}", partial(ingest.drain, queue))

    def add_upkeep(self, warmer: Warmer, idle_book_s: float) -> None:
        """Only for a server, whose process holds the cache."""
        interval_s = min(_UPKEEP_S, idle_book_s / 2)
        self._every(_NEW_BOOKS_S, "warm_new_books", warmer.warm_new_books)
        self._every(interval_s, "keep_warm", warmer.keep_warm)
        self._every(interval_s, "expire_idle", warmer.expire_idle)

    def add_decoder_check(self, name: str, check: Callable[[], None]) -> None:
        """For work that asks a model's server, which may well be down just now."""

        def patiently() -> None:
            try:
                check()
            except BookwarmError as error:
                log.warning("the decoder could not be checked", cause=str(error))

        self._scheduler.add_job(patiently, "interval", seconds=_DECODER_CHECK_S, id=name)

    def request(self, name: JobName) -> None:
        for job in self._scheduler.get_jobs():
            if job.id.startswith(f"{name}:"):
                job.modify(next_run_time=datetime.now(UTC))

    def start(self) -> None:
        self._scheduler.start()

    def close(self) -> None:
        if self._ingest:
            self._ingest.stop()
        if self._scheduler.running:
            self._scheduler.shutdown(wait=True)

    def _every(self, seconds: float, job_id: str, work: Callable[[], None]) -> None:
        self._scheduler.add_job(work, "interval", seconds=seconds, id=job_id, next_run_time=datetime.now(UTC))
