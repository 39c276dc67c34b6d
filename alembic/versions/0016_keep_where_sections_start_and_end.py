"""Keep where in its pages' text each section starts and ends.

The headings of stored books are found here, by the reader's own function, because a book answers from its
old text until it has been read again, and for good if that fails.
"""

import sqlalchemy as sa
from alembic import op

from app.library.reading.document import PageText
from app.library.reading.outline import Opening, outline_of

revision = "0016"
down_revision = "0015"

_PLACED = ("first_page", "last_page", "start", "heading_end", "end")
_SECTIONS = sa.table("sections", *map(sa.column, ("book_id", "id", "title", "level", *_PLACED)))
_PAGES = sa.table("pages", *map(sa.column, ("book_id", "page", "label", "text")))


def upgrade() -> None:
    op.add_column("sections", sa.Column("start", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("sections", sa.Column("heading_end", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("sections", sa.Column("end", sa.Integer()))
    op.add_column("sections", sa.Column("top", sa.Float()))
    run = op.get_bind().execute
    for book_id in run(sa.select(_SECTIONS.c.book_id).distinct()).scalars().all():
        own = _SECTIONS.c.book_id == book_id
        sections = run(_SECTIONS.select().where(own).order_by(_SECTIONS.c.id)).all()
        pages = run(_PAGES.select().where(_PAGES.c.book_id == book_id).order_by(_PAGES.c.page))
        outline = outline_of(
            [Opening(each.title, each.level, each.first_page) for each in sections],
            [PageText(label=page.label, text=page.text) for page in pages],
        )
        run(
            _SECTIONS.update().where(own, _SECTIONS.c.id == sa.bindparam("place")),
            [
                {"place": section.id, **heading.model_dump(include=set(_PLACED))}
                for section, heading in zip(sections, outline, strict=True)
            ],
        )
