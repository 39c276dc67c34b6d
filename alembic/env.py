"""Run migrations on the service's connection or, from the `alembic` command, on the configured database."""

from alembic import context
from sqlalchemy import Connection
from sqlmodel import SQLModel

from app.assembly import services  # noqa: F401  (registers every table)
from app.db import Database, database_url
from app.settings import Settings


def migrate(connection: Connection) -> None:
    context.configure(connection, target_metadata=SQLModel.metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with Database(database_url(Settings())).engine.begin() as own:
        migrate(own)
