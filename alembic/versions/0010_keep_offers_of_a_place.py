"""Keep a class's offers and who has left it, and what a roster called each of its learners."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("members", sa.Column("listed_as", sa.String()))
    op.add_column("members", sa.Column("left_at", _TIME))
    op.create_table(
        "offers",
        sa.Column("id", sa.String(), nullable=False),
        _reference("offers", "class_id", "classes"),
        _reference("offers", "user_id", "users"),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("email", sa.String()),
        sa.Column("listed_as", sa.String()),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("changed_at", _TIME, nullable=False),
        sa.Column("left_at", _TIME),
        sa.PrimaryKeyConstraint("id", name="pk_offers"),
    )
    op.create_table(
        "rostered_accounts",
        _reference("rostered_accounts", "user_id", "users"),
        _reference("rostered_accounts", "teacher_id", "users"),
        sa.Column("listed_as", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", name="pk_rostered_accounts"),
    )
    for table, column in (("offers", "class_id"), ("offers", "user_id"), ("rostered_accounts", "teacher_id")):
        op.create_index(f"ix_{table}_{column}", table, [column])


def _reference(table: str, column: str, target: str) -> sa.Column[str]:
    key = sa.ForeignKey(f"{target}.id", ondelete="CASCADE", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.String(), key, nullable=False)
