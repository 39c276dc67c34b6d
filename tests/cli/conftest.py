import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.support import PATIENCE_S, eventually


class Terminal:
    """Runs the real command in real processes, on one data folder."""

    def __init__(self, folder, stack, settings):
        self._folder = folder
        self._stack = stack
        self.settings = {"data_dir": folder / "data", **settings}

    def run(self, *arguments, succeeds=True, **settings):
        done = subprocess.run(**self._call(arguments, settings), capture_output=True, text=True, timeout=600)
        assert (done.returncode == 0) == succeeds, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def start(self, *arguments, until, **settings):
        """Returns the process, once its output matches `until`. Its `log()` is that output."""
        log = self._folder / f"{len(list(self._folder.glob('*.log')))}.log"
        with log.open("w") as file:
            process = subprocess.Popen(**self._call(arguments, settings), stdout=file, stderr=file)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        process.log = log.read_text
        eventually(lambda: until in process.log() or process.poll() is not None, patience_s=900)
        assert process.poll() is None, process.log()
        return process

    def serve(self, *arguments, **settings):
        process = self.start("serve", "--port", "0", *arguments, until="ceiling", **settings)
        process.url = re.search(r"ready at (\S+)", process.log())[1]
        return process

    def stop(self, process):
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE_S) == 0, process.log()

    def file(self, name, content):
        (self._folder / name).write_bytes(content)
        return name

    def _call(self, arguments, settings):
        variables = {
            f"BOOKWARM_{name.upper()}": str(value) for name, value in (self.settings | settings).items()
        }
        command = [sys.executable, "-m", "bookwarm", *arguments]
        return {"args": command, "env": os.environ | variables, "cwd": self._folder}


@pytest.fixture
def terminal(tmp_path, tiny):
    with ExitStack() as stack:
        yield Terminal(tmp_path, stack, tiny)


@pytest.fixture
def real_terminal(tmp_path):
    with ExitStack() as stack:
        yield Terminal(tmp_path, stack, {"model": "HuggingFaceTB/SmolLM2-135M-Instruct"})
