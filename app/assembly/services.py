"""The service's parts, built and joined. Nothing here knows of HTTP."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from functools import partial

from opentelemetry.trace import TracerProvider

from app.accounts.tables import User
from app.assembly.basics import Basics
from app.assembly.core import Core
from app.assembly.decoders import open_decoders
from app.assembly.foresight import foreseen
from app.assembly.helper_report import with_workers
from app.assembly.small_models import SmallModels, load_small_models
from app.books.shelf import Shelf
from app.calibration.service import Calibrator
from app.classes.teaching import Teaching
from app.db import now
from app.db.leadership import Leadership
from app.decoders.protocol import Decoder
from app.decoders.skills import Prompter
from app.errors import BookwarmError, DecoderError
from app.library.discards import Discards
from app.library.tables import Book
from app.marking.comparison import MARKING
from app.marking.setting_prompts import ANSWERING, CHECKING
from app.marking.working import WORKING
from app.practice.attempts import Attempts
from app.practice.exams import Exams
from app.practice.service import Practice
from app.runtime.helper_models import HelperStatus
from app.runtime.status import Status
from app.tutor.across.asking import AcrossBooks
from app.tutor.history.kept_summaries import Summaries
from app.tutor.pipeline import Tutor
from app.tutor.prompts import BOOKLESS
from app.tutor.replies.kinds import Replies
from app.tutor.routing.backends import Backends
from app.tutor.routing.planner import Planner
from app.tutor.steps import Steps
from app.tutor.understanding.skills import CONFIRM, INTENT, REPLY
from app.tutor.verify.checker import Checker
from app.tutor.warming.open_books import OpenBooks
from app.tutor.warming.storing import Storer
from app.tutor.warming.warmer import HeldPrefix, Warmer

_SMALLEST_QUESTION_TOKENS = 256
_IDLE_S = 600
_USUAL_SKILLS = (INTENT, REPLY, CONFIRM, MARKING, CHECKING, ANSWERING, WORKING)


class Services(Basics):
    """What answers questions. It may measure the decoder first, which takes a few seconds."""

    def __init__(
        self,
        core: Core,
        decoder: Decoder,
        refrag_decoder: Decoder,
        small: SmallModels,
        tracing: TracerProvider,
    ) -> None:
        _require_room(decoder)
        super().__init__(core, tracing)
        self.decoder, self.small = decoder, small
        text = Calibrator(core.settings, core.database, decoder)
        shared = refrag_decoder is decoder
        self.backends = Backends(
            text, text if shared else Calibrator(core.settings, core.database, refrag_decoder)
        )
        self.leadership = Leadership(core.database, core.settings.heartbeat_timeout_s)
        self.shelf = Shelf(
            core.library,
            core.store,
            core.recipes,
            decoder.count_tokens,
            core.embedders,
            core.settings.pages_in_memory,
        )
        self.prompter = Prompter(decoder)
        planner = Planner(core.settings, core.recipes, self.backends, small.expanders)
        replies = Replies(small.search, small.checker, Summaries(core.database), self.record)
        self.steps = Steps(self.shelf, self.conversations, core.class_books, replies, planner, self.backends)
        open_books = OpenBooks(core.database, core.settings.idle_book_s)
        self.storer = Storer(decoder, self.shelf, partial(foreseen, core))
        self.warmer = Warmer(core.settings, core.library, self.steps, open_books, self.storer, _USUAL_SKILLS)
        self.discards = Discards(core.database, core.store.remove, self.warmer.forget, self.shelf.drop)
        checker = Checker(small.checker.helper, embedder=small)
        self.tutor = Tutor(core, self.steps, self.warmer, checker, self.telemetry, self.prompter, self.record)
        self.across = AcrossBooks(
            core, self.tutor, self.shelf, small.search, self.conversations, self.telemetry
        )
        self.practice = Practice(core, self.shelf, planner, small.search, self.prompter)
        self.attempts = Attempts(core, self.shelf, small.search, self.prompter)
        self.exams = Exams(core.database, self.shelf, self.practice, self.attempts)
        self.teaching = Teaching(core.database, self.shelf, self.practice)

        self.metrics.gauge("ceiling_tokens", "The longest prompt and reply.", lambda: text.ceiling_tokens)
        self.metrics.gauge("kv_cache_bytes", "Memory set aside for KV.", lambda: decoder.cache_bytes or 0)
        self.metrics.gauge("kv_disk_bytes", "KV on disk.", lambda: decoder.cache_use.disk_bytes or 0)
        self.metrics.gauge(
            "questions_in_flight", "Questions being answered.", lambda: core.activity.questions
        )
        self.metrics.gauge(
            "helper_models_down",
            "This server's helper models that are missing or have failed.",
            lambda: sum(status.cause is not None for status in small.statuses),
        )
        self.metrics.gauge("leads_upkeep", "1 on the server that leads.", lambda: self.leadership.leads)

    @property
    def status(self) -> Status:
        absent_because = self.decoder.info.absent_because
        return Status(state="ready", message="The tutor is ready.", absent_because=absent_because)

    def helper_models(self) -> list[HelperStatus]:
        return with_workers(self.core, self.small.statuses)

    def keep_calibrated(self) -> None:
        for backend in self.backends.distinct:
            backend.keep_current(idle=self.leadership.leads and self.core.activity.idle_s > _IDLE_S)

    def reconnect(self) -> None:
        """A server that is unready is sent no questions, so nothing else would find its decoder back."""
        for backend in self.backends.distinct:
            if not backend.decoder.alive:
                with suppress(BookwarmError):  # `keep_calibrated` logs the cause, and less often.
                    backend.decoder.refresh()

    def stop_measuring(self) -> None:
        for backend in self.backends.distinct:
            backend.close()

    def held(self) -> list[HeldPrefix]:
        return self.warmer.held()

    def expire(self) -> None:
        """Delete the rows that have served their time, if this server leads."""
        self.leadership.renew()
        if self.leadership.leads:
            self._hits.expire()
            if days := self.core.settings.telemetry_days:
                self.telemetry.expire(now() - timedelta(days=days))
            self.core.bin.expire()
            self.discards.expire()

    def delete_book(self, user: User, book: Book) -> None:
        super().delete_book(user, book)
        self.warmer.forget(book.id)
        self.shelf.drop(book.id)


@contextmanager
def open_services(core: Core, tracing: TracerProvider) -> Iterator[Services]:
    """Load the configured models, downloading them first if need be."""
    small = load_small_models(core)
    with open_decoders(core) as (decoder, refrag_decoder):
        services = Services(core, decoder, refrag_decoder, small, tracing)
        with closing(services.leadership), small.retrying():
            yield services


def _require_room(decoder: Decoder) -> None:
    info, needed = decoder.info, decoder.cache_state(BOOKLESS).tokens + _SMALLEST_QUESTION_TOKENS
    if info.ceiling_tokens is not None and info.ceiling_tokens < needed:
        cure = (
            "Raise BOOKWARM_KV_CACHE_MB."
            if info.limited_by == "memory"
            else "Choose a longer window or context."
        )
        raise DecoderError(
            f"{info.model} has room for {info.ceiling_tokens:,} tokens; a question needs {needed:,}. {cure}"
        )
