"""Each book is read once, and questions then splice its KV."""

import threading

import pytest

from app.books import runs
from app.decoders.store import EmbeddedStore
from app.tutor.prompts import BOOKLESS, runs_of
from bookwarm import wiring
from tests import books
from tests.conftest import running
from tests.support import eventually
from workers import storing

pytestmark = pytest.mark.stores_books

PAGES = 24
BOOK, OTHER = (books.pdf([books.page_text(first + n) for n in range(PAGES)]) for first in (1, 101))


@pytest.fixture
def database():
    return "sqlite"


@pytest.fixture
def settings(settings, monkeypatch):
    monkeypatch.setattr(runs, "_RUN_TOKENS", (100, 200, 300))
    return lambda **changes: settings(**{"kv_disk_mb": 100} | changes)


@pytest.fixture
def read(monkeypatch):
    """The runs that have been stored, in order."""
    found, real = [], EmbeddedStore.read

    def noted(store, run, given_up):
        stored = real(store, run, given_up)
        found.extend([run] * stored)
        return stored

    monkeypatch.setattr(EmbeddedStore, "read", noted)
    return found


def stored(api, book, **body):
    return eventually(lambda: not (opened := api.open(book, **body))["storing"] and [opened["stored"]])[0]


def share_of(api, book):
    """Without opening it."""
    return api.services.storer.progress(api.services.shelf.get(book["id"]), None).stored


def set_reading(api, book):
    route = f"/v1/classes/{api.create('/v1/classes', name='Coasts')['id']}"
    api.put(f"{route}/books/{book['id']}", json={}).raise_for_status()
    reading = api.create(f"{route}/readings", book_id=book["id"], scope={"pages": [15, 16]})
    api.patch(f"{route}/readings/{reading['id']}", json={"published": True}).raise_for_status()


def fresh_tokens(answer):
    return answer["usage"]["prompt_tokens"] - answer["usage"]["cached_tokens"]


def test_a_book_is_answerable_at_once_and_later_only_the_question_is_read(api, gate):
    book, question = api.add(BOOK), "Why is the lighthouse on Barbardor so tall?"
    eventually(lambda: api.services.decoder.cache_state(BOOKLESS).warm)
    gate.hold()
    assert [api.open(book)[name] for name in ("stored", "storing")] == [0, True]
    gate.release()
    assert stored(api, book) == 1

    gate.positions = 0
    spliced = api.ask(book, question, max_tokens=1)
    assert gate.positions == fresh_tokens(spliced)
    afresh = api.ask(book, question, afresh=True)
    assert fresh_tokens(spliced) < fresh_tokens(afresh) / 4
    assert api.records()[1]["usage"] == spliced["usage"]
    with api.learner("ada") as learner:
        assert learner.try_ask(book, question, afresh=True).status_code == 403


def test_the_evidence_behind_a_whole_book_is_spliced_too(api):
    book = api.add(books.SMALL)
    api.warm(book)
    stored(api, book)
    spliced, afresh = (api.ask(book, "Why were nets mended on the green?", afresh=a) for a in (False, True))
    assert spliced["route"]["path"] == "whole_book"
    assert fresh_tokens(spliced) < fresh_tokens(afresh) / 2


def test_reading_begins_at_the_page_on_screen_and_a_restart_repeats_none_of_it(settings, read):
    with running(settings()) as api:
        api.open(book := api.add(BOOK), page=20)
        eventually(lambda: read)
        count = len(runs_of(api.services.shelf.get(book["id"]), None))
    assert books.fact(20) in read[0].text
    with running(settings()) as api:
        assert stored(api, book) == 1
    assert len(read) == len(set(read)) == count


def test_a_set_reading_is_stored_before_the_rest_of_a_book_that_nobody_has_opened(settings, read):
    with running(settings(prewarm="off")) as api:
        set_reading(api, book := api.add(BOOK))
        assert (api.open(book)["storing"], read) == (False, [])
    with running(settings(prewarm="idle")) as api:
        eventually(lambda: share_of(api, book) == 1)
    assert books.fact(15) in read[0].text


