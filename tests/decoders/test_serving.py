"""A whole Bookwarm in front of a stand-in."""

import base64

import httpx
import pytest
import torch

from app.decoders.protocol import Meter
from app.decoders.remote.dialects import vllm
from app.library.arrays import PagedVectors
from models.hub import locate
from models.refrag.prompt_embedder import PromptEmbedder
from tests import books, tiny_models
from tests.decoders.model import ANSWER
from tests.decoders.stand_ins import Anthropic, LlamaCpp, Ollama, OpenAi, Sglang, Vllm
from tests.library.specimens import ILLUSTRATED
from tests.support import eventually, problem


def stored_vectors(api, book):
    (starts,) = api.services.core.store.source(book["id"]).parent.glob("refrag-*/*.json")
    return torch.tensor(PagedVectors.read(starts.parent, starts.stem).rows)


def among(rows, stored):
    """Which of them are stored vectors, since the skeleton's tokens stand between those."""
    return torch.cdist(rows.float(), stored.float(), p=float("inf")).amin(dim=1) < 1e-5


@pytest.mark.parametrize("kind", [LlamaCpp, Ollama])
def test_a_book_is_answered_warm_with_no_embedded_decoder(start, bookwarm_on, monkeypatch, kind):
    monkeypatch.delattr("app.decoders.embedded.load_runner")
    api = bookwarm_on(start(kind))
    book = api.add(books.MEDIUM)
    api.warm(book)
    answer = api.ask(book, books.question(4))
    assert (answer["answer"], answer["route"]["path"]) == ("".join(ANSWER), "whole_book")
    assert answer["usage"]["cached_tokens"] > 3600
    assert (answer["timings"]["queue_ms"], api.records()[0]["cache_hit"]) == (None, True)
    assert "servers take no embeddings" in api.ask(api.add(books.LARGE), books.question(4))["route"]["reason"]


@pytest.mark.parametrize(
    ("holds", "budget_s", "path"), [(1, 0, "retrieval"), (1, 600, "whole_book"), (100, 0, "whole_book")]
)
def test_a_server_that_keeps_one_prompt_is_sent_no_book_that_it_reads_slowly(
    start, bookwarm_on, holds, budget_s, path
):
    server = start(Ollama, holds=holds)
    api = bookwarm_on(server, first_token_budget_s=budget_s)
    assert api.json("/v1/calibration")["keeps_books"] == (holds > 1)
    book = api.add(books.MEDIUM)
    api.warm(book)
    route = api.ask(book, books.question(4))["route"]
    assert (route["path"], "keeps no book cached" in route["reason"]) == (path, path == "retrieval")
    was_sent = any(books.fact(19) in chat["messages"][0]["content"] for chat in server.chats)
    assert was_sent == (path == "whole_book")
    assert api.ask(book, books.question(4), path="whole_book")["route"]["path"] == "whole_book"


def test_a_tokenizer_counts_for_a_server_that_cannot(start, bookwarm_on, serve, tiny, tmp_path):
    counted = bookwarm_on(start(OpenAi), tokenizer=tiny["model"]).add(books.SMALL)["tokens"]
    assert counted == serve(data_dir=tmp_path / "embedded").add(books.SMALL)["tokens"]


@pytest.mark.parametrize("kind", [LlamaCpp, Ollama], ids=["names its limit", "names none"])
def test_a_refused_question_falls_back_and_the_ceiling_stays_lowered(start, bookwarm_on, kind):
    server = start(kind)
    api = bookwarm_on(server)
    book = api.add(books.MEDIUM)
    api.warm(book)
    server.model.limit = 3000

    events = list(api.events(book, books.question(4)))
    assert [data["path"] for name, data in events if name == "route"] == ["whole_book", "retrieval"]
    answer, record = events[-1][1], api.records()[0]
    assert (answer["answer"], answer["citations"][0]["page"]) == ("".join(ANSWER), 4)
    assert answer["route"]["reason"].startswith("The decoder refused the whole_book prompt as too long")
    assert (record["preferred_path"], record["route"], record["outcome"]) == (
        "whole_book",
        answer["route"],
        "ok",
    )
    assert api.json("/v1/telemetry/summary")["paths"]["retrieval"]["fallbacks"] == 1

    ceiling = api.json("/v1/calibration")["ceiling_tokens"]
    assert ceiling == 3000 if kind is LlamaCpp else 3000 < ceiling < 6000
    assert "fallback" not in api.ask(book, books.question(5))["route"]["reason"]


