"""Start the service, its worker, or both."""

import math
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import uvicorn
from fastapi import FastAPI

from app.api.application import create_app
from app.assembly.basics import Basics, Standby
from app.assembly.core import Core, open_core
from app.assembly.services import Services, open_services
from app.decoders.remote.service import Service
from app.errors import BookwarmError, BusyError, DecoderError, UnreachableError
from app.library.discards import Discards
from app.settings import Settings
from app.telemetry.tracing import open_tracing
from bookwarm.assistants import endpoint as mcp_endpoint
from workers.ingest import QUEUES, Ingest, Queue
from workers.scheduler import Scheduler
from workers.stages import Stages

_STANDBY_POLL_S = 2.0


def bind(host: str, port: int) -> socket.socket:
    """Claim the address before the slow work of loading models. Nothing connects until `serving`."""
    listener = socket.socket(
        socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP
    )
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


@contextmanager
def serving(
    settings: Settings,
    listener: socket.socket,
    *,
    worker: bool = True,
    on_standby: Callable[[str], None] | None = None,
) -> Iterator[Services]:
    """Answer requests on `listener` for as long as the block lasts.

    A model's server that is down is an error, unless there is an `on_standby` to be told the cause. Then
    all that needs no decoder is served meanwhile, and the block begins when that server is up.
    """
    scheduler = Scheduler()
    with ExitStack() as stack:
        stack.enter_context(listener)
        core = stack.enter_context(open_core(settings, scheduler.request))
        stack.enter_context(core.disk.reserving(core.database.engine))
        http = stack.enter_context(closing(_Http(listener, settings.drain_s)))
        if on_standby and (settings.llm or settings.refrag_llm):
            services = _awaited(core, stack, http, on_standby)
        else:
            services = stack.enter_context(open_services(core))
        stack.enter_context(closing(scheduler))
        stack.callback(http.close)  # Answers are finished while the services are still open.
        stack.callback(services.stop_measuring)
        scheduler.add_upkeep(core, services.discards)
        scheduler.add_serving(services)
        if worker:
            scheduler.add_ingest(core, Ingest(core, Stages(core)), list(QUEUES))
        scheduler.start()
        http.serve(services)
        yield services


@contextmanager
def working(settings: Settings, queues: Sequence[Queue] = tuple(QUEUES)) -> Iterator[None]:
    """Run ingest, and nothing else, for as long as the block lasts."""
    with open_core(settings) as core, closing(Scheduler()) as scheduler:
        scheduler.add_upkeep(core, Discards(core.database, core.store.remove))
        scheduler.add_ingest(core, Ingest(core, Stages(core)), queues)
        scheduler.start()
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
                app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=drain_s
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


def _awaited(core: Core, stack: ExitStack, http: _Http, on_standby: Callable[[str], None]) -> Services:
    """A wrong key or model is still an error at first. In a server that is coming up, it may pass."""
    standby: Standby | None = None
    while True:
        try:
            for remote in filter(None, (core.settings.llm, core.settings.refrag_llm)):
                Service.find(replace(remote, timeout_s=0)).close()  # It would wait for one that is loading.
            return stack.enter_context(open_services(core))
        except (BusyError, DecoderError) as error:
            if not (standby or isinstance(error, BusyError | UnreachableError)):
                raise
            standby = standby or Standby(core, stack.enter_context(open_tracing(core.settings.traces_url)))
            if standby.cause != str(error):
                standby.cause = str(error)
                http.serve(standby)
                on_standby(error.for_operator)
        time.sleep(_STANDBY_POLL_S)
