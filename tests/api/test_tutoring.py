"""Lists, summaries, modes and practice, with a decoder whose words the test chooses."""

from datetime import timedelta

import pytest

from app.api.routes import practice
from app.db import now
from app.decoders.embedded import EmbeddedDecoder
from app.tutor.methods.guided.prompts import BLANK
from tests import books
from tests.indexes import Figures
from tests.support import problem

CHAPTERS = books.book(
    14,
    first_number=101,
    outline=[("Preface", 1, 1), ("North", 1, 2), ("Coves", 2, 3), ("East", 1, 4), ("South", 1, 6)],
)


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
    return api.add(CHAPTERS)


def assert_verbatim(api, book, citations):
    for citation in citations:
        page = api.json(f"/v1/books/{book['id']}/pages/{citation['page']}")
        assert page["text"][citation["start"] : citation["end"]] == citation["quote"] != ""


def test_the_chapters_are_listed_from_the_outline_and_none_is_invented(api, book, script):
    answer = api.ask(book, "List the chapters")
    assert answer["answer"].splitlines() == [
        "The book has 3 chapters:",
        "",
        "- Chapter 1. North (page 102)",
        "- Chapter 2. East (page 104)",
        "- Chapter 3. South (page 106)",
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
    assert answer["scope"] == {"first_page": 4, "last_page": 5, "title": "Chapter 2. East"}
    assert answer["route"]["scope_tokens"] < book["tokens"] / 5
    follow_up = api.ask(book, "Why?", conversation_id=answer["conversation_id"])
    assert {c["page"] for c in answer["citations"] + follow_up["citations"]} <= {4, 5}
    assert {c["label"] for c in api.ask(book, "What is on page 107?")["citations"]} == {"107"}


def test_a_summary_covers_its_scope_and_passes_on_nothing_that_strays(api, book, script):
    answer = api.ask(book, "Summarise chapter 3", max_tokens=120)
    assert {(citation["page"] - 6) // 3 for citation in answer["citations"]} == {0, 1, 2}
    assert_verbatim(api, book, answer["citations"])
    assert "Dragons" not in answer["answer"]
    assert [sentence["supported"] for sentence in answer["sentences"]] == [True] * 3
    assert answer["usage"]["completion_tokens"] == 3 * 5

    key = api.ask(book, "What is this book about?", temperature=1)["citations"][0]["quote"]
    shortened = f"{key.rpartition(' ')[0]}."
    script.says = f"{shortened} Dragons guard the treasure there."
    whole = api.ask(book, "What is this book about?", max_tokens=200)["answer"]
    assert [line.partition(":**")[0] for line in whole.splitlines() if "**" in line] == [
        f"- **Chapter {n}. {name}" for n, name in enumerate(["North", "East", "South"], start=1)
    ]
    assert shortened in whole
    assert "Dragons" not in whole


def test_only_a_free_summary_may_join_what_the_book_says_apart(api, serve, script, tmp_path):
    script.says = "Ada Thorne destroyed the old pier."
    content = books.pdf(["Ada Thorne finished the harbour wall. A great storm destroyed the old pier."])
    free = serve(paraphrase="free", data_dir=tmp_path / "free")
    close_summary, free_summary = (each.ask(each.add(content), "Summarise it") for each in (api, free))
    assert close_summary["answer"] == close_summary["citations"][0]["quote"]
    assert (free_summary["answer"], len(free_summary["citations"])) == (script.says, 2)


def test_a_summary_is_kept_for_the_next_learner_and_holds_nothing_of_the_first(api, book, script):
    with api.learner("ada") as ada, api.learner("ben") as ben:
        begun = ada.ask(book, f"My locker code is marzipan. {books.question(2)}")["conversation_id"]
        script.requests.clear()
        first = ada.ask(book, "Summarise chapter 3 for marzipan", conversation_id=begun)
        written = len(script.requests)
        second = ben.ask(book, "Give me an overview", scope={"section": 5})
        assert (second["answer"], second["citations"]) == (first["answer"], first["citations"])
        assert len(script.requests) == written > 0
        assert "marzipan" not in "".join(script.requests)
        ben.ask(book, "Summarise chapter 3", mode="explain")
        assert len(script.requests) == 2 * written
    assert api.delete(f"/v1/books/{book['id']}").status_code == 204


def test_sentences_are_tied_to_their_quotes_and_stored_with_them(api, small, script):
    script.says = f"{books.fact(2)} Dragons guard the treasure."
    answer = api.ask(small, books.question(2))
    assert [(s["citations"], s["supported"]) for s in answer["sentences"]] == [([0], True), ([], False)]
    (turn,) = api.json(f"/v1/conversations/{answer['conversation_id']}")["turns"]
    assert all(turn[name] == answer[name] for name in ("sentences", "task", "mode", "scope", "notes"))


def test_a_selection_is_the_evidence_and_its_page_the_scope(api, book, script):
    answer = api.ask(book, "Explain this selection", selection={"text": books.fact(9)[4:-8], "page": 9})
    assert [citation["quote"] for citation in answer["citations"]] == [books.fact(9)]
    assert (answer["mode"], answer["scope"]["title"]) == ("explain", "Page 109")
    assert books.fact(9) in script.requests[0]


def test_every_mode_has_the_same_prefix_and_its_own_request(api, small, script):
    api.services.tutoring.finder.extractor = Figures()
    for mode in ("answer", "explain", "hint"):
        api.ask(small, books.question(2), mode=mode, path="whole_book")
    assert (len(set(script.prefixes)), len(set(script.requests))) == (1, 3)


@pytest.mark.parametrize("extractor", [Figures(), None])
def test_a_hint_withholds_the_answer_even_if_the_decoder_does_not(api, small, script, extractor):
    api.services.tutoring.finder.extractor = extractor
    script.says = "Could it be 22?"
    hint = api.ask(small, books.question(2), mode="hint")
    (citation,) = hint["citations"]
    assert (hint["found"], citation["page"]) == (True, 2)
    assert_verbatim(api, small, [citation])
    assert "22" not in hint["answer"] + citation["quote"] + "".join(script.requests)

    told = api.ask(small, "Just tell me the answer", conversation_id=hint["conversation_id"])
    assert told["citations"][0]["quote"] == books.fact(2)


def test_a_hint_passes_on_a_question_that_keeps_the_secret(api, small, script):
    api.services.tutoring.finder.extractor = Figures()
    script.says = "What number stands beside the island's name? It is 22."
    hint = api.ask(small, books.question(2), mode="hint")["answer"]
    assert hint.startswith("What number stands beside the island's name? Find")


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
    key = {exercise.id: exercise.expected for exercise in api.services.tutoring.practice.deck.of(admin["id"])}
    assert attempt(known, f"It is {key[known['id']].upper()}.")["verdict"] == "right"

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
