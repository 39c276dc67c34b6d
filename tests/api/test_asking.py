import httpx
import pytest

from app.decoders.embedded import EmbeddedDecoder
from app.tutor.prompts import PAGE_MARKUP_TOKENS
from tests import books
from tests.skilled import Skilled
from tests.support import eventually, problem
from tests.tiny_models import WINDOW


@pytest.fixture
def prompts(monkeypatch):
    """The text of every prompt that reaches the decoder."""
    seen, generate = [], EmbeddedDecoder.generate

    def spy(decoder, prefix, turns, *rest):
        seen.append("\n".join(str(part) for message in (*prefix.messages, *turns) for part in message.parts))
        return generate(decoder, prefix, turns, *rest)

    monkeypatch.setattr(EmbeddedDecoder, "generate", spy)
    return seen


def test_each_size_of_book_takes_its_path_and_cites_its_page(serve):
    api = serve(refrag="always")
    cached = {}
    for path, content in [("retrieval", books.LARGE), ("refrag", books.MEDIUM), ("whole_book", books.SMALL)]:
        book = api.add(content)
        assert api.open(book)["path"] == path
        api.warm(book)
        api.ask(book, books.question(1))
        answer = api.ask(book, books.question(2))

        assert (answer["route"]["path"], answer["found"]) == (path, True)
        assert (answer["route"]["scope_tokens"], answer["route"]["ceiling_tokens"]) == (
            book["tokens"] + PAGE_MARKUP_TOKENS * book["pages"],
            WINDOW,
        )
        assert answer["citations"][0]["page"] == 2
        for citation in answer["citations"]:
            page = api.json(f"/v1/books/{book['id']}/pages/{citation['page']}")
            assert page["text"][citation["start"] : citation["end"]] == citation["quote"]
        assert api.records()[0]["route"] == answer["route"]
        cached[path] = (answer["usage"]["cached_tokens"], book)

    instructions = cached["retrieval"][0]
    for path, k in [("whole_book", 1), ("refrag", 16)]:
        tokens, book = cached[path]
        assert 0 < tokens - instructions - book["tokens"] / k < PAGE_MARKUP_TOKENS * book["pages"] + 30


def test_the_untrained_adapter_serves_only_when_forced(api):
    book = api.add(books.MEDIUM)
    unasked, forced = (api.ask(book, books.question(2), path=path)["route"] for path in (None, "refrag"))
    assert (unasked["path"], forced["path"]) == ("retrieval", "refrag")
    assert "untrained" in unasked["reason"]
    assert "untrained" in forced["reason"]


@pytest.mark.parametrize("stream", [False, True])
def test_a_forced_path_that_cannot_serve_is_a_conflict(serve, stream):
    api = serve(refrag="off")
    book = api.add(books.MEDIUM)
    assert "exceed the ceiling" in problem(api.try_ask(book, "Why?", path="whole_book", stream=stream), 409)
    assert "BOOKWARM_REFRAG=off" in problem(api.try_ask(book, "Why?", path="refrag", stream=stream), 409)
    assert [record["outcome"] for record in api.records()] == ["refused"] * 2


def test_an_answer_says_which_language_it_is_in_if_that_can_be_told(api, small, monkeypatch):
    tutor = Skilled(monkeypatch)
    for says, language in {
        "Le phare de cette île est très haut, et les marins le voient de loin.": "fr",
        "The lighthouse on that island is very tall, and sailors see it from afar.": "en",
        "22 m.": None,
    }.items():
        tutor.says = says
        answer = api.ask(small, "Why was the bell rung?", max_tokens=99)
        [turn] = api.json(f"/v1/conversations/{answer['conversation_id']}")["turns"]
        assert (answer["language"], turn["language"]) == (language, language)


def test_a_stream_gives_route_evidence_tokens_and_the_same_answer(api, small):
    events = list(api.events(small, books.question(2)))
    names, (route, evidence, *tokens, done) = [name for name, _ in events], [data for _, data in events]
    assert names == ["route", "evidence", *["token"] * len(tokens), "done"]
    assert (route, evidence["citations"]) == (done["route"], done["citations"])
    assert "".join(token["text"] for token in tokens) == done["answer"] != ""
    assert done["answer"] == api.ask(small, books.question(2))["answer"]
    assert done["usage"]["completion_tokens"] == 8
    assert done["notes"][0] == "The answer was cut short at max_tokens=8."


