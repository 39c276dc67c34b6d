import random
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file
from transformers import AutoModelForCausalLM

from models.attention import grouped_attention
from models.devices import pick_device
from models.engine.loading import load_runner
from models.engine.runner import Piece, Splice
from models.engine.sampling import predictions_of
from models.errors import ModelError
from models.hub import locate
from models.lora import Lora
from models.messages import Vectors, window
from models.refrag.stem import Stem
from tests import tiny_models

CPU = torch.device("cpu")
IDS = random.Random(0).choices(range(3, 250), k=120)
PREFIX, SUFFIX, OTHER = IDS[:80], IDS[80:100], IDS[100:]
FUSED = {"llama", "mistral", "qwen2", "qwen3", "smollm3", "granite", "granitemoehybrid"}


@pytest.fixture(scope="module", params=tiny_models.ARCHITECTURES | tiny_models.MORE_ARCHITECTURES)
def files(request, tmp_path_factory):
    return locate(str(tiny_models.save_decoder(tmp_path_factory.mktemp("d") / request.param, request.param)))


@pytest.fixture(scope="module")
def runner(files):
    return load_runner(files, CPU, "float32")


def stock(files):
    return AutoModelForCausalLM.from_pretrained(files.folder, dtype=torch.float32)


def stock_logits(files, ids):
    """One uncached pass through the model as transformers loads it."""
    with torch.inference_mode():
        return stock(files)(torch.tensor([ids]), use_cache=False).logits[0, -1]


def extend(runner, state, *segments):
    return runner.run([Piece(state, list(segments), logits=1)])[0][0]


def read_in_steps(runner, ids, lora=None):
    state = runner.start(len(ids), lora)
    for start in range(0, len(ids), 33):
        runner.run([Piece(state, [ids[start : start + 33]])])
    return state


def assert_close(found, expected):
    torch.testing.assert_close(found, expected, atol=5e-4, rtol=5e-4)


def test_only_the_llama_family_takes_the_fast_path(files, runner):
    assert runner.shares_kv == (files.folder.name in FUSED)


def test_forks_of_a_prefix_give_the_logits_of_an_uncached_pass(files, runner):
    shared = read_in_steps(runner, PREFIX)
    mine, theirs, alone = runner.fork(shared, 128), runner.fork(shared, 128), runner.start(20)
    batch = [Piece(theirs, [OTHER], 1), Piece(alone, [OTHER], 1), Piece(mine, [SUFFIX], 2)]
    _, unshared, prefilled = runner.run(batch)

    assert_close(unshared[0], stock_logits(files, OTHER))
    assert_close(prefilled[0], stock_logits(files, PREFIX + SUFFIX[:-1]))
    assert_close(prefilled[1], stock_logits(files, PREFIX + SUFFIX))
    assert_close(extend(runner, mine, [7]), stock_logits(files, [*PREFIX, *SUFFIX, 7]))
    leaked = stock_logits(files, PREFIX + OTHER + SUFFIX)
    assert not torch.allclose(prefilled[1], leaked, atol=5e-3), "the tolerance would hide a leak"


def test_a_dumped_state_is_restored_whole(files, runner):
    dumped = runner.dump(read_in_steps(runner, PREFIX)).clone()
    state = runner.fork(runner.restore(dumped, len(PREFIX), lora=None), 100)
    assert_close(extend(runner, state, SUFFIX), stock_logits(files, PREFIX + SUFFIX))


def test_rows_of_the_embedding_table_act_as_their_tokens(files, runner):
    rows = Stem(files, 0, CPU).states(torch.tensor([PREFIX]))[0].numpy()
    logits = extend(runner, runner.start(100), Vectors("prefix", rows), SUFFIX)
    assert_close(logits, stock_logits(files, PREFIX + SUFFIX))


