"""Accounts, as clients send and see them."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from app.accounts.tables import Role


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _View(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class NewUser(_Request):
    name: str
    role: Role = Role.LEARNER


class UserChange(_Request):
    name: str | None = None
    role: Role | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.name is None and self.role is None:
            raise ValueError("give a `name`, a `role` or both")
        return self


class UserView(_View):
    id: str
    name: str
    role: Role
    has_password: bool
    signs_in_elsewhere: bool = Field(False, description="Through the school's provider or learning platform.")
    created_at: datetime


class UserWithToken(UserView):
    token: str = Field(description="Shown only this once.")


class Credentials(_Request):
    """A name and a password, or else an API token."""

    name: str = ""
    password: str = ""
    token: str | None = None


class SessionView(_View):
    user: UserView
    csrf_token: str = Field(description="With the cookie, send it as `X-CSRF-Token` on all but GET requests.")


class InvitationView(_View):
    user: UserView
    link: str = Field(description="From the server's root. It works once, and is shown only this once.")
    expires_at: datetime


class InvitationCode(_Request):
    code: str


class Invitee(_View):
    name: str
    tokens: int = Field(0, description="How many API tokens they have.")


class Acceptance(InvitationCode):
    password: str
    end_tokens: bool = Field(False, description="Also revoke the API tokens, in case someone else has them.")


class PasswordChange(_Request):
    current: str | None = Field(None, description="Needed if there is one.")
    new: str


class NewToken(_Request):
    name: str = Field("", description="What it is for.")


class TokenView(_View):
    id: str
    name: str
    created_at: datetime


class TokenWithSecret(TokenView):
    token: str = Field(description="Shown only this once.")
