from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.decoders.remote.warmth import DailyBudget, Warmth
from app.decoders.thinking import ThinkingFilter
from app.errors import BusyError, DecoderError
from tests.decoders.conftest import ask, book_prefix
from tests.decoders.stand_ins import LlamaCpp, OpenAi, Sglang, Vllm
from tests.support import eventually

BOOK = book_prefix()


def warmed(decoder, prefix):
    decoder.warm(prefix, evict=True)
    eventually(lambda: not decoder.cache_state(prefix).warming)
    return decoder.cache_state(prefix).warm


@given(
    st.sampled_from(
        [
            ("<think>So, <b>.</think>\n\nA < B", False, "A < B"),
            (" <think>cut sh", False, ""),
            ("So.</think> A", True, "A"),
            ("No thought", True, "No thought"),
            ("<th is text", False, "<th is text"),
            ("<", False, "<"),
        ]
    ),
    st.sets(st.integers(1, 30)),
)
def test_thinking_is_hidden_however_the_reply_is_cut(case, cuts):
    (text, unmarked, shown), places = case, [0, *sorted(cuts), None]
    thinking = ThinkingFilter(unmarked=unmarked)
    fed = [thinking.feed(text[start:end]) for start, end in pairwise(places)]
    assert "".join(fed) + thinking.rest(complete=True) == shown


def test_a_model_that_only_closes_its_thoughts_is_known_before_any_learner_asks(start, reach):
    decoder = reach(start(Vllm, answer=["Let me", " see.</th", "ink>", "Seven."]))
    assert ask(decoder, BOOK)[0] == ask(decoder, BOOK, max_tokens=2)[0] == "Seven."
    assert ask(decoder, BOOK, max_tokens=1)[0] == ""


def test_a_template_without_smollm3s_switch_is_not_sent_it(start, reach):
    ask(reach(server := start(LlamaCpp)), BOOK)
    assert server.chats[-1]["messages"][0]["content"] == BOOK.messages[0].parts[0]


def test_a_hybrid_model_is_warmed_until_it_resumes_and_again_after_eviction(start, reach):
    server = start(Vllm, hybrid=True)
    decoder = reach(server)
    assert warmed(decoder, BOOK)
    assert ask(decoder, BOOK, "Who?")[1].cache_hit

    server.model.evict()
    assert not ask(decoder, BOOK, "Where?")[1].cache_hit
    eventually(lambda: not decoder.cache_state(BOOK).warming)
    assert ask(decoder, BOOK, "When?")[1].cache_hit


def test_warm_ups_have_a_lower_priority_than_questions(start, reach):
    server = start(Sglang)
    decoder = reach(server)
    warmed(decoder, BOOK)
    ask(decoder, BOOK)
    assert server.chats[-2]["priority"] < server.chats[-1]["priority"]


def test_warm_ups_on_a_paid_api_stop_at_the_budget_and_questions_do_not(start, reach):
    decoder, other = reach(start(OpenAi, key="key"), warm_tokens_per_day=2500), book_prefix("other")
    assert warmed(decoder, BOOK)
    assert not warmed(decoder, other)
    assert "BOOKWARM_WARM_TOKENS_PER_DAY" in decoder.take_warming_error(other)
    ask(decoder, other)
    assert decoder.cache_state(other).warm


def test_the_budget_is_for_any_twenty_four_hours():
    now = [0.0]
    budget, spent = DailyBudget(100, lambda: now[0]), []
    for now[0] in (0, 3600, 23 * 3600, 24 * 3600, 24.5 * 3600):
        spent.append(budget.spend(50))
    assert spent == [True, True, False, True, False]


def test_a_prefix_is_renewed_before_it_lapses_and_less_often_while_it_keeps_being_lost():
    now = [0.0]
    hosted, local = Warmth(300, lambda: now[0]), Warmth(None, lambda: now[0])
    for warmth in (hosted, local):
        warmth.used("book", "a", hit=False)
    states = [(hosted.is_due("book", "a"), hosted.is_warm("book", "a")) for now[0] in (100, 250, 301)]
    assert states == [(False, True), (True, True), (True, False)]
    assert not local.is_warm("book", "another replica")

    assert local.used("book", "a", hit=False)
    assert [local.is_due("book", "a") for now[0] in (301 + 130, 301 + 250)] == [False, True]


def test_retry_after_is_waited_for_or_else_passed_on(start, reach, monkeypatch):
    server, waits = start(Vllm), []
    decoder = reach(server)

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr("app.decoders.remote.pool.asyncio.sleep", sleep)
    server.faults.extend((429, server.error("Slow down"), ("Retry-After", wait)) for wait in ("7", "120"))
    with pytest.raises(BusyError) as busy:
        ask(decoder, BOOK)
    assert (waits, busy.value.retry_after_s) == ([7], 120)


def test_a_book_sticks_to_one_replica_and_only_a_lost_ones_books_move(start, reach):
    servers = [start(Vllm) for _ in range(3)]
    decoder, prefixes = reach(*servers), [book_prefix(f"book{n}") for n in range(24)]

    def homes(decoder):
        return [ask(decoder, prefix)[1].served_by for prefix in prefixes]

    before = homes(decoder)
    assert len(set(before)) > 1
    assert homes(reach(*servers[::-1])) == before

    lost = next(server for server in servers if server.url == before[0])
    lost.close()
    after = homes(decoder)
    assert lost.url not in after
    assert all(new == old for old, new in zip(before, after, strict=True) if old != lost.url)
    assert decoder.alive


def test_a_connection_closed_between_requests_does_not_move_a_book(start, reach):
    servers = [start(LlamaCpp), start(LlamaCpp)]
    decoder = reach(*servers)
    home = ask(decoder, BOOK)[1].served_by
    next(server for server in servers if server.url == home).faults.append((None, None))
    assert ask(decoder, BOOK)[1].served_by == home


def test_a_pool_of_different_models_is_refused(start, reach):
    with pytest.raises(DecoderError, match="different models: one, two"):
        reach(start(Vllm, name="one"), start(Vllm, name="two"))


def test_a_server_that_is_still_loading_is_waited_for(start, reach):
    class Loading(LlamaCpp):
        def respond(self, *request):
            answer = super().respond(*request)
            return (503, self.error("Loading model")) if len(self.requests) == 1 else answer

    assert reach(start(Loading)).info.runtime.startswith("llama.cpp")


def test_a_server_with_several_models_needs_one_named(start, reach):
    class Several(OpenAi):
        def other_route(self, route, body):
            return route == "/v1/models" and (200, {"data": [{"id": "big"}, {"id": "small"}]})

    with pytest.raises(DecoderError, match=r"several models \(big, small\). Name one in BOOKWARM_MODEL"):
        reach(start(Several))
    assert reach(start(Several), model="small").info.model == "small"
