"""A book or a learner is deleted in the middle of a request, before each of its statements in turn."""

import itertools
import shutil
import threading
import uuid
from contextlib import closing, suppress
from functools import partial

import pytest
import structlog
from sqlalchemy import create_engine, event
from sqlalchemy.exc import OperationalError
from sqlmodel import SQLModel

from tests.api.routes import BOOK, CALLERS, OK, RULES, call, things_of
from tests.support import eventually

# These name neither a book nor a learner.
LEFT_OUT = ("session", "invitations", "calibration", "telemetry", "adapters", "oidc", "lti")
IMPATIENCE = {
    "sqlite": ["PRAGMA foreign_keys = ON", "PRAGMA busy_timeout = 10"],
    "postgresql": ["SET lock_timeout = 10"],
}


class Deleter:
    """Acts as another replica would: through a connection of its own, and telling the server nothing."""

    def __init__(self, core, table, row_id):
        self._engine = create_engine(core.database.engine.url)
        self._connection = self._engine.connect()
        for statement in IMPATIENCE[self._engine.name]:
            self._connection.exec_driver_sql(statement)
        doomed = SQLModel.metadata.tables[table]
        self._deletion = doomed.delete().where(doomed.c.id == row_id)
        self._folder = core.store.folder(row_id)
        self._kept_folder = core.settings.data_dir / "kept"
        if self._folder.exists():
            shutil.copytree(self._folder, self._kept_folder)
        self._rows = {
            table: [dict(row) for row in self._connection.execute(table.select()).mappings()]
            for table in SQLModel.metadata.sorted_tables
        }
        self._connection.commit()
        self._statements_left, self._request_id = -1, None
        # What a request began may go on in the server's threads after its reply, as a draft does.
        self._turn = threading.Lock()
        event.listen(core.database.engine, "before_cursor_execute", self._count_down)

    def statuses(self, request):
        for statements in itertools.count():
            self._statements_left, self._request_id = statements, uuid.uuid4().hex
            yield request(headers={"X-Request-ID": self._request_id}).status_code
            with self._turn:
                self._request_id = None
            eventually(self._restore)
            if self._statements_left >= 0:
                return

    def close(self):
        self._connection.close()
        self._engine.dispose()

    def _count_down(self, *_):
        with self._turn:
            if structlog.contextvars.get_contextvars().get("request_id", "") != self._request_id:
                return
            self._statements_left -= 1
            if self._statements_left == -1:
                # If the request holds a lock, the deletion would come after it, which is a later turn.
                with suppress(OperationalError), self._connection.begin():
                    self._connection.execute(self._deletion)
                    shutil.rmtree(self._folder, ignore_errors=True)

    def _restore(self):
        """False while the server's background work holds a lock. To wait for it could be a deadlock."""
        try:
            with self._connection.begin():
                for table in reversed(self._rows):
                    self._connection.execute(table.delete())
                for table, rows in self._rows.items():
                    if rows:
                        self._connection.execute(table.insert(), rows)
        except OperationalError:
            return False
        if self._kept_folder.exists():
            shutil.copytree(self._kept_folder, self._folder, dirs_exist_ok=True)
        return True


@pytest.mark.parametrize(
    ("database", "table", "named"), [("postgresql", "books", "book_id"), ("sqlite", "users", "owner_id")]
)
def test_a_deletion_at_any_moment_is_never_a_fault(serve, table, named):
    api = serve(questions_per_minute=1000)
    statuses = {}
    with api.learner("owner") as owner, api.learner("teacher", "teacher") as teacher:
        ids = things_of(owner, teacher, api)
        ids["owner_id"] = api.services.core.accounts.find("owner").id
        with closing(Deleter(api.services.core, table, ids[named])) as deleter:
            for route, rule in RULES.items():
                if "/v1/" in route and not any(word in route for word in LEFT_OUT):
                    client = owner if rule[CALLERS.index("owner")] == OK else api
                    statuses[route] = list(deleter.statuses(partial(call, client, route, ids)))
    assert {route: found for route, found in statuses.items() if max(found) >= 500} == {}
    assert statuses[f"PUT {BOOK}/place"][-1] == 204, "the last turn is undisturbed"
    assert statuses[f"PUT {BOOK}/place"].count(404) > 2, "the earlier ones are overtaken"
