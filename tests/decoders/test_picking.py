"""Which decoder a server takes when nothing is set, and how it does without one."""

import asyncio

import pytest
import torch

from app.decoders.picking import pick_decoder
from app.decoders.protocol import Meter, Prefix, Sampling
from app.errors import DecoderError
from app.operations.doctor import examine
from app.recipes.service import Recipes
from app.settings import Settings
from models import devices, sizing
from models.catalogue import QUICK, THOROUGH
from models.int8 import library
from models.messages import Message
from tests import books
from tests.mock_hub import mock_hub
from tests.support import problem

GIB = 2**30
pytestmark = pytest.mark.skipif(isinstance(library.native_kernels(), str), reason="needs the int8 kernels")


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Plays one with so much memory. Its hub has no models, so a download would fail the test."""

    def machine(gib, card_gib=None):
        memory = {"cpu": gib, "cuda": card_gib}
        monkeypatch.setattr(sizing, "memory_bytes", lambda device: memory[device.type] * GIB)
        monkeypatch.setattr(devices, "_present", lambda: {"cuda": int(bool(card_gib)), "mps": 0, "cpu": 1})
        monkeypatch.setattr(devices, "_fault_of", lambda _: None)
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)

    with mock_hub({}, tmp_path / "cache"):
        yield machine


@pytest.mark.parametrize("place", [{}, {"database_url": "postgresql://db/library"}, {"store_url": "/store"}])
def test_8_gb_gets_the_thorough_model_whatever_an_older_start_picked(machine, tmp_path, place):
    machine(7.6)
    (tmp_path / "decoder.txt").write_text("quick\nthe thorough one would take 20 s to begin an answer\n")
    pick = pick_decoder(Settings(data_dir=tmp_path, **place))
    assert pick.name == THOROUGH.hub_name
    assert all(words in pick.announcement() for words in (THOROUGH.hub_name, "BOOKWARM_MODEL=quick"))


def test_with_less_there_is_no_model_and_the_reason_names_both_cures(machine):
    machine(4)
    pick = pick_decoder(Settings())
    assert pick.model is None
    for words in ("needs 7.0 GB of memory, and there are 4.3", "BOOKWARM_LLM_URL", "BOOKWARM_MODEL=quick"):
        assert words in pick.why
    assert "int8" not in pick.why
    with pytest.raises(DecoderError, match="no language model"):
        _ = Recipes(Settings()).decoder


@pytest.mark.parametrize(
    ("model", "name"), [("quick", QUICK.hub_name), ("thorough", THOROUGH.hub_name), ("a/b", "a/b")]
)
def test_a_model_that_is_set_is_taken_whatever_the_memory(machine, model, name):
    machine(2)
    assert pick_decoder(Settings(model=model)).name == name


def test_without_a_compiler_it_needs_far_more_and_says_so(machine, monkeypatch):
    for module in (sizing, library):
        monkeypatch.setattr(
            module, "native_kernels", lambda: "there is no C compiler named 'cc'; install gcc"
        )
    machine(7.6)
    assert "far less in int8, which is off because there is no C compiler" in pick_decoder(Settings()).why
    machine(32)
    assert pick_decoder(Settings()).model == "thorough"


@pytest.mark.parametrize(
    ("model", "gib", "card_gib", "picked"),
    [
        ("auto", 16, 8, ("thorough", "cpu")),
        ("thorough", 16, 8, ("thorough", "cpu")),
        ("auto", 16, 12, ("thorough", "auto")),
        ("auto", 4, 8, (None, "auto")),
    ],
)
def test_a_card_that_is_too_small_leaves_the_model_to_the_cpu(machine, model, gib, card_gib, picked):
    machine(gib, card_gib)
    pick = pick_decoder(Settings(model=model))
    assert (pick.model, pick.device) == picked


def test_a_server_without_a_model_is_ready_reads_books_and_invents_no_measurement(machine, serve):
    machine(4)
    api = serve(model="auto")
    assert api.get("/readyz").is_success
    assert "BOOKWARM_LLM_URL" in api.json("/v1/status")["absent_because"]
    book = api.add(books.SMALL)
    assert (book["status"], book["stages"][-1]["state"]) == ("ready", "skipped")
    assert book["tokens"] > 0
    assert api.open(book)["state"] == "warm"
    for method, route in (("GET", ""), ("POST", ""), ("POST", "/run")):
        assert "nothing to measure" in problem(api.request(method, f"/v1/calibration{route}"), 409)
    api.services.keep_calibrated()
    assert "no language model" not in api.stored()
    assert api.json("/v1/telemetry/cache")["memory_bytes"] is None
    assert api.get("/metrics").is_success

    async def generate():
        prefix = Prefix("a", (Message.of("system", "Teach."),))
        await anext(api.services.decoder.generate(prefix, [], Sampling(8, 0), Meter()))

    with pytest.raises(DecoderError, match="no language model"):
        asyncio.run(generate())


def test_the_doctor_says_why_there_is_no_model_and_finds_none_missing(machine, settings):
    machine(4)
    found = {each.subject: each for each in examine(settings(model="auto"))}
    assert (found["models"].level, found["decoder"].level) == ("ok", "warning")
    assert "BOOKWARM_LLM_URL" in found["decoder"].text
