"""Create users, issue their tokens, and recognise them."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, delete, or_, select

from app.accounts.tables import Role, Token, User
from app.db import Database
from app.errors import ConflictError, InvalidInputError, NotFoundError, UnauthenticatedError
from app.library.text import one_line

ADMIN_NAME = "admin"
MAX_NAME_CHARS = 100


class Accounts:
    """A token is returned once, when it is made. Only its hash is stored."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def ensure_admin_token(self, configured: str | None) -> str | None:
        """Install the configured admin token. With none configured or stored, make one and return it."""
        with self._database.session() as session:
            admin = _built_in_admin(session)
            session.exec(delete(Token).where(col(Token.transient)))
            if configured:
                session.merge(Token(digest=_digest(configured), user_id=admin.id, transient=True))
            elif not session.exec(select(Token).where(Token.user_id == admin.id)).first():
                return _issue(session, admin)
        return None

    @contextmanager
    def temporary_admin_token(self) -> Iterator[str]:
        """For commands run by someone who can open the database, and so is an admin already."""
        with self._database.session() as session:
            token = _issue(session, _built_in_admin(session), transient=True)
        try:
            yield token
        finally:
            with self._database.session() as session:
                session.exec(delete(Token).where(col(Token.digest) == _digest(token)))

    def authenticate(self, token: str) -> User:
        with self._database.session() as session:
            user = session.exec(select(User).join(Token).where(Token.digest == _digest(token))).first()
        if user is None:
            raise UnauthenticatedError("The token is unknown or was revoked. Ask an admin for a new one.")
        return user

    def create(self, name: str, role: Role) -> tuple[User, str]:
        user = User(name=one_line(name), role=role)
        if not 0 < len(user.name) <= MAX_NAME_CHARS:
            raise InvalidInputError(f"A name needs between 1 and {MAX_NAME_CHARS} characters.")
        try:
            with self._database.session() as session:
                _built_in_admin(session)
                session.add(user)
                session.flush()
                return user, _issue(session, user)
        except IntegrityError as error:
            raise ConflictError(f"A user named '{user.name}' already exists. Choose another name.") from error

    def users(self) -> Sequence[User]:
        with self._database.session() as session:
            return session.exec(select(User).order_by(User.name)).all()

    def replace_token(self, id_or_name: str) -> tuple[User, str]:
        """Revoke the tokens issued to a user, and issue a new one."""
        with self._database.session() as session:
            user = _find(session, id_or_name)
            session.exec(delete(Token).where(col(Token.user_id) == user.id, ~col(Token.transient)))
            return user, _issue(session, user)

    def remove(self, id_or_name: str) -> None:
        """Tokens and conversations go with the user."""
        with self._database.session() as session:
            user = _find(session, id_or_name)
            if user.name == ADMIN_NAME:
                raise ConflictError("The built-in admin cannot be removed. Replace its token instead.")
            session.delete(user)


def _digest(token: str) -> str:
    # Issued tokens carry 256 random bits, so a slow, salted hash would add only latency.
    return hashlib.sha256(token.encode()).hexdigest()


def _issue(session: Session, user: User, *, transient: bool = False) -> str:
    token = f"bw_{secrets.token_urlsafe(32)}"
    session.add(Token(digest=_digest(token), user_id=user.id, transient=transient))
    return token


def _built_in_admin(session: Session) -> User:
    admin = session.exec(select(User).where(User.name == ADMIN_NAME)).first()
    if admin is None:
        session.add(admin := User(name=ADMIN_NAME, role=Role.ADMIN))
        session.flush()
    return admin


def _find(session: Session, id_or_name: str) -> User:
    user = session.exec(select(User).where(or_(User.id == id_or_name, User.name == id_or_name))).first()
    if user is None:
        raise NotFoundError(f"There is no user '{id_or_name}'. List the users to see their names and ids.")
    return user
