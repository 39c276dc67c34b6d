import asyncio
import re
import subprocess
import sys
from contextlib import closing
from inspect import signature
from pathlib import Path

import httpx
import pytest

import bookwarm
from app.api import schemas as views
from app.decoders.store import EmbeddedStore
from app.tutor import schemas
from bookwarm import Answer, AsyncClient, Client, Evidence, Route, Token
from bookwarm.sdk import calls
from tests import books
from tests.servers import free_ports
from tests.support import ADMIN_TOKEN, PATIENCE_S, eventually


class Awaited:
    """The async client, driven as the other is."""

    def __init__(self, *arguments, **options):
        self._client, self._loop = AsyncClient(*arguments, **options), asyncio.Runner()

    def __getattr__(self, name):
        return lambda *arguments, **options: self._loop.run(
            getattr(self._client, name)(*arguments, **options)
        )

    def stream(self, *arguments, **options):
        return self._iterated(self._client.stream(*arguments, **options))

    def events(self, *arguments):
        return self._iterated(self._client.events(*arguments))

    def _iterated(self, events):
        async def following():
            return await anext(events, None)

        try:
            yield from iter(lambda: self._loop.run(following()), None)
        finally:
            self._loop.get_loop().run_until_complete(events.aclose())

    def close(self):
        self._loop.run(self._client.close())
        self._loop.close()


@pytest.fixture(params=[Client, Awaited])
def connect(request):
    return lambda url, token=ADMIN_TOKEN, **options: closing(request.param(str(url), token, **options))


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="book.pdf"):
        (path := tmp_path / name).write_bytes(content)
        return path

    return saved


def test_the_public_names_are_just_those_that_the_manual_lists():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    listed = re.findall(r"`(\w+)`", page.partition("## Every name")[2])
    held = [name for name, value in vars(bookwarm).items() if name[0].isupper()]
    assert sorted(listed) == sorted(bookwarm.__all__) == sorted([*held, "open_library", "__version__"])


def test_the_two_clients_take_the_same_arguments():
    def methods(client):
        return {name: signature(each).parameters for name, each in vars(client).items() if name[0] != "_"}

    assert methods(Client) == methods(AsyncClient)


def test_a_result_has_only_fields_that_the_server_sends():
    served = {"Book": views.BookView, "Section": views.SectionView, "Page": views.PageView}
    for name in [*served, "Answer", "Citation", "Evidence", "Route", "Statement", "Token", "Usage"]:
        sent = served.get(name) or getattr(schemas, name)
        assert getattr(bookwarm, name).model_fields.keys() <= sent.model_fields.keys()


def test_importing_it_loads_none_of_the_service():
    code = "import bookwarm, sys; print({'fastapi', 'sqlalchemy', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_program_adds_reads_searches_and_asks(api, connect, saved, monkeypatch):
    monkeypatch.setattr(calls, "BOOKS_AT_ONCE", 1)
    with connect(f"{api.base_url}/v1/") as client:
        small, book = client.add(saved(books.SMALL)), client.add(saved(books.MEDIUM), title="Coast")
        assert (book.title, book.status, book.pages) == ("Coast", "ready", 20)
        assert client.books() == [book, small]
        assert client.books("light") == [small]
        assert [section.title for section in client.outline(book)] == ["North", "Coves", "Cliffs", "South"]
        assert [(hit.book_id, hit.page) for hit in client.search(books.island(2), book)] == [(book.id, 2)]
        assert len(client.search(books.island(2))) == 2

        client.warm(small)
        answer = client.ask(books.question(2), small.id, max_tokens=4)
        cited = answer.citations[0]
        assert answer.route.path == "whole_book"
        assert client.read(small, cited.page).text[cited.start : cited.end] == cited.quote
        again = client.ask("Why?", small, pages=(3, 3), conversation_id=answer.conversation_id, max_tokens=4)
        assert (again.conversation_id, {each.page for each in again.citations}) == (
            answer.conversation_id,
            {3},
        )
        assert client.ask(books.island(17), max_tokens=4).citations[0].book_title == "Coast"

        route, evidence, *tokens, last = client.stream(books.question(2), small, max_tokens=4)
        assert [type(event) for event in (route, evidence, tokens[0], last)] == [
            Route,
            Evidence,
            Token,
            Answer,
        ]
        assert "".join(token.text for token in tokens) == last.answer == answer.answer

        client.delete(book)
        assert client.books() == [small]


