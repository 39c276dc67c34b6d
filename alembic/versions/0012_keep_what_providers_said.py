"""Keep the name that a provider or a platform last sent for each person, and whose address is confirmed."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("identities", sa.Column("name", sa.String()))
    # Nobody could be renamed, so an account's name is the best record of what was sent.
    op.execute("UPDATE identities SET name = (SELECT name FROM users WHERE users.id = identities.user_id)")
    op.add_column(
        "users", sa.Column("email_confirmed", sa.Boolean(), nullable=False, server_default=sa.false())
    )
