"""What an LTI 1.3 launch says, once its signature has been checked."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.accounts.tables import Role
from app.errors import InvalidInputError

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
VERSION = "1.3.0"

# A role in the course: `membership#Role`, `membership/Role#SubRole`, or the bare name that LTI still allows.
# No other counts, since a teacher or an admin of the school may be a learner in this course, or nothing.
_COURSE_ROLE = re.compile(r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/])?(\w+)(?:#\w+)?")
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


class _Claims(BaseModel):
    # Some platforms send their ids as numbers.
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Course(_Claims):
    id: str
    title: str | None = None
    label: str | None = None


class DeepLinking(_Claims):
    # It becomes a form's action and a source in a content security policy.
    deep_link_return_url: Annotated[str, Field(pattern=r"^https?://[\w.:\[\]-]+(?:[/?]\S*)?$")]
    accept_types: list[str]
    data: str | None = None


class Launch(_Claims):
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(alias=f"{CLAIM}message_type")
    version: Literal["1.3.0"] = Field(alias=f"{CLAIM}version")
    deployment: str = Field(alias=f"{CLAIM}deployment_id")
    roles: list[str] = Field(alias=f"{CLAIM}roles")
    course: Course | None = Field(None, alias=f"{CLAIM}context")
    resource_link: dict[str, Any] = Field({}, alias=f"{CLAIM}resource_link")
    custom: dict[str, Any] = Field({}, alias=f"{CLAIM}custom")
    deep_linking: DeepLinking | None = Field(None, alias=f"{DEEP_LINKING_CLAIM}deep_linking_settings")

    @classmethod
    def of(cls, claims: dict[str, Any]) -> "Launch":
        try:
            launch = cls.model_validate(claims)
        except ValidationError as error:
            raise _malformed(str(error.errors()[0]["loc"][0]).rpartition("/")[2]) from error
        if launch.kind == "LtiDeepLinkingRequest" and not launch.deep_linking:
            raise _malformed("deep_linking_settings")
        if launch.kind == "LtiResourceLinkRequest" and not launch.resource_link.get("id"):
            raise _malformed("resource_link")
        return launch

    @property
    def role(self) -> Role | None:
        """None for a visitor, such as a parent, or the made-up learner of a teacher's preview."""
        if self.course is None or _TEST_USER in self.roles:
            return None
        held = {found[1] for role in self.roles if (found := _COURSE_ROLE.fullmatch(role))}
        if held & {"Instructor", "ContentDeveloper"}:
            return Role.TEACHER
        return Role.LEARNER if "Learner" in held else None


def _malformed(claim: str) -> InvalidInputError:
    return InvalidInputError(
        f"The launch's `{claim}` is missing, or is not as LTI 1.3 has it. Tell your admin."
    )