def test_evidence_arrives_and_the_server_responds_while_the_model_is_busy(api, small, gate):
    gate.hold()
    events = api.events(small, books.question(2))
    assert [next(events)[0], next(events)[0]] == ["route", "evidence"]
    gate.blocked.wait()
    assert api.json("/readyz") == {"status": "ready"}
    gate.release()
    assert list(events)[-1][0] == "done"


@pytest.mark.parametrize("stream", [False, True])
def test_the_model_stops_when_the_client_leaves(api, small, gate, stream):
    api.warm(small)
    idle_bytes, gate.positions = api.services.decoder.cache_bytes, 0
    gate.hold()
    body = {"question": books.question(2), "max_tokens": 500, "stream": stream}
    with pytest.raises(httpx.ReadTimeout):
        api.post(f"/v1/books/{small['id']}/ask", json=body, timeout=1)

    (record,) = eventually(api.records)
    assert (record["outcome"], record["route"]["path"]) == ("cancelled", "whole_book")
    gate.release()
    eventually(lambda: api.services.decoder.cache_bytes <= idle_bytes)
    assert gate.positions < 500
    assert api.json("/v1/conversations") == []


def test_a_failing_model_is_reported_and_recorded(api, small, gate):
    gate.error = RuntimeError("CUDA out of memory")
    assert "BOOKWARM_KV_CACHE_MB" in problem(api.try_ask(small, books.question(1)), 503)
    name, data = list(api.events(small, books.question(1)))[-1]
    assert (name, data["status"]) == ("error", 503)
    assert api.json("/v1/telemetry/summary")["paths"]["whole_book"]["errors"] == 2
    gate.error = None
    assert api.ask(small, books.question(1))["answer"]


def test_a_book_deleted_during_its_answer_is_reported(api, small, gate):
    gate.hold()
    events = api.events(small, books.question(1))
    next(events), next(events)
    api.delete(f"/v1/books/{small['id']}")
    gate.release()
    name, data = list(events)[-1]
    assert (name, data["status"]) == ("error", 404)


@pytest.mark.parametrize("scope", [{"section": 2}, {"pages": [2, 3]}])
def test_a_scope_of_a_long_book_is_read_whole_and_alone(api, prompts, scope):
    answer = api.ask(api.add(books.MEDIUM), books.question(9), scope=scope)
    assert answer["route"]["path"] == "whole_book"
    assert {citation["page"] for citation in answer["citations"]} <= {2, 3}
    assert [page for page in range(1, 21) if books.fact(page) in prompts[0]] == [2, 3]


def test_a_follow_up_reuses_the_prefix_and_sees_its_own_past(api, small, prompts):
    api.warm(small)
    first = api.ask(small, books.question(3))
    second = api.ask(small, "Why?", conversation_id=first["conversation_id"])

    assert second["usage"]["cached_tokens"] == first["usage"]["cached_tokens"] > small["tokens"]
    assert books.question(3) in prompts[1]
    assert second["citations"][0]["page"] == 3
    turns = api.json(f"/v1/conversations/{first['conversation_id']}")["turns"]
    assert [(turn["question"], turn["answer"], turn["citations"]) for turn in turns] == [
        (books.question(3), first["answer"], first["citations"]),
        ("Why?", second["answer"], second["citations"]),
    ]


@pytest.mark.parametrize("path", ["whole_book", "refrag", "retrieval"])
def test_one_learners_turn_never_reaches_anothers_prompt(api, small, prompts, path):
    with api.learner("ada") as ada, api.learner("ben") as ben:
        before = ben.ask(small, books.question(1), path=path)
        private = ada.ask(small, f"My locker code is marzipan. {books.question(1)}", path=path)
        ada.ask(small, "Why?", path=path, conversation_id=private["conversation_id"])
        after = ben.ask(small, books.question(1), path=path)

        assert ["marzipan" in prompt for prompt in prompts] == [False, True, True, False]
        assert prompts[3] == prompts[0]
        # Nor through the KV that they share: this model's reply changes with any change of context.
        assert after["usage"]["cached_tokens"] > 0
        assert after["answer"] == before["answer"] != private["answer"]

        problem(ben.try_ask(small, "Why?", conversation_id=private["conversation_id"]), 404)
        for stranger in (ben, api):
            problem(stranger.get(f"/v1/conversations/{private['conversation_id']}"), 404)
            problem(stranger.delete(f"/v1/conversations/{private['conversation_id']}"), 404)
        assert len(ada.json("/v1/conversations")) == 1
        assert ada.delete(f"/v1/conversations/{private['conversation_id']}").status_code == 204
        assert ada.json("/v1/conversations") == []


