import random
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy import MetaData, Table

from app.db import Database, database_url, now
from app.telemetry.filters import Filters
from app.telemetry.tables import Outcome, RequestRecord
from app.telemetry.tallies import count, total

START = datetime(2030, 1, 1, 21, tzinfo=UTC)  # Three hours fall on each side of midnight.


def moment(chance):
    since_start = timedelta(minutes=15 * chance.randrange(24), microseconds=chance.choice([-1, 0, 1]))
    return (START + since_start).astimezone(timezone(timedelta(hours=chance.choice([0, 5.5]))))


@pytest.fixture
def telemetry(api):
    return api.services.telemetry


def test_totals_are_those_of_the_rows_for_any_filter_and_after_ratings_and_expiry(api, telemetry):
    user_id = api.create("/v1/users", name="Learner 1")["id"]
    chance, paths = random.Random(0), ["whole_book", "retrieval", None]
    for _ in range(150):
        record = RequestRecord(
            created_at=moment(chance),
            user_id=user_id,
            book_id=chance.choice("ab"),
            model="m",
            outcome=chance.choice(list(Outcome)),
            found=chance.choice([True, False, None]),
            path=chance.choice(paths),
            preferred_path=chance.choice(paths),
            cache_hit=chance.choice([True, False, None]),
            ttft_ms=chance.choice([None, 50.0]),
            prompt_tokens=chance.randrange(900, 1000),
            cached_tokens=chance.choice([None, 800]),
            spliced_tokens=chance.choice([None, 700]),
        )
        telemetry.record(record)
        for _ in range(2 * (record.outcome == Outcome.OK)):
            telemetry.rate(user_id, record.id, chance.choice(["up", "down", None]))
    telemetry.expire(START + timedelta(minutes=90))
    assert min(r.created_at for r in telemetry.requests(Filters(), 1000, 0)[0]).hour == 22

    for _ in range(60):
        wanted = {
            "since": moment(chance),
            "until": moment(chance),
            "path": "retrieval",
            "outcome": chance.choice(list(Outcome)),
            "fallback": chance.random() < 0.5,
            "found": chance.random() < 0.5,
            "book_id": "a",
        }
        filters = Filters(**dict(chance.sample(list(wanted.items()), chance.randrange(4))))
        rows, total = telemetry.requests(filters, 1000, 0)
        summary = telemetry.summary(filters)
        assert total == summary.count == len(rows)
        assert {p: s.count for p, s in summary.paths.items()} == Counter(r.path for r in rows if r.path)
        for path, found in summary.paths.items():
            own = [row for row in rows if row.path == path]
            assert (found.rated_up, found.errors, found.fallbacks, found.cold.count) == (
                sum(row.rating == "up" for row in own),
                sum(row.outcome == "error" for row in own),
                sum(row.preferred_path != path for row in own),
                sum(row.cache_hit is False and row.ttft_ms is not None for row in own),
            )
            for name in ("prompt_tokens", "cached_tokens", "spliced_tokens"):
                assert getattr(found, name) == sum(
                    getattr(row, name) or 0 for row in own if row.cached_tokens
                )


def test_an_upgrade_tallies_the_tokens_of_the_rows_that_it_finds(settings):
    settings().data_dir.mkdir()
    hour, kind = timedelta(hours=1), {"path": "retrieval", "outcome": "ok"}
    with closing(Database(database_url(settings()))) as database:
        database.upgrade("0012")
        with database.engine.begin() as connection:
            requests, tallies = (
                Table(name, MetaData(), autoload_with=connection) for name in ("requests", "tallies")
            )
            zeros = {column.name: 0 for column in tallies.c} | kind
            for hours, start in ((1, START), (1, START + hour), (24, START.replace(hour=0))):
                for fallback in (False, True):
                    counts = zeros | {"hours": hours, "start": start, "fallback": fallback, "requests": 1}
                    connection.execute(tallies.insert().values(counts))
            for n, (made, preferred, cached) in enumerate(
                [
                    (START, "retrieval", 1),
                    (START + hour, "retrieval", 20),
                    (START + hour, "whole_book", 300),
                    (START + hour, "retrieval", None),
                ]
            ):
                row = kind | {"id": str(n), "created_at": made, "user_id": "u", "book_id": "b", "model": "m"}
                usage = {"prompt_tokens": 1000, "cached_tokens": cached}
                connection.execute(requests.insert().values(**row, **usage, preferred_path=preferred))
        database.upgrade("head")

        def tokens(**filters):
            with database.session() as session:
                parts = count(session, Filters(**filters))
            return total(parts, "prompt_tokens"), total(parts, "cached_tokens")

        assert tokens() == (3000, 321)
        assert (tokens(until=START + hour), tokens(fallback=True)) == ((1000, 1), (1000, 300))


@pytest.mark.parametrize(("days", "left"), [(30, 1), (0, 2)])
def test_old_rows_expire_by_the_setting(serve, days, left):
    api = serve(telemetry_days=days)
    for age in (29, 31):
        made = now() - timedelta(days=age)
        api.services.telemetry.record(RequestRecord(created_at=made, user_id="u", book_id="b", model="m"))
    api.services.expire()
    page = api.json("/v1/telemetry/requests")
    assert page["total"] == len(page["items"]) == left
