import os
from contextlib import ExitStack, contextmanager

import hypothesis
import pytest
import structlog
import torch

from app.assembly.core import open_core
from app.decoders.store import EmbeddedStore
from app.library.reading.libreoffice import find_libreoffice
from app.settings import Settings
from bookwarm import wiring
from models.engine.runner import Runner
from tests import books, tiny_models
from tests.decoders.live import save_gguf
from tests.hub import SMALLEST, first_served
from tests.servers import S3, Postgresql
from tests.support import ADMIN_TOKEN, Api, Gate

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
for name in [name for name in os.environ if name.startswith(("BOOKWARM_", "AWS_"))]:
    del os.environ[name]
# The default draws each traceback with its source, which takes seconds.
structlog.configure([structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)])
# Tiny models gain nothing from threads, and spinning ones starve the server under test.
torch.set_num_threads(1)
os.environ["OMP_NUM_THREADS"] = "1"


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", help="Where the tiny models run, such as cuda.")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a server."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(scope="session")
def tiny(tmp_path_factory, pytestconfig):
    """Settings that name the tiny models."""
    folder = tmp_path_factory.mktemp("models")
    encoder = str(tiny_models.save_encoder(folder / "encoder"))
    return {
        "model": str(tiny_models.save_decoder(folder / "decoder")),
        "embedder": encoder,
        "multilingual_embedder": str(tiny_models.save_encoder(folder / "multilingual", seed=1)),
        "chunk_encoder": encoder,
        "reranker": str(tiny_models.save_encoder(folder / "reranker", scoring=True)),
        "extractor": "off",
        "checker": "off",
        "device": pytestconfig.getoption("device"),
        "precision": "float32",
    }


@pytest.fixture(scope="session")
def weights(tmp_path_factory):
    """For a real model server."""
    return save_gguf(first_served(SMALLEST), tmp_path_factory.mktemp("gguf") / "small.gguf", layers=2)


@pytest.fixture(scope="session")
def postgresql():
    with Postgresql.started() as server:
        yield server


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with S3.started(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture(scope="session")
def soffice():
    """Only the tests that ask for it use it, since it takes seconds to start."""
    return find_libreoffice("soffice") or pytest.skip("LibreOffice is not installed, or there is no Landlock")


@pytest.fixture
def database():
    """A package or a test that should run on both kinds overrides this."""
    return "sqlite"


both_databases = pytest.mark.parametrize("database", ["sqlite", "postgresql"])
on_postgresql = pytest.mark.parametrize("database", ["postgresql"])


@pytest.fixture
def place(database, request, tmp_path):
    """Settings that name an empty library."""
    place = {"data_dir": tmp_path / "data"}
    if database == "postgresql":
        place["database_url"] = request.getfixturevalue("postgresql").new_database()
    return place


@pytest.fixture
def settings(tiny, place):
    defaults = {**tiny, **place, "admin_token": ADMIN_TOKEN, "prewarm": "open", "libreoffice": "off"}
    return lambda **changes: Settings(**defaults | changes)


@pytest.fixture
def core(settings):
    with open_core(settings()) as core:
        yield core


@contextmanager
def running(settings, *, worker=True):
    """A real server on a loopback port, and an admin's client of it."""
    listener = wiring.bind("127.0.0.1", 0)
    with wiring.serving(settings, listener, worker=worker) as services:
        services.core.accounts.ensure_admin_token(settings.admin_token_text)
        with Api(wiring.url_of(listener), services=services) as api:
            yield api


@pytest.fixture
def serve(settings):
    with ExitStack() as stack:
        yield lambda worker=True, **changes: stack.enter_context(running(settings(**changes), worker=worker))


@pytest.fixture
def api(serve):
    return serve()


@pytest.fixture
def small(api):
    return api.add(books.SMALL)


@pytest.fixture(autouse=True)
def no_storing(request, monkeypatch):
    """Or the passes that a test counts, and the replies that it compares, would depend on its pace."""
    if not request.node.get_closest_marker("stores_books"):
        monkeypatch.setattr(EmbeddedStore, "fits", lambda *_: False)


@pytest.fixture
def gate(monkeypatch):
    """Ask for it after the server, so that it is released before the server stops."""
    gate, run = Gate(), Runner.run

    def gated(runner, pieces):
        gate.enter(sum(piece.rows for piece in pieces))
        return run(runner, pieces)

    monkeypatch.setattr(Runner, "run", gated)
    yield gate
    gate.release()
