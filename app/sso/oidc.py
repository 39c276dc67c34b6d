"""OpenID Connect: the authorisation code flow, with PKCE."""

import secrets
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import quote

from authlib.oauth2.rfc6749.parameters import prepare_grant_uri
from authlib.oauth2.rfc7636 import create_s256_code_challenge

from app.accounts.sign_in import redeem
from app.accounts.tokens import digest
from app.classes.service import Classes
from app.db import Database
from app.errors import NotFoundError, UnauthenticatedError
from app.settings import Settings
from app.sso import id_tokens
from app.sso.admission import arrival_of
from app.sso.entrance import Entrance, Entry, Match, own_account
from app.sso.handshakes import Handshakes
from app.sso.identities import AddressInUseError, Choice
from app.sso.remote import connected, fetched, refused

_NEEDED = ("issuer", "authorization_endpoint", "token_endpoint", "jwks_uri")


class OpenIdConnect:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._handshakes = Handshakes(database, "oidc")
        self._classes = Classes(database)
        self.entrance = Entrance(database)

    def begin(
        self, callback: str, destination: str = "", linking: str | None = None, invitation: str | None = None
    ) -> tuple[str, str]:
        """The provider's address, and the state, which the browser must be seen to hold when it returns.

        The person gets the account of the signed-in user whose id is `linking`, or that of the `invitation`.
        """
        provider, nonce, verifier = self._provider(), secrets.token_urlsafe(), secrets.token_urlsafe(48)
        state = self._handshakes.keep(
            nonce=nonce,
            verifier=verifier,
            destination=destination,
            linking=linking,
            invitation=invitation and digest(invitation),
        )
        url = prepare_grant_uri(
            provider["authorization_endpoint"],
            str(self._settings.oidc_client_id),
            "code",
            redirect_uri=callback,
            scope=self._settings.oidc_scopes,
            state=state,
            nonce=nonce,
            code_challenge=create_s256_code_challenge(verifier),
            code_challenge_method="S256",
        )
        return url, state

    def finish(self, callback: str, state: str, code: str) -> Entry | Match:
        provider, facts = self._provider(), self._handshakes.take(state)
        arrival = arrival_of(self._claims(provider, callback, code, facts), self._settings)
        refusal = None if self._is_class_link(facts["destination"]) else arrival.refusal
        arrival = arrival.model_copy(update={"destination": facts["destination"], "refusal": refusal})
        try:
            return self.entrance.enter(arrival, _choice(facts))
        except AddressInUseError:
            return self.entrance.ask(arrival, state)

    def _is_class_link(self, page: str) -> bool:
        """One that would let them make an account with a password."""
        kind, _, code = page.partition("/")
        if kind == "enrol" and self._settings.sign_up == "by_class_link":
            with suppress(NotFoundError):
                self._classes.behind(code)
                return True
        return False

    def _claims(
        self, provider: dict[str, Any], callback: str, code: str, facts: dict[str, Any]
    ) -> dict[str, Any]:
        """The ID token's, and those that a provider gives only at its UserInfo endpoint."""
        granted = self._exchange(provider, callback, code, facts["verifier"])
        claims = id_tokens.verified(
            granted.get("id_token", ""),
            issuer=provider["issuer"],
            client_id=str(self._settings.oidc_client_id),
            keys_url=provider["jwks_uri"],
            nonce=facts["nonce"],
        )
        more = self._user_info(provider.get("userinfo_endpoint"), granted.get("access_token"), claims)
        return more | claims if more.get("sub") == claims["sub"] else claims

    def _exchange(self, provider: dict[str, Any], callback: str, code: str, verifier: str) -> dict[str, Any]:
        """Trade the authorisation code for tokens, as in RFC 6749, section 4.1.3."""
        settings, offered = self._settings, provider.get("token_endpoint_auth_methods_supported")
        assert settings.oidc_client_secret, "it is set with the issuer"
        client_id, secret = str(settings.oidc_client_id), settings.oidc_client_secret.get_secret_value()
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": callback,
            "code_verifier": verifier,
        }
        with connected() as http:
            if not offered or "client_secret_basic" in offered:
                # Section 2.3.1 has both parts escaped before they are joined.
                http.auth = (quote(client_id, safe=""), quote(secret, safe=""))
            else:
                form |= {"client_id": client_id, "client_secret": secret}
            response = http.post(provider["token_endpoint"], data=form)
            if response.is_server_error:
                response.raise_for_status()
            granted = dict(response.json())
        if "error" in granted:
            raise refused("provider", granted["error"], granted.get("error_description"))
        return granted

    def _user_info(
        self, endpoint: str | None, access_token: str | None, claims: dict[str, Any]
    ) -> dict[str, Any]:
        """Some providers refuse UserInfo. That matters only if a role hangs on groups the ID token lacks."""
        if not endpoint:
            return {}
        settings = self._settings
        goes_by_groups = settings.oidc_teacher_group or settings.oidc_allowed_groups
        with connected() as http:
            response = http.get(endpoint, headers={"Authorization": f"Bearer {access_token}"})
            if goes_by_groups and settings.oidc_groups_claim not in claims:
                response.raise_for_status()
            return dict(response.json()) if response.is_success else {}

    def _provider(self) -> dict[str, Any]:
        if not (issuer := self._settings.oidc_issuer):
            raise NotFoundError("No provider is set up here. Sign in with your name and password.")
        provider = fetched(f"{issuer.rstrip('/')}/.well-known/openid-configuration")
        if not all(map(provider.get, _NEEDED)) or provider["issuer"].rstrip("/") != issuer.rstrip("/"):
            raise UnauthenticatedError("BOOKWARM_OIDC_ISSUER is not the issuer that the provider names.")
        return provider


def _choice(facts: dict[str, Any]) -> Choice | None:
    if invitation := facts.get("invitation"):
        return partial(redeem, digest=invitation)
    return own_account(facts["linking"]) if facts["linking"] else None
