import queue
import random
from contextlib import ExitStack

import pytest
import torch

from models.engine.engine import Engine
from models.engine.jobs import EncodedPrefix, Finished, Generation
from models.engine.runner import Runner
from models.errors import EngineBusyError, ModelError
from models.hub import locate
from tests.support import PATIENCE_S, eventually
from tests.tiny_models import WINDOW


def ids(seed, count):
    return random.Random(seed).choices(range(3, 250), k=count)


A, B, C = (EncodedPrefix(key, [ids(key, 600)], spare_tokens=100) for key in "abc")


@pytest.fixture
def start(tiny):
    runner = Runner.load(locate(tiny["model"]), torch.device("cpu"), torch.float32)
    with ExitStack() as stack:

        def start(budget_tokens=100_000, **options):
            engine = Engine(runner, runner.kv_bytes(budget_tokens), **options)
            stack.callback(engine.close)
            return engine

        yield start


class Reply:
    def __init__(self, engine, prefix, seed=0, max_tokens=10, stop_ids=()):
        self._events = queue.Queue()
        options = {"max_tokens": max_tokens, "temperature": 0, "stop_ids": frozenset(stop_ids)}
        self.job = Generation(prefix, [ids(seed, 20)], self._events.put, **options)
        engine.submit(self.job)

    def next(self):
        event = self._events.get(timeout=PATIENCE_S)
        if isinstance(event, Exception):
            raise event
        return event

    def wait(self):
        self.started, self.tokens = self.next(), []
        while not isinstance(event := self.next(), Finished):
            self.tokens.append(event)
        self.reason = event.reason
        return self


def warm(engine, prefix, evict=True):
    engine.warm(prefix, evict=evict)
    eventually(lambda: not engine.progress(prefix.key).warming)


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
        engine.warm(A, evict=True)
    replies = [Reply(engine, A, max_tokens=1) for _ in range(3)]
    gate.release()
    for reply in replies:
        reply.wait()
    assert gate.positions == 600 + 3 * 20


def test_a_question_overtakes_a_warm_up(start, gate):
    busy = False
    engine = start(others_busy=lambda: busy)
    gate.hold()
    engine.warm(A, evict=True)
    gate.blocked.wait()
    busy, reply = True, Reply(engine, B)
    gate.release()
    reply.wait()
    assert filled(engine)[0] == engine.runner.step_tokens
    busy = False
    eventually(lambda: filled(engine)[0] == 600)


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
    warm(engine, C, evict=False)
    assert filled(engine) == [600, 600, 0]
    warm(engine, C)
    assert filled(engine) == [0, 600, 600]


def test_replies_queue_for_memory_and_a_warm_up_gives_way(start, gate):
    engine = start(budget_tokens=1400)
    gate.hold()
    engine.warm(C, evict=True)
    gate.blocked.wait()
    replies = [Reply(engine, prefix) for prefix in (A, B, A, B)]
    gate.release()
    assert [len(reply.wait().tokens) for reply in replies] == [10] * 4
    eventually(lambda: filled(engine)[2] == 600)


def test_forgetting_stops_a_warm_up(start, gate):
    engine = start()
    gate.hold()
    engine.warm(A, evict=True)
    gate.blocked.wait()
    engine.forget(lambda key: key == "a")
    gate.release()
    eventually(lambda: engine.used_bytes == 0)
    assert gate.positions == engine.runner.step_tokens


def test_a_failure_is_reported_and_the_engine_goes_on(start, gate):
    engine = start()
    gate.error = RuntimeError("out of memory")
    warm(engine, A)
    assert engine.take_failure("a") is gate.error
    assert engine.take_failure("a") is None
    with pytest.raises(RuntimeError, match="out of memory"):
        Reply(engine, A).wait()
    gate.error = None
    assert Reply(engine, A).wait().tokens == Reply(start(), A).wait().tokens


def test_a_full_queue_refuses(start, gate):
    engine = start()
    gate.hold()
    with pytest.raises(EngineBusyError):
        [Reply(engine, A, max_tokens=1) for _ in range(100)]


@pytest.mark.parametrize(("budget_tokens", "ceiling"), [(100_000, WINDOW), (1500, 750)])
def test_the_ceiling_is_the_window_or_what_memory_allows(start, budget_tokens, ceiling):
    engine = start(budget_tokens)
    assert engine.ceiling_tokens == ceiling
    assert Reply(engine, A, max_tokens=ceiling - 620).wait().reason == "length"
    with pytest.raises(ModelError, match="do not fit"):
        Reply(engine, A, max_tokens=ceiling - 619)
