"""Which books and pages learners are likely to ask about, though nobody has them open."""

from sqlmodel import col, or_, select

from app.assembly.core import Core
from app.classes.tables import Reading
from app.db import now
from app.tutor.warming.storing import Wish

_MOST_READINGS = 32
_MOST_BOOKS = 8


def foreseen(core: Core) -> list[Wish]:
    """Set readings that are not yet due, the soonest first, and then the newest books."""
    if core.settings.prewarm != "idle":
        return []
    due = col(Reading.due_at)
    query = select(Reading).where(col(Reading.published), or_(due.is_(None), due > now()))
    query = query.order_by(due.nulls_last(), col(Reading.created_at).desc()).limit(_MOST_READINGS)
    with core.database.session() as session:
        readings = session.exec(query).all()
    return [
        *(
            Wish(each.book_id, range(each.first_page, each.last_page + 1), only_those=True)
            for each in readings
        ),
        *map(Wish, core.library.newest_ready(_MOST_BOOKS)),
    ]
