"""Check a signed statement of who someone is. OpenID Connect and LTI both use it."""

from typing import Any

from authlib.oidc.core import IDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from app.errors import UnauthenticatedError
from app.sso.remote import fetched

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
