"""What a server does while its models are still on their way."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.library.tables import StageName
from bookwarm import wiring
from bookwarm.discovery import advertised
from bookwarm.local import local_server
from models.errors import DownloadError, ModelError
from tests import books
from tests.mock_hub import mock_hub
from tests.starting import DECODER, starting
from tests.support import PATIENCE_S, Api, eventually, problem


@pytest.fixture(autouse=True)
def _prompt_reports(monkeypatch):
    monkeypatch.setattr("app.assembly.startup._REPORT_INTERVAL_S", 0)
    monkeypatch.setattr("app.assembly.startup._FIRST_RETRY_S", 0.01)


@pytest.fixture
def early(settings, tmp_path):
    with starting(settings(), tmp_path / "cache") as api:
        eventually(lambda: (api.json("/v1/status")["progress"] or 0) >= 0.5)
        yield api


def states(api, book):
    return [stage["state"] for stage in api.json(f"/v1/books/{book['id']}")["stages"]]


def test_a_book_is_added_indexed_and_read_during_the_download_and_asked_after_it(early):
    book = early.upload(books.MEDIUM).raise_for_status().json()
    eventually(lambda: states(early, book) == ["done", "done", "done", "done", "pending"])
    at = f"/v1/books/{book['id']}"
    assert books.fact(7) in early.json(f"{at}/pages/7")["text"]
    for route in ("outline", "glossary", "guide", "mastery", "export.md"):
        early.get(f"{at}/{route}").raise_for_status()
    assert early.create(f"{at}/notes", selection={"text": books.fact(7)})["citations"][0]["page"] == 7
    assert early.json("/v1/search", q=books.fact(7))["hits"][0]["page"] == 7
    assert early.json("/v1/practice") == []
    class_id = early.create("/v1/classes", name="Year 9")["id"]
    assert early.json(f"/v1/classes/{class_id}/readings") == []
    estimated = early.json(at)["tokens"]

    early.finish()
    assert early.json("/v1/status")["state"] == "ready"
    assert books.fact(7) in [cited["quote"] for cited in early.ask(book, books.question(7))["citations"]]
    pages = early.core.library.pages(book["id"])
    counted = sum(early.services.decoder.count_tokens(page.running_text) for page in pages)
    assert estimated != early.settled(book["id"])["tokens"] == counted
    assert early.core.library.book(book["id"]).stage(StageName.REFRAG).attempts == 1


def test_a_question_is_told_how_long_to_wait_and_leaves_its_row(early):
    book = early.upload(books.SMALL).json()
    refusal = early.try_ask(book, books.question(1))
    assert re.search(r"being downloaded.*ready in about \d+ minute", problem(refusal, 503))
    assert "ready in about" in refusal.json()["plain"]
    assert int(refusal.headers["Retry-After"]) >= 5
    assert [record["outcome"] for record in early.records()] == ["refused"]
    assert "ready in about" in problem(early.get("/readyz"), 503)
    assert early.get("/healthz").is_success


def test_a_broken_download_is_tried_again_while_the_server_runs(settings, tmp_path):
    with starting(settings(), tmp_path, lambda hub: setattr(hub, "cut_after_bytes", 20_000)) as api:
        status = eventually(lambda: (now := api.json("/v1/status"))["state"] == "waiting" and now)
        assert "ready in about" in status["message"]
        assert f"{DECODER} broke off" in status["cause"]
        api.finish()
        assert api.get("/readyz").is_success
        assert api.hub.sent_bytes == api.hub.weight_bytes(DECODER)


def test_a_wrong_name_stops_even_a_patient_start_before_anything_is_fetched(settings, tiny, tmp_path):
    named = settings(model="acme/misspelt", reranker="acme/reranker")
    with (
        mock_hub({"acme/reranker": tiny["reranker"]}, tmp_path) as hub,
        wiring.listening(named, wiring.bind("127.0.0.1", 0)) as server,
        pytest.raises(ModelError, match=r"acme/misspelt.*Check the name"),
    ):
        server.get_ready(patient=True)
    assert hub.sent_bytes == 0


def test_a_checker_that_cannot_be_had_does_not_stop_the_start(serve, tmp_path):
    with mock_hub({}, tmp_path):
        assert serve(checker="acme/absent").get("/readyz").is_success


def test_the_helper_models_are_listed_during_the_download(early):
    states = {each["role"]: each["state"] for each in early.json("/v1/telemetry/models")}
    assert (states["checker"], states["reranker"]) == ("off", "loading")


def test_a_command_waits_for_a_server_that_is_starting_and_shows_its_progress(early, capsys):
    settings, said = early.core.settings, []

    def command():
        with local_server(settings) as (url, token), Api(url, token) as api:
            return api.get("/readyz").status_code

    with advertised(settings.data_dir, str(early.base_url).rstrip("/")), ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(command)
        eventually(lambda: said.append(capsys.readouterr().err) or "being downloaded" in "".join(said))
        early.finish()
        assert outcome.result(PATIENCE_S) == 200


def test_a_command_that_starts_its_own_server_gives_up_on_a_dead_network(settings, tiny, tmp_path):
    with mock_hub({DECODER: tiny["model"]}, tmp_path) as hub:
        hub.cut_after_bytes = 0
        with pytest.raises(DownloadError, match="Check the network"), local_server(settings(model=DECODER)):
            pass


def test_a_book_can_be_read_before_torch_is_imported(tmp_path):
    (tmp_path / "book.pdf").write_bytes(books.SMALL)
    script = """
import sys
from app.settings import Settings
from bookwarm import cli, wiring
from tests.support import ADMIN_TOKEN, Api, eventually
listener, settings = wiring.bind("127.0.0.1", 0), Settings(data_dir=sys.argv[1])
with wiring.listening(settings, listener) as server, Api(wiring.url_of(listener)) as api:
    server.core.accounts.ensure_admin_token(ADMIN_TOKEN)
    at = "/v1/books/" + api.upload(open(sys.argv[2], "rb")).json()["id"]
    eventually(lambda: api.json(at)["answerable"])
    api.json(at + "/glossary")
assert "torch" not in sys.modules
"""
    command = [sys.executable, "-c", script, tmp_path / "data", tmp_path / "book.pdf"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
    assert done.returncode == 0, done.stderr
