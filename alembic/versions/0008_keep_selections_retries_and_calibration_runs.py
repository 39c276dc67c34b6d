"""Keep a question's selected words, when a failed stage is next tried, and a calibration's progress."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("turns", sa.Column("selection", sa.JSON()))
    op.add_column("stages", sa.Column("retry_at", _TIME))
    op.create_table(
        "calibration_runs",
        sa.Column("runtime", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("depth", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("step", sa.String(), nullable=False),
        sa.Column("progress", sa.Float(), nullable=False),
        sa.Column("error", sa.String()),
        sa.Column("started_at", _TIME, nullable=False),
        sa.Column("seen_at", _TIME, nullable=False),
        sa.PrimaryKeyConstraint("runtime", name="pk_calibration_runs"),
    )
