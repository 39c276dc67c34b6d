"""Find or make the account of someone whom the school's system vouches for."""

from collections.abc import Callable, Sequence

from sqlmodel import Session, col, delete, select

from app.accounts import tokens
from app.accounts.service import ADMIN_NAME, add_user, free_name
from app.accounts.tables import Role, User
from app.db import Database
from app.errors import ConflictError, ForbiddenError
from app.sso.people import Arrival, Person
from app.sso.tables import Identity

Choice = Callable[[Session], User]
"""Gives the account that someone has proved theirs, or has asked for, in the sign-in's transaction."""


class AddressInUseError(Exception):
    """An account has the newcomer's address, and an address is not enough to be given it."""


class Identities:
    def __init__(self, database: Database) -> None:
        self._database = database

    def account_of(self, arrival: Arrival, choice: Choice | None = None) -> User:
        """Without a `choice`, it may raise `AddressInUseError`, and then changes nothing."""
        person = arrival.person
        with self._database.session(exclusive="names") as session:
            chosen = choice(session) if choice else None
            if identity := session.get(Identity, (person.issuer, person.subject)):
                user = session.get_one(User, identity.user_id)
                if chosen and chosen.id != user.id:
                    raise ConflictError(
                        "That school account belongs to another account here. Sign in with it."
                    )
                _follow_name(session, user, identity, person)
            else:
                user = chosen or _by_address(session, arrival) or new_account(session, arrival)
                session.add(
                    Identity(issuer=person.issuer, subject=person.subject, user_id=user.id, name=person.name)
                )
            _follow_address(session, user, person)
            user.signs_in_elsewhere = True
            if arrival.role and user.role != Role.ADMIN:
                user.role = arrival.role
        return user

    def unlink(self, user: User) -> None:
        """Whoever was linked is signed out too. The account stays claimed, so no address gets it again."""
        with self._database.session(exclusive="names") as session:
            session.exec(delete(Identity).where(col(Identity.user_id) == user.id))
            tokens.revoke(session, user)


def new_account(session: Session, arrival: Arrival) -> User:
    if arrival.refusal:
        raise ForbiddenError(arrival.refusal)
    return add_user(session, free_name(session, arrival.person.label), Role.LEARNER)


def _by_address(session: Session, arrival: Arrival) -> User | None:
    """An address claims only a learner's account that nobody has used, as a roster makes."""
    person = arrival.person
    if arrival.refusal and not person.trusted_email:
        return None  # A stranger does not learn who has an account.
    # One that this issuer knows under another id is someone else's.
    known_here = select(Identity.user_id).where(Identity.issuer == person.issuer)
    query = select(User).where(User.email == person.email, col(User.id).not_in(known_here))
    holders: Sequence[User] = session.exec(query).all() if person.email else []
    for user in holders:
        if person.trusted_email and tokens.is_unused(session, user):
            tokens.revoke(session, user)  # the teacher may still hold its invitation
            return user
    if holders:
        raise AddressInUseError
    return None


def _follow_name(session: Session, user: User, identity: Identity, person: Person) -> None:
    """Only when the issuer's has changed, so that an admin's choice lasts. A password goes with its name."""
    if person.name and person.name != identity.name:
        identity.name = person.name
        if not user.has_password and user.name != ADMIN_NAME:
            user.rename(free_name(session, person.name, user))


def _follow_address(session: Session, user: User, person: Person) -> None:
    """Rosters find people by it, so only one account has it. A confirmed claim displaces any other."""
    email, is_confirmed = person.trusted_email, person.email_trust == "confirmed"
    if not email or (user.email and not is_confirmed):
        return
    others = session.exec(select(User).where(User.email == email, User.id != user.id)).all()
    if others and not (is_confirmed and not any(other.email_confirmed for other in others)):
        return
    for other in others:
        other.email = None
    user.email, user.email_confirmed = email, is_confirmed
