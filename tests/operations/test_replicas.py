"""Several servers and workers on one library, with nothing in common but the database and the store."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from app.db.leadership import Leadership
from app.errors import PromptTooLongError
from app.telemetry.tables import RequestRecord
from tests import books
from tests.conftest import on_postgresql
from tests.operations.conftest import SCHOOL, SCHOOL_ON_A_FOLDER, deployed_as
from tests.support import Api, eventually, problem


def leads(server):
    return "bookwarm_leads_upkeep 1.0" in server.api.get("/metrics").text


@deployed_as(SCHOOL, SCHOOL_ON_A_FOLDER)
def test_a_book_uploaded_through_one_replica_is_answered_by_the_other(cluster, core, tmp_path):
    options = {"prewarm": "open"}
    starting = [cluster.start(name, "serve", "--port", "0", "--no-worker", **options) for name in "ab"]
    workers = {queue: cluster.worker(queue, "--queues", queue) for queue in ("cpu", "gpu")}
    one, other = (cluster.listening(process).api for process in starting)

    locked = one.add(books.book(20, password="sesame"))
    assert "password" in locked["error"]
    other.post(f"/v1/books/{locked['id']}/retry", json={"password": "sesame"}).raise_for_status()
    book = one.settled(locked["id"])
    assert not [*tmp_path.rglob("password"), *filter(None, [core.store.password(book["id"])])]
    answer = other.ask(book, books.question(12))
    assert (answer["route"]["path"], answer["citations"][0]["page"]) == ("refrag", 12)
    assert one.ask(book, "Why?", conversation_id=answer["conversation_id"])["answer"]
    for route in ("file", "cover"):
        assert other.get(f"/v1/books/{book['id']}/{route}").status_code == 200
    assert ["stage=dense" in worker.log() for worker in workers.values()] == [False, True]
    assert ["stage=text" in worker.log() for worker in workers.values()] == [True, False]

    one.delete(f"/v1/books/{book['id']}").raise_for_status()
    problem(other.try_ask(book, "Why?"), 404)
    other.delete("/v1/bin").raise_for_status()
    assert not core.store.holds(core.store.source(book["id"]))
    eventually(lambda: not list(tmp_path.glob(f"*/books/{book['id']}")))


@on_postgresql
def test_one_replica_leads_and_another_takes_over_when_it_dies(cluster):
    starting = [cluster.start(name, "serve", "--port", "0", "--no-worker") for name in "ab"]
    servers = [cluster.listening(process) for process in starting]
    (leader,) = eventually(lambda: list(filter(leads, servers)))
    leader.kill()
    servers.remove(leader)
    assert eventually(lambda: leads(servers[0]))


@on_postgresql
def test_a_leader_that_falls_silent_is_replaced_and_knows_it(core):
    silent, other = Leadership(core.database, lease_s=0.2), Leadership(core.database, lease_s=600)
    silent.renew()
    assert silent.leads
    eventually(lambda: other.renew() or other.leads)
    silent.renew()
    assert not silent.leads
    other.close()


@pytest.fixture
def pair(serve, tmp_path):
    options = {"questions_per_minute": 3, "prewarm": "open"}
    return serve(**options), serve(worker=False, data_dir=tmp_path / "other", **options)


@deployed_as(SCHOOL_ON_A_FOLDER)
def test_rate_limits_count_across_replicas(pair):
    book = pair[0].add(books.SMALL)
    token = pair[0].post("/v1/users", json={"name": "Learner 1"}).json()["token"]
    with Api(pair[0].base_url, token) as here, Api(pair[1].base_url, token) as there:
        statuses = [api.try_ask(book, "Why?").status_code for api in (here, there, here, there, here)]
    assert statuses == [200, 200, 200, 429, 429]
    assert [record["outcome"] for record in pair[1].records()] == ["refused"] * 2 + ["ok"] * 3


@on_postgresql
def test_two_processes_at_once_share_one_limit_and_tallies_that_agree_with_the_rows(cluster, core):
    options = {"questions_per_minute": 9, "prewarm": "open", "heartbeat_timeout_s": 30}
    starting = [cluster.start(name, "serve", "--port", "0", **options) for name in "ab"]
    admins = [cluster.listening(process).api for process in starting]
    book, token = admins[0].add(books.SMALL), admins[1].create("/v1/users", name="Learner 1")["token"]

    def ask_and_rate(n):
        with Api(admins[n % 2].base_url, token) as here, Api(admins[1 - n % 2].base_url, token) as there:
            if (reply := here.try_ask(book, books.question(1))).is_success:
                there.put(
                    f"/v1/answers/{reply.json()['id']}/rating", json={"rating": "up"}
                ).raise_for_status()
            return reply.status_code

    with ThreadPoolExecutor(16) as pool:
        assert Counter(pool.map(ask_and_rate, range(16))) == {200: 9, 429: 7}
    with core.database.session() as session:
        assert Counter(session.exec(select(RequestRecord.outcome))) == {"ok": 9, "refused": 7}
    for summary in (api.json("/v1/telemetry/summary") for api in admins):
        assert summary["outcomes"] == {"ok": 9, "refused": 7, "error": 0, "cancelled": 0}
        assert sum(path["rated_up"] for path in summary["paths"].values()) == 9


@deployed_as(SCHOOL_ON_A_FOLDER)
def test_a_book_opened_on_one_replica_is_warmed_on_the_other(pair):
    book = pair[0].add(books.MEDIUM)
    pair[0].open(book, scope={"pages": [2, 4]})
    (held,) = eventually(lambda: pair[1].json("/v1/telemetry/cache")["books"])
    assert (held["book_id"], held["scope"]["pages"]) == (book["id"], [2, 4])
    pair[1].services.warmer.keep_warm()
    eventually(lambda: pair[1].json("/v1/telemetry/cache")["books"][0]["cached_tokens"] == held["tokens"])


@deployed_as(SCHOOL_ON_A_FOLDER)
def test_a_ceiling_lowered_on_one_replica_reaches_the_other(pair):
    pair[0].services.backends.text.lower(PromptTooLongError("too long", 700))
    pair[1].services.keep_calibrated()
    assert pair[1].json("/v1/calibration")["ceiling_tokens"] == 700


@deployed_as(SCHOOL_ON_A_FOLDER)
def test_a_damaged_copy_is_fetched_again_and_a_damaged_original_is_rebuilt(pair, tmp_path):
    book = pair[0].add(books.MEDIUM)
    for path in (tmp_path / "data").glob("books/*/dense-*/*.f16"):
        path.write_bytes(b"damaged")
    assert pair[0].ask(book, books.question(3))["citations"][0]["page"] == 3
    assert pair[0].settled(book["id"]) == book

    (original,) = (tmp_path / "store").glob("books/*/dense-*.tar")
    original.write_bytes(original.read_bytes()[:2000])
    assert pair[1].ask(book, books.question(3))["citations"][0]["page"] == 3
    assert pair[1].settled(book["id"])["stages"] != book["stages"]
    core = pair[1].services.core
    assert core.store.intact(book["id"], "dense", core.library.book(book["id"]).stage("dense").recipe)
