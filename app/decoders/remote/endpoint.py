"""One server's address and key, for the short requests that find out what it is."""

import ipaddress
import time
from contextlib import suppress
from typing import Any

import httpx

from app.decoders.remote.faults import again_if_stale, fault_of, lost

_TIMEOUT = httpx.Timeout(30, connect=5)
_REST_S = 15.0


class Endpoint:
    """Safe to share between threads."""

    def __init__(self, url: str, api_key: str | None) -> None:
        self.url = url.rstrip("/")
        self.root = self.url.removesuffix("/v1")
        self.api_key = api_key
        self.headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self.is_loopback = _is_loopback(httpx.URL(url).host)
        # A proxy named in the environment is for other machines.
        self._http = httpx.Client(timeout=_TIMEOUT, trust_env=not self.is_loopback)
        self._down_until = 0.0
        self.answers = True
        """As of the last request to it, however long ago that was."""

    @property
    def is_down(self) -> bool:
        """It failed lately, so other replicas are tried first."""
        return time.monotonic() < self._down_until

    def mark_down(self) -> None:
        self._down_until, self.answers = time.monotonic() + _REST_S, False

    def mark_up(self) -> None:
        self._down_until, self.answers = 0.0, True

    def address(self, route: str) -> str:
        """`route` is as it would follow the root of a server whose base URL ends in /v1."""
        return self.url + route.removeprefix("/v1") if route.startswith("/v1/") else self.root + route

    def get(self, url: str, headers: dict[str, str] | None = None) -> dict[str, Any]:
        return self._call("GET", url, headers or self.headers)

    def post(self, url: str, body: dict[str, Any], timeout_s: float | None = None) -> dict[str, Any]:
        return self._call("POST", url, self.headers, json=body, timeout=timeout_s or _TIMEOUT)

    def close(self) -> None:
        self._http.close()

    def _call(self, method: str, url: str, headers: dict[str, str], **options: Any) -> dict[str, Any]:
        """Empty where there is no such route, or it gives no JSON object. Any other refusal is raised."""
        try:
            response = again_if_stale(self._http.request)(method, url, headers=headers, **options)
        except httpx.HTTPError as error:
            self.mark_down()
            raise lost(error, self.url) from error
        if response.is_error and response.status_code not in (404, 405, 501):
            raise fault_of(response, self.url, self.api_key)
        with suppress(ValueError):
            if response.is_success and isinstance(body := response.json(), dict):
                return body
        return {}


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
