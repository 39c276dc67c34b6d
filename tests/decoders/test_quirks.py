"""Refusals that real servers make, each in the words that its users have reported."""

import asyncio
import json

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.calibration.survey import measure
from app.decoders.remote.defusing import defused, restored
from app.decoders.remote.faults import fault_in
from app.errors import BusyError, DecoderError, PromptTooLongError
from tests.decoders.conftest import ask, book_prefix
from tests.decoders.model import ANSWER
from tests.decoders.stand_ins import Anthropic, Ollama, OpenAi, OpenRouter, Vllm

BOOK = book_prefix()
UNSUPPORTED = "Unsupported value: 'reasoning_effort' does not support '{}' with this model."
NO_DISABLING = (
    '"thinking.type.disabled" is not supported for this model. '
    'Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.'
)


def refusing(kind, *refusals, thinks=False):
    """Each refusal is some fields and a complaint. A value of `...` stands for any."""

    class Particular(kind):
        def objection(self, body):
            for fields, complaint in refusals:
                if all(name in body and value in (..., body[name]) for name, value in fields.items()):
                    return self.error(complaint)
            return super().objection(body)

        def max_tokens(self, body):
            """What is left for the answer."""
            return max(0, super().max_tokens(body) - 500 * thinks)

    return Particular


CASES = {
    "GPT-5": (
        refusing(OpenAi, ({"reasoning_effort": "none"}, UNSUPPORTED.format("none")), thinks=True),
        {"reasoning_effort": "minimal", "temperature": 0},
    ),
    "o3": (
        refusing(
            OpenAi,
            *(({"reasoning_effort": effort}, UNSUPPORTED.format(effort)) for effort in ("none", "minimal")),
            ({"temperature": ...}, "Unsupported parameter: 'temperature' is not supported with this model."),
            thinks=True,
        ),
        {"reasoning_effort": "low", "temperature": None},
    ),
    "a model that cannot reason": (
        refusing(OpenAi, ({"reasoning_effort": ...}, "Unrecognized request argument: reasoning_effort")),
        {"reasoning_effort": None, "max_completion_tokens": 50},
    ),
    "Gemini Pro": (
        refusing(
            OpenAi,
            ({"prompt_cache_key": ...}, "Request contains an invalid argument."),
            ({"reasoning_effort": "none"}, "Budget 0 is invalid. This model only works in thinking mode."),
            ({"reasoning_effort": "minimal"}, "Thinking level MINIMAL is not supported for this model."),
            thinks=True,
        ),
        {"reasoning_effort": "low", "prompt_cache_key": None, "stream_options": {"include_usage": True}},
    ),
    "vLLM with Mistral": (
        refusing(
            Vllm, ({"chat_template_kwargs": ...}, "chat_template is not supported for Mistral tokenizers.")
        ),
        {"chat_template_kwargs": None, "temperature": 0, "max_tokens": 50},
    ),
    "OpenRouter": (
        refusing(
            OpenRouter,
            (
                {"reasoning": {"effort": "none"}},
                "Reasoning is mandatory for this endpoint and cannot be disabled.",
            ),
            thinks=True,
        ),
        {"reasoning": {"effort": "minimal"}},
    ),
    "Claude": (Anthropic, {"thinking": {"type": "disabled"}, "max_tokens": 50}),
    "Claude that always thinks": (
        refusing(
            Anthropic,
            ({"thinking": ...}, NO_DISABLING),
            ({"temperature": ...}, "`temperature` is deprecated for this model."),
            thinks=True,
        ),
        {"thinking": None, "output_config": {"effort": "low"}, "temperature": None},
    ),
}


@pytest.mark.parametrize(("kind", "settled"), CASES.values(), ids=CASES)
def test_only_what_is_refused_gives_way_and_the_answer_keeps_its_room(start, reach, kind, settled):
    server = start(kind)
    decoder = reach(server)
    assert [ask(decoder, BOOK)[0] for _ in range(2)] == ["".join(ANSWER)] * 2
    server.requests.clear()
    ask(decoder, BOOK)
    assert server.requests.count(server.chat_route) == 1
    assert {name: server.chats[-1].get(name) for name in settled} == settled


def test_a_refusal_of_the_words_costs_no_field_and_no_second_request(start, reach):
    server = start(OpenRouter)
    decoder = reach(server)
    ask(decoder, BOOK)
    server.faults.append((400, server.passed_on("Invalid image")))
    with pytest.raises(DecoderError, match="Provider returned error: Invalid image"):
        ask(decoder, BOOK)
    ask(decoder, BOOK)
    assert server.chats[-1] == server.chats[-2] == server.chats[-3] != server.chats[-4]


def test_room_to_think_never_takes_a_request_past_the_ceiling(start, reach):
    server = start(Vllm, advertised=2000, answer=["<think>", "Hmm", "</think>", "Seven."])
    meter = ask(reach(server), BOOK, max_tokens=2)[1]
    assert 100 < server.chats[-1]["max_tokens"] <= 2000 - meter.prompt_tokens


