"""Keep each page's marks, a text file's encoding, and how far a book that is asked early has been read."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("pages", sa.Column("marks", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("books", sa.Column("encoding", sa.String(), nullable=True))
    op.add_column("books", sa.Column("pages_read", sa.Integer(), nullable=True))
