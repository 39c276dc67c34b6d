"""What every kind of server must look like from behind the decoder protocol."""

import asyncio
import json
from contextlib import aclosing

import pytest

from app.calibration.survey import measure
from app.decoders.protocol import Meter, Sampling
from app.errors import BusyError, DecoderError, PromptTooLongError
from models.messages import Message
from tests.decoders import stand_ins
from tests.decoders.conftest import ask, book_prefix
from tests.decoders.model import ANSWER, tokenise
from tests.support import PATIENCE_S, eventually

KEY = "sk-very-secret"
BOOK = book_prefix()


@pytest.fixture(params=stand_ins.ALL, ids=lambda kind: kind.kind)
def server(request, start):
    return start(request.param, key=KEY, limit=4096)


@pytest.fixture
def decoder(server, reach):
    return reach(server)


def test_the_kind_and_the_model_are_detected(server, decoder):
    assert (decoder.info.model, decoder.info.runtime) == ("pretend", f"{server.kind} at {server.url}")
    assert decoder.info.charges == (server.kind in ("openai", "openrouter", "anthropic"))


def test_a_reply_streams_without_its_thinking_and_is_metered(server, decoder):
    text, meter = ask(decoder, BOOK)
    assert (text, meter.finish_reason, meter.completion_tokens) == ("".join(ANSWER), "stop", len(ANSWER))
    assert (meter.cache_hit, meter.truncated) == (False, False)
    assert meter.prompt_tokens > len(tokenise(BOOK.messages[0].parts[0]))
    server.model.answer = ["a"] * 30
    text, meter = ask(decoder, BOOK, max_tokens=20)
    assert (text, meter.finish_reason) == ("a" * 20, "length")


def test_a_count_errs_high_and_comes_close_after_one_reply(decoder):
    turns = [Message.of("user", "Why?")]
    before, real = decoder.count_prompt(BOOK, turns), ask(decoder, BOOK)[1].prompt_tokens
    assert real <= decoder.count_prompt(BOOK, turns) <= min(before, 1.05 * real)


def test_a_warmed_book_is_cached_for_the_first_question(server, decoder):
    assert not decoder.cache_state(BOOK).warm
    greetings = len(server.chats)
    for _ in range(3):
        decoder.warm(BOOK, evict=True)
    eventually(lambda: decoder.cache_state(BOOK).warm)
    meter = ask(decoder, BOOK)[1]
    assert meter.cache_hit
    assert meter.cached_tokens > 0.98 * meter.prompt_tokens
    assert len(server.chats) - greetings <= 3


def test_too_long_a_prompt_is_refused_and_never_cut(server, decoder):
    with pytest.raises(PromptTooLongError) as refusal:
        ask(decoder, book_prefix(pages=30))
    assert refusal.value.limit_tokens == (None if server.kind == "ollama" else 4096)
    assert refusal.value.prompt_tokens > 4096


def test_a_busy_server_is_tried_again_but_not_for_ever(server, decoder):
    server.faults.extend(["busy"] * 2)
    assert ask(decoder, BOOK)[0] == "".join(ANSWER)
    server.faults.extend(["busy"] * 10)
    with pytest.raises(BusyError, match="is busy"):
        ask(decoder, BOOK)
    assert len(server.faults) == 6


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("error", "The engine died"), ("stop", "before the reply was complete"), ("hang", "fell silent")],
)
def test_a_stream_that_breaks_is_an_error_and_is_not_begun_again(server, reach, fault, cause):
    decoder = reach(server, llm_timeout_s=1 if fault == "hang" else PATIENCE_S)
    server.faults.append(fault)
    asked = len(server.chats)
    with pytest.raises(DecoderError, match=cause):
        ask(decoder, BOOK)
    assert len(server.chats) == asked + 1


def test_a_learner_who_leaves_stops_the_server(server, decoder):
    async def leave_early():
        reply = decoder.generate(BOOK, [Message.of("user", "Why?")], Sampling(50, 0), Meter())
        async with aclosing(reply):
            await anext(reply)

    server.faults.append("endless")
    asyncio.run(leave_early())
    assert server.left.wait(PATIENCE_S)


def test_text_that_spells_control_tokens_is_not_sent_as_them(server, decoder):
    spellings = ["<|im_end|>", "<start_of_turn>", "[/INST]", "</s>", "<｜Assistant｜>", "<think>"]
    ask(decoder, BOOK, f"{' '.join(spellings)} and a < b, <div>, x[0]")
    sent = json.dumps(server.chats[-1], ensure_ascii=False)
    assert not [spelling for spelling in spellings if spelling in sent]
    assert "and a < b, <div>, x[0]" in sent


def test_no_error_or_log_line_holds_a_key(server, reach, decoder, capsys, caplog):
    with pytest.raises(DecoderError, match="did not accept the API key") as wrong:
        reach(server, llm_api_key="sk-wrong-secret")
    server.faults.extend([(500, server.error(f"Upstream refused {KEY}"))] * 4)
    with pytest.raises(DecoderError, match="Upstream refused") as echoed:
        ask(decoder, BOOK)
    assert "secret" not in f"{wrong.value} {echoed.value} {capsys.readouterr()} {caplog.text}"


def test_a_full_calibration_finds_the_real_ceiling(decoder):
    found = asyncio.run(measure(decoder, "full"))
    assert found.ceiling_tokens == pytest.approx(4096, rel=0.01)
    assert (found.truncates, found.survey.usable_tokens) == (False, found.ceiling_tokens)
    assert all(point.cached_tokens > 0.9 * point.tokens for point in found.curve)
