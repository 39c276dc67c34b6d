"""Forcing the refrag path for a book whose vectors no fit adapter called for."""

import re

from tests import books
from tests.support import eventually, problem


def state(api, book):
    return api.json(f"/v1/books/{book['id']}")["stages"][-1]["state"]


def test_an_ordinary_question_has_none_made_and_its_reason_says_why(api):
    book = api.add(books.book(60))
    route = api.ask(book, books.question(1))["route"]
    assert (route["path"], state(api, book)) == ("retrieval", "skipped")
    assert re.search(r"no REFRAG vectors, as .* is not fit \(it is untrained\)", route["reason"])


def test_a_forced_question_waits_for_them(api, small):
    assert api.ask(small, books.question(1), path="refrag")["route"]["path"] == "refrag"
    assert state(api, small) == "done"


def test_opening_asks_for_them_and_for_a_lenders_and_returns_at_once(api, small):
    lender = api.add(books.book(2))
    forced = {"path": "refrag", "refrag": {"vectors_of": lender["id"]}}
    opening = api.open(small, **forced)
    assert (opening["state"], "of the book's REFRAG vectors" in opening["reason"]) == ("warming", True)
    eventually(lambda: api.open(small, **forced)["state"] == "warm")
    assert (state(api, small), state(api, lender)) == ("done", "done")


def test_with_no_worker_the_wait_ends_in_a_refusal(api, small, monkeypatch):
    monkeypatch.setattr("app.tutor.routing.on_demand._STALL_S", 0.1)
    monkeypatch.setattr("workers.ingest.Ingest.waiting", lambda *_: [])
    assert "has not made" in problem(api.try_ask(small, "What is here?", path="refrag"), 409)
