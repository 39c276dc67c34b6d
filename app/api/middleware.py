"""What surrounds every request: an id, a log line, a last line of defence, and a size limit."""

import re
import time
from http import HTTPStatus

import structlog
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access.uploads import FORM_OVERHEAD_BYTES
from app.api import problems
from app.db import new_id
from app.library.service import too_large
from app.settings import MEGABYTE, Settings

log = structlog.get_logger()

_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")


class RequestContext:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        offered = Headers(scope=scope).get("x-request-id", "")
        request_id = offered if _REQUEST_ID.fullmatch(offered) else new_id()
        began, status = time.perf_counter(), None

        async def stamp(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = int(message["status"])
                MutableHeaders(scope=message).update(
                    {"X-Request-ID": request_id, "X-Content-Type-Options": "nosniff"}
                )
                # Most replies are one person's, and school computers are shared.
                MutableHeaders(scope=message).setdefault("Cache-Control", "no-store")
            await send(message)

        with structlog.contextvars.bound_contextvars(request_id=request_id):
            try:
                await self._app(scope, receive, stamp)
            except ClientDisconnect:
                pass
            except Exception as error:
                if status is not None:
                    raise
                await problems.response_for(error, scope["path"])(scope, receive, stamp)
            finally:
                took_ms = round((time.perf_counter() - began) * 1000, 1)
                # Clients poll, and a line for each poll would bury everything else.
                polled = status == HTTPStatus.OK and (
                    scope["method"] == "GET" or scope["path"].endswith("/open")
                )
                write = log.debug if polled else log.info
                # The raw path is still percent-encoded, so it cannot forge a line of the log.
                write(
                    "request",
                    method=scope["method"],
                    path=scope["raw_path"].decode("latin-1"),
                    status=status,
                    ms=took_ms,
                )


class BodyLimit:
    """Refuses by the declared length before reading anything, and by the count if that was untrue.

    The framework's own limit answers in plain text, without naming the limit.
    """

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        if scope["path"].endswith("/v1/books"):
            limit, detail = (
                self._settings.max_upload_bytes + FORM_OVERHEAD_BYTES,
                str(too_large(self._settings)),
            )
        else:
            limit, detail = MEGABYTE, "The request is too large: the limit is 1 MB. Shorten it."
        # While it reads a body, the framework turns any other kind of exception into a 400.
        refusal = HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)
        declared, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def counted() -> Message:
            nonlocal received
            if declared > limit:
                raise refusal
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise refusal
            return message

        await self._app(scope, counted, send)
