"""Rows that are kept but not shown, such as those in the bin. No select finds them unless it asks to."""

from datetime import UTC, datetime
from functools import cache, partial
from typing import Any

from sqlalchemy.orm import ORMExecuteState, with_loader_criteria
from sqlmodel import Field, SQLModel, col


class Hideable(SQLModel):
    hidden_by: str | None = Field(default=None, exclude=True)
    """The id of the bin entry that holds this row, or a row that it belongs to."""


class BinEntry(SQLModel, table=True):
    """Something that was deleted, and can be brought back."""

    __tablename__ = "bin"

    id: str = Field(primary_key=True)
    """That of the thing itself."""
    kind: str
    deleted_by: str | None = Field(default=None, foreign_key="users.id", ondelete="SET NULL", index=True)
    deleted_at: datetime = Field(default_factory=partial(datetime.now, UTC))


def leave_out_hidden(execution: ORMExecuteState) -> None:
    """From joins and subqueries too. Updates and deletes reach every row, so that an erasure misses none."""
    exempt = execution.is_column_load or execution.is_relationship_load
    if execution.is_select and not (exempt or execution.execution_options.get("hidden_too")):
        execution.statement = execution.statement.options(*map(_shown, Hideable.__subclasses__()))


@cache
def _shown(table: type[Hideable]) -> Any:
    return with_loader_criteria(table, col(table.hidden_by).is_(None), include_aliases=True)