def test_a_refused_warm_up_lowers_the_ceiling_too(start, bookwarm_on):
    server = start(Vllm)
    api = bookwarm_on(server)
    book = api.add(books.MEDIUM)
    server.model.limit = 3000
    eventually(lambda: api.open(book)["state"] != "warming")
    assert (api.open(book)["path"], api.open(book)["state"]) == ("retrieval", "warm")


def test_a_forced_path_that_is_refused_is_a_conflict(start, bookwarm_on):
    server = start(Vllm)
    api = bookwarm_on(server)
    book = api.add(books.MEDIUM)
    server.model.limit = 3000
    assert "ceiling of 3,000" in problem(api.try_ask(book, books.question(1), path="whole_book"), 409)


def test_a_full_pool_or_a_lost_server_does_not_lower_the_ceiling(start, bookwarm_on):
    server = start(LlamaCpp)
    api = bookwarm_on(server)
    book = api.add(books.MEDIUM)
    server.faults.extend(["busy"] * 4)
    assert "is busy" in problem(api.try_ask(book, books.question(1)), 503)
    server.close()
    assert problem(api.try_ask(book, books.question(1)), 503).startswith("The model server cannot be reached")
    assert api.records()[0]["error"].startswith(server.url), "only admins are told which"
    assert "The model server cannot be reached" in (exported := api.get("/v1/me/export").text)
    assert server.url not in exported
    problem(api.get("/readyz"), 503)
    assert api.json("/v1/calibration")["ceiling_tokens"] == 8192


def test_a_silent_cut_is_told_and_not_repeated(start, bookwarm_on):
    server = start(Vllm)
    api = bookwarm_on(server)
    book = api.add(books.MEDIUM)
    server.model.limit, server.model.cuts_to = 3000, 0.5
    assert "only part of the prompt" in api.ask(book, books.question(1))["notes"][0]
    again = api.ask(book, books.question(1))
    assert (again["route"]["path"], "only part" in str(again["notes"])) == ("retrieval", False)

    api.services.backends.text.keep_current(idle=False)
    assert api.json("/v1/calibration")["ceiling_tokens"] < 1500
    api.services.backends.text.keep_current(idle=True)
    assert api.json("/v1/calibration")["ceiling_tokens"] == pytest.approx(3000, rel=0.01)


def test_a_new_model_is_noticed_measured_and_counted_for(start, bookwarm_on, monkeypatch):
    monkeypatch.setattr("workers.scheduler._DECODER_CHECK_S", 0.1)
    server = start(LlamaCpp, limit=3000)
    api = bookwarm_on(server)
    book = api.add(books.MEDIUM)
    server.model.name, server.model.limit = "larger", 8000
    eventually(lambda: api.json("/v1/calibration")["ceiling_tokens"] == 8000)
    eventually(lambda: api.settled(book["id"])["stages"][1] != book["stages"][1])
    assert api.ask(book, books.question(1))["route"]["path"] == "whole_book"
    assert (api.records()[0]["model"], server.chats[-1]["model"]) == ("larger", "larger")


def test_the_admin_can_route_on_the_usable_ceiling(start, bookwarm_on):
    api = bookwarm_on(start(Vllm, finds_facts_within=3000), route_on="usable")
    book = api.add(books.MEDIUM)
    assert api.open(book)["path"] == "whole_book"
    usable = api.post("/v1/calibration", json={"depth": "full"}).json()["survey"]["usable_tokens"]
    assert api.post("/v1/calibration").json()["survey"]["usable_tokens"] == usable
    route = api.ask(book, books.question(1))["route"]
    assert (route["path"], route["ceiling_tokens"]) == ("retrieval", usable)


