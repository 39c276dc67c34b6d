"""What keeps the thorough model within a machine of 8 GB."""

import sys

import psutil
import pytest
import torch
from transformers import AutoModelForCausalLM

from models import sizing
from models.catalogue import THOROUGH
from models.engine.fused.floats import FloatArithmetic
from models.engine.fused.runner import FusedRunner
from models.engine.prefix_cache import Branch, Claim, PrefixCache
from models.int8.library import native_kernels
from models.memory import release_mapped

CPU = torch.device("cpu")
GIB = 2**30
WINDOW_BYTES = 65_536 * 39_168
with_int8 = pytest.mark.skipif(isinstance(native_kernels(), str), reason="needs the int8 kernels")


def thorough_budget(monkeypatch, memory_bytes):
    monkeypatch.setattr(sizing, "memory_bytes", lambda _: int(memory_bytes))
    return sizing.default_kv_budget(THOROUGH.parameters, CPU, "auto", WINDOW_BYTES)


@with_int8
@pytest.mark.parametrize("memory_bytes", [7e9, 7.6 * GIB, 8 * GIB])
def test_on_8_gb_the_kv_budget_is_what_the_models_leave(monkeypatch, memory_bytes):
    assert 0.6e9 <= thorough_budget(monkeypatch, memory_bytes).total_bytes < 0.75e9


@with_int8
def test_on_16_gb_it_holds_the_whole_window_but_questions_alone_take_little_of_it(monkeypatch):
    budget = thorough_budget(monkeypatch, 15.5 * GIB)
    assert budget.total_bytes > WINDOW_BYTES
    assert budget.branch_bytes < 0.4e9


def test_conversations_keep_to_their_part_of_the_budget_and_the_oldest_goes():
    cache = PrefixCache(1000, branch_budget_bytes=25)
    cache.release(lease := cache.acquire("book", 10, 0, Claim.DEMAND))
    for first_token in (1, 2, 3):
        cache.keep(Branch(lease.entry, [first_token], "kv", 10))
    cache.check()
    assert [bool(cache.longest_branch(lease.entry, [n, 0])) for n in (1, 2, 3)] == [False, True, True]


@pytest.mark.parametrize("file", ["memory.max", "memory/memory.limit_in_bytes", "system.slice/memory.max"])
def test_a_control_groups_limit_counts_as_the_machines_memory(monkeypatch, tmp_path, file):
    for path, text in {"system.slice/bookwarm.service/memory.max": "max", file: "123456"}.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(f"{text}\n")
    (tmp_path / "own").write_text("0::/system.slice/bookwarm.service\n")
    monkeypatch.setattr(sizing, "_CGROUPS", tmp_path)
    monkeypatch.setattr(sizing, "_OWN_CGROUP", tmp_path / "own")
    assert sizing.memory_bytes(CPU) == 123456


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is asked to give pages back")
def test_loading_gives_back_each_mapped_matrix_and_leaves_its_values(tiny, monkeypatch):
    def resident_bytes():
        return sum(m.rss for m in psutil.Process().memory_maps() if m.path.startswith(tiny["model"]))

    model = AutoModelForCausalLM.from_pretrained(tiny["model"], dtype="auto")
    before = [weight.clone() for weight in model.parameters()]
    all_read = resident_bytes()
    released = []
    for module in ("layers", "runner"):
        monkeypatch.setattr(f"models.engine.fused.{module}.release_mapped", released.append)
    FusedRunner(lambda: model, FloatArithmetic(CPU, torch.float32))
    assert {id(weight) for weight in released} == {id(w) for w in model.parameters() if w.dim() == 2}
    for weight in (*released, *before):
        release_mapped(weight)
    assert resident_bytes() < all_read / 2
    assert all(map(torch.equal, before, model.parameters()))
    assert all(weight.any() for weight in before)
