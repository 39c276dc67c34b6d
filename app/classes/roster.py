"""Bring learners into a class: a list at a time, or one who has the link and no account yet."""

from collections.abc import Sequence

from sqlmodel import Session, select

from app.accounts import passwords
from app.accounts.service import add_user, free_name, named
from app.accounts.sign_in import BrowserSession, begin, invite
from app.accounts.tables import Role, User
from app.classes.roster_file import Listed
from app.classes.schemas import Enrolled
from app.classes.service import MOST_LEARNERS, enrol
from app.classes.tables import SchoolClass
from app.db import Database
from app.errors import ConflictError, InvalidInputError


class Roster:
    def __init__(self, database: Database) -> None:
        self._database = database

    def enrol(self, school_class: SchoolClass, listed: Sequence[Listed]) -> list[Enrolled]:
        """All of them, or none. Only a new account gets a link, since a link gives the account away."""
        if len(listed) > MOST_LEARNERS:
            raise InvalidInputError(f"The roster lists {len(listed):,}, and a class holds {MOST_LEARNERS:,}.")
        enrolled = []
        with self._database.session(exclusive="names") as session:
            for each in listed:
                user = known = _account_of(session, each)
                user = user or add_user(session, free_name(session, each.name), Role.LEARNER, each.email)
                enrol(session, school_class, user, made_here=not known)
                link = None if known else invite(session, user).link
                enrolled.append(Enrolled(id=user.id, name=user.name, link=link))
        return enrolled

    def sign_up(self, school_class: SchoolClass, name: str, password: str) -> BrowserSession:
        password_hash = passwords.hashed(password)
        with self._database.session(exclusive="names") as session:
            (user := add_user(session, name, Role.LEARNER)).password_hash = password_hash
            enrol(session, school_class, user)
            return begin(session, user)


def _account_of(session: Session, listed: Listed) -> User | None:
    """An address tells namesakes apart. Without two to compare, the name decides."""
    user = session.exec(select(User).where(User.email == listed.email)).first() if listed.email else None
    if user is None and (namesake := named(session, listed.name)) and not (namesake.email and listed.email):
        user = namesake
    if user and user.role != Role.LEARNER:
        raise ConflictError(f"Row {listed.row} names {user.name}, who is no learner. Remove that row.")
    return user