def test_slow_reads_raise_the_predicted_wait_and_not_the_ceiling(start, bookwarm_on):
    backend = bookwarm_on(start(Vllm)).services.backends.text
    predicted = backend.predict_wait_s(5000, 0)
    for _ in range(20):
        backend.observe(Meter(prompt_tokens=5000, cached_tokens=0, reading_s=3 * predicted))
    assert (backend.predict_wait_s(5000, 0), backend.ceiling_tokens) == (
        pytest.approx(3 * predicted, 0.01),
        8192,
    )


def test_vllm_is_sent_the_prompt_that_was_trained_on_and_caches_it(start, bookwarm_on, tiny, monkeypatch):
    calls, messages = [], vllm.Vllm.messages
    monkeypatch.setattr(vllm.Vllm, "messages", lambda self, call: calls.append(call) or messages(self, call))
    server = start(Vllm)
    server.takes_embeddings = True
    api = bookwarm_on(server, refrag="always", refrag_weights=tiny["model"])
    book = api.add(books.LARGE)
    api.warm(book)
    answer, stored = api.ask(book, books.question(4)), stored_vectors(api, book)
    assert answer["route"]["path"] == "refrag"
    assert answer["usage"]["cached_tokens"] > len(stored)

    embedder, system = PromptEmbedder(locate(tiny["model"])), calls[-1].prefix.messages[0]
    text, _ = server.chats[-1]["messages"][0]["content"]
    # The server joins them with a line break.
    read = torch.cat([torch.tensor(embedder.parts([text["text"], "\n"])).half(), server.embedded_parts[-1]])
    assert torch.equal(read, torch.tensor(embedder.parts(system.parts)).half())
    assert torch.equal(read[among(read, stored)], stored)


@pytest.mark.parametrize(("architecture", "factor"), [("granite", 1), ("granitemoehybrid", 12)])
def test_sglang_is_sent_vectors_multiplied_only_where_it_would_not_multiply_them(
    start, bookwarm_on, tmp_path, architecture, factor
):
    server, model = start(Sglang), tiny_models.save_decoder(tmp_path / "model", architecture)
    server.radix_cache = False
    api = bookwarm_on(server, refrag="always", refrag_weights=str(model))
    book = api.add(books.LARGE)
    assert api.ask(book, books.question(4))["route"]["path"] == "refrag"
    stored = stored_vectors(api, book)
    assert among(server.embeds / factor, stored).sum() == len(stored)


def test_sglang_takes_vectors_on_a_server_of_its_own(start, bookwarm_on, tiny):
    text, vectors = start(Sglang), start(Sglang, name="other", limit=4000)
    vectors.radix_cache = False
    api = bookwarm_on(text, refrag="always", refrag_url=vectors.url, refrag_weights=tiny["model"])
    book = api.add(books.LARGE)
    answer = api.ask(book, books.question(4))
    assert (answer["answer"], answer["route"]["path"]) == ("".join(ANSWER), "refrag")
    assert (answer["route"]["ceiling_tokens"], api.records()[0]["model"]) == (4000, "other")
    stored = stored_vectors(api, book).float()
    torch.testing.assert_close(vectors.embeds[among(vectors.embeds, stored)], stored, atol=1e-5, rtol=0)

    vectors.model.limit = 1200
    assert api.ask(book, books.question(4))["route"]["path"] == "retrieval"
    assert [api.json("/v1/calibration", path=p)["ceiling_tokens"] for p in ("whole_book", "refrag")] == [
        8192,
        1200,
    ]


