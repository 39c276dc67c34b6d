"""Requests to a school's sign-in service or learning platform."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
import structlog

from app.clean_text import one_line
from app.errors import BusyError, UnauthenticatedError

log = structlog.get_logger()

_TIMEOUT_S = 10
_LONGEST_CAUSE_CHARS = 300


@contextmanager
def connected() -> Iterator[httpx.Client]:
    """A failed request in the block, or a reply that cannot be parsed, is raised as `BusyError`."""
    trusted = httpx.create_ssl_context()
    if not (os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")):
        # A school's own certificate authority is in the system's store, which httpx does not read by itself.
        trusted.load_default_certs()
    try:
        with httpx.Client(verify=trusted, timeout=_TIMEOUT_S, headers={"Accept": "application/json"}) as http:
            yield http
    except (httpx.HTTPError, TypeError, ValueError) as error:
        log.error("the sign-in service did not answer", cause=repr(error))
        raise BusyError(
            "Your school's sign-in service did not answer. Try again, or tell your admin."
        ) from error


def fetched(url: str) -> dict[str, Any]:
    with connected() as http:
        return dict(http.get(url, follow_redirects=True).raise_for_status().json())


def refused(by: str, error: object, description: object) -> UnauthenticatedError:
    """An OAuth error, in the words of the provider or the platform."""
    cause = one_line(f"{error}: {description or 'no reason given'}")[:_LONGEST_CAUSE_CHARS]
    log.warning("a sign-in was refused", by=by, cause=cause)
    return UnauthenticatedError(f"The {by} refused the sign-in ({cause}). Try again, or tell your admin.")
