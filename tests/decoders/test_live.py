"""The decoder's contract, against real llama.cpp and Ollama. No test reads the pruned model's answers."""

import asyncio
import math
from contextlib import aclosing

import pytest

from app.decoders.protocol import Meter, Sampling
from app.decoders.skills import Prompter, Skill
from app.errors import DecoderError, PromptTooLongError
from models.messages import Message
from tests import books
from tests.decoders.conftest import ask, book_prefix
from tests.decoders.live import LlamaServer, OllamaServer
from tests.support import eventually

BOOK, WHY = book_prefix(), [Message.of("user", "Why?")]

pytestmark = [
    pytest.mark.llama_server,
    pytest.mark.real_models,
    pytest.mark.parametrize("kind", [LlamaServer, OllamaServer], ids=lambda kind: kind.kind),
]


def measured_ceiling(api):
    found = api.post("/v1/calibration", timeout=None).raise_for_status().json()
    assert (found["advertised_tokens"], found["truncates"]) == (8192, False)
    assert found["ceiling_requests"] > 3
    return found["ceiling_tokens"]


def test_it_is_detected_metered_and_warmed_and_never_cuts_a_prompt(start, reach, weights, kind):
    server = start(kind, weights=weights)
    decoder = reach(server)
    assert (decoder.info.runtime, decoder.info.ceiling_tokens) == (f"{kind.kind} at {server.url}", 4096)

    counted, (text, meter) = decoder.count_prompt(BOOK, WHY), ask(decoder, BOOK, max_tokens=5)
    assert (bool(text), meter.finish_reason, meter.completion_tokens) == (True, "length", 5)
    assert meter.prompt_tokens <= decoder.count_prompt(BOOK, WHY) <= min(counted, 1.05 * meter.prompt_tokens)

    decoder.warm(other := book_prefix("other"), evict=True)
    eventually(lambda: decoder.cache_state(other).warm)
    assert ask(decoder, other, max_tokens=1)[1].cache_hit is not False

    as_token, as_text = (ask(decoder, other, words, 1)[1].prompt_tokens for words in ("a", "<|im_end|>"))
    assert as_text > as_token + 3

    with pytest.raises(PromptTooLongError) as refusal:
        ask(decoder, book_prefix(pages=30))
    assert refusal.value.limit_tokens in (None, 4096)


def test_a_skill_gets_the_chances_of_its_labels(start, reach, weights, kind):
    prompter = Prompter(reach(start(kind, weights=weights)))
    skill = Skill("Go on.", (("one", "yes"),))
    asyncio.run(prompter.chances(skill, "two", ("yes", "no")))
    chances = [math.exp(log_prob) for log_prob in prompter.meters[0].top_log_probs.values()]
    assert (len(chances) > 10, 0 < sum(chances) <= 1) == (True, True)


def test_a_learner_who_leaves_frees_it_and_its_death_in_a_reply_is_an_error(start, reach, weights, kind):
    server = start(kind, weights=weights)
    decoder = reach(server)

    async def after_the_first_piece(act):
        async with aclosing(decoder.generate(BOOK, WHY, Sampling(2000, 1), Meter())) as reply:
            await anext(reply)
            await act(reply)

    async def kill(reply):
        server.close()
        async for _ in reply:
            pass

    asyncio.run(after_the_first_piece(lambda reply: reply.aclose()))
    assert ask(decoder, BOOK, max_tokens=2)[1].completion_tokens == 2
    with pytest.raises(DecoderError):
        asyncio.run(after_the_first_piece(kill))
    assert not decoder.alive


def test_a_context_split_between_slots_is_measured_and_a_book_takes_retrieval(
    start, bookwarm_on, weights, kind
):
    api = bookwarm_on(start(kind, weights=weights, context=2048, slots=2))
    assert measured_ceiling(api) == pytest.approx(2048, rel=0.02)
    answer = api.ask(api.add(books.MEDIUM), books.question(4))
    assert (answer["route"]["path"], answer["usage"]["completion_tokens"] > 0) == ("retrieval", True)


def test_a_large_context_holds_a_book_warm_until_it_is_restarted_smaller(
    start, bookwarm_on, weights, monkeypatch, kind
):
    for name in ("_DECODER_CHECK_S", "_RECONNECT_S"):  # The question must find out for itself.
        monkeypatch.setattr(f"workers.scheduler.{name}", 3600)
    server = start(kind, weights=weights, context=6144)
    api = bookwarm_on(server, first_token_budget_s=600)
    if kind is LlamaServer:  # In Ollama it depends on the version.
        assert api.json("/v1/calibration")["keeps_books"]
    book = api.add(books.book(14))
    eventually(lambda: api.open(book)["state"] == "warm", patience_s=900)
    answer = api.ask(book, books.question(4))
    assert answer["route"]["path"] == "whole_book"
    assert answer["usage"]["prompt_tokens"] > 2500
    if kind is LlamaServer:  # Not every Ollama tells.
        assert answer["usage"]["cached_tokens"] > 0.9 * book["tokens"]

    server.close()
    server.launch(2048)
    answer, record = api.ask(book, books.question(4)), api.records()[0]
    assert (record["preferred_path"], record["route"]["path"]) == ("whole_book", "retrieval")
    assert "refused the whole_book prompt as too long" in record["route"]["reason"]
    api.services.backends.text.keep_current(idle=False)
    assert api.json("/v1/calibration")["ceiling_tokens"] == pytest.approx(2048, rel=0.02)
