"""Run whatever stages the database says are unfinished.

The stages' rows are the list of work. A book is one worker's at a time: by a file lock among those that
share a data folder, and by `JobQueue` among machines. Either is freed when its holder dies, so a stage
that is marked `running` when a turn begins has stalled, and is taken up again.
"""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from functools import cache
from typing import Literal

import structlog
from filelock import Timeout
from sqlmodel import col, select

from app.assembly.core import Core
from app.db import now
from app.errors import UnreadableBookError
from app.library.kinds import NEEDS_LIBREOFFICE
from app.library.reading.document import ReadingPausedError
from app.library.tables import (
    ESSENTIAL_STAGES,
    UNFINISHED,
    VECTORS_WANTED,
    Book,
    Stage,
    StageName,
    StageState,
)
from app.runtime.outages import DISK_FULL, outage_behind
from models.errors import ModelError
from workers.claims import Claim, ClaimLostError
from workers.stages import StageRun, Stages

log = structlog.get_logger()

Queue = Literal["cpu", "gpu"]
QUEUES: dict[Queue, tuple[StageName, ...]] = {
    "cpu": ESSENTIAL_STAGES,
    "gpu": (StageName.DENSE, StageName.REFRAG),
}
"""Two queues, so that a new book becomes answerable while an older one is still being embedded."""

MAX_ATTEMPTS = 5
_REPORT_INTERVAL_S = 0.5
_LONGEST_PAUSE_S = 5.0
# Each wait is twice the last: for a stage that has failed, and for all of them while something is down.
_FIRST_RETRY_S = 4.0
_OUTAGE_PAUSE_S = 2.0
_MOST_OUTAGE_DOUBLINGS = 3


class _InterruptedError(Exception):
    """The stage is to be resumed later: the worker is stopping, or other work comes first."""


