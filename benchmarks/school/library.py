"""A large library, made quickly: one book is ingested and copied, and request rows are drawn at random."""

import random
import shutil
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import insert, literal, select
from sqlmodel import SQLModel, col

from app.assembly.core import Core
from app.db import new_id, now
from app.telemetry import tallies
from app.telemetry.tables import RequestRecord
from workers.ingest import QUEUES, Ingest, Queue
from workers.stages import Stages

_TABLES_OF_A_BOOK = ("stages", "pages", "page_boxes", "passages", "sections", "indexed_books", "postings")
_PATHS = ["whole_book", "refrag", "retrieval"]
_REQUESTS_PER_LEARNER = 1000


def add_books(core: Core, file: Path, count: int, queues: Iterable[Queue] = QUEUES) -> list[str]:
    """Returns their ids. Each has rows, files and a prefix of its own."""
    with file.open("rb") as upload:
        original = core.library.add(upload, file.name)[0].id
    for queue in queues:
        Ingest(core, Stages(core)).drain(queue)
    copies = [new_id() for _ in range(count - 1)]
    with core.database.session() as session:
        for copy in copies:
            session.exec(_copy("books", "id", original, id=copy, sha256=copy))
            for table in _TABLES_OF_A_BOOK:
                session.exec(_copy(table, "book_id", original, book_id=copy))
            shutil.copytree(core.store.folder(original), core.store.folder(copy))
    return [original, *copies]


def add_requests(core: Core, book_ids: list[str], count: int, days: float) -> None:
    """Spread evenly over every hour, which gives the most tallies."""
    chance, hours = random.Random(0), round(24 * days)
    user_ids = [new_id() for _ in range(max(1, count // _REQUESTS_PER_LEARNER))]
    first_hour, created_at = tallies.hour_of(now()) - timedelta(hours=hours), col(RequestRecord.created_at)
    with core.database.session() as session:
        if core.database.shared:  # It would go on with the plan that suited an empty table.
            session.connection().exec_driver_sql("SET LOCAL enable_seqscan = off")
        for number in range(hours):
            hour = first_hour + timedelta(hours=number)
            share = count * (number + 1) // hours - count * number // hours
            if rows := [_request(chance, hour, book_ids, user_ids) for _ in range(share)]:
                session.connection().execute(insert(RequestRecord), rows)
                tallies.add(session, hour, created_at.between(hour, hour + timedelta(hours=1)))
    if core.database.shared:  # Left to autovacuum, some libraries would be timed before it and some after.
        with core.database.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM ANALYZE")


def _copy(name: str, key: str, original: str, **changed: str) -> Any:
    table = SQLModel.metadata.tables[name]
    values = [literal(changed[column.name]) if column.name in changed else column for column in table.c]
    return insert(table).from_select(table.c.keys(), select(*values).where(table.c[key] == original))


def _request(chance: random.Random, hour: datetime, books: list[str], users: list[str]) -> dict[str, Any]:
    preferred, fell_back = chance.choice(_PATHS), chance.random() < 0.05
    return {
        "id": new_id(),
        "created_at": hour + timedelta(hours=chance.random()),
        "user_id": chance.choice(users),
        "book_id": chance.choice(books),
        "model": "stand-in",
        "outcome": chance.choices(["ok", "cancelled", "error"], [96, 3, 1])[0],
        "path": "retrieval" if fell_back else preferred,
        "preferred_path": preferred,
        "reason": "The book's 3,331 tokens and the reserve of 1,024 fit under the ceiling of 32,768.",
        "scope_tokens": 3331,
        "ceiling_tokens": 32_768,
        "cache_hit": chance.random() < 0.9,
        "prompt_tokens": chance.randrange(500, 30_000),
        "ttft_ms": chance.lognormvariate(6, 0.5),
    }