def test_a_set_reading_takes_the_room_of_a_book_that_is_merely_new(settings, read):
    with running(settings(kv_disk_mb=1.5, prewarm="idle")) as api:
        other = api.add(OTHER)
        eventually(lambda: share_of(api, other) and api.services.storer.drain(threading.Event()))
        before, book = share_of(api, other), api.add(BOOK)
        set_reading(api, book)
        eventually(lambda: any(books.fact(15) in run.text for run in read))
        assert share_of(api, other) < before < 1


def test_a_damaged_run_is_read_afresh_and_changes_no_word_of_the_prompt(api):
    stored(api, book := api.add(BOOK))
    whole = api.ask(book, books.question(3))
    for path in (api.services.core.settings.data_dir / "kv").iterdir():
        path.write_bytes(path.read_bytes()[::-1])
    damaged = api.ask(book, books.question(3))
    assert damaged["usage"]["prompt_tokens"] == whole["usage"]["prompt_tokens"]
    assert fresh_tokens(damaged) > 2 * fresh_tokens(whole)
    assert stored(api, book) == 1


def test_an_open_book_takes_the_room_of_a_closed_one_and_never_of_an_open_one(settings, read):
    with running(settings()) as api:
        first, second = api.add(BOOK), api.add(OTHER)
        stored(api, first)
        budget_mb = 1.5 * api.services.decoder.cache_use.disk_bytes / 2**20
    with running(settings(kv_disk_mb=budget_mb)) as api:
        assert stored(api, second) == 1
        assert 0 < stored(api, first) < 0.6
        api.services.storer.drain(threading.Event())
        assert share_of(api, second) == 1
        assert api.services.decoder.cache_use.disk_bytes <= budget_mb * 2**20


def test_a_deleted_book_leaves_nothing_even_of_the_run_that_was_being_read(api, gate):
    eventually(lambda: api.services.decoder.cache_state(BOOKLESS).saved)
    before = api.services.decoder.cache_use.disk_bytes
    api.open(book := api.add(BOOK))
    eventually(lambda: share_of(api, book))
    gate.hold()
    api.delete(f"/v1/books/{book['id']}").raise_for_status()
    gate.release()
    api.services.storer.drain(threading.Event())
    eventually(lambda: api.services.decoder.cache_use.disk_bytes == before)


def test_forgetting_a_books_prefix_can_spare_its_runs(api):
    api.warm(book := api.add(books.SMALL))
    stored(api, book)
    api.delete(f"/v1/books/{book['id']}/cache", params={"keep_stored": True}).raise_for_status()
    assert share_of(api, book) == 1
    api.ask(book, books.question(1), path="whole_book")
    assert not api.records()[0]["cache_hit"]
    api.delete(f"/v1/books/{book['id']}/cache").raise_for_status()
    assert share_of(api, book) == 0


def test_a_folder_that_cannot_be_written_is_not_read_for_again_and_again(settings, read, gate):
    settings().data_dir.mkdir()
    (settings().data_dir / "kv").symlink_to("nowhere")
    with running(settings()) as api:
        assert stored(api, book := api.add(BOOK)) == 0
        before = gate.passes
        api.services.storer.drain(threading.Event())
        assert gate.passes == before
        assert api.ask(book, books.question(3))["citations"]


def test_a_worker_stores_in_floating_point_what_a_server_splices_in_int8(settings, monkeypatch):
    monkeypatch.setattr(storing, "stores_books", lambda core: True)
    with running(settings(prewarm="off"), worker=False) as api:
        with wiring.working(settings(prewarm="idle", precision="float32")):
            book = api.add(BOOK)
            eventually(lambda: share_of(api, book) == 1)
        spliced, afresh = (api.ask(book, books.question(3), afresh=a) for a in (False, True))
    assert fresh_tokens(spliced) < fresh_tokens(afresh) / 4
