"""The parts of the service that need no model. They serve alone until the models are ready."""

from typing import NoReturn

from opentelemetry.trace import TracerProvider

from app.accounts.hits import SharedHits
from app.accounts.rates import Rates
from app.accounts.tables import User
from app.assembly.core import Core
from app.assembly.helper_report import while_starting
from app.books.shelf import Shelf
from app.classes.homework import Homework
from app.classes.readings import Readings
from app.classes.set_exercises import SetExercises
from app.decoders.remote.counting import estimate_tokens
from app.errors import BookwarmError
from app.lessons.record import Record
from app.library.tables import Book
from app.practice.deck import Deck
from app.runtime.helper_models import HelperStatus
from app.runtime.status import Status
from app.search.in_book import BookTexts
from app.sso.lti import Lti
from app.sso.oidc import OpenIdConnect
from app.study.notes import Notes
from app.telemetry.metrics import Metrics
from app.telemetry.service import Telemetry
from app.tutor.history.conversations import Conversations
from app.tutor.warming.warmer import HeldPrefix


class Basics:
    def __init__(self, core: Core, tracing: TracerProvider) -> None:
        self.core = core
        self.metrics = Metrics()
        self.telemetry = Telemetry(core.database, self.metrics, tracing.get_tracer("bookwarm"))
        self.tracing = tracing
        self._hits = SharedHits(core.database)
        self.rates = Rates(core.settings.questions_per_minute, self._hits if core.database.shared else None)
        self.conversations = Conversations(core.database)
        self.book_texts = BookTexts(core.library)
        self.notes = Notes(core.database)
        self.deck = Deck(core.database)
        self.record = Record(core.database)
        self.readings = Readings(core.database)
        self.set_exercises = SetExercises(core.database)
        self.homework = Homework(core.database)
        self.oidc = OpenIdConnect(core.settings, core.database)
        self.lti = Lti(core.settings, core.database)

    def admit(self, user: User, book_id: str = "") -> None:
        """Before a question. One that is turned away here leaves its row, like any other."""
        try:
            self.rates.count_question(user)
            self._require_tutor()
        except BookwarmError as error:
            self.telemetry.refused(user.id, book_id, error)
            raise

    def held(self) -> list[HeldPrefix]:
        return []

    def delete_book(self, user: User, book: Book) -> None:
        self.core.bin.put(user, book)

    def _require_tutor(self) -> None:
        pass


class Standby(Basics):
    """Stands in for `Services`. A route that reaches for a part that it lacks is refused with the status."""

    def __init__(self, core: Core, tracing: TracerProvider, status: Status) -> None:
        super().__init__(core, tracing)
        self.status = status
        self.shelf = Shelf(
            core.library,
            core.store,
            core.recipes,
            estimate_tokens,
            core.embedders,
            core.settings.pages_in_memory,
        )

    def helper_models(self) -> list[HelperStatus]:
        return while_starting(self.core, self.status)

    def __getattr__(self, _name: str) -> NoReturn:
        self._require_tutor()

    def _require_tutor(self) -> NoReturn:
        raise self.status.refusal()
