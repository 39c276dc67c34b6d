import random
import shutil

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoModelForSequenceClassification

from models.catalogue import LISTED, Listed
from models.encoders import TextEmbedder
from models.engine import loading
from models.engine.fused.arithmetic import Heads, Kv
from models.engine.fused.floats import FloatArithmetic
from models.engine.fused.int8 import Int8Arithmetic
from models.engine.fused.runner import FusedRunner
from models.engine.runner import Piece
from models.errors import ModelError
from models.hub import locate
from models.int8 import building, library
from models.int8.encoder import use_int8
from models.int8.projection import Finish, Int8Projection
from tests import tiny_models

CPU = torch.device("cpu")
FEATURES = torch.cpu.get_capabilities()
PROCESSORS = ["native", "haswell", *(["alderlake"] if FEATURES.get("avx_vnni") else [])]
IDS = random.Random(0).choices(range(3, 250), k=1200)

pytestmark = pytest.mark.skipif(not FEATURES.get("avx2"), reason="the kernels need AVX2")


@pytest.fixture(scope="module", params=PROCESSORS)
def kernels(request):
    """Several threads, so that the sharing out of the work is tested too."""
    torch.set_num_threads(3)
    yield library.Kernels(request.param)
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def runner(kernels, tiny):
    return FusedRunner(lambda: AutoModelForCausalLM.from_pretrained(tiny["model"]), Int8Arithmetic(kernels))


def error(found, expected):
    return (found - expected).norm() / expected.norm()


@settings(max_examples=40)
@given(st.integers(1, 300), st.integers(8, 200), st.integers(8, 100), st.sampled_from(Finish), st.booleans())
def test_a_projection_of_any_shape_is_near_the_exact_one(kernels, rows, inputs, outputs, finish, normed):
    torch.manual_seed(0)
    x, gains, bias = torch.randn(rows, inputs), torch.rand(inputs) + 0.5, torch.randn(2 * outputs)
    weight = torch.randn(2 * outputs, inputs) * inputs**-0.5
    exact = functional.linear(functional.rms_norm(x, [inputs], gains, 0.1) if normed else x, weight, bias)
    if finish == Finish.GELU:
        exact = functional.gelu(exact)
    if finish == Finish.GATED:
        exact = functional.silu(exact[:, :outputs]) * exact[:, outputs:]

    projection = Int8Projection(kernels, weight, bias, (gains, 0.1) if normed else None, finish)
    assert error(projection(x), exact) < 0.03
    coarse = Int8Projection(kernels, weight, bias, (gains, 0.1) if normed else None, finish, coarse=True)
    assert error(coarse(x), exact) < 0.05
    narrow = Int8Projection(kernels, weight, bias, (gains, 0.1) if normed else None, finish, narrow=True)
    assert error(narrow(x), exact) < 0.07
    assert torch.equal(narrow(x[-1:]), narrow(x)[-1:])
    assert torch.equal(projection(x, add_to=torch.ones_like(exact)), projection(x) + 1)
    assert torch.equal(projection(x[-1:]), projection(x)[-1:])


def test_six_bit_weights_at_their_extremes_overflow_nothing(kernels):
    spike = torch.eye(64)[:1].repeat(1, 4)  # which the Hadamard transform makes all of the largest byte
    x, weight = torch.cat([spike, -spike]), torch.cat([spike, -spike]).repeat(32, 1)
    torch.testing.assert_close(Int8Projection(kernels, weight, narrow=True)(x), x @ weight.T)


def test_one_huge_activation_does_not_round_the_others_away(kernels):
    torch.manual_seed(0)
    x, weight = torch.randn(4, 256), torch.randn(64, 256)
    x[:, 5], weight[:, 5] = 100, 0
    unrotated = (x * 1.27).round() / 1.27 @ weight.T
    assert error(Int8Projection(kernels, weight)(x), x @ weight.T) < error(unrotated, x @ weight.T) / 3


def test_a_nan_is_passed_on_and_a_wrong_shape_is_refused(kernels):
    projection = Int8Projection(kernels, torch.ones(4, 64))
    x = torch.ones(2, 64)
    x[0, 3] = torch.nan
    assert projection(x).isnan().all(dim=1).tolist() == [True, False]
    with pytest.raises(ValueError, match="contiguous float32"):
        projection(torch.ones(2, 63))


