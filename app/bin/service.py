"""Put things in the bin, bring them back, and remove them for good."""

from contextlib import AbstractContextManager, suppress
from typing import cast

from sqlmodel import Session, col, delete, select, update

from app.accounts.tables import Role, User
from app.bin import listing
from app.bin.belonging import TABLES, Kind, Thing, derive, id_of, kind_of, under
from app.bin.listing import KEPT_FOR, Binned
from app.bin.losses import Losses, losing_classes, losses
from app.classes.homework import HOMEWORK_LOCK, outlives_its_class
from app.classes.tables import Reading
from app.db import Database, now
from app.db.hiding import BinEntry
from app.errors import ConflictError, UnknownIdError
from app.library.service import Library
from app.practice.tables import Exercise

# A row of these outlasts the bin as `discarded`, so that the same exercise is not written again.
_REMEMBERED = ("set_exercise", "exercise")


class Bin:
    def __init__(self, database: Database, library: Library) -> None:
        self._database = database
        self._library = library

    def losses(self, user: User, thing: Thing) -> Losses:
        """What is withdrawn, or in the bin already, counts too, since it would go for good with the thing."""
        with self._database.session(hidden_too=True) as session:
            return losses(session, kind_of(thing), id_of(thing), user)

    def put(self, user: User, thing: Thing) -> None:
        """With all that belongs to it. The caller has checked that the user may delete it."""
        kind, thing_id = kind_of(thing), id_of(thing)
        with self._changing() as session:
            if kind == "book":
                _require_no_other_teacher(session, user, thing_id)
            if session.get(BinEntry, thing_id) is None:
                session.add(BinEntry(id=thing_id, kind=kind, deleted_by=user.id))
                _settle(session, kind, thing_id, binned=True)

    def of(self, user: User) -> list[Binned]:
        """What the user may restore, the latest first."""
        with self._database.session(hidden_too=True) as session:
            return listing.listed(session, user)

    def restore(self, user: User, entry_id: str) -> Binned:
        with self._changing() as session:
            found = listing.find(session, user, entry_id)
            session.exec(delete(BinEntry).where(col(BinEntry.id) == entry_id))
            _settle(session, found.kind, entry_id, binned=False)
        return found

    def recall(self, user: User, thing: Thing) -> None:
        """Restore it if it is in the bin."""
        with suppress(UnknownIdError):
            self.restore(user, id_of(thing))

    def purge(self, user: User, entry_id: str) -> None:
        with self._database.session(hidden_too=True) as session:
            kind = listing.find(session, user, entry_id).kind
        self._purge(kind, entry_id)

    def empty(self, user: User) -> None:
        """Of what the user deleted. What a colleague deleted may yet be wanted."""
        for each in self.of(user):
            if each.by_you:
                self._purge(each.kind, each.id)

    def expire(self) -> None:
        query = select(BinEntry.kind, BinEntry.id).where(BinEntry.deleted_at < now() - KEPT_FOR)
        with self._database.session() as session:
            due = session.exec(query).all()
        for kind, entry_id in due:
            self._purge(cast(Kind, kind), entry_id)

    def _purge(self, kind: Kind, entry_id: str) -> None:
        """It does nothing to what has just been restored."""
        if kind == "book":
            with suppress(UnknownIdError):
                self._library.remove(entry_id, only_if_binned=True)
        with self._changing() as session:
            # A book that is still there was restored, and any entry that it has is a new one.
            if kind == "book" and session.get(TABLES[kind], entry_id):
                return
            if session.exec(delete(BinEntry).where(col(BinEntry.id) == entry_id)).rowcount:
                _delete_rows(session, kind, entry_id)

    def _changing(self) -> AbstractContextManager[Session]:
        return self._database.session(exclusive=HOMEWORK_LOCK, hidden_too=True)


def _require_no_other_teacher(session: Session, user: User, book_id: str) -> None:
    """The book's owner would be the only one to hear of it, and the marks are not theirs to give up."""
    if user.role == Role.ADMIN:
        return
    classes = losing_classes(session, under("book", book_id)[Reading], user)
    if others := [each for each in classes if not each.yours]:
        name, teachers = others[0].name, " or ".join(others[0].teachers) or "its teacher"
        raise ConflictError(
            f"The class “{name}” has readings in this book, and would lose its marks. "
            f"Ask {teachers} to take the book out of the class and empty the bin, or an admin to delete it."
        )


def _settle(session: Session, kind: Kind, thing_id: str, *, binned: bool) -> None:
    if kind in _REMEMBERED:
        table = TABLES[kind]
        session.exec(update(table).where(table.id == thing_id).values(discarded=binned))
    derive(session, kind, thing_id)


def _delete_rows(session: Session, kind: Kind, thing_id: str) -> None:
    rows = under(kind, thing_id)
    if kind in _REMEMBERED:
        del rows[TABLES[kind]]
    if kind == "class":
        kept = update(Exercise).where(rows[Exercise], outlives_its_class())
        session.exec(kept.values(set_id=None).execution_options(synchronize_session=False))
    for table, belongs in reversed(rows.items()):
        session.exec(delete(table).where(belongs).execution_options(synchronize_session=False))
    if kind in _REMEMBERED:
        derive(session, kind, thing_id)
