"""KV that was read in one prompt, used in another."""

import queue
from concurrent.futures import Future
from functools import cache

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM

from models.engine.generation import Finished, Storing
from models.engine.loading import load_runner
from models.engine.runner import Piece, Splice
from models.engine.splicing import Splicing, Stored
from models.hub import locate
from tests import tiny_models
from tests.models.driving import A, B, Reply, ids, warm
from tests.support import PATIENCE_S

OPENING, RUN, QUESTION = ids("opening", 70), ids("run", 200), ids("question", 12)


@pytest.fixture(scope="module", params=["llama", "smollm3"])
def folder(request, tmp_path_factory):
    return str(tiny_models.save_decoder(tmp_path_factory.mktemp("d") / request.param, request.param))


@cache
def runner_of(folder, precision):
    return load_runner(locate(folder), torch.device("cpu"), precision)


def behind_the_opening(runner):
    shared = runner.start(len(OPENING))
    runner.run([Piece(shared, [OPENING])])
    return runner.fork(shared, 400)


@pytest.mark.parametrize(
    ("reader", "answerer"), [("float32", "float32"), ("auto", "auto"), ("half", "auto"), ("auto", "float32")]
)
@pytest.mark.parametrize(("lead_tokens", "cut"), [(90, range(10, 60)), (3, range(130, 200))])
def test_a_spliced_cut_acts_as_if_its_run_had_been_read_there_and_masked(
    folder, reader, answerer, lead_tokens, cut
):
    """Transformers is given the run and the prompt together, with the run's own distances kept."""
    reader, answerer, lead = runner_of(folder, reader), runner_of(folder, answerer), ids("lead", lead_tokens)
    reader.run([Piece(read := behind_the_opening(reader), [RUN])])
    origin, at = len(OPENING) + cut.start, len(OPENING) + lead_tokens
    splice = Splice(at, origin, reader.cut(read, range(origin, origin + len(cut))))

    def answered(*splices):
        prompt = [*lead, *RUN[cut.start : cut.stop], *QUESTION]
        return answerer.run([Piece(behind_the_opening(answerer), [prompt], 1, splices=splices)])[0][0]

    first, moved = OPENING + RUN, at - origin
    second = OPENING + lead + QUESTION
    after = range(at + len(cut), at + len(cut) + len(QUESTION))
    places = [*range(moved, moved + len(first)), *range(at), *after]
    mask = torch.block_diag(*(torch.ones(len(each), len(each)).tril() for each in (first, second))).bool()
    mask[-len(QUESTION) :, origin : origin + len(cut)] = True
    with torch.inference_mode():
        model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
        expected = model(
            torch.tensor([first + second]),
            position_ids=torch.tensor([places]),
            attention_mask=mask[None, None],
        ).logits[0, -1]

    unturned = answered(Splice(at, at, splice.records))
    assert (answered(splice) - expected).norm() < (unturned - expected).norm() / 3
    assert (answered(splice) - expected).norm() < (answered() - expected).norm() / 3


def test_a_tree_in_floating_point_is_read_as_each_of_its_paths(folder):
    runner, tokens, parents = runner_of(folder, "float32"), QUESTION[:6], [0, 0, 0, 1, 2, 4]
    (tree,) = runner.run([Piece(state := behind_the_opening(runner), [tokens], 6, parents=parents)])
    runner.keep_path(state, 6, path := [0, 2, 4, 5])
    found = torch.cat([tree[path], *runner.run([Piece(state, [[7]], 1)])])
    straight = Piece(behind_the_opening(runner), [[*(tokens[row] for row in path), 7]], 5)
    torch.testing.assert_close(found, runner.run([straight])[0], atol=5e-4, rtol=5e-4)


def test_the_kernels_are_given_nothing_that_does_not_fit(tiny):
    runner = runner_of(tiny["model"], "auto")
    runner.run([Piece(state := behind_the_opening(runner), [RUN])])
    records = runner.cut(state, range(100, 110))
    for wrong in (Splice(269, 0, records), Splice(275, 0, records), Splice(270, 0, records[:, :1])):
        with pytest.raises(ValueError, match="cannot be spliced"):
            runner.run([Piece(state, [QUESTION], 1, splices=[wrong])])
    with pytest.raises(ValueError, match="parents"):
        runner.run([Piece(state, [[1, 2, 3]], 3, parents=[0, 2, 1])])
    with pytest.raises(ValueError, match="not among"):
        runner.cut(state, range(260, 280))


