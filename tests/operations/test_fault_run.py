"""One library of real processes, through each fault in turn. No Bookwarm process is ever restarted.

`FAULT_OUTAGE_S` is how long the store stays down.
"""

import os
import re
import time
from contextlib import closing

import pytest

from app.accounts.service import ADMIN_NAME
from tests import books
from tests.decoders.live import LlamaServer
from tests.decoders.stand_ins import Vllm
from tests.operations.conftest import LAPTOP, SCHOOL, deployed_as, filled
from tests.operations.processes import once_it_says
from tests.servers import free_ports
from tests.support import ADMIN_TOKEN, PATIENCE_S, Api, eventually, problem

OUTAGE_S = float(os.environ.get("FAULT_OUTAGE_S", 10))
PASSWORD = "three blue herons"


def is_answered(api, book, page=2):
    return api.ask(book, books.question(page))["citations"][0]["page"] == page


@deployed_as(SCHOOL)
def test_the_store_goes_down_during_ingest(cluster, s3):
    cluster.settings["heartbeat_timeout_s"] = 30
    api = cluster.server("server", "--no-worker", prewarm="open").api
    acknowledged = [api.upload(content).raise_for_status().json() for content in (books.LARGE, books.SMALL)]
    worker = cluster.worker("worker")
    eventually(lambda: api.json(f"/v1/books/{acknowledged[0]['id']}")["status"] == "processing")

    with s3.down():
        back_at = time.monotonic() + OUTAGE_S
        assert "file store is unavailable" in problem(api.upload(books.MEDIUM), 503)
        eventually(lambda: "The file store is unavailable" in str(api.json("/v1/books")))
        time.sleep(max(0, back_at - time.monotonic()))
        assert "failed" not in {book["status"] for book in api.json("/v1/books")}

    for book in acknowledged:
        assert (api.settled(book["id"])["status"], api.settled(book["id"])["warnings"]) == ("ready", [])
        assert is_answered(api, book)
    assert (len(api.json("/v1/books")), worker.is_alive()) == (2, True)


@deployed_as(LAPTOP)
def test_the_disk_fills_and_an_admin_signs_in_and_makes_room(small_disk, cluster):
    api = cluster.server("server", data_dir=small_disk / "data", prewarm="open", kv_disk_mb="0").api
    api.put("/v1/me/password", json={"new": PASSWORD}).raise_for_status()
    kept, bulky = api.add(books.SMALL), api.add(books.MEDIUM + b"\n%" + bytes(3_000_000) + b"\n%%EOF\n")
    before = api.ask(kept, books.question(1))
    unfinished = api.upload(books.book(60)).raise_for_status().json()

    with filled(small_disk), Api(api.base_url, token=None) as browser:
        assert "disk is full" in problem(api.get("/readyz"), 503)
        assert "disk is full" in problem(api.upload(books.LARGE), 507)
        session = browser.create("/v1/session", name=ADMIN_NAME, password=PASSWORD)
        during = api.ask(kept, books.question(2), conversation_id=before["conversation_id"])
        browser.headers["X-CSRF-Token"] = session["csrf_token"]
        browser.delete_for_good(bulky)

        eventually(lambda: api.get("/readyz").is_success)
        assert api.settled(unfinished["id"])["status"] == "ready"
    assert is_answered(api, unfinished, page=40)
    turns = api.json(f"/v1/conversations/{before['conversation_id']}")["turns"]
    assert [turn["id"] for turn in turns] == [before["id"], during["id"]]


@pytest.mark.llama_server
@pytest.mark.real_models
@deployed_as(LAPTOP)
def test_the_model_server_is_down_at_the_start_and_is_killed_in_an_answer(cluster, weights, request):
    (port,) = free_ports(1)
    remote = {"llm_url": f"http://127.0.0.1:{port}/v1", "model": None, "prewarm": "open"}
    server = once_it_says(cluster.start("server", "serve", "--port", "0", **remote), "waits for its model")
    api = Api(re.search(r"Bookwarm is at (\S+),", server.log())[1])
    request.addfinalizer(api.close)
    assert api.get("/healthz").is_success
    assert "cannot be reached" in problem(api.get("/readyz"), 503)
    with Api(api.base_url, token=None) as browser:
        assert browser.create("/v1/session", token=ADMIN_TOKEN)["user"]["role"] == "admin"
    book = api.upload(books.SMALL).raise_for_status().json()
    assert "cannot be reached" in problem(api.try_ask(book, books.question(1)), 503)
    worker = cluster.worker("worker", **remote)

    decoder = LlamaServer(weights, port=port)
    request.addfinalizer(decoder.close)
    eventually(lambda: api.get("/readyz").is_success)
    assert api.settled(book["id"])["status"] == "ready"
    going_on = {"conversation_id": api.ask(book, books.question(1))["conversation_id"]}

    events = api.events(book, books.question(2), max_tokens=1500, **going_on)
    next(data for name, data in events if name == "token")
    decoder.close()
    name, error = list(events)[-1]
    assert (name, error["status"], api.get("/readyz").status_code) == ("error", 503, 503)

    decoder.launch(4096)
    eventually(lambda: api.get("/readyz").is_success)
    api.ask(book, books.question(3), **going_on)
    turns = api.json(f"/v1/conversations/{going_on['conversation_id']}")["turns"]
    assert [turn["question"] for turn in turns] == [books.question(1), books.question(3)]
    assert [record["outcome"] for record in api.records()] == ["ok", "error", "ok", "refused"]
    assert worker.is_alive()


def test_a_wrong_key_still_stops_the_start_and_a_waiting_server_stops_when_told(cluster):
    with closing(Vllm(key="right")) as decoder:
        remote = {"llm_url": decoder.url, "model": None, "llm_api_key": "wrong"}
        assert "did not accept the API key" in cluster.run("serve", "--port", "0", status=1, **remote)
    waiting = once_it_says(cluster.start("server", "serve", "--port", "0", **remote), "waits for its model")
    waiting.terminate()
    waiting.join(PATIENCE_S)
    assert waiting.exitcode == 0
