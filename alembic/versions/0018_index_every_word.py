"""Keep where each word of each book stands. The worker fills the tables, or else the first search does."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.create_table(
        "indexed_books",
        _book_id(),
        sa.Column("recipe", sa.String(), nullable=False),
        sa.Column("page_starts", sa.LargeBinary(), nullable=False),
        sa.Column("listing_pages", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "postings",
        _book_id(),
        sa.Column("stem", sa.String(), primary_key=True),
        sa.Column("word", sa.String(), primary_key=True),
        sa.Column("positions", sa.LargeBinary(), nullable=False),
    )


def _book_id() -> sa.Column[str]:
    return sa.Column("book_id", sa.String(), sa.ForeignKey("books.id", ondelete="CASCADE"), primary_key=True)
