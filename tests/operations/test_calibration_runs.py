"""A calibration is begun, followed and stopped, on one server or from another."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from sqlmodel import update

from app.calibration.tables import CalibrationRun
from app.db import now
from tests.conftest import on_postgresql
from tests.decoders.stand_ins import Vllm
from tests.support import PATIENCE_S, eventually, problem

RUN = "/v1/calibration/run"


def ended(api):
    return eventually(lambda: (run := api.json(RUN))["state"] != "running" and run)


@pytest.fixture
def decoder():
    with closing(Vllm()) as decoder:
        yield decoder


def test_a_full_calibration_of_the_embedded_decoder_runs_to_its_end(serve):
    api = serve(kv_cache_mb=1)
    before = api.json("/v1/calibration")
    assert (api.json(RUN), before["survey"]) == (None, None)
    assert api.post(RUN, json={"depth": "full"}).status_code == 202
    shares = []
    eventually(lambda: shares.append((run := api.json(RUN))["progress"]) or run["state"] != "running")
    assert (ended(api)["state"], shares[-1], shares) == ("done", 1, sorted(shares))
    after = api.json("/v1/calibration")
    assert (after["depth"], after["measured_at"] > before["measured_at"]) == ("full", True)
    assert [crowd["learners"] for crowd in after["survey"]["crowds"]] == [1, 2, 4, 8]


@on_postgresql
def test_another_replica_follows_a_run_stops_it_and_gets_its_findings(cluster, decoder):
    one, other = (cluster.server(name, llm_url=decoder.url, model=None).api for name in "ab")
    before = other.json("/v1/calibration")
    decoder.model.seconds_per_token = 2e-4
    one.create(RUN, depth="full")
    assert "being measured already" in problem(other.post(RUN), 409)
    eventually(lambda: 0 < other.json(RUN)["progress"] < 1)
    decoder.faults.append("endless")
    eventually(lambda: not decoder.faults)
    other.delete(RUN).raise_for_status()
    assert decoder.left.wait(PATIENCE_S)
    assert (ended(one)["state"], other.json("/v1/calibration")) == ("stopped", before)

    decoder.model.seconds_per_token = 0
    one.create(RUN, depth="full")
    assert ended(other)["state"] == "done"
    assert other.json("/v1/calibration")["depth"] == "full"


def test_a_run_that_fails_or_whose_server_has_gone_says_so_and_can_be_begun_again(cluster, core, decoder):
    api = cluster.server("server", llm_url=decoder.url, model=None).api
    decoder.faults.append((402, decoder.error("Pay up")))
    api.create(RUN)
    assert (ended(api)["state"], "no credit" in ended(api)["error"]) == ("failed", True)
    with core.database.session() as session:
        session.exec(update(CalibrationRun).values(state="running", seen_at=now() - timedelta(minutes=1)))
    assert "has gone" in api.json(RUN)["error"]
    api.create(RUN)
    assert ended(api)["state"] == "done"


@pytest.mark.parametrize("route", [RUN, "/v1/calibration"])
def test_sigterm_stops_a_calibration(cluster, decoder, route):
    server = cluster.server("server", llm_url=decoder.url, model=None, drain_s=10 * PATIENCE_S)
    decoder.faults.append("endless")
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(server.api.post, route)
        eventually(lambda: not decoder.faults)
        server.terminate()
        server.join(PATIENCE_S)
    assert (server.exitcode, reply.result().status_code) == (0, 202 if route == RUN else 409)
