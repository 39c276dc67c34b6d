"""Check a signed statement of who someone is. OpenID Connect and LTI both use it."""

from typing import Any

import httpx2
import structlog
from authlib.oidc.core import IDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from app.errors import BusyError, UnauthenticatedError

log = structlog.get_logger()

TIMEOUT_S = 10
# Only those with a public key, or whoever knew the published key could sign.
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_CLOCK_LEEWAY_S = 120


def verified(token: str, *, issuer: str, client_id: str, keys_url: str, nonce: str) -> dict[str, Any]:
    """The keys are fetched each time, so a change of keys needs no restart."""
    keys: Any = fetched(keys_url)
    try:
        decoded = jwt.decode(token, KeySet.import_key_set(keys), _ALGORITHMS)
        claims = IDToken(
            decoded.claims,
            decoded.header,
            {"iss": {"essential": True, "value": issuer}, "sub": {"essential": True}},
            {"client_id": client_id, "nonce": nonce},
        )
        claims.validate(leeway=_CLOCK_LEEWAY_S)
    except (JoseError, KeyError, TypeError, ValueError) as error:
        raise UnauthenticatedError(
            f"The sign-in could not be verified ({error}). Tell your admin."
        ) from error
    return dict(claims)


def fetched(url: str) -> dict[str, Any]:
    try:
        document = httpx2.get(url, timeout=TIMEOUT_S, follow_redirects=True).raise_for_status().json()
        return dict(document)
    except (httpx2.HTTPError, TypeError, ValueError) as error:
        raise unreachable(error) from error


def unreachable(error: Exception) -> BusyError:
    log.error("the sign-in service did not answer", cause=repr(error))
    return BusyError("Your school's sign-in service did not answer. Try again, or tell your admin.")
