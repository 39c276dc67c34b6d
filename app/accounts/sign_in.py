"""Passwords, invitations to choose one, and the browser sessions that they begin."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete

from app.accounts import passwords, tokens
from app.accounts.service import named
from app.accounts.tables import Token, TokenKind, User
from app.db import Database, now
from app.errors import ForbiddenError, NotFoundError, UnauthenticatedError

SESSION_LIFE = timedelta(days=14)
INVITATION_LIFE = timedelta(days=7)


@dataclass(frozen=True)
class Invitation:
    user: User
    link: str
    """From the server's root. The code follows a #, so it reaches no log and no Referer header."""
    expires_at: datetime


@dataclass(frozen=True)
class BrowserSession:
    user: User
    secret: str

    @property
    def csrf_token(self) -> str:
        """Only a page of this site can read it, and it does not give the cookie away."""
        return tokens.digest(f"csrf {self.secret}")


class SignIn:
    def __init__(self, database: Database) -> None:
        self._database = database

    def with_password(self, name: str, password: str) -> BrowserSession:
        with self._database.session() as session:
            user = named(session, name)
        if not passwords.matches(password, user.password_hash if user else None) or user is None:
            raise UnauthenticatedError("The name or the password is wrong. An admin can send you a new link.")
        with self._database.session() as session:
            return begin(session, user)

    def with_token(self, token: str) -> BrowserSession:
        with self._database.session() as session:
            if user := tokens.holder(session, token, TokenKind.API):
                return begin(session, user, parent_digest=tokens.digest(token))
        raise UnauthenticatedError("The token is unknown or was revoked. Ask an admin for a new one.")

    def resume(self, secret: str) -> BrowserSession:
        with self._database.session() as session:
            if user := tokens.holder(session, secret, TokenKind.SESSION):
                return BrowserSession(user, secret)
        raise UnauthenticatedError("Your session has ended. Sign in again.")

    def end(self, ended: BrowserSession) -> None:
        with self._database.session() as session:
            tokens.revoke(session, ended.user, col(Token.digest) == tokens.digest(ended.secret))

    def invite(self, user: User) -> Invitation:
        """Any earlier invitation stops working. A password that is set works until this one is accepted."""
        with self._database.session() as session:
            return invite(session, user)

    def password_mark(self, name: str) -> str:
        """It changes whenever the user's password does."""
        with self._database.session() as session:
            user = named(session, name)
        return tokens.digest((user and user.password_hash) or "")

    def invited(self, code: str) -> User:
        with self._database.session() as session:
            if user := tokens.holder(session, code, TokenKind.INVITATION):
                return user
        raise _spent()

    def accept(self, code: str, password: str, *, end_tokens: bool = False) -> BrowserSession:
        self.invited(code)  # before the work of hashing
        password_hash = passwords.hashed(password)
        with self._database.session() as session:
            user = redeem(session, tokens.digest(code), password_hash)
            if end_tokens:
                tokens.revoke(session, user)
            return begin(session, user)

    def change_password(self, user: User, current: str, new: str, kept: BrowserSession | None) -> None:
        if user.has_password and not passwords.matches(current, user.password_hash):
            raise ForbiddenError(
                "The current password is wrong. If you have lost it, ask an admin for a link."
            )
        self.set_password(user, new, kept)

    def set_password(self, user: User, password: str, kept: BrowserSession | None = None) -> None:
        """The user's invitations and sessions end, except for `kept`."""
        password_hash = passwords.hashed(password)
        with self._database.session() as session:
            _set_password(session, user, password_hash, kept.secret if kept else "")


def invite(session: Session, user: User) -> Invitation:
    expires_at = now() + INVITATION_LIFE
    tokens.revoke(session, user, col(Token.kind) == TokenKind.INVITATION)
    code = tokens.issue(session, user, TokenKind.INVITATION, expires_at=expires_at)
    return Invitation(user, f"/#/join/{code}", expires_at)


def redeem(session: Session, digest: str, password_hash: str | None = None) -> User:
    """Use an invitation up. Any earlier password and sessions end, since they may be what was lost."""
    user = tokens.holder_of_digest(session, digest, TokenKind.INVITATION)
    # Of two who accept at once, only one deletes it.
    if user is None or not session.exec(delete(Token).where(col(Token.digest) == digest)).rowcount:
        raise _spent()
    return _set_password(session, user, password_hash)


def begin(session: Session, user: User, parent_digest: str | None = None) -> BrowserSession:
    fields = {"expires_at": now() + SESSION_LIFE, "parent_digest": parent_digest}
    return BrowserSession(user, tokens.issue(session, user, TokenKind.SESSION, **fields))


def _set_password(session: Session, user: User, password_hash: str | None, kept_secret: str = "") -> User:
    user = session.get_one(User, user.id)
    user.password_hash = password_hash
    tokens.revoke(
        session, user, col(Token.kind) != TokenKind.API, col(Token.digest) != tokens.digest(kept_secret)
    )
    return user


def _spent() -> NotFoundError:
    return NotFoundError(
        "This invitation has been used, has expired or is incomplete. Ask an admin for a new one."
    )
