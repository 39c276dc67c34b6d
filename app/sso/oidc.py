"""OpenID Connect: the authorisation code flow, with PKCE."""

import secrets
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.httpx_client import OAuth2Client

from app.accounts.sign_in import BrowserSession
from app.accounts.tables import Role
from app.db import Database
from app.errors import ForbiddenError, NotFoundError, UnauthenticatedError
from app.settings import Settings
from app.sso import id_tokens
from app.sso.handshakes import Handshakes
from app.sso.identities import Identities, Person

_NEEDED = ("issuer", "authorization_endpoint", "token_endpoint", "jwks_uri")


class OpenIdConnect:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._handshakes = Handshakes(database, "oidc")
        self._identities = Identities(database)

    def begin(self, callback: str, destination: str, linking: str | None) -> tuple[str, str]:
        """The provider's address, and the state, which the browser must be seen to hold when it returns."""
        provider, nonce, verifier = self._provider(), secrets.token_urlsafe(), secrets.token_urlsafe(48)
        state = self._handshakes.keep(
            nonce=nonce, verifier=verifier, destination=destination, linking=linking
        )
        with self._client(provider, callback) as client:
            url, _ = client.create_authorization_url(
                provider["authorization_endpoint"], state, code_verifier=verifier, nonce=nonce
            )
        return url, state

    def finish(self, callback: str, state: str, code: str) -> tuple[BrowserSession, str]:
        """The session, and the destination that `begin` was given."""
        provider, facts = self._provider(), self._handshakes.take(state)
        claims = self._claims(provider, callback, code, facts)
        settings = self._settings
        groups = _listed(claims.get(settings.oidc_groups_claim))
        if settings.oidc_allowed_groups and groups.isdisjoint(_listed(settings.oidc_allowed_groups)):
            raise ForbiddenError("Your school account is in no group that may use Bookwarm. Ask your admin.")
        role = Role.TEACHER if settings.oidc_teacher_group in groups else Role.LEARNER
        person = Person.of(claims, trust_email=claims.get("email_verified") in (True, "true"))
        user = self._identities.account_of(
            person, role if settings.oidc_teacher_group else None, facts["linking"]
        )
        return self._identities.session_for(user), facts["destination"]

    def _claims(
        self, provider: dict[str, Any], callback: str, code: str, facts: dict[str, Any]
    ) -> dict[str, Any]:
        """The ID token's, and those that a provider gives only at its UserInfo endpoint."""
        try:
            with self._client(provider, callback) as client:
                granted = client.fetch_token(
                    provider["token_endpoint"], code=code, code_verifier=facts["verifier"]
                )
                claims = id_tokens.verified(
                    granted.get("id_token", ""),
                    issuer=provider["issuer"],
                    client_id=str(client.client_id),
                    keys_url=provider["jwks_uri"],
                    nonce=facts["nonce"],
                )
                more = self._user_info(client, provider.get("userinfo_endpoint"), claims)
        except AuthlibBaseError as error:
            raise UnauthenticatedError(
                f"The provider refused the sign-in ({error}). Tell your admin."
            ) from error
        except (httpx2.HTTPError, ValueError) as error:
            raise id_tokens.unreachable(error) from error
        return more | claims if more.get("sub") == claims["sub"] else claims

    def _user_info(
        self, client: OAuth2Client, endpoint: str | None, claims: dict[str, Any]
    ) -> dict[str, Any]:
        """Some providers refuse it. That matters only if a role hangs on groups which the token lacks."""
        if not endpoint:
            return {}
        response, settings = client.get(endpoint), self._settings
        goes_by_groups = settings.oidc_teacher_group or settings.oidc_allowed_groups
        if goes_by_groups and settings.oidc_groups_claim not in claims:
            response.raise_for_status()
        return dict(response.json()) if response.is_success else {}

    def _provider(self) -> dict[str, Any]:
        if not (issuer := self._settings.oidc_issuer):
            raise NotFoundError("No provider is set up here. Sign in with your name and password.")
        provider = id_tokens.fetched(f"{issuer.rstrip('/')}/.well-known/openid-configuration")
        if not all(map(provider.get, _NEEDED)) or provider["issuer"].rstrip("/") != issuer.rstrip("/"):
            raise UnauthenticatedError("BOOKWARM_OIDC_ISSUER is not the issuer that the provider names.")
        return provider

    def _client(self, provider: dict[str, Any], callback: str) -> OAuth2Client:
        settings, offered = self._settings, provider.get("token_endpoint_auth_methods_supported")
        assert settings.oidc_client_secret, "it is set with the issuer"
        basic = not offered or "client_secret_basic" in offered
        return OAuth2Client(
            settings.oidc_client_id,
            settings.oidc_client_secret.get_secret_value(),
            token_endpoint_auth_method="client_secret_basic" if basic else "client_secret_post",
            scope=settings.oidc_scopes,
            redirect_uri=callback,
            code_challenge_method="S256",
            timeout=id_tokens.TIMEOUT_S,
        )


def _listed(claim: object) -> set[str]:
    """Providers give a list, or one text with commas."""
    return {
        str(group).strip() for group in (claim if isinstance(claim, list) else str(claim or "").split(","))
    }
