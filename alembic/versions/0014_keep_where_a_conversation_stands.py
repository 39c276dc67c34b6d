"""Keep with each turn its marking, its checked equations, its open question and its lesson's place."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("turns", sa.Column("marking", sa.String()))
    op.add_column("turns", sa.Column("asks", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("turns", sa.Column("equations", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("turns", sa.Column("lesson", sa.JSON()))
    op.add_column("turns", sa.Column("state", sa.JSON()))
