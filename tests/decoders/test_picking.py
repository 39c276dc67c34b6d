"""Which decoder and which method a server takes when nothing is set."""

import shutil

import pytest
import torch

from app.decoders import picking
from app.decoders.picking import PICK_FILE, Pick, by_forecast, locate_decoder, pick_decoder
from app.decoders.protocol import DecoderInfo
from app.settings import Settings
from app.tutor.methods.choosing import method_for
from models import sizing
from models.catalogue import ADAPTED, QUICK, THOROUGH
from models.errors import ModelError
from models.refrag.adapter import SHIPPED, Adapter
from models.sizing import Forecast

FAST = Forecast(memory_bytes=32 * 10**9, weight_bytes=3e9, prompt_tokens_per_s=2000)
SHIPPED_ADAPTER = SHIPPED / "smollm2-360m-k16"


@pytest.mark.parametrize(
    ("found", "model", "why"),
    [
        (FAST, "thorough", "0.6 s"),
        (Forecast(8 * 10**9, 3e9, 2000), "quick", "needs 9 GB"),
        (Forecast(32 * 10**9, 3e9, 200), "quick", "6 s"),
    ],
)
def test_the_pick_goes_by_memory_and_speed_and_says_why(found, model, why):
    pick = by_forecast(found, first_token_budget_s=5)
    assert (pick.model, why in pick.why) == (model, True)


@pytest.mark.parametrize(("precision", "bytes_each"), [("float32", 4), ("half", None)])
def test_the_forecast_runs_on_this_machine(precision, bytes_each):
    found = sizing.forecast(torch.device("cpu"), precision)
    assert found.prompt_tokens_per_s > 0
    assert round(found.weight_bytes / 2.8e9) in ([bytes_each] if bytes_each else [2, 4])


def test_a_data_folder_keeps_its_first_pick_unless_a_model_is_set(tmp_path, monkeypatch):
    monkeypatch.setattr(sizing, "forecast", lambda *_: FAST)
    assert pick_decoder(Settings(data_dir=tmp_path), remember=False).model == "thorough"
    assert not (tmp_path / PICK_FILE).exists()
    first = pick_decoder(Settings(data_dir=tmp_path))
    monkeypatch.setattr(sizing, "forecast", lambda *_: Forecast(1, 1, 1))
    assert pick_decoder(Settings(data_dir=tmp_path)) == first
    assert pick_decoder(Settings(data_dir=tmp_path, model="quick")).name == QUICK.hub_name


def test_machines_that_share_a_library_pick_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(sizing, "forecast", lambda *_: FAST)
    assert pick_decoder(Settings(data_dir=tmp_path, database_url="postgresql://db/library")).model == "quick"


def test_a_library_with_its_own_adapter_keeps_that_adapters_decoder(tmp_path):
    shutil.copytree(SHIPPED_ADAPTER, tmp_path / "adapters" / "mine")
    assert pick_decoder(Settings(data_dir=tmp_path)).name == ADAPTED.hub_name


def test_without_a_network_the_decoder_on_disk_stands_in_for_a_pick_but_not_for_a_setting(
    tmp_path, monkeypatch
):
    def locate(name):
        if name != ADAPTED.hub_name:
            raise ModelError("no network")
        return name

    monkeypatch.setattr(sizing, "forecast", lambda *_: FAST)
    monkeypatch.setattr(picking, "locate", locate)
    monkeypatch.setattr(picking, "is_on_disk", lambda name: name == ADAPTED.hub_name)
    assert locate_decoder(Settings(data_dir=tmp_path)) == ADAPTED.hub_name
    with pytest.raises(ModelError, match="no network"):
        locate_decoder(Settings(data_dir=tmp_path, model="quick"))


def test_the_announcement_names_the_pick_its_download_and_the_setting(monkeypatch):
    monkeypatch.setattr(picking, "is_on_disk", lambda _: False)
    said = Pick("thorough", "there is room").announcement()
    assert all(
        words in said for words in (THOROUGH.hub_name, "there is room", "6.2 GB", "BOOKWARM_MODEL=quick")
    )


@pytest.mark.parametrize(
    ("model", "parameters", "window", "trained", "method"),
    [
        (QUICK.hub_name, 0.35e9, 32768, False, "open"),
        (QUICK.hub_name, 0.35e9, 32768, True, "open"),
        (ADAPTED.hub_name, 0.36e9, 8192, False, "guided"),
        ("larger", 1.7e9, 8192, False, "open"),
        ("larger", 1.7e9, 8192, True, "guided"),
        ("served", None, 8192, False, "open"),
        ("served", None, 2048, False, "guided"),
    ],
)
def test_the_method_goes_by_the_decoder_and_its_adapters(model, parameters, window, trained, method):
    info = DecoderInfo(model, "", "", None, window, window, "window", parameters=parameters)
    assert method_for(info, window, [Adapter.open(SHIPPED_ADAPTER).card] * trained) == method
