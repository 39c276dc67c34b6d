import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file
from transformers import AutoModelForCausalLM

from models.attention import grouped_attention
from models.devices import pick_device
from models.engine.jobs import window
from models.engine.runner import Runner
from models.engine.sampling import sample
from models.errors import ModelError
from models.hub import locate
from models.lora import Lora
from models.messages import Vectors
from models.refrag.stem import Stem
from tests import tiny_models

CPU = torch.device("cpu")
IDS = random.Random(0).choices(range(3, 250), k=120)
PREFIX, SUFFIX, OTHER = IDS[:80], IDS[80:100], IDS[100:]


@pytest.fixture(scope="module", params=tiny_models.ARCHITECTURES)
def files(request, tmp_path_factory):
    return locate(str(tiny_models.save_decoder(tmp_path_factory.mktemp("decoder"), request.param)))


@pytest.fixture(scope="module")
def runner(files):
    return Runner.load(files, CPU, torch.float32)


def stock_logits(files, ids):
    """One uncached pass through the model as transformers loads it."""
    with torch.inference_mode():
        model = AutoModelForCausalLM.from_pretrained(files.folder, dtype=torch.float32)
        return model(torch.tensor([ids]), use_cache=False).logits[0, -1]


def read_in_steps(runner, ids, capacity):
    state = runner.start(capacity)
    for start in range(0, len(ids), 33):
        runner.extend(state, [ids[start : start + 33]])
    return state


@pytest.mark.parametrize("in_place", [False, True])
def test_cached_and_uncached_prefill_give_the_same_logits(files, runner, in_place):
    shared = read_in_steps(runner, PREFIX, capacity=128)
    runner.extend(runner.fork(shared, 128, in_place=in_place), [OTHER])  # another learner was here first

    state = runner.fork(shared, 128, in_place=in_place)
    prefilled, decoded = runner.extend(state, [SUFFIX]), runner.extend(state, [[7]])

    torch.testing.assert_close(prefilled, stock_logits(files, PREFIX + SUFFIX), atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(decoded, stock_logits(files, [*PREFIX, *SUFFIX, 7]), atol=1e-4, rtol=1e-4)
    leaked = stock_logits(files, PREFIX + OTHER + SUFFIX)
    assert not torch.allclose(prefilled, leaked, atol=1e-3), "the tolerance would hide a leak"


def test_a_fork_that_outgrows_the_spare_room_is_copied(files, runner):
    shared = read_in_steps(runner, PREFIX, capacity=85)
    logits = runner.extend(runner.fork(shared, 100, in_place=True), [SUFFIX])
    torch.testing.assert_close(logits, stock_logits(files, PREFIX + SUFFIX), atol=1e-4, rtol=1e-4)


def test_rows_of_the_embedding_table_act_as_their_tokens(files, runner):
    rows = Stem(files, 0, CPU).states(torch.tensor([PREFIX]))[0].numpy()
    logits = runner.extend(runner.start(100), [Vectors("prefix", rows), SUFFIX])
    torch.testing.assert_close(logits, stock_logits(files, PREFIX + SUFFIX), atol=1e-4, rtol=1e-4)


def test_the_stem_gives_what_the_first_layer_does(files):
    ids = torch.tensor([PREFIX[:12], OTHER[:12]])
    model = AutoModelForCausalLM.from_pretrained(files.folder, dtype=torch.float32)
    expected = model(ids, output_hidden_states=True).hidden_states[1]
    torch.testing.assert_close(Stem(files, 1, CPU).states(ids), expected, atol=1e-4, rtol=1e-4)


def test_half_precision_agrees_with_full_on_a_cached_prefix(files):
    runner = Runner.load(files, CPU, torch.bfloat16)
    state = runner.fork(read_in_steps(runner, PREFIX, 128), 128, in_place=True)
    runner.extend(state, [SUFFIX])
    logits = runner.extend(state, [[7]])
    error = (logits - stock_logits(files, [*PREFIX, *SUFFIX, 7])).norm()
    assert error < (logits - stock_logits(files, [*SUFFIX, 7])).norm() / 3


def test_attention_by_products_equals_the_fused_kernel():
    generator = torch.Generator().manual_seed(0)
    query, key, value = (torch.randn(1, *s, 8, generator=generator) for s in [(6, 5), (2, 9), (2, 9)])
    mask = torch.randn(1, 1, 5, 9, generator=generator)
    fused = torch.nn.functional.scaled_dot_product_attention(query, key, value, mask, enable_gqa=True)
    torch.testing.assert_close(grouped_attention(None, query, key, value, mask)[0], fused.transpose(1, 2))


def test_a_lora_changes_its_own_states_and_no_others(files, runner, tmp_path):
    lora = Lora(AutoModelForCausalLM.from_pretrained(files.folder), rank=2)
    for up in lora.up:
        torch.nn.init.normal_(up)
    save_file(lora.state_dict(), tmp_path / "lora")
    adapted, plain = runner.start(100, tmp_path / "lora"), runner.start(100)
    for state in (adapted, plain):
        runner.extend(state, [PREFIX])
    forked = runner.extend(runner.fork(adapted, 100), [SUFFIX])

    stock = stock_logits(files, PREFIX + SUFFIX)
    torch.testing.assert_close(runner.extend(plain, [SUFFIX]), stock, atol=1e-4, rtol=1e-4)
    at_once = runner.extend(runner.start(100, tmp_path / "lora"), [PREFIX + SUFFIX])
    torch.testing.assert_close(forked, at_once, atol=1e-3, rtol=1e-3)
    assert not torch.allclose(forked, stock, atol=1e-2)


def test_kv_is_weighed_as_the_architecture_implies(tiny):
    runner = Runner.load(locate(tiny["model"]), CPU, torch.float32)
    layers, keys_and_values, kv_heads, head_dim, float32 = 2, 2, 2, 8, 4
    assert runner.kv_bytes(10) == 10 * layers * keys_and_values * kv_heads * head_dim * float32


@pytest.mark.skipif(pick_device().type == "cpu", reason="needs CUDA or MPS")
def test_an_accelerator_agrees_with_the_cpu(files):
    runner = Runner.load(files, pick_device())
    logits = runner.extend(runner.fork(read_in_steps(runner, PREFIX, 128), 128, in_place=True), [SUFFIX])
    assert torch.cosine_similarity(logits, stock_logits(files, PREFIX + SUFFIX), dim=0) > 0.98


@given(
    st.lists(st.tuples(st.booleans(), st.integers(1, 5)), max_size=5), st.integers(0, 25), st.integers(0, 25)
)
def test_a_window_is_a_slice_of_the_segments_laid_end_to_end(shapes, start, length):
    segments, total = [], 0
    for as_vectors, size in shapes:
        run = list(range(total, total := total + size))
        segments.append(Vectors("v", np.array(run)) if as_vectors else run)
    pieces = window(segments, start, start + length)
    flat = [value for piece in pieces for value in getattr(piece, "rows", piece)]
    assert flat == list(range(total))[start : start + length]


def test_sampling_varies_among_likely_tokens_only():
    logits = torch.tensor([5.0, 4.9, -5.0])
    torch.manual_seed(0)
    assert {sample(logits, 0) for _ in range(20)} == {0}
    assert {sample(logits, 2) for _ in range(200)} == {0, 1}


@pytest.mark.parametrize(("name", "cause"), [("cuda:99", "not available"), ("tpu", "Unknown device")])
def test_a_missing_device_is_named(name, cause):
    with pytest.raises(ModelError, match=cause):
        pick_device(name)