@pytest.mark.parametrize("heads", [Heads(15, 5, 64), Heads(2, 2, 128), Heads(7, 1, 80)])
def test_attention_over_several_spans_is_near_the_exact_one(kernels, heads):
    torch.manual_seed(0)
    rows = 1100
    angles = torch.rand(rows, heads.width // 2) * 6
    rotary = torch.cat([angles.cos(), angles.sin()], dim=1)
    projected = torch.randn(rows, (heads.queries + 2 * heads.keys) * heads.width)

    def attend(arithmetic):
        pages = -(-rows // arithmetic.page_tokens)
        kv = Kv(torch.zeros(2, heads.keys, pages, arithmetic.page_bytes(heads.width), dtype=torch.uint8))
        return arithmetic.attention(heads, rotary, [(kv, rows)])(1, projected)

    found, exact = attend(Int8Arithmetic(kernels)), attend(FloatArithmetic(CPU, torch.float32))
    assert ((found - exact).norm(dim=1) / exact.norm(dim=1)).max() < 0.04


@settings(max_examples=12)
@given(
    st.sampled_from([1, 63, 64, 65, 1000, 1024, 1030]), st.lists(st.integers(1, 40), min_size=1, max_size=4)
)
def test_caching_batching_and_taking_back_change_no_bit(runner, shared_tokens, steps):
    total = shared_tokens + sum(steps)
    (expected,) = runner.run([Piece(runner.start(total), [IDS[:total]], sum(steps))])

    shared = runner.start(shared_tokens)
    runner.run([Piece(shared, [IDS[:shared_tokens]])])
    shared = runner.restore(runner.dump(shared).clone(), shared_tokens, lora=None)
    state, found, done = runner.fork(shared, total + 3), [], shared_tokens
    for count in steps:
        neighbour = Piece(runner.fork(shared, total), [IDS[-count:]], 1)
        with_wrong_guesses = Piece(state, [[*IDS[done : done + count], 1, 2, 1]], count + 3)
        found.append(runner.run([neighbour, with_wrong_guesses])[1][:count])
        done += count
        runner.keep_path(state, 1, [])
        state = runner.fork(runner.fork(state, done), total + 3)
    assert torch.equal(torch.cat(found), expected)


@settings(max_examples=25)
@given(st.sampled_from([1, 55, 63, 64, 1015, 1024]), st.lists(st.integers(0, 99), min_size=1, max_size=30))
def test_each_path_of_a_tree_is_read_to_the_last_bit_as_it_would_be_alone(runner, before, picks):
    parents = [0, *(max(0, row - pick % 4) for row, pick in enumerate(picks))]
    tokens, shared = IDS[-len(parents) :], runner.start(before)
    runner.run([Piece(shared, [IDS[:before]])])
    for leaf in {len(parents) - 1, picks[0] % len(parents)}:
        path = [leaf]
        while path[0]:
            path.insert(0, parents[path[0]])
        branching, straight = (runner.fork(shared, before + 40) for _ in range(2))
        (tree,) = runner.run([Piece(branching, [tokens], len(tokens), parents=parents)])
        runner.keep_path(branching, len(tokens), path)
        (after,) = runner.run([Piece(branching, [[7]], 1)])
        (expected,) = runner.run([Piece(straight, [[*(tokens[row] for row in path), 7]], len(path) + 1)])
        assert torch.equal(torch.cat([tree[path], after]), expected)


@pytest.mark.skipif(not FEATURES.get("amx_int8"), reason="needs AMX")
@pytest.mark.parametrize("narrow", [False, True])
def test_the_matrix_unit_agrees_with_vnni_to_the_last_bit(tiny, narrow):
    def logits(processor):
        arithmetic = Int8Arithmetic(library.Kernels(processor), narrow=narrow)
        runner = FusedRunner(lambda: AutoModelForCausalLM.from_pretrained(tiny["model"]), arithmetic)
        return runner.run([Piece(runner.start(1100), [IDS[:1100]], 90)])[0]

    assert torch.equal(logits("native"), logits("cascadelake"))


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "electra", "deberta-v2"])
@pytest.mark.parametrize("scoring", [False, True])
def test_a_padded_batch_is_encoded_as_transformers_would(kernels, family, scoring):
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    if family == "deberta-v2":  # with so few buckets, far tokens share them
        sizes |= {"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"]}
        sizes |= {"position_buckets": 8, "max_relative_positions": 16, "pooler_hidden_size": 64}
    config = AutoConfig.for_model(family, vocab_size=250, initializer_range=0.15, num_labels=16, **sizes)
    torch.manual_seed(0)
    model = (AutoModelForSequenceClassification if scoring else AutoModel).from_config(config).eval()
    ids, real = torch.tensor(IDS[:60]).view(3, 20), torch.arange(20) < torch.tensor([[20], [2], [11]])

    @torch.inference_mode()
    def encoded():
        output = model(ids, attention_mask=real)[0]
        return output if scoring else output[real]

    exact = encoded()
    use_int8(model, kernels, first_token_only=scoring)
    assert 0 < error(encoded(), exact) < 0.06


