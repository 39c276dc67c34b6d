"""LTI 1.3: a learning platform's course becomes a class, and its links lead to books and readings."""

import re
import secrets
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from authlib.common.urls import add_params_to_uri

from app.accounts.names import MAX_NAME_CHARS
from app.accounts.service import Accounts
from app.accounts.tables import Role
from app.clean_text import one_line
from app.db import Database
from app.errors import ForbiddenError, InvalidInputError, NotFoundError, UnauthenticatedError
from app.settings import Settings
from app.sso import id_tokens
from app.sso.deep_links import DeepLinks, Picker
from app.sso.entrance import Entrance, Entry, Match, destination_of
from app.sso.handshakes import Handshakes
from app.sso.identities import AddressInUseError
from app.sso.launches import Launch
from app.sso.people import Arrival, Enrolment, Person
from app.sso.remote import refused

_VISITOR = (
    "Bookwarm opens for the teachers and learners of a course, and the platform says that you are neither. "
    "If you are previewing the course as a student, leave the preview and try again."
)


class Lti:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._accounts, self._entrance = Accounts(database), Entrance(database)
        self._logins, self._tickets = Handshakes(database, "lti"), Handshakes(database, "ticket")
        self.deep_links = DeepLinks(settings, database)

    def begin(self, request: Mapping[str, str], launch_url: str) -> tuple[str, str]:
        """Answer the platform's login request with the address to send the browser to, and the state."""
        settings = self._settings
        if not settings.lti_auth_url:
            raise NotFoundError("No learning platform is set up here. Tell your admin.")
        client_id = request.get("client_id", settings.lti_client_id)
        if request.get("iss") != settings.lti_issuer or client_id != settings.lti_client_id:
            raise UnauthenticatedError(
                "The platform's issuer or client id is not the one that is set up here."
            )
        if not request.get("login_hint"):
            raise InvalidInputError("The platform's request has no `login_hint`. Tell your admin.")
        state = self._logins.keep(nonce=(nonce := secrets.token_urlsafe()))
        fixed = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
        }
        hints = {name: request[name] for name in ("login_hint", "lti_message_hint") if name in request}
        own = {"client_id": str(client_id), "redirect_uri": launch_url, "state": state, "nonce": nonce}
        return add_params_to_uri(settings.lti_auth_url, fixed | hints | own), state

    def launch(self, state: str, id_token: str, launch_url: str) -> str | Picker | Match:
        """A ticket with which to `enter`; for a deep linking request, what to choose from; or a question."""
        settings, nonce = self._settings, self._logins.take(state)["nonce"]
        claims = id_tokens.verified(
            id_token,
            issuer=settings.lti_issuer or "",
            client_id=settings.lti_client_id or "",
            keys_url=settings.lti_keys_url or "",
            nonce=nonce,
        )
        launch = Launch.of(claims)
        if launch.deployment not in map(str.strip, (settings.lti_deployments or "").split(",")):
            raise UnauthenticatedError(
                f"The deployment '{launch.deployment}' is not in BOOKWARM_LTI_DEPLOYMENTS."
            )
        picking, arrival = launch.kind == "LtiDeepLinkingRequest", self._arrival(claims, launch)
        if picking and launch.role != Role.TEACHER:
            raise ForbiddenError("Only a teacher of the course may add links to it.")
        try:
            user, school_class = self._entrance.admit(arrival)
        except AddressInUseError:
            return self._entrance.ask(arrival, state)
        if picking and school_class:
            return self.deep_links.picker(launch, school_class, user, launch_url)
        destination = destination_of(arrival, school_class)
        return self._tickets.keep(user_id=user.id, name=user.name, state=state, destination=destination)

    def refusal(self, state: str, error: str, description: str) -> UnauthenticatedError:
        """What the platform posts in place of a launch. It is unsigned, so it needs a login under way."""
        self._logins.take(state)
        return refused("platform", error, description)

    def awaiting(self, ticket: str) -> tuple[str, str]:
        """Whose it is, and the state with which their launch began."""
        facts = self._tickets.peek(ticket)
        return facts["name"], facts["state"]

    def enter(self, ticket: str) -> Entry:
        facts = self._tickets.take(ticket)
        return self._entrance.open(self._accounts.find(facts["user_id"]), facts["destination"])

    def _arrival(self, claims: dict[str, Any], launch: Launch) -> Arrival:
        """A visitor joins no class, and gets in only to an account that is linked already."""
        course, teaches = launch.course, launch.role == Role.TEACHER
        if not (course and launch.role):
            return Arrival(person=Person.of(claims, "none"), role=None, refusal=_VISITOR)
        return Arrival(
            person=Person.of(claims, "platform"),
            role=Role.TEACHER if teaches else None,
            refusal=None,
            enrolment=Enrolment(
                course=one_line(f"{self._settings.lti_issuer} {launch.deployment} {course.id}"),
                title=one_line(course.title or course.label or "")[:MAX_NAME_CHARS] or "Course",
                teaches=teaches,
            ),
            destination=_linked_page(launch),
        )


def _linked_page(launch: Launch) -> str:
    """A link only says where to go. What may be seen there is decided as for anyone."""
    book, page = (re.sub(r"\W", "", str(launch.custom.get(name) or "")) for name in ("book_id", "page"))
    if not book:
        return ""
    return f"books/{book}?{urlencode({'page': page})}" if page else f"books/{book}"
