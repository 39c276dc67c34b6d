"""Users and their API tokens."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from sqlmodel import Session, col, delete, select

from app.accounts import tokens
from app.accounts.names import MAX_NAME_CHARS, checked, folded
from app.accounts.tables import Role, Token, TokenKind, User
from app.clean_text import one_line
from app.db import Database, now
from app.errors import ConflictError, UnauthenticatedError, UnknownIdError

ADMIN_NAME = "admin"
_MOST_TOKENS = 50
_FIRST_TOKEN, _REPLACEMENT = "Issued with the account", "Issued by an admin"


class Accounts:
    """A token is returned once, when it is made."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def ensure_admin_token(self, configured: str | None) -> str | None:
        """Install the configured admin token. If the admin has no way in at all, make one and return it."""
        with self._database.session(exclusive=ADMIN_NAME) as session:
            admin = _built_in_admin(session)
            kept = tokens.digest(configured or "")
            session.exec(delete(Token).where(col(Token.transient), col(Token.digest) != kept))
            if configured:
                session.merge(Token(digest=kept, user_id=admin.id, transient=True))
            elif not admin.has_password and not _api_tokens(session, admin):
                return tokens.issue(session, admin, name=_FIRST_TOKEN)
        return None

    @contextmanager
    def temporary_admin_token(self) -> Iterator[str]:
        """For commands run by someone who can open the database, and so is an admin already."""
        with self._database.session(exclusive=ADMIN_NAME) as session:
            token = tokens.issue(session, _built_in_admin(session), transient=True)
        try:
            yield token
        finally:
            with self._database.session() as session:
                session.exec(delete(Token).where(col(Token.digest) == tokens.digest(token)))

    def authenticate(self, token: str) -> User:
        with self._database.session() as session:
            user = tokens.holder(session, token, TokenKind.API)
        if user is None:
            raise UnauthenticatedError("The token is unknown or was revoked. Ask an admin for a new one.")
        return user

    def add(self, name: str, role: Role) -> User:
        """One who has no way in yet."""
        with self._database.session(exclusive="names") as session:
            return add_user(session, name, role)

    def create(self, name: str, role: Role) -> tuple[User, str]:
        user = self.add(name, role)
        return user, self.add_token(user, _FIRST_TOKEN)[1]

    def find(self, id_or_name: str) -> User:
        with self._database.session() as session:
            user = session.get(User, one_line(id_or_name)) or named(session, id_or_name)
        if user is None and id_or_name == ADMIN_NAME:
            with self._database.session(exclusive=ADMIN_NAME) as session:  # Replicas may start together.
                user = _built_in_admin(session)
        if user is None:
            raise UnknownIdError(
                f"There is no user '{id_or_name}'. List the users to see their names and ids."
            )
        return user

    def users(self) -> Sequence[User]:
        with self._database.session() as session:
            return session.exec(select(User).order_by(col(User.name_key))).all()

    def rename(self, id_or_name: str, name: str) -> User:
        """They sign in with the new name from then on."""
        user, name = self.find(id_or_name), checked(name)
        if user.name == ADMIN_NAME != name:
            raise ConflictError("The built-in admin keeps its name. Add an admin with another.")
        with self._database.session(exclusive="names") as session:
            _require_free(session, name, user)
            (user := session.get_one(User, user.id)).rename(name)
        return user

    def set_role(self, id_or_name: str, role: Role) -> User:
        user = self.find(id_or_name)
        if user.name == ADMIN_NAME and role != Role.ADMIN:
            raise ConflictError("The built-in admin stays an admin, so that there is always one.")
        with self._database.session() as session:
            (user := session.get_one(User, user.id)).role = role
        return user

    def require_removable(self, user: User) -> None:
        if user.name == ADMIN_NAME:
            raise ConflictError("The built-in admin cannot be removed. Replace its token instead.")

    def remove(self, id_or_name: str) -> None:
        """The rows that are theirs go with the user."""
        self.require_removable(user := self.find(id_or_name))
        with self._database.session() as session:
            session.exec(delete(User).where(col(User.id) == user.id))

    def tokens_of(self, user: User) -> Sequence[Token]:
        with self._database.session() as session:
            return _api_tokens(session, user)

    def add_token(self, user: User, name: str) -> tuple[Token, str]:
        with self._database.session() as session:
            if len(_api_tokens(session, user)) >= _MOST_TOKENS:
                raise ConflictError(f"A user may have {_MOST_TOKENS} tokens. Revoke one first.")
            secret = tokens.issue(session, user, name=checked(name or f"Made on {now():%Y-%m-%d}"))
            return session.get_one(Token, tokens.digest(secret)), secret

    def revoke_token(self, user: User, token_id: str) -> None:
        found = next((token for token in self.tokens_of(user) if token.id == token_id), None)
        if found is None:
            raise UnknownIdError(
                f"There is no token with the id '{token_id}'. List the tokens to see their ids."
            )
        with self._database.session() as session:
            tokens.revoke(session, user, col(Token.digest) == found.digest)

    def replace_token(self, id_or_name: str) -> tuple[User, str]:
        """Revoke a user's API tokens, and issue a new one."""
        user = self.find(id_or_name)
        with self._database.session() as session:
            tokens.revoke(session, user, col(Token.kind) == TokenKind.API)
            return user, tokens.issue(session, user, name=_REPLACEMENT)

    def sign_out_everywhere(self, id_or_name: str) -> None:
        """Tokens and sessions. The password stays, and so does a link at which to choose a new one."""
        user = self.find(id_or_name)
        with self._database.session() as session:
            tokens.revoke(session, user, col(Token.kind) != TokenKind.INVITATION)

    def revoke_all(self, id_or_name: str) -> None:
        """Tokens, sessions and invitations. The password stays."""
        user = self.find(id_or_name)
        with self._database.session() as session:
            tokens.revoke(session, user)


def named(session: Session, name: str) -> User | None:
    """Whatever the case, since a phone's keyboard capitalises. An exact match comes first."""
    query = select(User).where(User.name_key == folded(name)).order_by(col(User.name) != one_line(name))
    return session.exec(query).first()


def add_user(session: Session, name: str, role: Role, email: str | None = None) -> User:
    """The session must be `exclusive="names"`."""
    user = User(name=checked(name), role=role, email=email)
    _require_free(session, user.name)
    session.add(user)
    session.flush()
    return user


def free_name(session: Session, name: str, user: User | None = None) -> str:
    """For someone who cannot be asked for another: the name itself, or else it and a number."""
    name = one_line(name)
    offers = (f"{name[: MAX_NAME_CHARS - 6]} {n}" if n > 1 else name[:MAX_NAME_CHARS] for n in count(1))
    return next(offer for offer in offers if _is_free(session, offer, user))


def _require_free(session: Session, name: str, user: User | None = None) -> None:
    if not _is_free(session, name, user):
        raise ConflictError(f"A user named '{name}' already exists. Choose another name.")


def _is_free(session: Session, name: str, user: User | None) -> bool:
    """A user's own name is free to them."""
    _built_in_admin(session)
    holder = named(session, name)
    return holder is None or (user is not None and holder.id == user.id)


def _api_tokens(session: Session, user: User) -> Sequence[Token]:
    query = select(Token).where(Token.user_id == user.id, Token.kind == TokenKind.API, ~col(Token.transient))
    return session.exec(query.order_by(col(Token.created_at))).all()


def _built_in_admin(session: Session) -> User:
    admin = session.exec(select(User).where(User.name == ADMIN_NAME)).first()
    if admin is None:
        session.add(admin := User(name=ADMIN_NAME, role=Role.ADMIN))
        session.flush()
    return admin
