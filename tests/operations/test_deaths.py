"""Real processes get real signals."""

import os
import random
import signal
import threading
from contextlib import closing, suppress
from datetime import timedelta

import httpx
import psutil
import psycopg
import pytest
from procrastinate.manager import JobManager
from sqlmodel import update

from app.db import now
from app.library.discards import Discards
from app.library.tables import Discard, Page, StageName
from tests import books
from tests.decoders.model import ANSWER
from tests.decoders.stand_ins import Vllm
from tests.operations.conftest import LAPTOP, SCHOOL, SCHOOL_ON_A_FOLDER, contents, deployed_as
from tests.support import PATIENCE_S, eventually
from workers.ingest import MAX_ATTEMPTS
from workers.stages import Stages

PHASES = ["upload", *StageName]
MOMENTS = int(os.environ.get("KILL_MOMENTS", len(PHASES)))


@deployed_as(LAPTOP, SCHOOL)
def test_a_kill_at_any_moment_loses_nothing(cluster, settings, core, database):
    starters = {"server": lambda: cluster.server("server", prewarm="open")}
    if database == "postgresql":
        starters = {
            "server": lambda: cluster.server("server", "--no-worker", prewarm="open"),
            "worker": lambda: cluster.worker("worker"),
        }
    alive = {name: start() for name, start in starters.items()}
    book = alive["server"].api.add(books.MEDIUM)
    undisturbed, chance = contents(settings(), book["id"]), random.Random(0)
    lines = {phase: cluster.trap.lines_in(phase) for phase in PHASES}

    for phase in (PHASES[moment % len(PHASES)] for moment in range(MOMENTS)):
        alive["server"].api.delete_for_good(book)
        cluster.trap.set(phase, signal.SIGKILL, line=chance.randint(1, lines[phase]))
        accepted = None
        with suppress(httpx.TransportError):
            accepted = alive["server"].api.upload(books.MEDIUM).raise_for_status().json()
        (dead,) = eventually(lambda: [name for name, process in alive.items() if not process.is_alive()])
        assert alive[dead].exitcode == -signal.SIGKILL

        alive[dead] = starters[dead]()
        api = alive["server"].api
        book = api.settled(accepted["id"]) if accepted else api.add(books.MEDIUM)
        assert (book["status"], book["warnings"], len(api.json("/v1/books"))) == ("ready", [], 1), phase
        assert contents(settings(), book["id"]) == undisturbed, phase


@deployed_as(LAPTOP)
def test_what_a_killed_upload_left_is_removed_and_nothing_else_is(cluster, core):
    server = cluster.server("server", "--no-worker")
    cluster.trap.set("upload", signal.SIGKILL, function="flush_to_disk")
    with pytest.raises(httpx.TransportError):
        server.api.upload(books.SMALL)
    (left,) = (core.settings.data_dir / "books").iterdir()
    (unknown := left.with_name("of-another-database")).mkdir()

    discards = Discards(core.database, core.store.remove)
    discards.tidy()
    assert left.exists(), "for all that this process knows, the upload is still under way"
    with core.database.session() as session:
        session.exec(update(Discard).values(due_at=now() - timedelta(seconds=1)))
    discards.tidy()
    assert list(left.parent.iterdir()) == [unknown]


@deployed_as(SCHOOL_ON_A_FOLDER)
def test_a_book_that_kills_every_worker_ends_failed(cluster, serve):
    api = serve(worker=False)
    cluster.trap.set("lexical", signal.SIGKILL, function="_index_words", once=False)
    book = api.upload(books.SMALL).json()
    for _ in range(MAX_ATTEMPTS):
        (worker := cluster.start("worker", "worker")).join(PATIENCE_S)
        assert worker.exitcode == -signal.SIGKILL
    survivor = cluster.worker("worker")
    assert "failed 5 times: the worker died" in api.settled(book["id"])["error"]
    assert survivor.is_alive()


@deployed_as(SCHOOL_ON_A_FOLDER)
@pytest.mark.parametrize(("phase", "function"), [("text", "save_text"), ("dense", "_publish")])
def test_a_worker_that_comes_back_late_changes_nothing(cluster, serve, tmp_path, phase, function):
    api, late = serve(worker=False), cluster.worker("late")
    cluster.trap.set(phase, signal.SIGSTOP, function=function)
    book = api.upload(books.MEDIUM).json()
    eventually(lambda: cluster.trap.sprung)
    second = cluster.worker("second")
    assert api.settled(book["id"])["status"] == "ready"
    assert "retrying a stalled job" in second.log()
    with api.services.core.database.session() as session:
        session.exec(update(Page).values(label="newer"))

    def everything():
        files = {path: path.stat().st_mtime_ns for path in (tmp_path / "store").rglob("*") if path.is_file()}
        return files, api.json(f"/v1/books/{book['id']}"), api.json(f"/v1/books/{book['id']}/pages")

    before = everything()
    late.terminate()
    psutil.Process(late.pid).resume()
    late.join(PATIENCE_S)
    assert (late.exitcode, everything()) == (0, before)


def freeze_before_a_heartbeat_is_committed():
    beat, working = JobManager.update_heartbeat, threading.Event()

    async def freeze(_connection):
        os.kill(os.getpid(), signal.SIGSTOP)

    async def last_beat(*arguments):
        # Not sooner, or it might freeze while it holds the stage's row, which only a timeout frees.
        if working.is_set():
            psycopg.AsyncConnection.commit = freeze
        await beat(*arguments)

    JobManager.update_heartbeat = last_beat
    Stages.run = lambda *_: working.set() or threading.Event().wait()


@deployed_as(SCHOOL_ON_A_FOLDER)
def test_a_worker_frozen_in_a_heartbeat_holds_up_no_other(cluster, serve):
    api = serve(worker=False)
    book = api.upload(books.SMALL).json()
    frozen = cluster.start("frozen", "worker", prepare=freeze_before_a_heartbeat_is_committed)
    eventually(lambda: psutil.Process(frozen.pid).status() == psutil.STATUS_STOPPED)
    cluster.worker("second")
    assert api.settled(book["id"])["status"] == "ready"


class Pausing(Vllm):
    """Once `pause` is set, it stops before an answer's last piece until `resume` is."""

    def __init__(self):
        super().__init__()
        self.pause, self.resume = threading.Event(), threading.Event()

    def piece(self, text):
        if text == ANSWER[-1] and self.pause.is_set():
            assert self.resume.wait(PATIENCE_S)
        return super().piece(text)


def test_a_stopping_server_takes_nothing_new_and_finishes_its_answers(cluster, core):
    with closing(Pausing()) as decoder:
        server = cluster.server("server", llm_url=decoder.url, model=None)
        book = server.api.add(books.SMALL)
        decoder.pause.set()
        events = server.api.events(book, books.question(2))
        next(data for name, data in events if name == "token")
        server.terminate()

        def refuses():
            with suppress(httpx.TransportError):
                return not httpx.get(server.api.base_url.join("/healthz"), trust_env=False)
            return True

        eventually(refuses)
        decoder.resume.set()
        name, answer = list(events)[-1]
    server.join(PATIENCE_S)
    assert (server.exitcode, name, answer["answer"]) == (0, "done", "".join(ANSWER))
    assert (
        core.personal.export(core.accounts.find("admin"))["conversations"][0]["turns"][0]["id"]
        == answer["id"]
    )
