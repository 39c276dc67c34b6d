import queue

import pytest
import torch

from models.engine.engine import MAX_RUNNING
from models.engine.generation import Generation
from models.engine.jobs import EncodedPrefix
from models.engine.prefix_cache import Claim
from models.engine.speculation import Speculator
from models.errors import ModelError
from models.threads import briefly_computing, give_way
from tests import tiny_models
from tests.models.driving import WARMING_STEP, A, B, C, Reply, ids, warm
from tests.support import PATIENCE_S, eventually
from tests.tiny_models import WINDOW


def filled(engine):
    return [engine.progress(prefix.key).filled_tokens for prefix in (A, B, C)]


def test_a_warm_prefix_gives_the_same_reply_as_a_cold_one(start):
    engine = start()
    cold, warm = Reply(engine, A).wait(), Reply(engine, A).wait()
    assert (cold.started.cached_tokens, warm.started.cached_tokens) == (0, 600)
    assert cold.tokens == warm.tokens
    assert (len(cold.tokens), cold.reason) == (10, "length")


def test_replies_that_run_together_equal_those_that_run_alone(start, gate):
    alone = [Reply(start(), A, seed).wait().tokens for seed in range(6)]
    engine = start()
    gate.hold()
    together = [Reply(engine, A, seed) for seed in range(6)]
    gate.release()
    assert [reply.wait().tokens for reply in together] == alone
    assert len({tuple(tokens) for tokens in alone}) == 6


def test_a_stop_token_ends_the_reply_unseen(start):
    engine = start()
    free = Reply(engine, A).wait().tokens
    stopped = Reply(engine, A, stop_ids=[free[3]]).wait()
    assert (stopped.tokens, stopped.reason) == (free[: free.index(free[3])], "stop")


def test_a_prefix_is_read_once_however_many_want_it(start, gate):
    engine = start()
    gate.hold()
    for _ in range(5):
        engine.warm(A, Claim.DEMAND)
    replies = [Reply(engine, A, max_tokens=1) for _ in range(3)]
    gate.release()
    for reply in replies:
        reply.wait()
    assert gate.positions == 600 + 3 * 20


def test_a_question_overtakes_a_warm_up(start, gate):
    busy = False
    engine = start(others_busy=lambda: busy)
    gate.hold()
    engine.warm(A, Claim.DEMAND)
    gate.blocked.wait()
    busy, reply = True, Reply(engine, B)
    gate.release()
    reply.wait()
    assert filled(engine)[0] == WARMING_STEP
    busy = False
    eventually(lambda: filled(engine)[0] == 600)


def test_answers_stand_still_between_passes_while_a_small_model_computes(start, gate, monkeypatch):
    waits = queue.Queue()
    monkeypatch.setattr("models.engine.engine.give_way", lambda _: (waits.put(None), give_way(PATIENCE_S)))
    engine = start()
    with briefly_computing():
        reply = Reply(engine, A)
        waits.get(timeout=PATIENCE_S)
        with pytest.raises(queue.Empty):
            waits.get(timeout=0.2)
        assert gate.passes == 1
    assert len(reply.wait().tokens) == 10


def test_a_cancelled_reply_stops_and_frees_its_memory(start, gate):
    engine = start()
    warm(engine, A)
    idle_bytes = engine.used_bytes
    gate.hold()
    reply = Reply(engine, A, max_tokens=1000)
    gate.blocked.wait()
    reply.job.cancel()
    gate.release()
    eventually(lambda: engine.used_bytes == idle_bytes)
    assert gate.positions == 600 + 20


def test_the_budget_evicts_the_oldest_prefix_but_speculation_evicts_nothing(start):
    engine = start(budget_tokens=1500)
    warm(engine, A)
    warm(engine, B)
    warm(engine, C, Claim.UPKEEP)
    assert filled(engine) == [600, 600, 0]
    warm(engine, C)
    assert filled(engine) == [0, 600, 600]


def test_replies_queue_for_memory_and_a_warm_up_gives_way(start, gate):
    engine = start(budget_tokens=640)
    gate.hold()
    engine.warm(C, Claim.DEMAND)
    gate.blocked.wait()
    replies = [Reply(engine, prefix) for prefix in (A, B, A, B)]
    gate.release()
    assert [len(reply.wait().tokens) for reply in replies] == [10] * 4
    eventually(lambda: filled(engine)[2] == 600)


def test_forgetting_stops_a_warm_up(start, gate):
    engine = start()
    gate.hold()
    engine.warm(A, Claim.DEMAND)
    gate.blocked.wait()
    engine.forget("a")
    gate.release()
    eventually(lambda: engine.used_bytes == 0)
    assert gate.positions == WARMING_STEP


def test_a_failure_is_reported_and_the_engine_goes_on(start, gate):
    engine = start()
    gate.error = RuntimeError("out of memory")
    warm(engine, A)
    assert engine.take_failure(A.key) is gate.error
    assert engine.take_failure(A.key) is None
    with pytest.raises(RuntimeError, match="out of memory"):
        Reply(engine, A).wait()
    gate.error = None
    assert Reply(engine, A).wait().tokens == Reply(start(), A).wait().tokens


