"""Carry facts from one step of a sign-in to the next, under a secret that works once."""

import secrets
from datetime import timedelta
from typing import Any

from sqlmodel import col, delete

from app.accounts.tokens import digest
from app.db import Database, now
from app.errors import UnauthenticatedError
from app.sso.tables import Handshake

LIFE = timedelta(minutes=15)


class Handshakes:
    def __init__(self, database: Database, step: str) -> None:
        """A secret of one `step` is no use for another."""
        self._database = database
        self._step = step

    def keep(self, **facts: Any) -> str:
        secret = secrets.token_urlsafe(32)
        with self._database.session() as session:
            session.exec(delete(Handshake).where(col(Handshake.expires_at) <= now()))
            session.add(Handshake(digest=self._digest(secret), facts=facts, expires_at=now() + LIFE))
        return secret

    def peek(self, secret: str) -> dict[str, Any]:
        with self._database.session() as session:
            held = session.get(Handshake, self._digest(secret))
        if held is None or held.expires_at <= now():
            raise _spent()
        return held.facts

    def take(self, secret: str) -> dict[str, Any]:
        facts = self.peek(secret)
        with self._database.session() as session:
            # Of two who come at once, only one deletes it.
            if not session.exec(
                delete(Handshake).where(col(Handshake.digest) == self._digest(secret))
            ).rowcount:
                raise _spent()
        return facts

    def _digest(self, secret: str) -> str:
        return digest(f"{self._step} {secret}")


def _spent() -> UnauthenticatedError:
    return UnauthenticatedError("This sign-in has been used or has expired. Begin it again.")
