import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from app.db import Database
from app.errors import StorageError


def test_migrations_make_the_schema_that_the_code_expects(core):
    with core.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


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