def test_keys_that_have_a_bias_are_never_stored(tmp_path):
    folder = str(tiny_models.save_decoder(tmp_path / "model", "qwen2"))
    assert [runner_of(folder, precision).record_shape for precision in ("auto", "float32")] == [None, None]


def ready(records):
    (future := Future()).set_result(records)
    return lambda: future


@settings(max_examples=100)
@given(
    st.lists(st.tuples(st.integers(1, 9), st.sampled_from(["fresh", "stored", "lost"]))), st.integers(1, 7)
)
def test_pieces_cover_a_suffix_once_and_read_only_what_is_not_stored(shapes, most):
    kinds = [kind for size, kind in shapes for _ in range(size)] + ["fresh"]
    stored, at = [], 0
    for size, kind in shapes:
        span = range(at, at := at + size)
        if kind != "fresh":
            stored.append(
                Stored(span, 500 + span.start, ready(torch.tensor(span) if kind == "stored" else None))
            )
    splicing, start, spliced = Splicing(stored), 0, []
    splicing.fetch(0, lambda: None)
    while start < len(kinds):
        assert splicing.tokens_from(start) == kinds[start:].count("stored")
        end = min(splicing.reach(start, most), len(kinds))
        assert end - start - kinds[start:end].count("stored") == most or end == len(kinds)
        for splice in splicing.between(start, end, 100):
            assert splice.records.tolist() == [position - 100 for position in splice.positions]
            assert splice.origin == splice.at + 400
            spliced += splice.records.tolist()
        splicing.drop_before(start := end)
    assert spliced == [n for n, kind in enumerate(kinds) if kind == "stored"]


def store(engine, run):
    events = queue.Queue()
    engine.submit(job := Storing(A, run, events.put))
    return job, lambda: events.get(timeout=PATIENCE_S)


def test_stored_tokens_are_counted_as_cached_and_lost_ones_are_read(start, gate):
    engine = start(precision="auto")
    job, ended = store(engine, RUN)
    assert ended() == Finished("stop")
    gate.positions = 0
    parts = [Stored(range(0, 150), 600, ready(job.records[:150])), Stored(range(150, 200), 750, ready(None))]
    spliced = Reply(engine, A, history=RUN, stored=parts, max_tokens=1).wait()
    assert (spliced.started.cached_tokens, spliced.started.spliced_tokens, gate.positions) == (750, 150, 70)
    assert spliced.tokens == Reply(start(precision="auto"), A, history=RUN, max_tokens=1).wait().tokens


def test_a_load_that_fails_is_read_afresh(start):
    (broken := Future()).set_exception(MemoryError())
    stored = [Stored(range(150), 600, lambda: broken)]
    assert (
        Reply(start(), A, history=RUN, stored=stored).wait().tokens
        == Reply(start(), A, history=RUN).wait().tokens
    )


def test_conversations_give_their_memory_up_to_a_run(start):
    engine = start(budget_tokens=900)
    Reply(engine, A, history=ids("turns", 200)).wait()
    assert store(engine, RUN)[1]() == Finished("stop")


def test_storing_stands_still_for_as_long_as_a_question_is_answered(start, gate):
    busy = False
    engine = start(others_busy=lambda: busy)
    warm(engine, A)
    gate.hold()
    job, ended = store(engine, RUN)
    gate.blocked.wait()
    busy, reply = True, Reply(engine, B, max_tokens=300)
    gate.release()
    reply.wait()
    assert job.unread_tokens == len(RUN) - 64
    busy = False
    assert ended() == Finished("stop")


def test_a_reply_is_not_read_again_in_the_next_turn_but_by_another_learner(start):
    engine = start()
    said = Reply(engine, A, max_tokens=41, learner="ada").wait().tokens

    def spliced_for(learner, question):
        history = [*ids(question, 9), *said, *ids("markup", 4)]
        return Reply(engine, A, history=history, learner=learner, max_tokens=1).wait().started.spliced_tokens

    assert (spliced_for("bob", "his"), spliced_for("ada", "hers")) == (0, 40)
