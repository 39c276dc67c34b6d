"""A server in this process, so that a benchmark can restart it and empty its caches."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from app.assembly.services import Services
from app.settings import Settings
from app.telemetry.logs import configure_logging
from bookwarm import Client, wiring
from bookwarm.commands.add import ingest

_LONGEST_COLD_READ_S = 24 * 3600


@dataclass(frozen=True)
class Server:
    services: Services
    client: Client
    book_id: str

    @property
    def route(self) -> str:
        return f"/books/{self.book_id}"

    def forget_searches(self) -> None:
        """Or one way of asking a question would gain by the way before it."""
        small = self.services.small
        for model in filter(None, (small.reranker.model, small.extractor.model)):
            vars(model)["_remembered"].cache_clear()


@contextmanager
def served(pdf: Path) -> Iterator[Server]:
    settings, listener = Settings(prewarm="open", refrag="off"), wiring.bind("127.0.0.1", 0)
    configure_logging(settings.log_format, logging.ERROR)
    with (
        wiring.serving(settings, listener) as services,
        services.core.accounts.temporary_admin_token() as token,
        Client(wiring.url_of(listener), token, timeout_s=_LONGEST_COLD_READ_S) as client,
    ):
        yield Server(services, client, ingest(client, pdf)["id"])
