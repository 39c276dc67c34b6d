"""What a provider or a platform has said of someone, in terms that are the same for both."""

from typing import Any, Literal, Self

from pydantic import BaseModel

from app.accounts.tables import Role
from app.clean_text import one_line

EmailTrust = Literal["none", "platform", "confirmed"]
"""A platform does not say whether an address was confirmed, and may let people type their own."""


class Person(BaseModel, frozen=True):
    issuer: str
    subject: str
    name: str | None
    label: str
    """What to call them, with or without a name."""
    email: str | None
    email_trust: EmailTrust

    @classmethod
    def of(cls, claims: dict[str, Any], email_trust: EmailTrust) -> Self:
        def claim(name: str) -> str:
            return one_line(str(claims.get(name) or ""))

        name = claim("name") or f"{claim('given_name')} {claim('family_name')}".strip()
        return cls(
            issuer=claims["iss"],
            subject=str(claims["sub"]),
            name=name or None,
            label=name or claim("preferred_username") or claim("email") or "Learner",
            email=claim("email").casefold() or None,
            email_trust=email_trust,
        )

    @property
    def trusted_email(self) -> str | None:
        return None if self.email_trust == "none" else self.email


class Enrolment(BaseModel, frozen=True):
    course: str
    title: str
    teaches: bool


class Arrival(BaseModel, frozen=True):
    """Someone on their way in. It is stored as JSON while they are asked which account is theirs."""

    person: Person
    role: Role | None
    """Replaces any but an admin's."""
    refusal: str | None
    """Why no account may be made for them, if none may."""
    enrolment: Enrolment | None = None
    destination: str = ""
    """The page to open, in place of their class's."""
