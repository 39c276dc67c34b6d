"""Lists, scopes, modes and practice, with a decoder whose words the test chooses."""

from datetime import timedelta

import pytest

from app.api.routes import practice
from app.db import now
from app.decoders.embedded import EmbeddedDecoder
from app.practice.blanks import BLANK
from tests import books
from tests.checkers import Credulous
from tests.support import problem


class Script:
    def __init__(self):
        self.says = "Dragons guard the treasure."
        self.prefixes, self.requests = [], []


@pytest.fixture
def script(api, monkeypatch):
    script = Script()

    async def generate(_decoder, prefix, turns, _sampling, meter):
        script.prefixes.append(prefix)
        script.requests.append("\n".join(str(part) for turn in turns for part in turn.parts))
        meter.completion_tokens, meter.finish_reason = 5, "stop"
        yield script.says

    monkeypatch.setattr(EmbeddedDecoder, "generate", generate)
    return script


@pytest.fixture
def book(api):
    return api.add(books.CHAPTERS)


def assert_verbatim(api, book, citations):
    for citation in citations:
        page = api.json(f"/v1/books/{book['id']}/pages/{citation['page']}")
        assert page["text"][citation["start"] : citation["end"]] == citation["quote"] != ""


def test_the_chapters_are_listed_from_the_outline_and_none_is_invented(api, book, script):
    answer = api.ask(book, "List the chapters")
    assert answer["answer"].splitlines() == [
        "The book has 3 chapters:",
        "",
        "- North (page 102)",
        "- East (page 104)",
        "- South (page 106)",
    ]
    assert [citation["page"] for citation in answer["citations"]] == [2, 4, 6]
    assert_verbatim(api, book, answer["citations"])
    assert "- Coves (page 103)" in api.ask(book, "List the sections of chapter 1")["answer"]
    assert (api.records()[0]["task"], script.requests) == ("contents", [])

    assert api.ask(book, "Thanks a lot!")["citations"] == script.requests == []
    missing = api.ask(book, "Summarise chapter 4")
    assert (missing["found"], "could not find chapter 4" in missing["answer"]) == (False, True)
    assert "could not find chapter 4" in api.ask(book, f"In chapter 4, {books.question(2)}")["notes"][0]


def test_the_router_works_on_the_scope_that_the_question_names(api, book):
    answer = api.ask(book, f"In chapter 2, {books.question(9)}", path="whole_book")
    assert answer["scope"] == {"first_page": 4, "last_page": 5, "title": "East"}
    assert answer["route"]["scope_tokens"] < book["tokens"] / 5
    follow_up = api.ask(book, "Why?", conversation_id=answer["conversation_id"])
    assert {c["page"] for c in answer["citations"] + follow_up["citations"]} <= {4, 5}
    assert {c["label"] for c in api.ask(book, "What is on page 107?")["citations"]} == {"107"}


def test_sentences_are_tied_to_their_quotes_and_stored_with_them(api, small, script):
    api.services.small.checker.helper.model = Credulous()
    script.says = f"{books.fact(2)} Dragons guard the 77 treasures."
    answer = api.ask(small, books.question(2))
    assert [(s["citations"], s["supported"]) for s in answer["sentences"]] == [([0], True), ([], False)]
    (turn,) = api.json(f"/v1/conversations/{answer['conversation_id']}")["turns"]
    assert all(turn[name] == answer[name] for name in ("sentences", "task", "mode", "scope", "notes"))


def test_a_selection_is_the_evidence_and_its_page_the_scope(api, book, script):
    answer = api.ask(book, "Explain this selection", selection={"text": books.fact(9)[4:-8], "page": 9})
    assert answer["citations"][0]["quote"] == books.fact(9)
    assert {citation["page"] for citation in answer["citations"]} == {9}
    assert (answer["mode"], answer["scope"]["title"]) == ("explain", "Page 109")
    assert books.fact(9) in script.requests[0]


def test_every_mode_has_the_same_prefix_and_its_own_request(api, small, script):
    for mode in ("answer", "explain", "hint"):
        api.ask(small, books.question(2), mode=mode, path="whole_book")
    assert len({prefix for prefix in script.prefixes if prefix.owner == small["id"]}) == 1
    assert len(set(script.requests)) == len(script.requests) >= 3


def test_practice_sets_marks_and_brings_back_what_was_missed(api, book, script, monkeypatch):
    def attempt(exercise, reply):
        return api.post(f"/v1/practice/{exercise['id']}/attempts", json={"reply": reply}).json()

    made = api.post(f"/v1/books/{book['id']}/practice", json={"scope": {"section": 5}, "count": 3})
    missed, known, _ = exercises = made.json()["exercises"]
    assert made.status_code == 201
    assert {(exercise["page"] - 6) // 3 for exercise in exercises} == {0, 1, 2}
    assert [exercise["kind"] for exercise in exercises] == ["cloze"] * 3  # the decoder asked nothing fair

    marking = attempt(missed, "")
    assert marking["verdict"] == "wrong"
    assert missed["prompt"].replace(BLANK, marking["expected"]) == marking["citation"]["quote"]
    assert_verbatim(api, book, [marking["citation"]])
    (admin,) = api.json("/v1/users")
    key = {exercise.id: exercise.expected for exercise in api.services.practice.deck.of(admin["id"])}
    assert attempt(known, f"{key[known['id']].upper()}.")["verdict"] == "right"

    assert api.json("/v1/practice", due=True) == []
    monkeypatch.setattr(practice, "now", lambda: now() + timedelta(hours=1))
    assert [(e["id"], e["misses"]) for e in api.json("/v1/practice", due=True)] == [(missed["id"], 1)]
    assert attempt(missed, marking["expected"])["verdict"] == "right"
    assert api.json("/v1/practice", due=True) == []
    api.delete(f"/v1/books/{book['id']}")
    assert api.json("/v1/practice") == []


def test_practice_is_private_and_refuses_bad_input(api, small):
    route = f"/v1/books/{small['id']}/practice"
    with api.learner("ada") as ada:
        made = ada.post(route, json={"count": 20, "kind": "cloze"}).json()
        assert f"offers {len(made['exercises'])} " in made["notes"][0]
        url = f"/v1/practice/{made['exercises'][0]['id']}"
        assert api.json("/v1/practice") == []
        assert "no exercise" in problem(api.post(f"{url}/attempts", json={"reply": "21"}), 404)
        problem(api.delete(url), 404)
        assert "reply:" in problem(ada.post(f"{url}/attempts", json={"reply": "x" * 1001}), 422)
        assert "count:" in problem(ada.post(route, json={"count": 0}), 422)
        assert "no section" in problem(ada.post(route, json={"scope": {"section": 7}}), 404)
        assert ada.delete(url).status_code == 204
        assert len(ada.json("/v1/practice", book_id=small["id"])) == len(made["exercises"]) - 1
