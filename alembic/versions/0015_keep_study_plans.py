"""Keep each learner's exam date and chapters for a book."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "study_plans",
        sa.Column("hidden_by", sa.String()),
        _reference("user_id", "users"),
        _reference("book_id", "books"),
        sa.Column("exam_on", sa.Date(), nullable=False),
        sa.Column("sections", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", "book_id", name="pk_study_plans"),
    )
    op.create_index("ix_study_plans_book_id", "study_plans", ["book_id"])


def _reference(column: str, target: str) -> sa.Column[str]:
    key = sa.ForeignKey(f"{target}.id", ondelete="CASCADE", name=f"fk_study_plans_{column}")
    return sa.Column(column, sa.String(), key, nullable=False)