class Ingest:
    def __init__(self, core: Core, stages: Stages) -> None:
        self._database = core.database
        self._store = core.store
        self._library = core.library
        self._recipes = core.recipes
        self._activity = core.activity
        self._disk = core.disk
        self._stages = stages
        self._outages_in_a_row = 0
        self._stopping = threading.Event()

    def stop(self) -> None:
        """Running stages stop at their next report, and are left to be resumed."""
        self._stopping.set()

    def requeue_stale(self, queues: Iterable[Queue] = QUEUES) -> None:
        """Queue each finished stage whose output was made by other code or another model.

        A worker judges only its own queues' stages: one with a GPU may well have no OCR.
        """
        names = [name for queue in queues for name in QUEUES[queue]]
        for book in self._library.books():
            for name in names:
                self._requeue_if_stale(book, name)

    def _requeue_if_stale(self, book: Book, name: StageName) -> None:
        stage = book.stage(name)
        if stage.state not in UNFINISHED and self._is_stale(stage, book):
            Claim(self._database, stage).take(state=StageState.PENDING, progress=0.0, attempts=0, error=None)

    def _is_stale(self, stage: Stage, book: Book) -> bool:
        if stage.state == StageState.FAILED:
            return (stage.error or "").startswith(NEEDS_LIBREOFFICE) and bool(self._recipes.libreoffice)
        try:
            made_by = stage.recipe if stage.state == StageState.DONE else None
            return self._recipes.can_judge(stage.name, book) and made_by != self._recipes.of(stage.name, book)
        except ModelError:
            return True  # Running the stage reports the cause on the book, and holds up no other.

    def waiting(self, queue: Queue) -> list[str]:
        """The ids of the books that have a stage to run in this queue, oldest first."""
        unfinished = select(Stage.book_id).where(
            col(Stage.state).in_(UNFINISHED), col(Stage.name).in_(QUEUES[queue])
        )
        books = self._library.books(col(Book.id).in_(unfinished))
        indexing = cache(self._any_book_is_unindexed)
        return [book.id for book in reversed(books) if self._runnable_stage(book, queue, indexing)]

    def drain(self, queue: Queue) -> None:
        """Give each waiting book one turn."""
        tried: set[str] = set()
        while fresh := [book_id for book_id in self.waiting(queue) if book_id not in tried]:
            tried.update(fresh)
            for book_id in fresh:
                self.turn(book_id, queue)

    def turn(self, book_id: str, queue: Queue) -> None:
        """Run the book's stages in this queue, until one has to wait."""
        if self._stopping.is_set():
            return
        with suppress(Timeout), self._store.lock(book_id, queue):  # or another worker has the book
            while stage := self._runnable_stage(self._book(book_id), queue, self._any_book_is_unindexed):
                if not self._attempt(stage):
                    break
        if not self._library.keeps(book_id):
            self._store.remove(book_id)  # whatever was written while it was being deleted

    def _runnable_stage(self, book: Book | None, queue: Queue, indexing: Callable[[], bool]) -> Stage | None:
        """The book's next, unless it awaits a model, or would make REFRAG vectors during `indexing`."""
        if not book or not (stage := _next_stage(book, queue)) or self._recipes.must_wait(stage.name, book):
            return None
        with suppress(ModelError):  # Running the stage reports the cause on the book.
            if stage.name == StageName.REFRAG and self._recipes.of(stage.name, book) and indexing():
                return None
        return stage

    def _any_book_is_unindexed(self) -> bool:
        """Whether any has yet to become answerable or searchable. One that has failed never will."""
        failed = select(Stage.book_id).where(
            Stage.state == StageState.FAILED, col(Stage.name).in_(ESSENTIAL_STAGES)
        )
        unfinished = select(Stage.book_id).where(
            col(Stage.state).in_(UNFINISHED),
            Stage.name != StageName.REFRAG,
            col(Stage.book_id).not_in(failed),
            col(Stage.book_id).in_(select(Book.id)),  # and so not in the bin
        )
        with self._database.session() as session:
            return session.exec(unfinished.limit(1)).first() is not None

    def _book(self, book_id: str) -> Book | None:
        with self._database.session() as session:
            return session.get(Book, book_id)

    def _attempt(self, stage: Stage) -> bool:
        """Returns whether to go on with this book. A stage that may yet succeed waits for the next turn."""
        claim, stage_log = (
            Claim(self._database, stage),
            log.bind(book_id=stage.book_id, stage=stage.name.value),
        )
        if stage.attempts >= MAX_ATTEMPTS:
            cause = stage.error or "the worker died while running it, perhaps for lack of memory"
            error = (
                f"The {stage.name} stage failed {stage.attempts} times: {cause}. "
                "Upload the file again to retry."
            )
            stage_log.error("gave up on stage", cause=cause)
            return claim.take(state=StageState.FAILED, error=error, finished_at=now())

        if self._disk.is_full:
            # Said once, since each write uses up room that was kept for signing in and deleting.
            if stage.error != (cause := DISK_FULL.rstrip(".")):
                claim.take(state=StageState.PENDING, error=cause)
            return False

        device, began = self._stages.device(stage.name), time.monotonic()
        # Counted before the work, so that a book that kills its worker cannot do so for ever.
        if not claim.take(
            state=StageState.RUNNING, attempts=stage.attempts + 1, device=device, error=None, started_at=now()
        ):
            return False
        try:
            book = self._library.book(stage.book_id)
            if recipe := self._recipes.of(stage.name, book):
                self._stages.run(StageRun(book, stage.name, recipe, claim, self._reporter(stage, claim)))
        except UnreadableBookError as error:
            stage_log.warning("book refused", cause=str(error))
            return claim.set(state=StageState.FAILED, error=str(error), finished_at=now())
        except Exception as error:
            self._put_back(stage, claim, error)
            return False
        self._outages_in_a_row = 0
        state = StageState.DONE if recipe else StageState.SKIPPED
        stage_log.info(f"stage {state}", device=device, seconds=round(time.monotonic() - began, 2))
        if not recipe and stage.recipe == VECTORS_WANTED:
            recipe = VECTORS_WANTED  # for a worker that has the decoder
        finished = claim.set(state=state, recipe=recipe, progress=1.0, finished_at=now())
        # A model may have come while the stage ran, and `requeue_stale` passes over one that is running.
        if finished and (current := self._book(book.id)):
            self._requeue_if_stale(current, stage.name)
        return finished

    def _put_back(self, stage: Stage, claim: Claim, error: Exception) -> None:
        """An attempt counts only if the book may have been the cause."""
        stage_log = log.bind(book_id=stage.book_id, stage=stage.name.value)
        if isinstance(error, _InterruptedError | ReadingPausedError | ClaimLostError):
            claim.set(state=StageState.PENDING, attempts=stage.attempts)
        elif outage := outage_behind(error):
            stage_log.warning("stage must wait", cause=outage)
            claim.set(state=StageState.PENDING, attempts=stage.attempts, error=outage.rstrip("."))
            self._stopping.wait(_OUTAGE_PAUSE_S * 2 ** min(self._outages_in_a_row, _MOST_OUTAGE_DOUBLINGS))
            self._outages_in_a_row += 1
        else:
            cause = str(error).rstrip(".") or type(error).__name__
            wait_s = _FIRST_RETRY_S * 2**stage.attempts if stage.attempts + 1 < MAX_ATTEMPTS else 0
            if claim.set(state=StageState.PENDING, error=cause, retry_at=now() + timedelta(seconds=wait_s)):
                stage_log.exception("stage failed", retry_in_s=wait_s)

    def _reporter(self, stage: Stage, claim: Claim) -> Callable[[float], None]:
        due = 0.0

        def report(progress: float) -> None:
            nonlocal due
            if stage.name not in ESSENTIAL_STAGES:
                self._activity.wait_for_lull(_LONGEST_PAUSE_S)
            if self._stopping.is_set():
                raise _InterruptedError
            if time.monotonic() >= due:
                due = time.monotonic() + _REPORT_INTERVAL_S
                # A stage that is resumed first goes over what it had done.
                if not claim.set(progress=max(progress, stage.progress)):
                    raise ClaimLostError
                if stage.name == StageName.REFRAG and self._any_book_is_unindexed():
                    raise _InterruptedError

        return report


def _next_stage(book: Book, queue: Queue) -> Stage | None:
    for stage in map(book.stage, StageName):
        if stage.state in UNFINISHED and stage.name in QUEUES[queue]:
            # One that was queued afresh has no attempts, and does not wait.
            return None if stage.attempts and stage.retry_at and stage.retry_at > now() else stage
        if stage.state != StageState.DONE and stage.name in ESSENTIAL_STAGES and not stage.keeps_old_text:
            break
    return None
