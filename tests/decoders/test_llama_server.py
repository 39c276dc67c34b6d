"""Against a real llama.cpp server, with the first layers of SmolLM2-135M. No test reads its answers."""

import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.hub import SMALLEST, first_served
from tests.support import PATIENCE_S, eventually

SHARED = Path(__file__).parents[3] / "shared"
CONVERTER, BOOKLET = SHARED / "tools" / "to_gguf.py", SHARED / "exams" / "booklet.pdf"
QUESTION = "What is the booklet's first article about?"
LAYERS_LEFT_OUT = ",".join(map(str, range(2, 30)))

pytestmark = [
    pytest.mark.llama_server,
    pytest.mark.real_models,
    pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on PATH"),
    pytest.mark.skipif(not CONVERTER.exists() or not BOOKLET.exists(), reason=f"{SHARED} is absent"),
]


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gguf")
    whole, pruned = folder / "whole.gguf", folder / "pruned.gguf"
    subprocess.run([sys.executable, CONVERTER, first_served(SMALLEST), whole, "f16"], check=True)
    subprocess.run(["llama-quantize", "--prune-layers", LAYERS_LEFT_OUT, whole, pruned, "q8_0"], check=True)
    return pruned


class LlamaServer:
    key = None

    def __init__(self, weights, arguments):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}/v1"
        self._command = ["llama-server", "-m", weights, "--host", "127.0.0.1", "--port", str(port), "-t", "1"]
        self._log = weights.with_suffix(f".{port}.log")
        self.launch(arguments)

    def launch(self, arguments):
        with self._log.open("w") as log:
            self._process = subprocess.Popen([*self._command, *arguments.split()], stdout=log, stderr=log)
        eventually(self._is_up)

    def close(self):
        self._process.kill()
        self._process.wait(PATIENCE_S)

    def _is_up(self):
        assert self._process.poll() is None, self._log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/health", trust_env=False).is_success


def measured_ceiling(api):
    found = api.post("/v1/calibration", timeout=None).raise_for_status().json()
    assert (found["advertised_tokens"], found["truncates"]) == (8192, False)
    assert found["ceiling_requests"] > 3
    return found["ceiling_tokens"]


@pytest.mark.parametrize(
    "arguments", ["-c 2048 -np 1", "-c 4096 -np 2"], ids=["one slot", "split between two"]
)
def test_a_small_context_is_measured_and_the_booklet_takes_retrieval(start, bookwarm_on, weights, arguments):
    api = bookwarm_on(start(LlamaServer, weights=weights, arguments=arguments))
    assert measured_ceiling(api) == pytest.approx(2048, rel=0.02)
    answer = api.ask(api.add(BOOKLET.read_bytes()), QUESTION)
    assert (answer["route"]["path"], answer["usage"]["completion_tokens"] > 0) == ("retrieval", True)


def test_a_large_context_holds_the_booklet_warm_until_it_is_restarted_smaller(
    start, bookwarm_on, weights, monkeypatch
):
    monkeypatch.setattr("workers.scheduler._DECODER_CHECK_S", 3600)  # the question must find out for itself
    server = start(LlamaServer, weights=weights, arguments="-c 6144 -np 1")
    api = bookwarm_on(server)
    assert measured_ceiling(api) == pytest.approx(6144, rel=0.02)
    book = api.add(BOOKLET.read_bytes())
    eventually(lambda: api.open(book)["state"] == "warm", patience_s=900)
    answer = api.ask(book, QUESTION)
    assert answer["route"]["path"] == "whole_book"
    assert answer["usage"]["cached_tokens"] >= 0.9 * book["tokens"] > 2900

    server.close()
    server.launch("-c 2048 -np 1")
    answer, record = api.ask(book, QUESTION), api.records()[0]
    assert answer["answer"]
    assert (record["preferred_path"], record["route"]["path"]) == ("whole_book", "retrieval")
    assert "refused the whole_book prompt as too long" in record["route"]["reason"]
    assert api.json("/v1/calibration")["ceiling_tokens"] == 2048
