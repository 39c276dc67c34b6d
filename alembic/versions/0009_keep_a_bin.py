"""Keep a bin. Mend the copies of set exercises that had drifted from them, and forget removed users' ids."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_HIDEABLE = (
    "books classes members class_books readings set_exercises exercises exams notes conversations places"
)


def upgrade() -> None:
    op.create_table(
        "bin",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("deleted_by", sa.String(), index=True),
        sa.Column("deleted_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_bin"),
        sa.ForeignKeyConstraint(["deleted_by"], ["users.id"], name="fk_bin_deleted_by", ondelete="SET NULL"),
    )
    for table in _HIDEABLE.split():
        op.add_column(table, sa.Column("hidden_by", sa.String()))
    op.create_index("ix_requests_unanswered", "requests", ["found", "user_id", "book_id"])
    _mend_copies()
    op.execute(
        "UPDATE requests SET user_id = '' WHERE user_id != '' AND user_id NOT IN (SELECT id FROM users)"
    )


def _mend_copies() -> None:
    # The copy of an exercise whose reading was deleted is the learner's own.
    op.execute(
        "UPDATE exercises SET set_id = NULL WHERE set_id IS NOT NULL "
        "AND set_id NOT IN (SELECT id FROM set_exercises WHERE NOT discarded)"
    )
    original = "(SELECT {} FROM set_exercises WHERE set_exercises.id = exercises.set_id)"
    same = ", ".join(f"{name} = {original.format(name)}" for name in ("prompt", "expected", "options"))
    op.execute(f"UPDATE exercises SET discarded = false, {same} WHERE set_id IS NOT NULL")
    op.execute(
        "UPDATE exercises SET hidden_by = 'withdrawal' WHERE set_id IN (SELECT set_exercises.id "
        "FROM set_exercises JOIN readings ON readings.id = reading_id WHERE NOT published)"
    )
