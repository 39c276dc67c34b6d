"""Find or make the account of someone whom the school's system vouches for."""

from dataclasses import dataclass
from typing import Any, Self

from sqlmodel import Session, col, select

from app.accounts import tokens
from app.accounts.service import add_user, free_name
from app.accounts.sign_in import BrowserSession, begin
from app.accounts.tables import Role, User
from app.clean_text import one_line
from app.db import Database
from app.errors import ConflictError
from app.sso.tables import Identity


@dataclass(frozen=True)
class Person:
    issuer: str
    subject: str
    name: str
    email: str | None
    """Only one that the issuer has checked."""

    @classmethod
    def of(cls, claims: dict[str, Any], *, trust_email: bool) -> Self:
        def claim(name: str) -> str:
            return one_line(str(claims.get(name) or ""))

        in_parts = f"{claim('given_name')} {claim('family_name')}".strip()
        name = claim("name") or in_parts or claim("preferred_username") or claim("email") or "Learner"
        return cls(claims["iss"], str(claims["sub"]), name, (claim("email").casefold() * trust_email) or None)


class Identities:
    def __init__(self, database: Database) -> None:
        self._database = database

    def account_of(self, person: Person, role: Role | None, linking: str | None = None) -> User:
        """`role` replaces any but an admin's. `linking` is the id of a signed-in user who is this person."""
        with self._database.session(exclusive="names") as session:
            identity = session.get(Identity, (person.issuer, person.subject))
            if identity and linking not in (None, identity.user_id):
                raise ConflictError("That school account belongs to another account here. Sign in with it.")
            if identity is None:
                user_id = linking or _newcomer(session, person).id
                session.add(
                    identity := Identity(issuer=person.issuer, subject=person.subject, user_id=user_id)
                )
            user = session.get_one(User, identity.user_id)
            user.signs_in_elsewhere, user.email = True, person.email or user.email
            if role and user.role != Role.ADMIN:
                user.role = role
        return user

    def session_for(self, user: User) -> BrowserSession:
        with self._database.session() as session:
            return begin(session, user)


def _newcomer(session: Session, person: Person) -> User:
    """An address finds a roster's unused account, or the one that the school's other system has made.

    It never finds one with a password: whoever chose that would keep a way in.
    """
    known_here = select(Identity.user_id).where(Identity.issuer == person.issuer)
    query = select(User).where(
        User.email == person.email,
        User.role != Role.ADMIN,
        col(User.password_hash).is_(None),
        col(User.id).not_in(known_here),
    )
    user = session.exec(query).first() if person.email else None
    if user and user.is_unclaimed:
        tokens.revoke(session, user)  # the teacher may still hold its invitation
    return user or add_user(session, free_name(session, person.name), Role.LEARNER, person.email)