def test_routes_and_fields_with_no_type_are_reached_as_json(api, small, connect):
    with connect(api.base_url) as client:
        made = client.request("POST", "/classes", json={"name": "Year 9"})
        assert client.request("DELETE", f"/classes/{made['id']}") is None
        with pytest.raises(bookwarm.NotFoundError):
            client.request("GET", f"/classes/{made['id']}")
        body = {"question": books.question(2), "max_tokens": 2}
        *_, (name, answer) = client.events(f"/books/{small['id']}/ask", body)
        assert (name, answer["usage"]["completion_tokens"]) == ("done", 2)


def test_each_failure_has_its_own_error(serve, connect, saved):
    api = serve(questions_per_minute=1)
    book_id = api.add(books.SMALL)["id"]
    with connect(api.base_url) as admin:
        with pytest.raises(bookwarm.UnreadableBookError, match="password"):
            admin.add(saved(books.book(1, password="sesame")))
        with pytest.raises(bookwarm.InvalidInputError, match="sections"):
            admin.ask("Why?", book_id, sections=1)
        with pytest.raises(bookwarm.InvalidInputError, match="not a book's id"):
            admin.delete(f"../books/{book_id}")
        with pytest.raises(bookwarm.NotFoundError):
            next(admin.stream("Why?", "nowhere"))
    with connect(api.base_url, api.create("/v1/users", name="Learner 1")["token"]) as learner:
        with pytest.raises(bookwarm.ForbiddenError):
            learner.delete(book_id)
        learner.ask(books.question(1), book_id, max_tokens=1)
        with pytest.raises(bookwarm.BusyError) as busy:
            learner.ask(books.question(1), book_id)
        assert 0 < busy.value.retry_after_s <= 61
    with connect(api.base_url, "wrong") as stranger, pytest.raises(bookwarm.UnauthenticatedError):
        stranger.books()
    with connect(f"http://127.0.0.1:{free_ports(1)[0]}") as nobody, pytest.raises(bookwarm.NoConnectionError):
        nobody.books()


@pytest.mark.parametrize(
    ("kind", "body", "cause"),
    [
        ("text/html", "<p>Sign in to the network", "Check that it is a Bookwarm server"),
        (
            "text/event-stream",
            'event: newer\ndata: {}\n\nevent: token\ndata: {"text": "A"}\n\n',
            "stopped before",
        ),
        ("text/event-stream", 'event: error\ndata: {"status": 503, "detail": "It failed."}\n\n', "It failed"),
    ],
)
def test_a_stream_that_brings_no_answer_is_an_error(connect, kind, body, cause):
    server = httpx.MockTransport(lambda _: httpx.Response(200, text=body, headers={"Content-Type": kind}))
    with (
        connect("http://localhost", transport=server) as client,
        pytest.raises(bookwarm.BookwarmError, match=cause),
    ):
        list(client.stream("Why?", "book"))


def test_closing_a_stream_stops_the_work(api, small, gate, connect):
    gate.hold()
    with connect(api.base_url) as client:
        with closing(client.stream(books.question(1), small["id"])) as events:
            assert isinstance(next(events), Route)
        assert eventually(api.records)[0]["outcome"] == "cancelled"


def test_a_folder_is_opened_in_process_and_keeps_its_books(tiny, tmp_path, saved):
    with bookwarm.open_library(tmp_path / "library", **tiny) as library:
        book = library.add(saved(books.SMALL))
    with bookwarm.open_library(str(tmp_path / "library"), **tiny) as library:
        assert library.ask(books.question(2), book, max_tokens=2).citations[0].page == 2


@pytest.mark.stores_books
def test_neither_warming_nor_leaving_waits_for_a_book_to_be_stored(tiny, tmp_path, saved, gate, monkeypatch):
    read, finished = EmbeddedStore.read, []

    def read_then_release(*arguments):
        finished.append(read(*arguments))
        gate.release()
        return finished[-1]

    monkeypatch.setattr(EmbeddedStore, "read", read_then_release)
    with bookwarm.open_library(tmp_path, **tiny) as library:
        book = library.add(saved(books.LARGE))
        gate.hold()
        library.warm(book)
        assert library.request("POST", f"/books/{book.id}/open")["storing"]
        assert gate.blocked.wait(PATIENCE_S)
    assert finished == [False]


@pytest.mark.parametrize(
    ("settings", "cause"), [({"modle": "quick"}, "modle"), ({"prewarm": "x"}, "PREWARM")]
)
def test_a_wrong_setting_is_named(tmp_path, settings, cause):
    with pytest.raises(bookwarm.InvalidInputError, match=cause), bookwarm.open_library(tmp_path, **settings):
        pass
