import os
import shutil
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
import torch

from models.engine.disk import DiskTier
from models.engine.records import decoded, encoded
from models.engine.store import RunStore

DATA = torch.arange(3_000_000).to(torch.uint8)


@pytest.fixture
def disk(tmp_path):
    with closing(DiskTier(tmp_path, 7_000_000, "model")) as disk:
        yield disk


def save(disk, key, data=DATA):
    disk.save(key, lambda: data)
    disk.flush()


def test_what_is_saved_comes_back_to_the_same_model_only(disk, tmp_path):
    save(disk, "book/a")
    with (
        closing(DiskTier(tmp_path, 10**9, "model")) as same,
        closing(DiskTier(tmp_path, 10**9, "other")) as other,
    ):
        assert torch.equal(same.load("book/a").result(), DATA)
        assert not other.holds("book/a")
        assert other.load("book/a").result() is None


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-1], lambda b: b"", lambda b: b + b"x", lambda b: b[:999] + b"\0" + b[1000:]]
)
def test_a_damaged_file_is_noticed_and_removed(disk, tmp_path, damage):
    save(disk, "book/a")
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert disk.load("book/a").result() is None
    assert not path.exists()


def test_rows_are_loaded_and_checked_one_by_one(disk, tmp_path):
    def load(*rows):
        return disk.load_rows("book/a", range(*rows), 1000, lambda found: found).result()

    save(disk, "book/a", rows := DATA.view(-1, 1000))
    (path,) = tmp_path.iterdir()
    saved = path.read_bytes()
    path.write_bytes(saved[1016:2032] + saved[:1016] + saved[2032:])  # two rows change places
    assert torch.equal(load(2, 700), rows[2:700])
    assert load(1, 3) is None
    assert not disk.holds("book/a")


@pytest.mark.parametrize("width", [8, 128])
def test_a_stored_run_keeps_its_keys_and_nearly_its_values(disk, width):
    torch.manual_seed(0)
    vectors = torch.randn(50, 3, 2, 2, width) * torch.logspace(-3, 3, 50)[:, None, None, None, None]
    vectors[20] = 0
    store = RunStore(disk, (records := encoded(vectors)).shape[1:])
    assert store.save("book/run", records)
    assert disk.used_bytes == store.file_bytes(50) < 0.8 * records.numel()
    found, exact = (
        decoded(store.load("book/run", range(10, 40)).result(), width),
        decoded(records[10:40], width),
    )
    assert torch.equal(found[..., 0, :], exact[..., 0, :])
    assert ((found - exact).flatten(1).norm(dim=1) <= 0.1 * exact.flatten(1).norm(dim=1) + 1e-9).all()


def test_there_is_room_only_at_the_cost_of_owners_that_are_not_spared(disk, tmp_path):
    save(disk, "one/a")
    save(disk, "two/a")
    assert [disk.has_room(3_000_000, sparing) for sparing in (None, ["one", "two"], ["one"])] == [
        False,
        False,
        True,
    ]
    assert disk.has_room(500_000, None)
    with closing(DiskTier(tmp_path, disk.budget_bytes, "a later model")) as later:
        assert later.has_room(3_000_000, ["one", "two"])


def test_it_gives_way_as_the_disk_fills_whatever_its_budget(disk, monkeypatch):
    def usage(_folder):
        return SimpleNamespace(total=100_000_000, free=100_000_000 - others - disk.used_bytes)

    others = 0
    monkeypatch.setattr(shutil, "disk_usage", usage)
    save(disk, "book/a")
    save(disk, "book/b")
    others = 76_000_000
    disk.trim()
    disk.flush()
    assert [disk.holds("book/a"), disk.holds("book/b")].count(True) == 1
    others = 80_000_000
    disk.trim()
    save(disk, "book/c")
    assert disk.used_bytes == 0


def test_a_file_under_another_name_is_not_believed(disk, tmp_path):
    save(disk, "book/a")
    save(disk, "book/b")
    first, second = tmp_path.iterdir()
    second.write_bytes(first.read_bytes())
    assert sorted(disk.load(key).result() is None for key in ("book/a", "book/b")) == [False, True]


def test_the_budget_drops_the_least_recently_used_and_nothing_for_what_cannot_fit(disk, tmp_path):
    save(disk, "book/a")
    save(disk, "book/b")
    for path in tmp_path.iterdir():
        os.utime(path, (1, 1))
    disk.mark_used("book/a")
    save(disk, "book/c")
    save(disk, "book/huge", DATA.repeat(3))
    assert [disk.holds(f"book/{name}") for name in ("a", "b", "c", "huge")] == [True, False, True, False]
    assert disk.used_bytes <= 7_000_000


def test_forgetting_takes_one_owner_and_its_save_under_way(disk):
    save(disk, "book/a")
    save(disk, "other/a")
    forgotten = threading.Event()
    disk.save("book/b", lambda: forgotten.wait() and DATA)
    disk.forget("book")
    forgotten.set()
    disk.flush()
    assert [disk.holds(key) for key in ("book/a", "book/b", "other/a")] == [False, False, True]


def test_a_folder_that_cannot_be_written_loses_only_the_save(tmp_path):
    (tmp_path / "kv").write_text("in the way")
    with closing(DiskTier(tmp_path / "kv", 10**9, "model")) as disk:
        save(disk, "book/a")
        assert not disk.holds("book/a")


def test_a_draft_left_by_a_crash_is_cleared_at_the_next_start(tmp_path):
    (draft := tmp_path / "old.draft").write_text("half")
    os.utime(draft, (1, 1))
    DiskTier(tmp_path, 10**9, "model").close()
    assert not draft.exists()
