from concurrent.futures import ThreadPoolExecutor

import pytest

from app.errors import DecoderError
from app.tutor.prompts import BOOKLESS
from app.tutor.schemas import OpenRequest
from tests import books
from tests.conftest import both_databases, running
from tests.support import eventually
from tests.tiny_models import WINDOW


def cache_of(api, book, **request):
    """The state of the book's prefix, seen without opening it."""
    plan = api.services.steps.when_warm(book["id"], OpenRequest(**request))
    return api.services.decoder.cache_state(plan.prefix)


@pytest.fixture
def database():
    """These are about the decoder, which is the same on either."""
    return "sqlite"


def test_opening_returns_at_once_and_warms_once_for_everyone(api, small, gate):
    eventually(lambda: api.services.decoder.cache_state(BOOKLESS).warm)
    gate.positions = 0
    gate.hold()
    with ThreadPoolExecutor(8) as pool:
        openings = list(pool.map(api.open, [small] * 8))
    assert {(o["path"], o["state"], o["progress"]) for o in openings} == {("whole_book", "warming", 0.0)}
    assert all(opening["seconds_left"] >= 0 for opening in openings)
    gate.release()
    api.warm(small)
    assert api.open(small)["seconds_left"] is None
    read = gate.positions
    assert api.ask(small, books.question(1))["usage"]["cached_tokens"] == read


def test_a_cold_book_is_answered_by_retrieval_while_it_warms(serve):
    api = serve(first_token_budget_s=0)
    book = api.add(books.SMALL)
    route = api.ask(book, books.question(1))["route"]
    assert route["path"] == "retrieval"
    assert "whole_book prefix is still cold" in route["reason"]
    assert api.records()[0]["preferred_path"] == "whole_book"
    assert api.json("/v1/telemetry/summary")["paths"]["retrieval"]["fallbacks"] == 1

    eventually(lambda: cache_of(api, book).warm)
    assert api.ask(book, books.question(1))["route"]["path"] == "whole_book"


def test_a_forgotten_book_stays_cold_and_a_forced_path_waits_for_it(serve):
    api = serve(first_token_budget_s=0, prewarm="idle")
    book = api.add(books.SMALL)
    api.warm(book)
    assert api.delete(f"/v1/books/{book['id']}/cache").status_code == 204
    api.services.warmer.warm_new_books()
    api.services.warmer.keep_warm()
    assert not cache_of(api, book).warming

    answer = api.ask(book, books.question(1), path="whole_book")
    assert (answer["route"]["path"], answer["usage"]["cached_tokens"]) == ("whole_book", 0)


def test_idle_prewarm_warms_a_new_book_unasked(serve):
    api = serve(prewarm="idle")
    book = api.add(books.SMALL)
    assert eventually(lambda: cache_of(api, book).warm)


def test_with_prewarm_off_only_a_question_fills_the_cache(serve):
    api = serve(prewarm="off")
    book = api.add(books.SMALL)
    assert api.open(book)["state"] == "warm"
    api.services.warmer.warm_new_books()
    api.services.warmer.keep_warm()
    first, second = (api.ask(book, books.question(1))["usage"]["cached_tokens"] for _ in range(2))
    assert first == 0
    assert second > book["tokens"]


@both_databases
def test_upkeep_brings_back_an_open_book_and_expires_it_once_idle(serve):
    api = serve(idle_book_s=0.2)
    book = api.add(books.SMALL)
    api.services.warmer._clock = lambda: 0.0
    api.warm(book)

    api.services.decoder.release(book["id"])  # as an eviction would
    eventually(lambda: cache_of(api, book).warm)
    api.services.warmer._clock = lambda: 1.0
    eventually(lambda: cache_of(api, book).cached_tokens == 0)
    api.services.warmer.keep_warm()
    assert not cache_of(api, book).warming


def test_a_failed_warm_up_is_reported_and_can_be_tried_again(api, small, gate):
    gate.error = RuntimeError("the device fell over")
    opening = eventually(lambda: (opening := api.open(small))["state"] == "failed" and opening)
    assert "the device fell over" in opening["error"]
    gate.error = None
    api.warm(small)


@both_databases
def test_calibration_is_stored_and_measured_again_on_request(settings):
    with running(settings()) as api:
        first = api.json("/v1/calibration")
    assert (first["ceiling_tokens"], first["advertised_tokens"], first["limited_by"]) == (
        WINDOW,
        WINDOW,
        "window",
    )
    assert len(first["curve"]) >= 3
    assert all(point["cached_tokens"] > 0.8 * point["tokens"] for point in first["curve"])

    with running(settings()) as api:
        assert api.json("/v1/calibration") == first
        again = api.post("/v1/calibration").json()
        assert again["measured_at"] > first["measured_at"]
        assert api.json("/v1/calibration") == again


def test_a_small_memory_budget_lowers_the_ceiling_and_changes_the_route(serve):
    api = serve(kv_cache_mb=0.3125)
    calibration = api.json("/v1/calibration")
    assert calibration["ceiling_tokens"] == 0.3125 * 2**20 / calibration["kv_bytes_per_token"]
    assert calibration["limited_by"] == "memory"
    assert api.ask(api.add(books.SMALL), books.question(1))["route"]["path"] == "retrieval"


def test_a_budget_too_small_for_any_question_stops_the_start(serve):
    with pytest.raises(DecoderError, match="Raise BOOKWARM_KV_CACHE_MB"):
        serve(kv_cache_mb=0.05)


@both_databases
def test_a_book_prepared_after_ingest_is_loaded_after_a_restart(settings, gate):
    with running(settings(prewarm="idle")) as api:
        book = api.add(books.SMALL)
        eventually(lambda: cache_of(api, book).saved)
    with running(settings(first_token_budget_s=0, prewarm="off")) as api:
        gate.positions = 0
        answer = api.ask(book, books.question(1), max_tokens=1)
        usage = answer["usage"]
        assert answer["route"]["path"] == "whole_book"
        assert gate.positions == usage["prompt_tokens"] - usage["cached_tokens"] < book["tokens"]


@pytest.mark.parametrize("route", ["/cache", ""])
def test_forgetting_or_deleting_a_book_clears_its_files(api, small, route):
    def files():
        return set((api.services.core.settings.data_dir / "kv").glob("*.kv"))

    eventually(lambda: api.services.decoder.cache_state(BOOKLESS).saved)
    before = files()
    api.warm(small)
    eventually(lambda: files() > before)
    api.delete(f"/v1/books/{small['id']}{route}").raise_for_status()
    assert files() == before


def test_opening_a_section_prepares_the_next_at_its_level(api):
    book = api.add(books.book(8, outline=[("A", 1, 1), ("A.1", 2, 2), ("B", 1, 4), ("C", 1, 7)]))
    scopes = {s["title"]: {"section": s["id"]} for s in api.json(f"/v1/books/{book['id']}/outline")}
    api.warm(book, scope=scopes["A"])
    eventually(lambda: cache_of(api, book, scope=scopes["B"]).warm)
    held = [title for title, scope in scopes.items() if cache_of(api, book, scope=scope).cached_tokens]
    assert held == ["A", "B"]
