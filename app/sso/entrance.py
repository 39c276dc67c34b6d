"""The end of every sign-in through the school's systems: an account, a class and a session.

A newcomer whose address belongs to an account that is in use is first asked whether it is theirs. To link
the two, they must be signed in to it.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import partial

from app.accounts import tokens
from app.accounts.sign_in import BrowserSession, begin
from app.accounts.tables import Token, User
from app.classes.service import Classes
from app.classes.tables import SchoolClass
from app.db import Database, now
from app.sso.handshakes import Handshakes
from app.sso.identities import Choice, Identities, new_account
from app.sso.people import Arrival


@dataclass(frozen=True)
class Entry:
    session: BrowserSession
    destination: str


@dataclass(frozen=True)
class Match:
    """The question that a newcomer is asked."""

    ticket: str
    arrival: Arrival
    state: str
    """That with which their sign-in began."""
    asked_at: datetime


class Entrance:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._identities, self._classes = Identities(database), Classes(database)
        self._matches = Handshakes(database, "match")

    def admit(self, arrival: Arrival, choice: Choice | None = None) -> tuple[User, SchoolClass | None]:
        """Raises `AddressInUseError` for someone to `ask`. A platform's word on who teaches is the last."""
        user = self._identities.account_of(arrival, choice)
        if (place := arrival.enrolment) is None:
            return user, None
        return user, self._classes.for_course(place.course, place.title, user, teaches=place.teaches)

    def enter(self, arrival: Arrival, choice: Choice | None = None) -> Entry:
        user, school_class = self.admit(arrival, choice)
        return self.open(user, destination_of(arrival, school_class))

    def open(self, user: User, destination: str) -> Entry:
        with self._database.session() as session:
            return Entry(begin(session, user), destination)

    def ask(self, arrival: Arrival, state: str) -> Match:
        facts = {"arrival": arrival.model_dump(mode="json"), "state": state, "asked_at": now().isoformat()}
        return self.asked(self._matches.keep(**facts))

    def asked(self, ticket: str) -> Match:
        facts = self._matches.peek(ticket)
        arrival, asked_at = (
            Arrival.model_validate(facts["arrival"]),
            datetime.fromisoformat(facts["asked_at"]),
        )
        return Match(ticket, arrival, facts["state"], asked_at)

    def may_link(self, match: Match, browser: BrowserSession) -> bool:
        """Only to one that they have signed in to since. The last person may have left their own open."""
        with self._database.session() as session:
            token = session.get(Token, tokens.digest(browser.secret))
        is_fresh = token is not None and token.created_at >= match.asked_at
        return is_fresh and browser.user.email == match.arrival.person.email

    def answer(self, match: Match, own: User | None) -> Entry:
        """Link the account that they have shown to be their `own`, or else make another."""
        self._matches.take(match.ticket)
        choice = own_account(own.id) if own else partial(new_account, arrival=match.arrival)
        return self.enter(match.arrival, choice)


def own_account(user_id: str) -> Choice:
    return lambda session: session.get_one(User, user_id)


def destination_of(arrival: Arrival, school_class: SchoolClass | None) -> str:
    if arrival.enrolment and not school_class:  # It is in the bin.
        return "bin" if arrival.enrolment.teaches else ""
    return arrival.destination or (f"classes/{school_class.id}" if school_class else "")
