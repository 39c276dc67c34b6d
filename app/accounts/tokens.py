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


def is_unused(session: Session, user: User) -> bool:
    """Whether the account is unclaimed, and has no API token or session. An invitation is no use of it."""
    query = select(Token.digest).where(Token.user_id == user.id, Token.kind != TokenKind.INVITATION)
    return user.is_unclaimed and session.exec(query).first() is None


def revoke(session: Session, user: User, *conditions: ColumnElement[bool]) -> int:
    """Returns how many. The configured admin token is spared, since only its setting can change it."""
    statement = delete(Token).where(col(Token.user_id) == user.id, ~col(Token.transient), *conditions)
    return session.exec(statement).rowcount
