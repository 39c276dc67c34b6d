"""Keep which unhelpful answers their learners have shared. No earlier rating is."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "shared_answers",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("comment", sa.String(), nullable=False),
        sa.Column("shared_at", _TIME, nullable=False),
        sa.Column("resolved_at", _TIME),
        sa.PrimaryKeyConstraint("id", name="pk_shared_answers"),
        sa.ForeignKeyConstraint(["id"], ["turns.id"], "fk_shared_answers_turns", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["id"], ["requests.id"], "fk_shared_answers_requests", ondelete="CASCADE"),
    )
