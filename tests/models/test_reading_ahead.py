"""Work that the engine does before it is asked for, and keeps when it is interrupted."""

import queue

import pytest

from models.engine import saving, step
from models.engine.generation import Finished, SpeculativePrefill
from models.engine.jobs import EncodedPrefix
from models.engine.prefix_cache import Claim
from tests.models.driving import WARMING_STEP, A, B, Reply, ids, warm
from tests.support import PATIENCE_S, eventually

LONG = EncodedPrefix("long", [ids("long", 1000)])
EVIDENCE = ids("evidence", 300)


class Typed:
    def __init__(self, engine, suffix, learner=""):
        self._events = queue.Queue()
        options = {"max_tokens": 1, "temperature": 0, "stop_ids": frozenset(), "learner": learner}
        self.job = SpeculativePrefill(A, [suffix], self._events.put, **options)
        engine.submit(self.job)

    def wait(self):
        while not isinstance(event := self._events.get(timeout=PATIENCE_S), Finished):
            assert not isinstance(event, int | Exception)


@pytest.mark.parametrize("precision", ["auto", "float32"])
@pytest.mark.parametrize("alike", [0, 1, 40, 64, 299])
def test_a_question_goes_on_from_where_it_parts_from_what_was_typed(start, precision, alike):
    engine = start(precision=precision)
    warm(engine, A)
    Typed(engine, [*EVIDENCE[:alike], 1, *ids("unsent", 400)]).wait()
    reply = Reply(engine, A, history=EVIDENCE).wait()
    assert reply.started.cached_tokens == 600 + alike
    assert reply.tokens == Reply(start(precision=precision), A, history=EVIDENCE).wait().tokens


def test_a_conversation_stays_cached_though_it_was_read_ahead(start):
    engine = start()
    Typed(engine, EVIDENCE).wait()
    assert [Reply(engine, A, seed, history=EVIDENCE).wait().started.cached_tokens for seed in (1, 2)] == [
        900
    ] * 2


def test_a_question_goes_first_and_what_was_read_of_an_abandoned_draft_is_kept(start, gate):
    busy = False
    engine = start(others_busy=lambda: busy)
    warm(engine, A)
    gate.hold()
    typed = Typed(engine, EVIDENCE, "ada")
    gate.blocked.wait()
    busy, other = True, Reply(engine, B, learner="bob")
    gate.release()
    other.wait()
    typed.job.cancel()
    reply = Reply(engine, A, history=EVIDENCE, learner="ada").wait()
    assert reply.started.cached_tokens == 600 + WARMING_STEP


def test_a_draft_takes_no_open_books_room_and_gives_up_its_own(start, gate):
    engine = start(budget_tokens=1000)
    warm(engine, B)
    Typed(engine, EVIDENCE).wait()
    assert (engine.progress(B.key).filled_tokens, gate.positions) == (600, 600)

    engine.release("b")
    gate.hold()
    typed = Typed(engine, EVIDENCE)
    gate.blocked.wait()
    reply = Reply(engine, B)
    gate.release()
    assert len(reply.wait().tokens) == 10
    typed.wait()


@pytest.fixture
def interrupted(start, gate, monkeypatch, request):
    """An engine that has stopped after reading 640 of `LONG`'s tokens, in parts of 256."""
    monkeypatch.setattr(saving, "PART_TOKENS", 256)
    monkeypatch.setattr("models.engine.engine._WARMING_PATIENCE_S", PATIENCE_S)
    options = {"disk_bytes": 10**8, "precision": getattr(request, "param", "float32")}
    engine = start(others_busy=lambda: gate.positions >= 640, **options)
    engine.warm(LONG, Claim.DEMAND)
    eventually(lambda: engine.progress(LONG.key).filled_tokens == 640)
    engine.close()
    gate.positions = 0
    return options


@pytest.mark.parametrize("interrupted", ["auto", "float32"], indirect=True)
def test_a_warm_up_goes_on_after_a_restart_and_leaves_one_file(start, interrupted, gate, tmp_path):
    engine = start(**interrupted)
    warm(engine, LONG)
    assert gate.positions == 1000 - 512
    engine.disk.flush()
    assert (len(list((tmp_path / "kv").iterdir())), engine.progress(LONG.key).saved) == (1, True)
    assert (
        Reply(engine, LONG).wait().tokens
        == Reply(start(precision=interrupted["precision"]), LONG).wait().tokens
    )


def test_a_damaged_part_is_read_again_and_a_question_uses_the_sound_ones(start, interrupted, tmp_path):
    engine = start(**interrupted)
    engine.disk._path(f"{LONG.key} from 256 to 512").write_bytes(b"spoilt")
    reply = Reply(engine, LONG).wait()
    assert (reply.started.cached_tokens, reply.tokens) == (256, Reply(start(), LONG).wait().tokens)


def test_a_pass_takes_fewer_rows_deep_in_a_book(start, gate, monkeypatch):
    monkeypatch.setattr(step, "_SHALLOW_TOKENS", 150)
    engine = start()
    warm(engine, A)
    before = gate.passes
    Reply(engine, A, max_tokens=1, history=EVIDENCE).wait()
    assert gate.passes - before == 320 / (256 / 4)


def test_the_budget_leaves_room_for_attentions_scratch(start):
    engine = start(budget_tokens=1920, precision="auto")
    scratch = engine.runner.scratch_bytes(step.most_rows(engine.runner), engine.ceiling_tokens)
    assert 0 < scratch <= engine.budget_bytes - engine.runner.kv_bytes(engine.ceiling_tokens)
