"""A reply that was filtered, refused or broken off is never taken for a whole one."""

import asyncio

import openai
import pytest

from app.decoders.skills import Prompter
from app.errors import DeclinedError, DecoderError
from app.marking.marker import Key, mark
from tests import books
from tests.decoders.conftest import ask, book_prefix
from tests.decoders.stand_ins import Anthropic, OpenAi, OpenRouter
from tests.support import ADMIN_TOKEN, problem

BOOK = book_prefix()
MODERATED = {
    "message": "openai/gpt-4o requires moderation on OpenAI. Your input was flagged for violence",
    "metadata": {"reasons": ["violence"], "flagged_input": "the rate limit of my credit balance"},
}


@pytest.mark.parametrize(
    ("kind", "reason", "outcome"),
    [
        (OpenAi, "eos", "stop"),
        (Anthropic, "model_context_window_exceeded", "length"),
        (OpenAi, "content_filter", DeclinedError),
        (OpenAi, "content_filter: PROHIBITED_CONTENT", DeclinedError),
        (OpenAi, "RECITATION", DeclinedError),
        (Anthropic, "refusal", DeclinedError),
        (Anthropic, "pause_turn", DecoderError),
        (OpenAi, "insufficient_system_resource", DecoderError),
    ],
)
def test_a_reply_is_whole_only_if_its_finish_reason_means_so(start, reach, kind, reason, outcome):
    decoder = reach(server := start(kind))
    server.ends_with = reason
    if isinstance(outcome, str):
        assert ask(decoder, BOOK)[1].finish_reason == outcome
    else:
        with pytest.raises(DecoderError) as raised:
            ask(decoder, BOOK)
        assert (raised.type, decoder.alive) == (outcome, True)


def test_a_refusal_in_a_field_of_its_own_is_no_empty_answer(start, reach):
    decoder = reach(server := start(OpenAi))
    choices = [{"delta": {"refusal": "I cannot help."}}, {"delta": {}, "finish_reason": "stop"}]
    server.faults.append((200, [server.line({"choices": [choice]}) for choice in choices]))
    with pytest.raises(DeclinedError):
        ask(decoder, BOOK)


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (403, MODERATED),
        (200, MODERATED | {"code": 403}),
        (403, {"message": "Request blocked: prompt injection patterns detected"}),
        (403, {"message": "No", "metadata": {"error_type": "refusal"}}),
        (403, {"message": "No", "metadata": {"error_type": "content_policy_violation"}}),
        (400, {"message": "The response was filtered", "code": "content_filter"}),
        (200, {"message": "Output blocked by content filtering policy"}),
    ],
)
def test_flagged_words_are_not_blamed_on_the_key_nor_sent_again(start, reach, status, error):
    decoder = reach(server := start(OpenRouter))
    body, asked = {"error": error}, len(server.chats)
    server.faults.append((status, [server.line(body)] if status == 200 else body))
    with pytest.raises(DeclinedError, match=f"for its content: {error['message']}.$"):
        ask(decoder, BOOK)
    assert len(server.chats) == asked + 1


def test_any_other_403_is_passed_on_in_the_servers_words(start, reach):
    decoder = reach(server := start(OpenAi))
    server.faults.append((403, server.error("Country, region, or territory not supported")))
    with pytest.raises(DecoderError, match=r"forbids the request \(403\): Country, region"):
        ask(decoder, BOOK)


def test_an_answer_that_the_provider_will_not_judge_is_left_unmarked(start, reach, monkeypatch):
    monkeypatch.setattr(Prompter, "_passes", lambda *_: asyncio.sleep(0, True))
    prompter = Prompter(reach(server := start(OpenAi, answer=["wrong"])))
    key = Key("Why did the siege end?", "the defenders ran out of food and surrendered")
    assert asyncio.run(mark("They were all put to the sword that night", key, prompter)) == "wrong"
    server.ends_with = "content_filter"
    assert asyncio.run(mark("They were all put to the sword that night", key, prompter)) is None


def test_a_filtered_reply_is_an_error_everywhere_and_nothing_of_it_is_kept(start, bookwarm_on):
    server = start(OpenAi, answer=["The keeper", " was cut."])
    server.ends_with = "content_filter"  # The start, and its measuring, get through it.
    api = bookwarm_on(server)
    book = api.add(books.SMALL)

    assert "it was filtered" in problem(api.try_ask(book, books.question(1)), 422)
    for task in ("question", "summary", "lesson"):
        words = {"question": books.question(1), "summary": "Summarise this book", "lesson": "Teach me"}[task]
        name, last = list(api.events(book, words, task=task, max_tokens=None))[-1]
        assert (name, "unfinished and is not saved" in last["plain"]) == ("error", True), task
    with openai.OpenAI(base_url=f"{api.base_url}/v1", api_key=ADMIN_TOKEN) as client:
        chat = {"model": book["id"], "messages": [{"role": "user", "content": books.question(1)}]}
        with pytest.raises(openai.UnprocessableEntityError, match="it was filtered"):
            client.chat.completions.create(**chat)
        with pytest.raises(openai.APIError, match="it was filtered"):
            list(client.chat.completions.create(**chat, stream=True))

    rows = [(row["outcome"], "it was filtered" in row["error"]) for row in api.records()]
    assert rows == [("error", True)] * 6
    assert "was cut" not in api.stored()
