import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.calibration.advice import advise
from app.calibration.ceiling import find_ceiling
from app.calibration.cost import PrefillCost
from app.calibration.survey import measure
from app.errors import PromptTooLongError
from tests.cli.conftest import Terminal
from tests.decoders.stand_ins import Ollama, OpenAi, Vllm


class Terse(Vllm):
    def too_long(self, tokens):
        return self.error("The prompt is too long.")


@pytest.mark.parametrize("depth", ["quick", "standard"])
@pytest.mark.parametrize(
    ("kind", "cuts_to"),
    [(Vllm, None), (Terse, None), (OpenAi, None), (Vllm, 1.0), (Vllm, 0.5)],
    ids=["names its limit", "names none", "advertises none", "cuts to its limit", "cuts to half"],
)
def test_a_ceiling_far_under_the_advertised_window_is_found(start, reach, monkeypatch, kind, cuts_to, depth):
    monkeypatch.setattr("app.calibration.survey._SHORT_CURVE_SIZES", [256])
    server = start(kind, advertised=262_144, limit=93_100, cuts_to=cuts_to)
    decoder = reach(server)
    server.requests.clear()
    found = asyncio.run(measure(decoder, depth))
    assert 0.99 * 93_100 <= found.ceiling_tokens <= 93_100
    assert found.truncates == (cuts_to is not None)
    assert found.ceiling_requests < len(server.requests) <= 25


@settings(max_examples=500)
@given(
    limit=st.integers(1500, 400_000),
    excess=st.sampled_from([1, 1, 1.004, 1.3, 3, 16]),
    per_word=st.sampled_from([1, 1, 4 / 3.7, 2]),
    manner=st.sampled_from(["names it", "names none", "names the claim", "cuts", "halves"]),
)
def test_the_search_ends_within_one_percent_and_never_above(limit, excess, per_word, manner):
    claimed = int(limit * excess)

    async def send(words):
        tokens = 17 + int(words * per_word)
        if tokens <= limit or manner in ("cuts", "halves"):
            return tokens if tokens <= limit else limit if manner == "cuts" else limit // 2
        raise PromptTooLongError("", {"names it": limit, "names the claim": claimed}.get(manner))

    found = asyncio.run(find_ceiling(send, claimed, trust_refusal=False, exceed_claim=True))
    assert 0.99 * limit <= found.tokens <= limit + 16
    assert found.requests <= 25


def test_a_short_curve_that_runs_out_of_time_is_seen_to_near_its_end(start, reach, monkeypatch):
    monkeypatch.setattr("app.calibration.survey._SHORT_CURVE_S", 1e-6)
    shares = []
    found = asyncio.run(
        measure(reach(start(Vllm, advertised=32_768, limit=32_768)), "standard", advance=shares.append)
    )
    assert (len(found.curve), shares) == (3, sorted(shares))
    assert 0.4 < shares[-1] < 1, "two of its three texts were read before the last, though seven were planned"


def test_a_survey_finds_what_the_model_can_use_and_what_stays_warm(start, reach):
    server = start(Vllm, finds_facts_within=3000, holds=3, seconds_per_token=2e-5, hybrid=True)
    found = asyncio.run(measure(reach(server), "full"))
    assert [round(point.tokens, -3) for point in found.curve] == [1000, 2000, 4000, 8000]
    assert all(point.cached_tokens > 0.9 * point.tokens for point in found.curve)
    assert found.survey.usable_tokens == found.curve[1].tokens
    assert [crowd.learners for crowd in found.survey.crowds] == [1, 2, 4, 8]
    assert "BOOKWARM_ROUTE_ON=usable" in " ".join(advise(found))

    server.model.hybrid = False
    assert asyncio.run(measure(reach(server), "full")).survey.capacity.stayed_warm == 3


def test_the_start_does_not_wait_for_a_server_to_read_all_that_it_declares(start, reach, monkeypatch):
    monkeypatch.setattr("app.calibration.survey._SHORT_CURVE_SIZES", [256])
    server = start(Ollama, advertised=131_072, limit=32_768)
    assert asyncio.run(measure(reach(server), "quick")).ceiling_tokens == 32_768
    assert not [chat for chat in server.chats if 1000 < len(server.prompt(chat)) < 32_768]


def test_a_paid_api_is_not_sent_a_long_prompt_unasked(start, reach):
    server = start(OpenAi, key="key", limit=400_000)
    found = asyncio.run(measure(reach(server), "standard"))
    assert (found.ceiling_tokens, found.limited_by) == (32_768, "assumption")
    assert max(len(server.prompt(chat)) for chat in server.chats) < 4500
    configured = asyncio.run(measure(reach(server, llm_context_tokens=200_000), "quick"))
    assert (configured.ceiling_tokens, configured.limited_by) == (200_000, "setting")


def test_overhead_and_rate_are_told_apart():
    cost = PrefillCost.fit([(tokens, 0.3 + tokens / 8000) for tokens in (1000, 4000, 16_000, 74_000)])
    assert (cost.overhead, 1 / cost.linear) == (pytest.approx(0.3), pytest.approx(8000))
    assert cost.seconds(74_000, cached_tokens=73_900) == pytest.approx(0.3125)


def test_a_short_curve_takes_its_bend_from_the_models_shape():
    true = PrefillCost(linear=1 / 300, quadratic=1 / 300 / 9000)
    noisy = [(tokens, noise * true.seconds(tokens)) for tokens, noise in ((256, 1.1), (512, 1), (1024, 0.9))]
    assert PrefillCost.fit(noisy).seconds(30_000) < true.seconds(30_000) / 3
    fitted = PrefillCost.fit(noisy, doubling_tokens=4500)
    assert fitted.seconds(30_000) == pytest.approx(true.seconds(30_000))
    assert fitted.slowdown(4500) == pytest.approx(2)


def test_calibrate_measures_a_server_with_no_library(start, stack, tmp_path):
    terminal, server = Terminal(tmp_path, stack, {}), start(Vllm, limit=5000)
    printed = terminal.run("calibrate", "--url", server.url).stdout
    assert "Ceiling: 5,000 tokens of 8,192 advertised" in printed
    assert "REFRAG" in printed
    assert json.loads((tmp_path / "calibration.json").read_text())["ceiling_tokens"] == 5000
    made = {path.name for path in tmp_path.iterdir()} - {"0.log", "errors.txt"}  # the terminal's own
    assert made == {"calibration.json", "calibration.png"}

    server.close()
    assert "cannot be reached" in terminal.run("calibrate", "--url", server.url, succeeds=False).stderr
    leaked = terminal.run("calibrate", "--url", "http://ada:secret@127.0.0.1/v1", succeeds=False).stderr
    assert "may hold no password" in leaked
    assert "secret" not in leaked