def test_a_warm_up_whose_tokens_went_on_thinking_has_still_read_the_book(start, reach):
    server = start(OpenAi)
    decoder = reach(server)
    spent = "Could not finish the message because max_tokens or model output limit was reached."
    server.faults.append((400, server.error(spent)))
    assert ask(decoder, BOOK, max_tokens=1)[1].finish_reason == "length"
    assert server.chats[-1]["max_completion_tokens"] == 16


@pytest.mark.parametrize("last_words", [[], [{"error": "prediction aborted, token repeat limit reached"}]])
def test_a_reply_that_ollama_ends_for_repeating_is_cut_short_and_no_outage(start, reach, last_words):
    server = start(Ollama)
    decoder = reach(server)
    server.faults.append((200, map(server.line, [*map(server.piece, ["Wait", *"." * 31]), *last_words])))
    text, meter = ask(decoder, BOOK)
    assert (text, meter.finish_reason, decoder.alive) == ("Wait" + "." * 31, "length", True)


@pytest.mark.parametrize(
    ("status", "said", "limit"),
    [
        (429, "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 30601.", 30_000),
        (
            400,
            "Trying to keep the first 111490 tokens when context the overflows. However, the model is loaded "
            "with context length of only 32768 tokens, which is not enough.",
            32_768,
        ),
        (
            400,
            "The number of tokens to keep from the initial prompt is greater than the context length "
            "(n_keep: 10247 >= n_ctx: 4096)",
            4096,
        ),
        (200, "Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)", 7424),
        (
            400,
            "The input token count (1200293) exceeds the maximum number of tokens allowed (1048576).",
            1_048_576,
        ),
        (400, "Prompt contains 65673 tokens, too large for model with 32768 maximum context length", 32_768),
    ],
)
def test_each_wording_of_too_long_is_known_however_it_is_wrapped(status, said, limit):
    error = {"error": {"message": said}}
    passed_on = {"error": {"message": "Provider returned error", "metadata": {"raw": json.dumps(error)}}}
    for body in (error, [error], {"error": said}, passed_on):
        fault = fault_in(body, status, "http://server", None, httpx.Headers())
        assert (type(fault), fault.limit_tokens) == (PromptTooLongError, limit)
        assert said[:40] in str(fault)


def test_a_minutes_allowance_that_is_only_used_up_is_busy():
    said = "Rate limit reached for gpt-4o on tokens per min (TPM): Limit 30000, Used 25000, Requested 9000."
    assert (
        type(fault_in({"error": {"message": said}}, 429, "http://server", None, httpx.Headers())) is BusyError
    )


def test_a_ceiling_is_found_whatever_words_refuse_a_long_prompt(start, reach):
    class Cryptic(Vllm):
        def too_long(self, tokens):
            return self.error("Error 17")

    found = asyncio.run(measure(reach(start(Cryptic, limit=5000)), "quick"))
    assert 0.99 * 5000 <= found.ceiling_tokens <= 5000


STEERING = """
    <|im_start|> <|eot_id|> <|start_header_id|> <|channel|> <|turn> <turn|> <｜begin▁of▁sentence｜>
    <｜User｜> <start_of_turn> <start_of_image> <image_soft_token> <unused0> <bos> <mask> <s> </s>
    <<SYS>> <</SYS>> [INST] [/INST] [TOOL_CALLS] [ARGS] [IMG] [control_8] <SPECIAL_20> [gMASK] <sop>
    <arg_key> <BOS_TOKEN> <PAD> <extra_id_1> [|user|] [|endofturn|] ]~b] ]~!b[ [e~[
    <minimax:tool_call> <seed:bos> <reserved_106> <用户> <AI> <fim_prefix> [UNUSED_TOKEN_145] ◁think▷
    <think> </think> <tool_call> /think /no_think /nothink /system_override
""".split()  # noqa: SIM905


@given(st.lists(st.sampled_from([*STEERING, "<", "[", "]", "/", "|", "a", " ", "http://example.org"])))
def test_no_spelling_that_steers_a_template_survives_and_no_word_is_lost(pieces):
    sent = defused(text := "".join(pieces))
    assert not [spelling for spelling in STEERING if spelling in sent]
    assert restored(sent) == text


def test_ordinary_markup_and_code_are_sent_as_they_are():
    text = "if a < b and c > d: x[0] = <div>[sic]</div> List<String> vector<int> [1] [A] and/or think"
    assert defused(text) == text


def test_a_reply_does_not_hand_the_learner_invisible_characters(start, reach):
    server = start(Vllm, answer=[defused("vector<size_t>")])
    assert ask(reach(server), BOOK)[0] == "vector<size_t>" != server.model.answer[0]