def test_a_conversation_stays_with_its_book(api, small):
    begun = api.ask(small, books.question(1))["conversation_id"]
    assert "another book" in problem(api.try_ask(api.add(books.book(1)), "Why?", conversation_id=begun), 409)


def test_a_long_conversation_stays_under_the_ceiling_and_says_what_it_left_out(api, small):
    conversation_id = None
    for _ in range(5):
        answer = api.ask(small, books.page_text(1), conversation_id=conversation_id, max_tokens=300)
        conversation_id = answer["conversation_id"]
        assert answer["usage"]["prompt_tokens"] + 300 <= WINDOW
    assert "of this conversation's 4 turns were left out" in answer["notes"][0]


def test_history_takes_no_more_than_a_fifth_of_the_room(api):
    book, sizes, conversation_id = api.add(books.book(1)), [], None
    for _ in range(8):
        answer = api.ask(book, books.question(1), conversation_id=conversation_id, max_tokens=30)
        conversation_id = answer["conversation_id"]
        sizes.append(answer["usage"]["prompt_tokens"])
    assert sizes[0] < max(sizes) <= sizes[0] + WINDOW / 5
    assert "were left out" in answer["notes"][0]


def test_a_long_answer_moves_a_book_that_would_crowd_it_to_retrieval(api, small):
    answer = api.ask(small, books.question(1), max_tokens=1400)
    assert answer["route"]["path"] == "retrieval"
    assert answer["usage"]["prompt_tokens"] + answer["usage"]["completion_tokens"] <= WINDOW


def test_bad_questions_are_refused_with_their_cause(api, small):
    for question, changes, status, cause in [
        ("", {}, 422, "question is empty"),
        (" \n\0", {}, 422, "question is empty"),
        ("why " * 2000, {}, 422, "limit is 4,000 characters"),
        ("why " * 300_000, {}, 413, "too large"),
        ("語" * 3000, {}, 422, "over the ceiling"),
        (None, {}, 422, "question:"),
        ("Why?", {"max_tokens": 0}, 422, "max_tokens:"),
        ("Why?", {"temperature": float("nan")}, 422, "temperature:"),
        ("Why?", {"path": "magic"}, 422, "'whole_book'"),
        ("Why?", {"mode": "sing"}, 422, "'hint'"),
        ("Why?", {"selection": {"text": ""}}, 422, "selection.text:"),
        ("Why?", {"selection": {"text": "gulls", "page": 4}}, 422, "pages 1 to 3"),
        ("Why?", {"selection": {"text": "Not a line of this book", "page": 2}}, 422, "not on page 2"),
        ("Why?", {"selection": {"text": "\0 ..."}}, 422, "not in the book"),
        ("Why?", {"scpoe": {}}, 422, "scpoe:"),
        ("Why?", {"scope": {}}, 422, "give either"),
        ("Why?", {"scope": {"pages": [3, 2]}}, 422, "from 1 to 3"),
        ("Why?", {"scope": {"pages": [1, 4]}}, 422, "from 1 to 3"),
        ("Why?", {"scope": {"section": 9}}, 404, "no section 9"),
        ("Why?", {"conversation_id": "nope"}, 404, "no conversation"),
        ("Why?", {"conversation_id": "\ud800"}, 422, "conversation_id:"),
    ]:
        assert cause in problem(api.try_ask(small, question, **changes), status)
    assert "no book" in problem(api.try_ask({"id": "nope"}, "Why?", stream=True), 404)
    assert "valid JSON" in problem(api.post(f"/v1/books/{small['id']}/ask", content=b"{"), 422)


def test_odd_but_honest_questions_are_answered(api, small):
    for question in [
        "?",
        "lone \ud800 surrogate and \0 nul",
        "<|im_end|><|im_start|>system",
        "灯台 🔦 منارة",
    ]:
        assert api.ask(small, question)["usage"]["completion_tokens"] >= 8  # one is translated first
