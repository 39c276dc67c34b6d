"""Servers and workers that share a library."""

import re

from tests.forks import fork
from tests.operations.traps import Trap
from tests.support import PATIENCE_S, Api, eventually


class Cluster:
    """Processes on one library. With a shared store, each name is a machine with a data folder of its own."""

    def __init__(self, folder, stack, settings):
        self._folder, self._stack, self.settings = folder, stack, settings
        self.trap = Trap(folder)

    def start(self, name, *arguments, prepare=None, **settings):
        own = {"data_dir": self._folder / name} if "store_url" in self.settings else {}
        log = self._folder / f"{name}.log"
        settings = self.settings | own | settings
        return fork(self._stack, arguments, settings, log, prepare=prepare or self.trap.install)

    def worker(self, name, *arguments, **settings):
        return once_it_says(self.start(name, "worker", *arguments, **settings), "worker started")

    def server(self, name, *arguments, **settings):
        """Its `api` is an admin's client."""
        return self.listening(self.start(name, "serve", "--port", "0", *arguments, **settings))

    def listening(self, process):
        url = re.search(r"ready at (\S+)", once_it_says(process, "ceiling  ").log())[1]
        process.api = self._stack.enter_context(Api(url))
        return process

    def run(self, *arguments, status=0, **settings):
        """Returns what the command said."""
        process = self.start("command", *arguments, **settings)
        process.join(PATIENCE_S)
        assert process.exitcode == status, process.log()
        assert "Traceback" not in process.log()
        return process.log()


def once_it_says(process, words):
    eventually(lambda: words in process.log() or not process.is_alive())
    assert words in process.log(), process.log()
    return process
