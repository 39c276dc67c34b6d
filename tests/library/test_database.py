import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from hashlib import sha256

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel, select

from app.assembly.core import open_core
from app.db import Database, database_url, now
from app.errors import StorageError
from app.library.tables import Section, StageName
from app.practice.deck import Deck
from app.telemetry.tables import RequestRecord
from tests import books
from tests.conftest import both_databases, running
from tests.support import Api


@both_databases
def test_migrations_make_the_schema_that_the_code_expects(core):
    with core.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
        assert core.database.shared or connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


@both_databases
def test_several_may_open_a_new_library_at_once(settings):
    def revisions(_):
        with closing(Database.open(settings())) as database, database.engine.connect() as connection:
            return connection.exec_driver_sql("SELECT count(*) FROM alembic_version").scalar()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(revisions, range(4))) == [1] * 4


def test_a_database_from_a_newer_release_is_refused(core):
    with closing(sqlite3.connect(core.settings.data_dir / "bookwarm.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="newer Bookwarm"):
        Database.open(core.settings)


def test_odd_characters_in_the_data_folder_are_harmless(settings, tmp_path):
    folder = tmp_path / "50% of it? #1"
    Database.open(settings(data_dir=folder)).close()
    assert (folder / "bookwarm.db").is_file()


def test_a_library_from_the_first_release_answers_and_is_then_read_again(settings):
    data_dir, fact = settings().data_dir, books.fact(1)
    (data_dir / "books" / "old").mkdir(parents=True)
    (data_dir / "books" / "old" / "source.pdf").write_bytes(books.SMALL)
    with closing(Database(database_url(settings()))) as first, first.engine.begin() as connection:
        first.upgrade("0001")
        for row in [
            "books VALUES ('old', 'digest', 'old.pdf', 9, NULL, NULL, 2, 12, '[]', '2026-01-01 00:00:00')",
            f"pages VALUES ('old', 1, '1', '{fact}', 12), ('old', 2, '2', '', 0)",
            f"passages VALUES ('old', 0, 1, 0, {len(fact)})",
            "requests (id, created_at, user_id, book_id, model, outcome, path, preferred_path, cache_hit, "
            f"ttft_ms) VALUES ('asked', '{now():%F %T.%f}', 'early', 'old', 'm', 'ok', "
            "'refrag', 'refrag', 1, 9)",
            "users VALUES ('early', 'Learner 1', 'learner', '2026-01-01 00:00:00')",
            f"tokens VALUES ('{sha256(b'bw_early').hexdigest()}', 'early', 0, '2026-01-01 00:00:00')",
            *(
                f"stages VALUES ('old', '{s}', 'done', 1, 1, 'pdf1', 'cpu', NULL, NULL, NULL)"
                for s in StageName
            ),
        ]:
            connection.exec_driver_sql(f"INSERT INTO {row}")

    with running(settings(), worker=False) as admin, Api(admin.base_url, "bw_early") as api:
        summary = admin.json("/v1/telemetry/summary")
        assert summary["paths"]["refrag"]["warm"]["count"] == 1
        assert summary == admin.json("/v1/telemetry/summary", book_id="old")
        assert admin.json("/v1/telemetry/summary", since=f"{now() + timedelta(seconds=1)}")["count"] == 0
        assert [page["verdict"] for page in api.json("/v1/books/old/pages")] == ["text", "blank"]
        assert api.ask({"id": "old"}, books.question(1))["citations"][0]["quote"] == fact
    with running(settings()) as api:
        book = api.settled("old")
        assert (book["status"], book["format"], book["pages"], book["has_cover"]) == ("ready", "pdf", 3, True)
        assert api.ask(book, books.question(3))["citations"][0]["page"] == 3


@both_databases
def test_the_accounts_and_decks_of_schema_0005_keep_their_meaning(settings):
    settings().data_dir.mkdir()
    made, quote = (
        "'2026-01-01 00:00:00'",
        '{"page": 1, "label": "1", "quote": "Yeast.", "start": 0, "end": 6}',
    )
    with closing(Database(database_url(settings()))) as old:
        old.upgrade("0005")
        with old.engine.begin() as connection:
            for row in [
                f"users (id, name, role, created_at) VALUES ('1', 'Émile O’Hara', 'learner', {made}), "
                f"('2', 'émile o’hara', 'learner', {made}), ('3', 'Zoë', 'learner', {made})",
                "books (id, sha256, filename, size_bytes, reading_warnings, created_at) "
                f"VALUES ('b', 'digest', 'b.pdf', 9, '[]', {made})",
                "exercises (id, user_id, book_id, kind, prompt, expected, citation, attempts, misses, "
                f"created_at) VALUES ('e', '1', 'b', 'cloze', '____.', 'Yeast', '{quote}', 1, 0, {made})",
            ]:
                connection.exec_driver_sql(f"INSERT INTO {row}")

    with open_core(settings()) as core:
        assert [core.accounts.find(name).id for name in ("Émile O’Hara", "émile o’hara", "ZOË")] == [
            "1",
            "2",
            "3",
        ]
        deck = Deck(core.database)
        assert [(exercise.verdict, exercise.options) for exercise in deck.of("1")] == [("right", [])]
        assert deck.record("1", "e", "right", now(), seen=1) > now()


@both_databases
def test_copies_of_homework_from_schema_0008_are_brought_into_line(settings):
    made, quote = (
        "'2026-01-01 00:00:00'",
        '{"page": 1, "label": "1", "quote": "Yeast.", "start": 0, "end": 6}',
    )
    sets = {"stale": "live", "discarded": "live", "withdrawn": "draft"}
    with closing(Database(database_url(settings()))) as old:
        settings().data_dir.mkdir()
        old.upgrade("0008")
        rows = [
            f"users (id, name, role, created_at) VALUES ('u', 'Zoë', 'learner', {made})",
            "books (id, sha256, filename, size_bytes, reading_warnings, created_at) "
            f"VALUES ('b', 'digest', 'b.pdf', 9, '[]', {made})",
            f"classes (id, name, created_at) VALUES ('c', 'Year 9', {made})",
            "readings (id, class_id, book_id, title, note, first_page, last_page, published, created_at) "
            f"VALUES ('live', 'c', 'b', '', '', 1, 1, true, {made}), "
            f"('draft', 'c', 'b', '', '', 1, 1, false, {made})",
            "requests (id, created_at, user_id, book_id, model, outcome) VALUES "
            f"('1', {made}, 'u', 'b', 'm', 'ok'), ('2', {made}, 'removed', 'b', 'm', 'ok')",
        ]
        rows += [
            "set_exercises (id, reading_id, kind, prompt, expected, options, citation, discarded, "
            f"created_at) VALUES ('{name}', '{reading}', 'cloze', 'New', 'Yeast', '[]', '{quote}', "
            f"false, {made})"
            for name, reading in sets.items()
        ]
        rows += [
            "exercises (id, set_id, discarded, user_id, book_id, kind, prompt, expected, citation, attempts, "
            f"misses, created_at) VALUES ('{name}', '{name}', {name == 'discarded'}, 'u', 'b', 'cloze', "
            f"'Old', 'Yeast', '{quote}', 0, 0, {made})"
            for name in (*sets, "orphan")
        ]
        with old.engine.begin() as connection:
            for row in rows:
                connection.exec_driver_sql(f"INSERT INTO {row}")

    with open_core(settings()) as core, core.database.session() as session:
        assert {each.id: (each.prompt, each.set_id) for each in Deck(core.database).of("u")} == {
            "stale": ("New", "stale"),
            "discarded": ("New", "discarded"),
            "orphan": ("Old", None),
        }
        assert sorted(session.exec(select(RequestRecord.user_id))) == ["", "u"]


@both_databases
def test_stored_sections_get_their_places_before_their_book_is_read_again(settings):
    settings().data_dir.mkdir()
    text = "Chapter 1\nTides\nThey turn.\nChapter 2\nWinds\nThey blow."
    with closing(Database(database_url(settings()))) as old:
        old.upgrade("0001")
        with old.engine.begin() as connection:
            for row in [
                "books VALUES ('old', 'digest', 'a.pdf', 9, NULL, NULL, 1, 12, '[]', '2026-01-01 00:00:00')",
                f"pages VALUES ('old', 1, '1', '{text}', 12)",
                "sections VALUES ('old', 1, 'Tides', 1, 1, 1), ('old', 2, 'Winds', 1, 1, 1)",
            ]:
                connection.exec_driver_sql(f"INSERT INTO {row}")
    with closing(Database.open(settings())) as database, database.session() as session:
        sections = session.exec(select(Section).order_by(Section.id)).all()
    assert [
        (text[each.start : each.heading_end], text[each.heading_end : each.end]) for each in sections
    ] == [
        ("Chapter 1\nTides", "\nThey turn.\n"),
        ("Chapter 2\nWinds", "\nThey blow."),
    ]
