"""`POST /mcp` on the server itself. It keeps no session, so any replica can take any request."""

import asyncio

import httpx
from fastapi import FastAPI
from fastapi.security.utils import get_authorization_scheme_param
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from app.errors import UnauthenticatedError
from bookwarm.assistants.tools import Request, library_tools
from bookwarm.sdk.async_client import AsyncClient


def install(api: FastAPI) -> None:
    async def client_for(request: Request) -> AsyncClient:
        token = _token_in(Headers(request.headers))
        return AsyncClient("http://localhost", token, transport=httpx.ASGITransport(api))

    protocol = library_tools(client_for).streamable_http_app(
        stateless_http=True,
        # A page that rebinds its name to this server gains nothing: a token is needed, and a cookie won't do.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    api.router.routes.append(Route("/mcp", _SignedIn(api, protocol), methods=["POST"]))
    api.router.lifespan_context = protocol.router.lifespan_context


class _SignedIn:
    """So that a wrong token is a 401 on connecting, and not a failure of each tool."""

    def __init__(self, api: FastAPI, protocol: ASGIApp) -> None:
        self._api = api
        self._protocol = protocol

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        accounts = self._api.state.services.core.accounts
        await asyncio.to_thread(accounts.authenticate, _token_in(Headers(scope=scope)))
        await self._protocol(scope, receive, send)


def _token_in(headers: Headers) -> str:
    scheme, token = get_authorization_scheme_param(headers.get("authorization"))
    if scheme.lower() != "bearer":
        raise UnauthenticatedError("Send a token as the header Authorization: Bearer TOKEN.")
    return token
