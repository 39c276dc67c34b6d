import re
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from models.catalogue import QUICK
from tests.forks import fork
from tests.hub import SMALLEST, first_served
from tests.support import PATIENCE_S, eventually

DOWNLOAD_S = 900


class Terminal:
    """Runs the real command in real processes, on one data folder."""

    def __init__(self, folder, stack, settings):
        self._folder = folder
        self._stack = stack
        self.settings = {"data_dir": folder / "data", **settings}

    def run(self, *arguments, succeeds=True, **settings):
        errors = self._folder / "errors.txt"
        process = self._fork(arguments, settings, errors)
        process.join(DOWNLOAD_S)
        said = SimpleNamespace(stdout=process.log(), stderr=errors.read_text())
        assert process.exitcode in ([0] if succeeds else [1, 2]), said.stderr
        assert "Traceback" not in said.stderr
        return said

    def start(self, *arguments, until, **settings):
        """Returns the process, once its output matches `until`."""
        process = self._fork(arguments, settings)
        eventually(lambda: until in process.log() or not process.is_alive(), patience_s=DOWNLOAD_S)
        assert process.is_alive(), process.log()
        return process

    def serve(self, *arguments, **settings):
        process = self.start("serve", "--port", "0", *arguments, until="ceiling", **settings)
        process.url = re.search(r"ready at (\S+)", process.log())[1]
        return process

    def stop(self, process):
        process.terminate()
        process.join(PATIENCE_S)
        assert process.exitcode == 0, process.log()

    def file(self, name, content):
        (self._folder / name).write_bytes(content)
        return name

    def _fork(self, arguments, settings, errors=None):
        log = self._folder / f"{len(list(self._folder.glob('*.log')))}.log"
        return fork(self._stack, arguments, self.settings | settings, log, errors=errors)


@pytest.fixture
def terminal(tmp_path, tiny):
    with ExitStack() as stack:
        yield Terminal(tmp_path, stack, tiny)


@pytest.fixture
def real_terminal(tmp_path):
    with ExitStack() as stack:
        yield Terminal(tmp_path, stack, {"model": first_served(SMALLEST, QUICK.hub_name)})
