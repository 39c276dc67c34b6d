"""What a real llama.cpp makes of templates that print today's date before the book."""

import httpx
import pytest

from models.messages import TEMPLATE_DATE
from tests.decoders.conftest import ask, book_prefix
from tests.decoders.live import LlamaServer

pytestmark = [pytest.mark.llama_server, pytest.mark.real_models]

TURNS = "{% for m in messages[1:] %}<|im_start|>{{ m.role }} {{ m.content }}<|im_end|>{% endfor %}"
LIKE_LLAMA = (
    "{% if date_string is not defined %}{% set date_string = strftime_now('%d %b %Y') %}{% endif %}"
    "Today Date: {{ date_string }}\n{{ messages[0].content }}"
)
LIKE_SMOLLM3 = (
    "{% set system = messages[0].content.replace('/no_think', '') %}"
    "{% if '/system_override' not in system %}Today Date: {{ strftime_now('%d %B %Y') }}\n{% endif %}"
    "{{ system.replace('/system_override', '') }}"
)


@pytest.mark.parametrize(
    ("opening", "shown"),
    [
        (LIKE_LLAMA, f"Today Date: {TEMPLATE_DATE}\nbook "),
        (LIKE_SMOLLM3, f"Today Date: {TEMPLATE_DATE}\nReasoning Mode: /no_think\n"),
    ],
    ids=["Llama 3", "SmolLM3"],
)
def test_the_prompt_does_not_change_at_midnight(start, reach, weights, monkeypatch, opening, shown):
    server = start(LlamaServer, weights=weights, variables={"LLAMA_ARG_CHAT_TEMPLATE": opening + TURNS})
    decoder, sent, build = reach(server), [], httpx.AsyncClient.build_request
    monkeypatch.setattr(
        httpx.AsyncClient, "build_request", lambda *a, **k: sent.append(k["content"]) or build(*a, **k)
    )
    ask(decoder, book_prefix(pages=1), max_tokens=1)
    prompt = httpx.post(f"{server.root}/apply-template", content=sent[-1], trust_env=False).json()["prompt"]
    assert shown in prompt
    assert (prompt.count("Today Date"), "override" in prompt) == (1, False)
