"""When background work runs."""

import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

import structlog
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from app.assembly.core import Core
from app.assembly.services import Services
from app.errors import BookwarmError
from app.library.discards import Discards
from app.runtime.jobs import JobName
from app.runtime.outages import outage_behind
from workers.ingest import Ingest, Queue
from workers.storing import BookStoring

log = structlog.get_logger()

_INGEST_SWEEP_S = 1.0
_NEW_BOOKS_S = 1.0
_SHARING_S = 2.0
_UPKEEP_S = 10.0
_DECODER_CHECK_S = 30.0
_EXPIRY_S = 60.0
_RECONNECT_S = 2.0
# More than there are jobs, so that the renewal of a lease never waits for a thread.
_THREADS = 24


class Scheduler:
    def __init__(self) -> None:
        self._scheduler = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(_THREADS)},
            # One run of a job at a time; one that comes due meanwhile is dropped, not saved up.
            job_defaults={"max_instances": 1, "coalesce": True, "misfire_grace_time": None},
            timezone=UTC,
        )
        self._closing = threading.Event()
        self._ingest: Ingest | None = None
        self._requeue_stale: Callable[[], None] = lambda: None

    def add_ingest(self, core: Core, ingest: Ingest, queues: Sequence[Queue]) -> None:
        """The sweep finds new uploads, and resumes stages that stalled or are to be tried again."""
        self._ingest, drain = ingest, ingest.drain
        if core.database.shared:
            from workers.job_queue import JobQueue  # It needs the `postgres` extra.

            drain = JobQueue(core.database, ingest, core.settings.heartbeat_timeout_s).drain
        self._requeue_stale = partial(ingest.requeue_stale, queues)
        self.requeue_stale()
        self._every(_DECODER_CHECK_S, "requeue_stale", self._requeue_stale, at_once=False)
        for queue in queues:
            self._every(_INGEST_SWEEP_S, f"ingest:{queue}", partial(drain, queue))

    def requeue_stale(self) -> None:
        """Now, and not only in its turn: at the start, and again when the awaited models have come."""
        _patiently("requeue_stale", self._requeue_stale)

    def add_storing(self, storing: BookStoring) -> None:
        self._every(_UPKEEP_S, "store_books", partial(storing.drain, self._closing))

    def add_upkeep(self, core: Core, discards: Discards) -> None:
        """What every process does for itself."""
        self._every(_UPKEEP_S, "tidy", discards.tidy)
        self._every(_DECODER_CHECK_S, "recipes", core.recipes.refresh, at_once=False)

    def add_serving(self, services: Services) -> None:
        """What a server does for its own cache, and while it leads, for the whole library."""
        settings, warmer = services.core.settings, services.warmer
        interval_s = min(_UPKEEP_S, settings.idle_book_s / 2)
        self._every(_NEW_BOOKS_S, "warm_new_books", warmer.warm_new_books)
        if store := services.decoder.store:
            self._every(_NEW_BOOKS_S, "store_books", partial(services.storer.drain, self._closing))
            self._every(_UPKEEP_S, "trim_kv", store.trim)
        self._every(interval_s, "keep_warm", warmer.keep_warm)
        self._every(interval_s, "expire_idle", warmer.expire_idle)
        self._every(_DECODER_CHECK_S, "calibration", services.keep_calibrated, at_once=False)
        self._every(_RECONNECT_S, "reconnect", services.reconnect)
        self._every(_UPKEEP_S, "reserve", services.core.disk.top_up)
        self._every(_EXPIRY_S, "expire", services.expire)
        if services.core.database.shared:
            self._every(settings.heartbeat_timeout_s / 6, "lead", services.leadership.renew)
            self._every(_SHARING_S, "share_open_books", warmer.share)

    def request(self, name: JobName) -> None:
        for job in self._scheduler.get_jobs():
            if job.id.startswith(f"{name}:"):
                job.modify(next_run_time=datetime.now(UTC))

    def start(self) -> None:
        self._scheduler.start()

    def close(self) -> None:
        self._closing.set()
        if self._ingest:
            self._ingest.stop()
        if self._scheduler.running:
            self._scheduler.shutdown(wait=True)

    def _every(self, seconds: float, name: str, work: Callable[[], object], *, at_once: bool = True) -> None:
        first = datetime.now(UTC) + timedelta(seconds=0 if at_once else seconds)
        self._scheduler.add_job(
            _patiently, "interval", (name, work), seconds=seconds, id=name, next_run_time=first
        )


def _patiently(name: str, work: Callable[[], object]) -> None:
    """The database, the store or a model's server may well be down just now. The job will run again."""
    try:
        work()
    except Exception as error:
        if not (isinstance(error, BookwarmError) or outage_behind(error)):
            raise
        cause = error.for_operator if isinstance(error, BookwarmError) else getattr(error, "orig", error)
        log.warning("background work must wait", job=name, cause=str(cause))