@pytest.mark.parametrize("stored_as", [torch.float32, torch.bfloat16])
def test_the_stem_gives_what_the_first_layer_does(files, tmp_path, stored_as):
    stock(files).to(stored_as).save_pretrained(shutil.copytree(files.folder, tmp_path / "model"))
    files = locate(str(tmp_path / "model"))
    ids = torch.tensor([PREFIX[:12], OTHER[:12]])
    model = AutoModelForCausalLM.from_pretrained(files.folder, dtype=torch.float32)
    expected = model(ids, output_hidden_states=True).hidden_states[1]
    torch.testing.assert_close(Stem(files, 1, CPU).states(ids), expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("precision", ["auto", "half"])
def test_lower_precision_agrees_with_full_on_a_cached_prefix(files, precision):
    runner = load_runner(files, CPU, precision)
    state = runner.fork(read_in_steps(runner, PREFIX), 128)
    extend(runner, state, SUFFIX)
    logits = extend(runner, state, [7])
    error = (logits - stock_logits(files, [*PREFIX, *SUFFIX, 7])).norm()
    assert error < (logits - stock_logits(files, [*SUFFIX, 7])).norm() / 3


def test_attention_by_products_equals_the_fused_kernel():
    generator = torch.Generator().manual_seed(0)
    query, key, value = (torch.randn(1, *s, 8, generator=generator) for s in [(6, 5), (2, 9), (2, 9)])
    mask = torch.randn(1, 1, 5, 9, generator=generator)
    fused = torch.nn.functional.scaled_dot_product_attention(query, key, value, mask, enable_gqa=True)
    torch.testing.assert_close(grouped_attention(None, query, key, value, mask)[0], fused.transpose(1, 2))


def test_a_lora_changes_its_own_states_and_no_others(files, runner, tmp_path):
    model = stock(files)
    lora = Lora(model, rank=2)
    for up in lora.up:
        torch.nn.init.normal_(up, std=0.3)
    save_file(lora.state_dict(), tmp_path / "lora")
    states = [runner.fork(read_in_steps(runner, PREFIX, path), 100) for path in (tmp_path / "lora", None)]
    (adapted,), (plain,) = runner.run([Piece(state, [SUFFIX], 1) for state in states])

    with lora.applied(), torch.no_grad():
        assert_close(adapted, model(torch.tensor([PREFIX + SUFFIX])).logits[0, -1])
    assert_close(plain, stock_logits(files, PREFIX + SUFFIX))
    assert not torch.allclose(adapted, plain, atol=1e-2)


def test_a_fork_shares_its_prefix_and_weighs_what_the_architecture_implies(tiny):
    runner = load_runner(locate(tiny["model"]), CPU, "float32")
    layers, keys_and_values, kv_heads, head_dim, float32 = 2, 2, 2, 8, 4
    shared = read_in_steps(runner, PREFIX)
    fork = runner.fork(shared, 90)
    assert fork.kv.shared is shared.kv.own
    assert fork.kv.own.numel() == runner.fork_bytes(80, 90)
    assert runner.fork_bytes(80, 90) == 10 * layers * keys_and_values * kv_heads * head_dim * float32
    with pytest.raises(ValueError, match="20 positions cannot be added to 80 of 90"):
        extend(runner, fork, SUFFIX)


@pytest.fixture(scope="module", params=["auto", "float32"])
def accelerated(request, files):
    if not (torch.cuda.is_available() or torch.backends.mps.is_available()):
        pytest.skip("needs CUDA or MPS")
    return load_runner(files, pick_device("cuda" if torch.cuda.is_available() else "mps"), request.param)


def assert_alike(found, expected):
    assert torch.cosine_similarity(found.cpu(), expected, dim=-1).min() > 0.98


def test_an_accelerator_agrees_with_the_cpu(files, accelerated):
    logits = extend(accelerated, accelerated.fork(read_in_steps(accelerated, PREFIX), 128), SUFFIX)
    assert_alike(logits, stock_logits(files, PREFIX + SUFFIX))


def test_an_accelerator_splices_as_the_cpu_does_whichever_of_them_cut(runner, accelerated):
    if not runner.record_shape:
        pytest.skip("its KV is never stored")

    def answered(reader, answerer):
        splices = [Splice(83, 30, reader.cut(read_in_steps(reader, IDS), range(30, 42)))]
        state = answerer.fork(read_in_steps(answerer, PREFIX), 128)
        (first,) = answerer.run([Piece(state, [SUFFIX], 1, splices=splices)])
        return torch.stack([first[0], extend(answerer, state, [7])])

    for pair in ((runner, accelerated), (accelerated, runner)):
        assert_alike(answered(*pair), answered(runner, runner))


def test_an_accelerator_reads_a_batch_of_trees_as_their_paths(files, accelerated):
    if not accelerated.shares_kv:
        pytest.skip("only the fused runner reads trees")
    shared, trees, path = read_in_steps(accelerated, PREFIX), [SUFFIX[:6], OTHER[:6]], [0, 2, 4, 5]
    pieces = [Piece(accelerated.fork(shared, 128), [tree], 6, parents=[0, 0, 0, 1, 2, 4]) for tree in trees]
    for tree, piece, logits in zip(trees, pieces, accelerated.run(pieces), strict=True):
        accelerated.keep_path(piece.state, 6, path)
        read = PREFIX + [tree[row] for row in path]
        assert_alike(logits[path[-1]], stock_logits(files, read))
        ((after,),) = predictions_of([extend(accelerated, piece.state, [7])[None]])
        assert_alike(after.logits, stock_logits(files, [*read, 7]))
        assert after.logits[after.sample(0)] == after.logits.max()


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


@pytest.mark.parametrize(("name", "cause"), [("cuda:99", "not available"), ("tpu", "Unknown device")])
def test_a_missing_device_is_named(name, cause):
    with pytest.raises(ModelError, match=cause):
        pick_device(name)


@pytest.mark.parametrize("precision", ["float32", "auto"])
def test_a_piece_reads_what_it_leaves_unseen_as_if_it_were_masked(files, precision):
    runner = load_runner(files, CPU, precision)
    if not runner.shares_kv:
        pytest.skip("only the fused runner leaves anything unseen")
    long, unseen = random.Random(1).choices(range(3, 250), k=210), range(64, 192)
    shared = read_in_steps(runner, long)
    skipping, seeing = runner.fork(shared, 256), runner.fork(shared, 256)
    skipped, seen = runner.run([Piece(skipping, [SUFFIX], 1, unseen), Piece(seeing, [SUFFIX], 1)])
    afterwards = extend(runner, skipping, [7])

    ids = [*long, *SUFFIX, 7]
    mask = torch.full((len(ids), len(ids)), -torch.inf).triu(1)
    mask[len(long) : -1, unseen.start : unseen.stop] = -torch.inf
    with torch.inference_mode():
        masked = stock(files)(torch.tensor([ids]), attention_mask=mask[None, None], use_cache=False).logits[0]
    whole = stock_logits(files, long + SUFFIX)
    allowed = (0.01 if precision == "float32" else 0.5) * (masked[-2] - whole).norm()
    for found, expected in ((skipped[0], masked[-2]), (afterwards, masked[-1]), (seen[0], whole)):
        assert (found - expected).norm() < allowed

    with pytest.raises(ValueError, match="whole blocks"):
        runner.run([Piece(seeing, [[7]], unseen=range(60, 128))])
