"""A client for tests, and ways to wait for and hold up background work."""

import json
import threading
import time

import httpx
from httpx_sse import connect_sse
from sqlmodel import SQLModel

ADMIN_TOKEN = "test-admin-token"
PATIENCE_S = 120


def eventually(check, patience_s=PATIENCE_S):
    """Wait until `check()` is true, and return its value."""
    began = time.monotonic()
    while not (value := check()):
        waited_s = time.monotonic() - began
        assert waited_s < patience_s, "it never happened"
        time.sleep(min(0.02 + waited_s / 5, 0.2))  # Asking takes time from the work that is awaited.
    return value


def problem(response, status):
    """Assert that the response is a problem document with this status, and return its detail."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    return response.json()["detail"]


class Api(httpx.Client):
    def __init__(self, url, token=ADMIN_TOKEN, services=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # There is no TLS on loopback, and certificates are slow to load.
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE_S, trust_env=False, verify=False)
        self.services = services

    def json(self, route, **params):
        return self.get(route, params=params).raise_for_status().json()

    def create(self, route, **body):
        return self.post(route, json=body).raise_for_status().json()

    def upload(self, content, name="book.pdf", **form):
        """An admin's is shared with everyone unless the test says otherwise."""
        if self.headers.get("Authorization") == f"Bearer {ADMIN_TOKEN}":
            form.setdefault("restricted", False)
        return self.post("/v1/books", files={"file": (name, content)}, data=form)

    def settled(self, book_id):
        eventually(lambda: self.json(f"/v1/books/{book_id}")["status"] in ("ready", "failed"))
        return self.json(f"/v1/books/{book_id}")

    def add(self, content, **form):
        return self.settled(self.upload(content, **form).raise_for_status().json()["id"])

    def delete_for_good(self, book):
        self.delete(f"/v1/books/{book['id']}").raise_for_status()
        self.delete(f"/v1/bin/{book['id']}").raise_for_status()

    def open(self, book, **body):
        return self.post(f"/v1/books/{book['id']}/open", json=body).raise_for_status().json()

    def warm(self, book, **body):
        eventually(lambda: self.open(book, **body)["state"] == "warm")

    def try_ask(self, book, question, **body):
        body = json.dumps({"question": question, "max_tokens": 8, **body})
        return self.post(
            f"/v1/books/{book['id']}/ask", content=body, headers={"Content-Type": "application/json"}
        )

    def ask(self, book, question, **body):
        return self.try_ask(book, question, **body).raise_for_status().json()

    def events(self, book, question, **body):
        body = {"question": question, "max_tokens": 8, "stream": True, **body}
        with connect_sse(self, "POST", f"/v1/books/{book['id']}/ask", json=body) as source:
            yield from ((event.event, event.json()) for event in source.iter_sse() if event.data)

    def records(self, **filters):
        return self.json("/v1/telemetry/requests", **filters)["items"]

    def stored(self):
        """Every row of its database as text, and on SQLite the files too, which may keep deleted rows."""
        files = self.services.core.settings.data_dir.glob("bookwarm.db*")
        raw = b"".join(path.read_bytes() for path in files).decode(errors="replace")
        with self.services.core.database.session() as session:
            rows = session.connection().execute
            return raw + str([rows(table.select()).all() for table in SQLModel.metadata.sorted_tables])

    def learner(self, name, role="learner"):
        return Api(self.base_url, self.create("/v1/users", name=name, role=role)["token"])


class Gate:
    """Stands before the model's forward pass: counts positions, and can hold it or make it fail."""

    def __init__(self):
        self.positions = self.passes = 0
        self.error = None
        self.blocked = threading.Event()
        self._open = threading.Event()
        self._open.set()

    def hold(self):
        self.blocked.clear()
        self._open.clear()

    def release(self):
        self._open.set()

    def enter(self, positions):
        if not self._open.is_set():
            self.blocked.set()
        assert self._open.wait(PATIENCE_S)
        if self.error:
            raise self.error
        self.positions += positions
        self.passes += 1


def settle(api):
    eventually(lambda: (worker := api.services.tutor._drafts._worker) is None or worker.done())
