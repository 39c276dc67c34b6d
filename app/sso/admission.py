"""What an OpenID Connect provider's claims entitle someone to. Nothing here reads the database.

Providers leave out what they do not know or cannot fit in, so a question about groups has three answers.
"""

import re
from typing import Any

import structlog

from app.accounts.tables import Role
from app.errors import ForbiddenError
from app.settings import Settings
from app.sso.people import Arrival, Person

log = structlog.get_logger()

GOOGLE = "https://accounts.google.com"

_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NOT_INVITED = (
    "Your school account has not been invited to Bookwarm. Open the link that your teacher or admin gave "
    "you, or ask for one. If you have a password, sign in with it, and link the two on your Account page."
)


def arrival_of(claims: dict[str, Any], settings: Settings) -> Arrival:
    """Raises `ForbiddenError` if the provider puts them outside the allowed groups, account or no account."""
    person = Person.of(claims, "confirmed" if _vouches_for_email(claims, settings) else "none")
    groups = _Groups(claims, settings.oidc_groups_claim)
    teaches = groups.include(settings.oidc_teacher_group) if settings.oidc_teacher_group else None
    allowed = (
        groups.include(*_listed(settings.oidc_allowed_groups)) if settings.oidc_allowed_groups else teaches
    )
    domains = {domain.casefold().lstrip("@") for domain in _listed(settings.oidc_allowed_domains)}
    named = allowed or _domain(claims, person) in domains
    if settings.oidc_allowed_groups and allowed is False and not named:
        raise ForbiddenError("Your school account is in no group that may use Bookwarm. Ask your admin.")

    doubts = [groups.doubt] if groups.doubt else []
    if groups.doubt:
        log.warning("a person's groups are unknown, so their role stays", cause=groups.doubt)
    if person.email and not person.trusted_email:
        doubts.append("has not confirmed your address")
    for_admin = f" Tell your admin that the provider {', and '.join(doubts)}." if doubts else ""
    return Arrival(
        person=person,
        role=None if teaches is None else Role.TEACHER if teaches else Role.LEARNER,
        refusal=None if named else _NOT_INVITED + for_admin,
    )


class _Groups:
    def __init__(self, claims: dict[str, Any], claim: str) -> None:
        self._claim = claim
        self._held = None if claims.get(claim) is None else _listed(claims[claim])
        # Entra ID's signs that there are more groups than a token takes.
        elsewhere = claims.get("_claim_names")
        self._too_many = claims.get("hasgroups") or (isinstance(elsewhere, dict) and claim in elsewhere)
        self.doubt: str | None = None
        """What the provider did, if that has left a question open."""

    def include(self, *wanted: str) -> bool | None:
        """Whether the person is in any of these, or None if the claims do not say."""
        if self._held is None:
            self.doubt = "left out too many groups" if self._too_many else f"sent no `{self._claim}` claim"
            return None
        if self._held and all(map(_ID.fullmatch, self._held)) and not any(map(_ID.fullmatch, wanted)):
            self.doubt = "sent groups as ids, where the settings give names"
            return None
        return any(_is_within(held, group) for held in self._held for group in wanted)


def _is_within(held: str, group: str) -> bool:
    """Keycloak sends paths, and only those of the innermost groups: `/staff/maths` is within `staff`."""
    if held.startswith("/"):
        return f"{held}/".startswith(f"/{group.strip('/')}/")
    return held.lower() == group.lower() if _ID.fullmatch(held) else held == group


def _vouches_for_email(claims: dict[str, Any], settings: Settings) -> bool:
    # Anyone may open a Google account under an address that they could once read, and keep it for ever.
    if claims["iss"] == GOOGLE and not (claims.get("hd") or str(claims.get("email")).endswith("@gmail.com")):
        return False
    said = claims.get("email_verified", claims.get("xms_edov"))  # The second is Entra ID's, and optional.
    return settings.oidc_trust_email if said is None else said in (True, "true")


def _domain(claims: dict[str, Any], person: Person) -> str:
    if claims["iss"] == GOOGLE:
        return str(claims.get("hd") or "").casefold()
    _, at, domain = (person.trusted_email or "").rpartition("@")
    return domain if at else ""


def _listed(value: object) -> set[str]:
    """Of a list, or of one text with commas."""
    items = value if isinstance(value, list) else str(value or "").split(",")
    return {str(item).strip() for item in items} - {""}