@pytest.mark.parametrize(
    ("kind", "named", "cause"),
    [
        (Vllm, False, "BOOKWARM_REFRAG_WEIGHTS"),
        (Vllm, True, "--enable-prompt-embeds"),
        (Sglang, True, "BOOKWARM_REFRAG_URL"),
    ],
)
def test_where_refrag_is_off_the_reason_gives_the_cure(start, bookwarm_on, tiny, kind, named, cause):
    api = bookwarm_on(start(kind), refrag="always", refrag_weights=tiny["model"] if named else None)
    route = api.ask(api.add(books.LARGE), books.question(4))["route"]
    assert route["path"] == "retrieval"
    assert cause in route["reason"]


@pytest.mark.parametrize(
    ("kind", "setting", "sent"),
    [
        (OpenAi, "on", 1),
        (Ollama, "on", 1),
        (Anthropic, "auto", 1),
        (OpenAi, "auto", 0),
        (Anthropic, "off", 0),
    ],
)
def test_a_decoder_that_takes_pictures_is_shown_the_figure_asked_about(
    start, bookwarm_on, kind, setting, sent
):
    server = start(kind)
    api = bookwarm_on(server, llm_pictures=setting)
    book = api.add(ILLUSTRATED)
    address = api.ask(book, "What does figure 2.1 show?")["citations"][0]["picture"]
    picture = base64.b64encode(api.get(address).content).decode()
    assert sum(picture in str(chat["messages"][-1]) for chat in server.chats) == sent
    api.ask(book, books.question(1))
    assert sum(picture in str(chat) for chat in server.chats) == sent


def test_a_paid_api_is_sent_a_book_once_for_opening_and_twice_more_after_a_question(start, bookwarm_on):
    server = start(OpenAi, key="key")
    api = bookwarm_on(server, llm_api_key="key", prewarm="idle")
    warmer, seconds = api.services.warmer, [0]
    api.services.decoder._warmth._clock = lambda: seconds[0]

    def books_sent_in_an_hour(*, page_is_open):
        for _ in range(15):
            seconds[0] += 245
            warmer.warm_new_books()
            warmer.keep_warm()
            if page_is_open:
                api.warm(book)
            eventually(lambda: not any(held.warming for held in warmer.held()))
        return sum(books.island(20) in str(chat) for chat in server.chats)

    book = api.add(books.MEDIUM)
    assert books_sent_in_an_hour(page_is_open=False) == 0
    assert books_sent_in_an_hour(page_is_open=True) == 1
    assert api.ask(book, books.question(4))["route"]["path"] == "whole_book"
    assert books_sent_in_an_hour(page_is_open=True) == 1 + 1 + 2


def test_a_free_summary_does_not_have_each_sentence_counted(start, bookwarm_on):
    server = start(LlamaCpp)
    api = bookwarm_on(server)
    book = api.add(books.pdf([" ".join(map(books.fact, range(n, n + 30))) for n in (0, 30, 60)]))
    api.warm(book)
    server.requests.clear()
    api.ask(book, "Summarise the book", max_tokens=100)
    parts = server.requests.count(server.chat_route)
    assert sum(str(chat["messages"][-1]).count("metres") for chat in server.chats[-parts:]) > 10 * parts
    assert server.requests.count("/tokenize") <= 5 * parts + 3


def test_a_lost_server_keeps_bookwarm_unready_until_it_is_back(start, bookwarm_on, monkeypatch):
    monkeypatch.setattr("app.decoders.remote.endpoint._REST_S", 0)
    server = start(LlamaCpp)
    api = bookwarm_on(server)
    api.warm(book := api.add(books.MEDIUM))
    server.close()
    refusal = api.try_ask(book, books.question(1)).json()
    assert refusal["plain"].startswith("The tutor cannot answer just now")
    problem(api.get("/readyz"), 503)
    restarted = start(LlamaCpp, port=httpx.URL(server.url).port)
    eventually(lambda: api.get("/readyz").is_success)
    eventually(lambda: api.open(book)["state"] == "warm" and restarted.chats)
    assert api.ask(book, books.question(1))["usage"]["cached_tokens"] > 3600
