"""A GPU's way of batching attention, run on the CPU."""

from collections import Counter
from functools import cache

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from transformers import AutoModelForCausalLM

from models.engine.fused import attention_kernels, floats, own_attention
from models.engine.fused import runner as fused
from models.engine.fused.arithmetic import Heads, Kv
from models.engine.fused.floats import FloatArithmetic
from models.engine.runner import Piece, Splice
from tests import tiny_models
from tests.models.driving import ids

CPU, META = torch.device("cpu"), torch.device("meta")
TREE = [0, 0, 0, 1, 2, 4]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Its two layers differ in their rotary tables, so that each is stored apart."""
    return tiny_models.save_decoder(tmp_path_factory.mktemp("d") / "model", "smollm3")


def arithmetic(gathers, device=CPU, dtype=torch.float32):
    made = FloatArithmetic(device, dtype)
    made.gathers = gathers
    return made


@cache
def runner_of(folder, gathers, device=CPU):
    return fused.FusedRunner(
        lambda: AutoModelForCausalLM.from_pretrained(folder), arithmetic(gathers, device)
    )


def forks(runner, count):
    runner.run([Piece(shared := runner.start(140), [ids("book", 140)])])
    return [runner.fork(shared, 400) for _ in range(count)]


class Operators(TorchDispatchMode):
    """Notes what is launched, which a view is not."""

    def __init__(self):
        super().__init__()
        self.launched, self.sizes, self.mixed = Counter(), [], []

    def __torch_dispatch__(self, operator, types, arguments=(), options=None):
        result = operator(*arguments, **(options or {}))
        if len({each.device for each in tree_leaves(arguments) if torch.is_tensor(each)}) > 1:
            self.mixed.append(operator)
        if not operator.is_view:
            self.launched[operator] += 1
            self.sizes += [each.nbytes for each in tree_leaves(result) if torch.is_tensor(each)]
        return result


def one_layer(heads, depths, rows, parents=(), device=CPU, runs=1):
    """The operators of one layer's attention."""
    made = arithmetic(True, device)

    def pages(count):
        size = (2, heads.keys, count, made.page_bytes(heads.width))
        return torch.zeros(size, dtype=torch.uint8, device=device)

    shared, batch = pages(64), []
    for depth in depths:
        own = pages(depth + 2 * rows * runs)
        batch += [
            (Kv(own, shared, 64, 64 + depth + 2 * rows * n, parents=parents), rows) for n in range(runs)
        ]
    attend = made.attention(heads, torch.ones(2**16, heads.width, device=device), batch)
    projected = torch.ones(len(batch) * rows, (heads.queries + 2 * heads.keys) * heads.width, device=device)
    attend(0, projected)  # the first call also tries the kernels
    with Operators() as operators:
        attend(1, projected)
    return operators


@pytest.mark.parametrize("parents", [(), TREE])
def test_a_layer_launches_as_many_operators_for_sixteen_sequences_as_for_two(parents):
    few, many = (
        one_layer(Heads(4, 2, 8), range(5, 5 + 9 * n, 9), len(parents) or 1, parents) for n in (2, 16)
    )
    assert many.launched == few.launched


def test_a_layer_launches_as_many_operators_for_twelve_runs_between_splices_as_for_two():
    few, many = (one_layer(Heads(4, 2, 8), [5], 3, runs=runs) for runs in (2, 12))
    assert many.launched == few.launched


@pytest.mark.parametrize(("depths", "rows"), [([4000] * 16, 6), ([30_000, 10, 10], 1), ([30_000], 320)])
def test_no_tensor_outgrows_the_scratch_memory_even_without_a_fused_kernel(depths, rows):
    heads = Heads(16, 4, 128)
    largest = max(one_layer(heads, depths, rows, device=META).sizes)
    assert largest <= FloatArithmetic(META, torch.float32).scratch_bytes(heads, rows, max(depths)) / 2


def piece_of(kind, state, size, records):
    at, tokens = state.kv.tokens, ids(size, size)
    if kind == "tree":
        return Piece(state, [ids(size, 6)], 6, parents=TREE)
    if kind == "spliced":
        splices = [Splice(at + 2, 150, records), Splice(at + 2 + len(records) + size, 150, records)]
        return Piece(state, [ids(size, size + 2 * len(records) + 5)], 2, splices=splices)
    return Piece(state, [tokens], 1, unseen=range(64, 128) if kind == "masked" else range(0))


@settings(max_examples=20, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(["plain", "masked", "tree", "spliced"]), st.integers(1, 70)), max_size=5
    ),
    st.sampled_from([2**16, 2**18, 2**27]),
    st.sampled_from([2**13, 2**25]),
    st.booleans(),
)
def test_gathered_sequences_get_what_each_does_in_place(
    folder, shapes, most_gathered, most_held, has_kernels
):
    def logits(runner):
        source, *states = forks(runner, len(shapes) + 1)
        for state in states:  # a GPU's memory is not cleared
            state.kv.own.view(torch.float32).fill_(torch.nan)
        runner.run([Piece(source, [ids("run", 30)])])
        records, found = runner.cut(source, range(150, 160)), []
        for turn in (shapes, shapes[::-1]):
            pieces = [
                piece_of(kind, state, size, records) for (kind, size), state in zip(turn, states, strict=True)
            ]
            found += runner.run([*pieces, Piece(runner.start(9), [ids("unshared", 9)], 1)])
            for piece in pieces:
                if piece.parents:
                    runner.keep_path(piece.state, 6, [0, 2, 4])
        return torch.cat(found)

    expected = logits(runner_of(folder, False))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(own_attention, "_MOST_GATHERED_BYTES", most_gathered)
        patch.setattr(own_attention, "_MOST_HELD_BYTES", most_held)
        patch.setattr(floats, "_RECODED_NUMBERS", 200)
        if not has_kernels:
            patch.setattr(
                "models.engine.fused.partial_attention.kernel_for",
                lambda *_, **__: attention_kernels.by_products,
            )
        torch.testing.assert_close(logits(runner_of(folder, True)), expected, atol=2e-3, rtol=2e-3)


def test_on_another_device_nothing_is_left_on_the_cpu_and_a_pass_sends_as_often_for_any_batch(
    folder, monkeypatch
):
    monkeypatch.setitem(fused._GPU_FREE_ROWS, "meta", 16)
    monkeypatch.setattr(fused, "wait_for", lambda _: None)
    runner, sent, tensor = runner_of(folder, True, META), [], torch.tensor
    records = torch.zeros(10, *runner.record_shape, dtype=torch.uint8)
    few, many, spliced = forks(runner, 2), forks(runner, 9), forks(runner, 1)[0]
    monkeypatch.setattr(
        torch, "tensor", lambda values, **options: sent.append(values) or tensor(values, **options)
    )

    def sendings(states):
        sent.clear()
        with Operators() as operators:
            runner.run([piece_of("tree", state, 6, records) for state in states])
            for state in states:
                runner.keep_path(state, 6, [0, 2, 4])
        return len(sent) + len(operators.mixed)

    assert sendings(many) == sendings(few)
    with Operators() as operators:
        (logits,) = runner.run([piece_of("spliced", spliced, 4, records)])
    indexing = torch.ops.aten.index.Tensor  # which alone may take its places from the CPU
    assert (logits.device, set(operators.mixed) - {indexing}) == (META, set())
