"""LTI Deep Linking: offer a teacher the class's books and readings, each as a signed reply."""

import secrets
import time
from dataclasses import dataclass
from typing import Any

from joserfc import jwt
from joserfc.jwk import RSAKey
from sqlmodel import select

from app.accounts.tables import User
from app.classes.books import ClassBooks
from app.classes.readings import Readings
from app.classes.tables import SchoolClass
from app.db import Database
from app.errors import ConflictError
from app.settings import Settings
from app.sso.launches import CLAIM, DEEP_LINKING_CLAIM, VERSION, Launch
from app.sso.tables import SigningKey

_LIFE_S = 1800


@dataclass(frozen=True)
class Picker:
    """It needs no session, so it works inside the platform's frame, where cookies do not."""

    return_url: str
    choices: list[tuple[str, str]]
    """Each title, with the reply that chooses it."""


class DeepLinks:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._database = database

    def public_keys(self) -> dict[str, Any]:
        return {"keys": [self._key().as_dict(private=False)]}

    def picker(self, launch: Launch, school_class: SchoolClass, teacher: User, launch_url: str) -> Picker:
        asked = launch.deep_linking
        assert asked, "a deep linking request has its settings"
        if "ltiResourceLink" not in asked.accept_types:
            raise ConflictError("This place in the course takes no links to tools. Add it as an activity.")
        readings = Readings(self._database).of(school_class, teacher, drafts=False)
        links: list[tuple[str, dict[str, str]]] = [
            (f"{school_class.name} in Bookwarm", {}),
            *(
                (b.title, {"book_id": b.book_id})
                for b in ClassBooks(self._database).of(school_class, teacher)
            ),
            *(
                (f"{r.book_title}: {r.title}", {"book_id": r.book_id, "page": str(r.first_page)})
                for r in readings
            ),
        ]
        key, issued_at, settings = self._key(), int(time.time()), self._settings

        def reply(title: str, custom: dict[str, str]) -> str:
            item = {
                "type": "ltiResourceLink",
                "title": title,
                "url": launch_url,
                **({"custom": custom} if custom else {}),
            }
            claims = {
                "iss": settings.lti_client_id,
                "aud": settings.lti_issuer,
                "iat": issued_at,
                "exp": issued_at + _LIFE_S,
                "nonce": secrets.token_urlsafe(),
                f"{CLAIM}message_type": "LtiDeepLinkingResponse",
                f"{CLAIM}version": VERSION,
                f"{CLAIM}deployment_id": launch.deployment,
                f"{DEEP_LINKING_CLAIM}content_items": [item],
                **({} if asked.data is None else {f"{DEEP_LINKING_CLAIM}data": asked.data}),
            }
            return jwt.encode({"alg": "RS256", "kid": key.kid}, claims, key)

        return Picker(asked.deep_link_return_url, [(title, reply(title, custom)) for title, custom in links])

    def _key(self) -> RSAKey:
        with self._database.session(exclusive="signing key") as session:
            if (held := session.exec(select(SigningKey)).first()) is None:
                key = RSAKey.generate_key(2048, {"use": "sig", "alg": "RS256"}, auto_kid=True)
                session.add(held := SigningKey(id=key.thumbprint(), jwk=key.as_dict(private=True)))
        return RSAKey.import_key(held.jwk)
