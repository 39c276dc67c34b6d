"""A server in this process, so that a benchmark can empty its caches and see its prompts."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from app.assembly.services import Services
from app.settings import Settings
from app.telemetry.logs import configure_logging
from app.tutor.schemas import Answer
from bookwarm import Client, wiring
from bookwarm.commands.add import ingest

_LONGEST_COLD_READ_S = 24 * 3600


@dataclass(frozen=True)
class Reply:
    answer: Answer
    asked_at: float
    piece_times: list[float]
    """When each piece of text came. A piece is nearly always one token."""
    done_at: float

    @property
    def first_word_s(self) -> float:
        return self.piece_times[0] - self.asked_at

    @property
    def tokens_per_s(self) -> float:
        return (len(self.piece_times) - 1) / (self.piece_times[-1] - self.piece_times[0])


@dataclass(frozen=True)
class Server:
    services: Services
    client: Client
    route: str

    def ask(self, question: str, **fields: Any) -> Reply:
        self.forget_searches()
        asked_at, events = (
            time.perf_counter(),
            self.client.events(f"{self.route}/ask", {"question": question, **fields}),
        )
        timed = [(name, data, time.perf_counter()) for name, data in events]
        _, answer, done_at = timed[-1]
        times = [at for name, _, at in timed if name == "token"]
        return Reply(Answer.model_validate(answer), asked_at, times, done_at)

    def forget_searches(self) -> None:
        """Or one way of asking a question would gain by the way before it."""
        small = self.services.small
        for model in filter(None, (small.reranker.model, small.extractor.model)):
            vars(model)["_remembered"].cache_clear()


@contextmanager
def served(pdf: Path, **changes: Any) -> Iterator[Server]:
    """The block begins once the book is stored. No other is read meanwhile."""
    settings, listener = Settings(prewarm="open", **changes), wiring.bind("127.0.0.1", 0)
    configure_logging(settings.log_format, logging.ERROR)
    with (
        wiring.serving(settings, listener) as services,
        services.core.accounts.temporary_admin_token() as token,
        Client(wiring.url_of(listener), token, timeout_s=_LONGEST_COLD_READ_S) as client,
    ):
        route = f"/books/{ingest(client, pdf)['id']}"
        while (opened := client.request("POST", f"{route}/open", json={}))["storing"]:
            time.sleep(1)
        if opened["stored"] < 1:
            raise SystemExit(
                f"Only {opened['stored']:.0%} of the book was stored. Raise BOOKWARM_KV_DISK_MB."
            )
        yield Server(services, client, route)
