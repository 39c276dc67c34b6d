"""A model hub on loopback, whose downloads can be held up, cut off or spoilt."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import constants

COMMIT = "c" * 40
_BLOCK_BYTES = 4096


class MockHub(ThreadingHTTPServer):
    """`models` maps a hub name to the folder that it serves. Weights are its large files."""

    def __init__(self, models):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models = {name: Path(folder) for name, folder in models.items()}
        self.sent_bytes = 0
        """Of weights."""
        self.cut_after_bytes = None
        """Once so many are sent, each connection for weights is dropped."""
        self.heeds_ranges = True
        self.spoils = False
        self.held_model = None
        """Its weights stop half way until `go_on` is set."""
        self.go_on = threading.Event()

    def weight_bytes(self, name):
        return sum(path.stat().st_size for path in self.models[name].glob("*.safetensors"))

    def pace(self, name, position, size):
        """Called before each block of weights."""
        if name == self.held_model and position >= size // 2:
            self.go_on.wait()


@contextmanager
def mock_hub(models, cache_folder):
    """While it runs, this process knows no other hub and no other cache."""
    with MockHub(models) as hub, pytest.MonkeyPatch.context() as patch:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        patch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        patch.setattr(constants, "ENDPOINT", hub.url)
        patch.setattr(constants, "HF_HUB_CACHE", str(cache_folder))
        patch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        patch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        try:
            yield hub
        finally:
            hub.go_on.set()
            hub.shutdown()


@cache
def _sha256(path):
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _entry(folder, path):
    entry = {"type": "file", "path": str(path.relative_to(folder)), "size": path.stat().st_size}
    large = {"lfs": {"oid": _sha256(path), "size": entry["size"], "pointerSize": 130}}
    return entry | {"oid": _sha256(path)[:40]} | (large if path.suffix == ".safetensors" else {})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner, model, *rest = unquote(urlsplit(self.path).path).removeprefix("/api/models").split("/")[1:]
        if not (folder := self.server.models.get(name := f"{owner}/{model}")):
            self._begin(404, 0, {"X-Error-Code": "RepoNotFound"})
        elif rest[:1] == ["resolve"]:
            with suppress(ConnectionError):
                self._send_file(name, folder.joinpath(*rest[2:]))
        else:
            tree = [_entry(folder, path) for path in sorted(folder.rglob("*")) if path.is_file()]
            body = json.dumps(tree if rest[:1] == ["tree"] else {"id": name, "sha": COMMIT}).encode()
            self._begin(200, len(body), {})
            self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass

    def _send_file(self, name, path):
        hub, size = self.server, path.stat().st_size
        wanted = hub.heeds_ranges and self.headers.get("Range")
        start = int(wanted.removeprefix("bytes=").partition("-")[0]) if wanted else 0
        self._begin(206 if wanted else 200, size - start, {"ETag": _sha256(path), "X-Repo-Commit": COMMIT})
        with path.open("rb") as file:
            file.seek(start)
            while self.command == "GET" and (block := file.read(_BLOCK_BYTES)):
                if path.suffix == ".safetensors":
                    hub.pace(name, file.tell() - len(block), size)
                    if hub.cut_after_bytes is not None and hub.sent_bytes >= hub.cut_after_bytes:
                        return
                    hub.sent_bytes += len(block)
                    block = block[::-1] if hub.spoils else block
                self.wfile.write(block)

    def _begin(self, status, length, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(length)}).items():
            self.send_header(name, value)
        self.end_headers()
