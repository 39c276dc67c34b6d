"""Issue, recognise and revoke secrets, within a caller's transaction. Only their hashes are stored."""

import hashlib
import secrets
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, or_, select

from app.accounts.tables import Token, TokenKind, User
from app.db import now


def digest(secret: str) -> str:
    # Issued secrets carry 256 random bits, so a slow, salted hash would add only latency.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(session: Session, user: User, kind: TokenKind = TokenKind.API, **fields: Any) -> str:
    session.exec(delete(Token).where(col(Token.user_id) == user.id, col(Token.expires_at) <= now()))
    secret = f"bw_{secrets.token_urlsafe(32)}"
    session.add(Token(digest=digest(secret), user_id=user.id, kind=kind, **fields))
    return secret


def holder(session: Session, secret: str, kind: TokenKind) -> User | None:
    return holder_of_digest(session, digest(secret), kind)


def holder_of_digest(session: Session, stored: str, kind: TokenKind) -> User | None:
    current = or_(col(Token.expires_at).is_(None), col(Token.expires_at) > now())
    query = select(User).join(Token).where(Token.digest == stored, Token.kind == kind, current)
    return session.exec(query).first()


def has_any(session: Session, user: User) -> bool:
    """An API token or a session. An invitation does not show that anyone has used the account."""
    query = select(Token.digest).where(Token.user_id == user.id, Token.kind != TokenKind.INVITATION)
    return session.exec(query).first() is not None


def revoke(session: Session, user: User, *conditions: ColumnElement[bool]) -> int:
    """Returns how many. The configured admin token is spared, since only its setting can change it."""
    statement = delete(Token).where(col(Token.user_id) == user.id, ~col(Token.transient), *conditions)
    return session.exec(statement).rowcount
