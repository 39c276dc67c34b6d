"""What holds users' data is out of other local users' reach, whoever made the folder."""

import os
import stat
from contextlib import closing

import pytest
import torch

from app.assembly.core import open_core
from app.operations.backup import back_up, restore
from models.engine.disk import DiskTier
from tests import books
from tests.conftest import running
from tests.support import eventually

HOLD_NOTHING = {"migrate.lock", "reserve"}
NOBODY = 65534


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def made(folder, mode=0o755):
    folder.mkdir()
    folder.chmod(mode)
    return folder


def exposed(folder, to=0o077):
    """The files that users other than the owner can get at."""
    reached = [path for path in folder.iterdir() if path.stat().st_mode & to]
    within = [file for path in reached if path.is_dir() for file in exposed(path, to)]
    return sorted(
        [path.name for path in reached if path.is_file() and path.name not in HOLD_NOTHING] + within
    )


def as_an_older_release_left_it(folder):
    for path in folder.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)


@pytest.mark.parametrize("mode", [0o755, 0o1777])
def test_a_library_in_an_open_folder_is_private_and_the_folder_s_other_files_are_left_alone(settings, mode):
    folder = made(settings().data_dir, mode)
    (folder / "not ours.txt").touch()
    with running(settings()) as api:
        api.warm(api.add(books.MEDIUM))
        eventually(lambda: list(folder.glob("kv/*.kv")))
        assert (folder / "bookwarm.db-wal").exists()
        assert exposed(folder) == ["not ours.txt"]
    assert stat.S_IMODE(folder.stat().st_mode) == mode


def test_what_an_older_release_left_readable_is_closed_at_the_next_start(api, small, settings, tmp_path):
    folder = settings().data_dir
    for name in ("kv/a.kv", "evals/a/replies.jsonl", "adapters/a/card.json"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    # The second has moved to another database, and left its first behind.
    for database_url in (None, f"sqlite:///{made(tmp_path / 'elsewhere') / 'library.db'}"):
        as_an_older_release_left_it(folder)
        assert {"bookwarm.db", "bookwarm.db-wal", "bookwarm.db-shm", "source.pdf"} < set(exposed(folder))
        with open_core(settings(database_url=database_url)):
            assert exposed(folder) == exposed(tmp_path / "elsewhere") == []


def test_a_backup_is_private_and_so_is_what_an_open_one_restores(api, small, settings, tmp_path):
    (adapter := settings().adapters_dir / "own").mkdir(parents=True)
    (adapter / "weights").touch()
    back_up(api.services.core, backup := made(tmp_path / "backup"))
    assert exposed(backup) == []

    as_an_older_release_left_it(backup)
    with open_core(settings(data_dir=made(tmp_path / "new"))) as empty:
        assert restore(empty, backup).books == 1
        assert (empty.settings.adapters_dir / "own/weights").exists()
        assert exposed(tmp_path / "new") == []


def test_a_folder_that_a_group_shares_stays_that_group_s(settings):
    os.umask(0o002)
    folder = made(settings().data_dir, 0o2775)
    with open_core(settings()):
        assert exposed(folder, to=0o007) == []
        assert {(folder / name).stat().st_mode & 0o060 for name in ("books", "bookwarm.db")} == {0o060}


@pytest.mark.skipif(os.geteuid() != 0, reason="Giving a folder away needs root.")
def test_a_command_run_as_root_does_not_lock_the_service_out(settings):
    os.chown(folder := made(settings().data_dir), NOBODY, NOBODY)
    with open_core(settings()):
        assert {(folder / name).stat().st_uid for name in ("books", "kv", "bookwarm.db")} == {NOBODY}


def test_a_cache_folder_that_was_deleted_comes_back_private(tmp_path):
    with closing(DiskTier(made(tmp_path / "data") / "kv", 1000, "a model")) as disk:
        disk.save("book/prefix", lambda: torch.zeros(8, dtype=torch.uint8))
        disk.flush()
        assert disk.holds("book/prefix")
    assert exposed(tmp_path / "data") == []


@pytest.mark.parametrize(("mode", "closed_to"), [(None, 0o077), (0o755, 0o077), (0o2775, 0o007)])
def test_a_store_in_a_folder_is_private_but_for_a_group_that_shares_it(settings, tmp_path, mode, closed_to):
    store = made(tmp_path / "store", mode) if mode else tmp_path / "store"
    with running(settings(store_url=str(store))) as api:
        api.add(books.SMALL)
    assert exposed(store, closed_to) == []
    assert bool(exposed(store, 0o070)) == (mode == 0o2775)

    as_an_older_release_left_it(store)
    with open_core(settings(store_url=str(store))):
        assert exposed(store, closed_to) == []
