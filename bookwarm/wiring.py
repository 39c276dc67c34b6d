"""Start the service, its worker, or both."""

import math
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

import uvicorn
from fastapi import FastAPI

from app.api.application import create_app
from app.assembly.basics import Basics, Standby
from app.assembly.core import open_core
from app.assembly.services import Services, open_services
from app.assembly.startup import Startup, first_status
from app.errors import BookwarmError
from app.library.discards import Discards
from app.runtime.status import Status
from app.settings import Settings
from app.telemetry.tracing import open_tracing
from bookwarm.assistants import endpoint as mcp_endpoint
from workers import storing
from workers.ingest import QUEUES, Ingest, Queue
from workers.scheduler import Scheduler
from workers.stages import Stages

Watch = Callable[[Status], None]


def bind(host: str, port: int) -> socket.socket:
    """Claim the address. Nothing connects until `listening`."""
    listener = socket.socket(
        socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP
    )
    if sys.platform != "win32":  # There it would let two servers take one port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise BookwarmError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from error
    return listener


def url_of(listener: socket.socket) -> str:
    """Where a client on this machine finds it."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server:
    """One that answers requests, at first only those that need no model."""

    def __init__(self, standby: Standby, http: "_Http", scheduler: Scheduler, models: ExitStack) -> None:
        self.core = standby.core
        self._standby = standby
        self._http = http
        self._scheduler = scheduler
        self._models = models
        self._services: Services | None = None

    def get_ready(self, watch: Watch = lambda _: None, *, patient: bool = False) -> Services:
        """Download and load the models, and then answer questions too.

        If `patient`, it outwaits a broken download, a full disk, and a model's server that is down.
        """

        def report(status: Status) -> None:
            self._standby.status = status
            watch(status)

        core, startup = self.core, Startup(self.core, report, patient=patient)
        startup.fetch()
        self._services = services = startup.load(
            lambda: self._models.enter_context(open_services(core, self._standby.tracing))
        )
        core.recipes.awaited.clear()
        self._scheduler.requeue_stale()
        self._scheduler.add_upkeep(core, services.discards)
        self._scheduler.add_serving(services)
        self._http.serve(services)
        return services

    def stop_measuring(self) -> None:
        if self._services:
            self._services.stop_measuring()


@contextmanager
def listening(settings: Settings, listener: socket.socket, *, worker: bool = True) -> Iterator[Server]:
    """Answer requests on `listener` for as long as the block lasts. It begins before torch is imported."""
    scheduler = Scheduler()
    with ExitStack() as stack:
        stack.enter_context(listener)
        core = stack.enter_context(open_core(settings, scheduler.request))
        core.recipes.awaited |= {"embedder", "decoder"}
        stack.enter_context(core.disk.reserving(core.database.engine))
        standby = Standby(
            core, stack.enter_context(open_tracing(settings.traces_url)), first_status(settings)
        )
        # Closed in reverse, so answers and jobs are finished while the models are still open.
        models = stack.enter_context(ExitStack())
        stack.enter_context(closing(scheduler))
        http = stack.enter_context(closing(_Http(listener, settings.drain_s)))
        server = Server(standby, http, scheduler, models)
        stack.callback(server.stop_measuring)
        http.serve(standby)
        if worker:
            scheduler.add_ingest(core, Ingest(core, Stages(core)), list(QUEUES))
        scheduler.start()
        yield server


@contextmanager
def serving(settings: Settings, listener: socket.socket, *, worker: bool = True) -> Iterator[Services]:
    """As `listening`, but the block begins only when questions can be answered."""
    with listening(settings, listener, worker=worker) as server:
        yield server.get_ready()


@contextmanager
def working(
    settings: Settings, queues: Sequence[Queue] = tuple(QUEUES), watch: Watch = lambda _: None
) -> Iterator[None]:
    """Ingest, and answer nothing, until the block ends. Books are read while the models are downloaded."""
    with open_core(settings) as core, closing(Scheduler()) as scheduler:
        core.recipes.awaited |= {"embedder", "decoder"}
        scheduler.add_upkeep(core, Discards(core.database, core.store.remove))
        scheduler.add_ingest(core, Ingest(core, Stages(core)), queues)
        scheduler.start()
        Startup(core, watch, patient=True).fetch(search="gpu" in queues, answers=False)
        core.recipes.awaited.clear()
        scheduler.requeue_stale()
        if "gpu" in queues and storing.stores_books(core):
            scheduler.add_storing(storing.BookStoring(core))
        yield


class _Http:
    def __init__(self, listener: socket.socket, drain_s: float) -> None:
        self._listener = listener
        self._drain_s = drain_s
        self._running: tuple[FastAPI, uvicorn.Server, threading.Thread] | None = None

    def serve(self, services: Basics) -> None:
        """Start, or go on with these in place of the last."""
        if self._running:
            self._running[0].state.services = services
            return
        app, drain_s = create_app(services), math.ceil(self._drain_s)
        mcp_endpoint.install(app)
        server = uvicorn.Server(
            uvicorn.Config(
                app,
                log_config=None,
                access_log=False,
                ws="none",
                timeout_graceful_shutdown=drain_s,
                # Loading a model can hold up this thread for longer than the usual five seconds, and a
                # connection would then be closed as idle with a request waiting in it.
                timeout_keep_alive=75,
            )
        )
        thread = threading.Thread(target=server.run, args=([self._listener],), name="http")
        self._running = app, server, thread
        thread.start()
        while not server.started:
            if not thread.is_alive():
                raise BookwarmError("The HTTP server did not start. The log above has the cause.")
            time.sleep(0.01)

    def close(self) -> None:
        if self._running:
            _, server, thread = self._running
            server.should_exit = True
            thread.join()
