"""Downloads that break off, against a hub on loopback."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from transformers import AutoModelForCausalLM

from models.download import Download
from models.errors import DownloadError, ModelError
from models.hub import is_on_disk, locate
from tests.mock_hub import mock_hub
from tests.support import eventually

NAME = "acme/sharded"


@pytest.fixture(scope="module")
def sharded(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sharded")
    AutoModelForCausalLM.from_pretrained(tiny["model"]).save_pretrained(folder, max_shard_size="100KB")
    assert len(list(folder.glob("*.safetensors"))) > 1
    return folder


@pytest.fixture
def hub(sharded, tmp_path):
    with mock_hub({NAME: sharded}, tmp_path / "cache") as hub:
        yield hub


def break_off(hub, after_bytes):
    hub.cut_after_bytes = after_bytes
    with pytest.raises(DownloadError, match="broke off"):
        locate(NAME)
    hub.cut_after_bytes = None


def test_a_broken_download_goes_on_from_its_last_byte(hub, sharded):
    break_off(hub, 10_000)
    assert Download(NAME).held_bytes == hub.sent_bytes
    break_off(hub, hub.weight_bytes(NAME) - 10_000)
    assert not is_on_disk(NAME)
    assert locate(NAME).fingerprint == locate(str(sharded)).fingerprint
    assert hub.sent_bytes == hub.weight_bytes(NAME)


def test_a_mirror_that_ignores_ranges_still_gives_the_right_file(hub, sharded):
    break_off(hub, 10_000)
    hub.heeds_ranges = False
    assert locate(NAME).fingerprint == locate(str(sharded)).fingerprint


def test_a_damaged_file_is_not_kept(hub, sharded):
    hub.spoils = True
    with pytest.raises(DownloadError, match="arrived damaged"):
        locate(NAME)
    hub.spoils = False
    assert locate(NAME).fingerprint == locate(str(sharded)).fingerprint


def test_a_snapshot_that_lacks_a_shard_is_not_taken_for_whole(hub):
    """The hub's client tells this only by a listing, which not every program leaves in the cache."""
    folder = locate(NAME).folder
    shutil.rmtree(folder.parent.parent / "trees")
    (shard := max(folder.glob("*.safetensors"))).unlink()
    assert not is_on_disk(NAME)
    assert (locate(NAME).folder, shard.exists()) == (folder, True)


def test_two_downloads_of_one_model_fetch_it_once_and_both_see_it_grow(hub):
    hub.held_model, seen = NAME, [set(), set()]

    def run(sizes):
        download = Download(NAME)
        return download.run(lambda: sizes.add(download.held_bytes))

    with ThreadPoolExecutor(2) as threads:
        folders = threads.map(run, seen)
        eventually(lambda: all(sizes - {0} for sizes in seen))
        hub.go_on.set()
        assert len(set(folders)) == 1
    assert hub.sent_bytes == hub.weight_bytes(NAME)


def test_a_wrong_name_is_not_worth_trying_again(hub):
    with pytest.raises(ModelError, match=r"acme/shraded .*404 Not Found.*Check the name") as raised:
        locate("acme/shraded")
    assert not isinstance(raised.value, DownloadError)


def test_a_disk_without_room_is_told_before_anything_is_fetched(hub, monkeypatch):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1000))
    with pytest.raises(DownloadError, match=r"too full for acme/sharded, which needs 0.2 GB .*HF_HOME"):
        locate(NAME)
    assert hub.sent_bytes == 0
