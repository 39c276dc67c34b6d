"""Devices and systems that CI does not have, played on the CPU."""

import os
import sys
import threading

import pytest
import torch
from torch.nn.modules.module import register_module_forward_pre_hook
from transformers import AutoModelForCausalLM

from app.library.store import flush_to_disk
from app.operations.doctor import examine
from models import devices, linear
from models.engine.fused.floats import FloatArithmetic
from models.engine.fused.runner import FusedRunner
from models.engine.runner import Piece
from models.errors import ModelError
from models.int8 import library
from tests import books, tiny_models
from tests.models.driving import ids
from tests.support import eventually

without_cuda = pytest.mark.skipif(torch.cuda.is_available(), reason="the card here works")


@without_cuda
def test_a_card_that_torch_counts_but_cannot_use_is_passed_over_with_the_reason(monkeypatch, settings):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    assert devices.pick_device("auto").type == "cpu"
    with pytest.raises(ModelError, match=r"cannot compute on cuda: \w"):
        devices.pick_device("cuda")
    warnings = [each.text for each in examine(settings(device="auto")) if each.level == "warning"]
    assert [text for text in warnings if "cannot compute on cuda" in text and "cpu is used" in text]


@pytest.fixture
def apple(monkeypatch):
    monkeypatch.setattr(devices, "_present", lambda: {"cuda": 0, "mps": 1, "cpu": 1})
    monkeypatch.setattr(devices, "_fault_of", lambda _: None)


@pytest.mark.skipif(isinstance(library.native_kernels(), str), reason="needs the int8 kernels")
def test_on_an_apple_machine_mps_is_used_only_by_name(apple):
    assert [devices.pick_device(name).type for name in ("auto", "mps")] == ["cpu", "mps"]
    assert devices.passed_over() == []


def test_an_apple_machine_without_the_int8_kernels_uses_mps_and_is_told_why(apple, monkeypatch, settings):
    for module in (devices, library):
        monkeypatch.setattr(module, "native_kernels", lambda: "there is no C compiler")
    assert devices.pick_device("auto").type == "mps"
    warnings = [each.text for each in examine(settings(device="auto")) if each.level == "warning"]
    assert [text for text in warnings if "on MPS" in text and "no C compiler" in text]


def test_the_ceiling_keeps_a_states_tensor_within_what_mps_can_count(start, monkeypatch):
    assert devices.most_elements(torch.device("mps")) < 2**31
    monkeypatch.setitem(devices._MOST_ELEMENTS, "cpu", 100_000)
    engine = start()
    longest = engine.runner.start(engine.ceiling_tokens).kv.own
    assert 100_000 - engine.runner.kv_bytes_per_token < longest.numel() <= 100_000


def test_through_transformers_the_ceiling_does_so_for_a_steps_scores(start, monkeypatch, tmp_path):
    monkeypatch.setitem(devices._MOST_ELEMENTS, "cpu", 100_000)
    engine, heads = start(model=tiny_models.save_decoder(tmp_path / "model", "gemma3_text")), 4
    assert engine.ceiling_tokens == 100_000 // (heads * engine.runner.step_tokens)


@pytest.mark.parametrize("name", ["mps", "cuda"])
def test_no_model_is_loaded_in_float16(monkeypatch, name):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    assert devices.decoder_dtype(torch.device(name)) == torch.bfloat16


@pytest.mark.parametrize(("native", "name"), [(True, "bfloat16"), (False, "float16")])
def test_an_older_card_multiplies_in_float16(monkeypatch, native, name):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: native)
    assert FloatArithmetic(torch.device("cuda"), torch.bfloat16).name == name


@pytest.mark.parametrize("architecture", ["granite", "qwen2"])
def test_activations_beyond_float16_do_not_overflow_beside_its_weights(tmp_path, architecture):
    model = AutoModelForCausalLM.from_pretrained(tiny_models.save_decoder(tmp_path / "model", architecture))
    feed, tokens = model.model.layers[0].mlp, ids("text", 30)
    with torch.no_grad():
        for widening in (feed.gate_proj, feed.up_proj):
            widening.weight *= 300
        exact = model(torch.tensor([tokens]), output_hidden_states=True)
    assert exact.hidden_states[1].abs().max() > torch.finfo(torch.float16).max
    runner = FusedRunner(lambda: model, FloatArithmetic(torch.device("cpu"), torch.float16))
    (logits,) = runner.run([Piece(runner.start(30), [tokens], 30)])
    assert torch.cosine_similarity(logits, exact.logits[0]).min() > 0.999


def test_a_device_that_bears_one_thread_is_only_used_in_turn(monkeypatch, serve):
    turn, seen = threading.RLock(), set()
    monkeypatch.setitem(devices._TURNS, "cpu", turn)
    # Only a real CPU is timed, once in a process, so whether that is seen would depend on the tests before.
    monkeypatch.setattr(linear, "_onednn_is_faster", lambda: False)

    def note(what):
        seen.add((what, turn._is_owned()))

    def watched(name, method):
        return lambda *arguments, **options: note(name) or method(*arguments, **options)

    for name in ("start", "fork", "run", "dump", "restore"):
        monkeypatch.setattr(FusedRunner, name, watched(name, getattr(FusedRunner, name)))
    with register_module_forward_pre_hook(lambda *_: note("a layer")):
        api = serve()
        api.warm(book := api.add(books.SMALL))
        eventually(lambda: api.json("/v1/telemetry/cache")["books"][0]["saved"])
        api.services.decoder.release(book["id"])
        api.ask(book, books.question(1))
    assert seen == {(name, True) for name in ("start", "fork", "run", "dump", "restore", "a layer")}


def test_on_windows_only_files_are_flushed_and_through_a_handle_that_can_write(monkeypatch, tmp_path):
    (path := tmp_path / "file").write_text("words")
    flushed = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(os, "fsync", lambda descriptor: flushed.append(os.write(descriptor, b"")))
        flush_to_disk(path, tmp_path)
    assert (flushed, path.read_text()) == ([0], "words")