@pytest.mark.parametrize(("budget_tokens", "ceiling"), [(100_000, WINDOW), (750, 750)])
def test_the_ceiling_is_the_window_or_what_memory_allows(start, budget_tokens, ceiling):
    engine = start(budget_tokens)
    assert engine.ceiling_tokens == ceiling
    assert Reply(engine, A, max_tokens=ceiling - 620).wait().reason == "length"
    with pytest.raises(ModelError, match="do not fit"):
        Reply(engine, A, max_tokens=ceiling - 619)


def test_replies_are_decoded_in_one_batch(start, gate):
    engine = start()
    warm(engine, A)
    gate.hold()
    replies, before = [Reply(engine, A, seed) for seed in range(8)], gate.passes
    gate.release()
    assert [len(reply.wait().tokens) for reply in replies] == [10] * 8
    assert gate.passes - before <= 11


def test_a_short_question_overtakes_a_cold_book_that_is_being_read(start, gate):
    engine, order = start(), []
    warm(engine, A)
    gate.hold()
    options = {"max_tokens": 1, "temperature": 0, "stop_ids": frozenset()}
    for prefix in (EncodedPrefix("long", [ids(0, 1900)]), A):
        engine.submit(Generation(prefix, [[5]], lambda _, owner=prefix.owner: order.append(owner), **options))
    gate.release()
    eventually(lambda: len(order) == 6)
    assert order[0] == "a"


def test_one_learner_with_many_questions_does_not_keep_another_waiting(start, gate):
    engine = start()
    warm(engine, A)
    gate.hold()
    greedy = [Reply(engine, A, n, max_tokens=20 + n, learner="greedy") for n in range(2 * MAX_RUNNING)]
    modest = Reply(engine, A, learner="modest")
    gate.release()
    modest.wait()
    assert all(modest.job._began < reply.wait().job._began for reply in greedy[MAX_RUNNING:])


@pytest.mark.parametrize("temperature", [0, 1])
@pytest.mark.parametrize("precision", ["auto", "float32"])
def test_drafts_save_passes_and_never_change_a_reply(start, gate, monkeypatch, precision, temperature):
    engine = start(precision=precision)
    warm(engine, A)

    def reply_with(guesses):
        """`guesses` gives, for the number of tokens said, pairs of a token and its parent's place."""

        def tree(speculator, most, recycled):
            nodes = [(reply._reply[-1], 0), *guesses(len(reply._reply))][:most]
            return [token for token, _ in nodes], [parent for _, parent in nodes]

        monkeypatch.setattr(Speculator, "tree", tree)
        torch.manual_seed(0)
        gate.hold()
        before, asked = gate.passes, Reply(engine, A, max_tokens=30, temperature=temperature)
        reply = asked.job
        gate.release()
        return asked.wait().tokens, gate.passes - before

    engine.runner.free_rows = 8
    plain, passes = reply_with(lambda said: [])
    assert passes == 30
    assert reply_with(lambda said: [(0, 0), (1, 0), (0, 1)]) == (plain, 30)
    right = [*plain, 0]
    assert reply_with(lambda n: [(0, 0), (right[n], 0), (0, 2), (right[n + 1], 2), (0, 1)]) == (plain, 12)


@pytest.mark.parametrize("precision", ["auto", "float32"])
def test_a_conversation_is_read_only_from_where_it_had_got_to(start, precision):
    engine, turns = start(precision=precision), ids("turns", 150)
    warm(engine, A)
    cached = [Reply(engine, A, history=turns[:n]).wait().started.cached_tokens for n in (0, 50, 100)]
    last = Reply(engine, A, history=turns).wait()
    assert [*cached, last.started.cached_tokens] == [600, 600, 650, 700]
    assert last.tokens == Reply(start(precision=precision), A, history=turns).wait().tokens
    assert Reply(engine, A, history=ids("another", 150)).wait().started.cached_tokens == 600
    engine.release("a")
    eventually(lambda: engine.used_bytes == 0)


@pytest.mark.parametrize("architecture", ["llama", "gemma3_text", "qwen3_5_text"])
def test_a_prefix_comes_back_from_disk_after_eviction_and_restart(start, gate, tmp_path, architecture):
    options = {"disk_bytes": 10**8, "model": tiny_models.save_decoder(tmp_path / "model", architecture)}
    engine = start(**options)
    first = Reply(engine, A, max_tokens=1).wait()
    engine.disk.flush()
    engine.release("a")
    for later in (engine, start(**options)):
        gate.positions = 0
        again = Reply(later, A, max_tokens=1).wait()
        assert (again.tokens, again.started.cached_tokens, gate.positions) == (first.tokens, 600, 20)


def test_a_damaged_file_is_computed_again_and_replaced(start, tmp_path):
    engine = start(disk_bytes=10**8)
    first = Reply(engine, A).wait()
    engine.disk.flush()
    (path,) = (tmp_path / "kv").iterdir()
    path.write_bytes(path.read_bytes()[::-1])
    for cached_tokens in (0, 600):
        engine.release("a")
        again = Reply(engine, A).wait()
        assert (again.tokens, again.started.cached_tokens) == (first.tokens, cached_tokens)
        engine.disk.flush()


def test_a_prefix_used_once_is_not_saved(start):
    engine = start(disk_bytes=10**8)
    warm(engine, EncodedPrefix("probe", A.segments, lasting=False))
    engine.disk.flush()
    assert engine.disk.used_bytes == 0
