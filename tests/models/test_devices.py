"""Devices and systems that CI does not have, played on the CPU."""

import os
import sys
import threading

import pytest
import torch
from torch.nn.modules.module import register_module_forward_pre_hook

from app.library.store import flush_to_disk
from app.operations.doctor import examine
from models import devices, linear
from models.engine.fused.runner import FusedRunner
from models.errors import ModelError
from tests import books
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


@pytest.mark.parametrize(
    ("model_type", "dtype"),
    [("gemma3", torch.float32), ("gemma3_text", torch.float32), ("llama", torch.float16)],
)
def test_gemma_is_not_run_in_float16(model_type, dtype):
    assert devices.decoder_dtype(torch.device("mps"), model_type) == dtype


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