def test_an_int8_encoder_is_near_the_exact_one(tiny):
    texts = ["The lighthouse keeper wound the clock.", "Salt."]
    fast, exact = (TextEmbedder(locate(tiny["embedder"]), CPU, p).embed(texts) for p in ("auto", "float32"))
    assert 0 < abs(fast - exact).max() < 0.01


def test_without_a_compiler_the_decoder_runs_in_floating_point(tiny, monkeypatch, tmp_path):
    monkeypatch.setenv("CC", "no-such-compiler")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(building, "SHIPPED", tmp_path)
    monkeypatch.setattr(loading, "native_kernels", library.native_kernels.__wrapped__)
    assert "install gcc" in loading.native_kernels()
    assert "float" in loading.load_runner(locate(tiny["model"]), CPU).arithmetic


def test_kernels_that_are_built_already_need_no_compiler(monkeypatch, tmp_path):
    cached, shipped = library.Kernels(), library.Kernels("haswell")
    monkeypatch.setenv("CC", "no-such-compiler")
    assert library.Kernels().fingerprint == cached.fingerprint

    shutil.copy(shipped.call._name, tmp_path)
    monkeypatch.setattr(building, "SHIPPED", tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    found = library.Kernels()
    assert (found.fingerprint, found.call.spans_in(1025)) == (shipped.fingerprint, 2)


def test_a_model_whose_keys_have_a_huge_bias_gets_int8_weights_and_keeps_its_keys(tmp_path):
    model = AutoModelForCausalLM.from_pretrained(tiny_models.save_decoder(tmp_path / "plain", "qwen2"))
    with torch.no_grad():
        for layer in model.model.layers:
            attention = layer.self_attn
            attention.k_proj.bias.view(-1, attention.head_dim)[:, -1] = 300  # where a key hardly turns
            attention.q_proj.weight.view(-1, attention.head_dim, model.config.hidden_size)[:, -1] = 0
        exact = model(torch.tensor([IDS[:90]])).logits[0]
    model.save_pretrained(tmp_path / "plain")

    def error_of(runner):
        return error(runner.run([Piece(runner.start(90), [IDS[:90]], 90)])[0], exact)

    loaded = loading.load_runner(locate(str(tmp_path / "plain")), CPU)
    all_int8 = FusedRunner(lambda: model, Int8Arithmetic(library.Kernels()))
    assert "int8" in loaded.arithmetic
    assert error_of(loaded) < min(0.1, error_of(all_int8) / 2)


def test_only_a_model_that_is_known_to_bear_it_gets_six_bits_and_only_by_default(tiny, monkeypatch):
    def is_narrow(precision):
        return "six-bit" in loading.load_runner(locate(tiny["model"]), CPU, precision).arithmetic

    assert not is_narrow("auto")
    monkeypatch.setitem(LISTED, "tiny", Listed(tiny["model"], 0, 0, narrow=True))
    assert (is_narrow("auto"), is_narrow("int8")) == (True, False)


def test_an_old_processor_is_named_as_the_cause():
    with pytest.raises(ModelError, match="no AVX2"):
        library.Kernels("nehalem")
