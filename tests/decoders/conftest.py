import asyncio
from contextlib import ExitStack, closing

import pytest

from app.decoders.protocol import Meter, Prefix, Sampling
from app.decoders.remote.decoder import RemoteDecoder
from app.decoders.remote.service import Service
from app.settings import Settings
from models.messages import Message
from tests import books
from tests.conftest import running


def book_prefix(owner="book", pages=8):
    text = f"{owner} " + " ".join(books.page_text(page) for page in range(1, pages + 1))
    return Prefix(
        owner, (Message.of("system", text), Message.of("user", "Hi"), Message.of("assistant", "Hello"))
    )


def ask(decoder, prefix, question="Why?", max_tokens=50):
    """The reply and its meter."""

    async def collect():
        turns = [Message.of("user", question)]
        return "".join(
            [piece async for piece in decoder.generate(prefix, turns, Sampling(max_tokens, 0), meter)]
        )

    meter = Meter()
    return asyncio.run(collect()), meter


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr("app.decoders.remote.pool._FIRST_BACKOFF_S", 0.01)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(stack):
    return lambda kind, **options: stack.enter_context(closing(kind(**options)))


@pytest.fixture
def reach(stack):
    def reach(*servers, **settings):
        remote = Settings(
            **{"llm_url": ",".join(s.url for s in servers), "llm_api_key": servers[0].key} | settings
        ).llm
        return stack.enter_context(closing(RemoteDecoder(stack.enter_context(closing(Service.find(remote))))))

    return reach


@pytest.fixture
def bookwarm_on(stack, settings):
    """A whole Bookwarm whose decoder is the given server."""

    def bookwarm_on(server, **changes):
        given = settings(llm_url=server.url, **changes).model_dump(exclude={"model"}, exclude_unset=True)
        return stack.enter_context(running(Settings(**given)))

    return bookwarm_on
