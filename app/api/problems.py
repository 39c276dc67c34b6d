"""The one mapping from errors to `application/problem+json` responses (RFC 9457)."""

import math
from http import HTTPStatus

import structlog
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from app import errors
from app.clean_text import storable
from app.db import is_row_gone
from app.runtime.outages import DISK_FULL, is_disk_full, outage_behind
from models.errors import ModelError

log = structlog.get_logger()

MEDIA_TYPE = "application/problem+json"

_STATUSES: dict[type[errors.BookwarmError], HTTPStatus] = {
    errors.UnauthenticatedError: HTTPStatus.UNAUTHORIZED,
    errors.ForbiddenError: HTTPStatus.FORBIDDEN,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.TooLargeError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.InvalidInputError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.UnreadableBookError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.DeclinedError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.TooManyRequestsError: HTTPStatus.TOO_MANY_REQUESTS,
    errors.BusyError: HTTPStatus.SERVICE_UNAVAILABLE,
    errors.DecoderError: HTTPStatus.SERVICE_UNAVAILABLE,
    errors.StorageError: HTTPStatus.SERVICE_UNAVAILABLE,
}
_HEADERS: dict[int, dict[str, str]] = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.SERVICE_UNAVAILABLE: {"Retry-After": "5"},
}
_ROUTING_DETAILS: dict[int, str] = {
    HTTPStatus.NOT_FOUND: "There is no such route. /openapi.json lists the routes.",
    HTTPStatus.METHOD_NOT_ALLOWED: "The route does not take this method. /openapi.json lists the routes.",
}
_OPENAI_PATHS = ("/v1/chat/", "/v1/models")
_MAX_DETAIL_CHARS = 1000


class Problem(BaseModel):
    title: str
    status: int
    detail: str
    plain: str = Field("", description="The same for someone at a page, who knows nothing of the API.")
    request_id: str | None

    def as_openai_error(self) -> dict[str, str | int]:
        return {"message": self.detail, "type": self.title.lower().replace(" ", "_"), "code": self.status}


def problem_for(error: Exception) -> Problem:
    """Anything unforeseen is logged in full and reported without its message."""
    status: int
    plain: str | None = None
    match error:
        case errors.BookwarmError():
            status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
            detail, plain = str(error), error.plain
        case ModelError():
            log.error("model unavailable", cause=str(error))
            status, detail, plain = HTTPStatus.SERVICE_UNAVAILABLE, str(error), errors.DecoderError.plain
        case RequestValidationError():
            status, detail = HTTPStatus.UNPROCESSABLE_ENTITY, _describe_invalid(error)
            plain = _describe_plainly(error)
        case HTTPException():
            status, detail = error.status_code, _ROUTING_DETAILS.get(error.status_code, error.detail)
            plain = errors.UnknownIdError.plain if status in _ROUTING_DETAILS else None
        case _ if is_row_gone(error):
            log.warning("overtaken by a deletion", cause=type(error).__name__)
            status, detail = HTTPStatus.NOT_FOUND, "What the request needs was deleted while it was served."
            plain = errors.UnknownIdError.plain
        case _ if is_disk_full(error):
            status, detail = HTTPStatus.INSUFFICIENT_STORAGE, DISK_FULL
            plain = "The server's disk is full. Tell your admin."
        case _ if outage := outage_behind(error):
            log.error("database unavailable", cause=str(getattr(error, "orig", error)))
            status, detail, plain = HTTPStatus.SERVICE_UNAVAILABLE, outage, errors.SERVER_TROUBLE
        case _:
            log.error("unexpected error", exc_info=error)
            status, plain = HTTPStatus.INTERNAL_SERVER_ERROR, errors.SERVER_TROUBLE
            detail = "Bookwarm has a fault. Its log has the cause, under this request id."
    return Problem(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=storable(detail[:_MAX_DETAIL_CHARS]),
        plain=storable((plain or detail)[:_MAX_DETAIL_CHARS]),
        request_id=structlog.contextvars.get_contextvars().get("request_id"),
    )


def response_for(error: Exception, path: str) -> Response:
    problem = problem_for(error)
    headers = error.headers if isinstance(error, HTTPException) else _HEADERS.get(problem.status)
    if isinstance(error, errors.BusyError) and error.retry_after_s:
        headers = {"Retry-After": str(math.ceil(error.retry_after_s))}
    body = problem.model_dump()
    if any(part in path for part in _OPENAI_PATHS):
        body["error"] = problem.as_openai_error()
    return JSONResponse(body, problem.status, headers, MEDIA_TYPE)


def install(app: FastAPI) -> None:
    """Other exceptions reach `RequestContext`, which answers them in the same way."""

    async def handle(request: Request, error: Exception) -> Response:
        return response_for(error, request.scope["path"])

    for kind in (errors.BookwarmError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, handle)


def _describe_invalid(error: RequestValidationError) -> str:
    faults = []
    for fault in error.errors():
        if fault["type"] == "json_invalid" or isinstance(fault.get("input"), bytes):
            return "The body must be valid JSON, sent with Content-Type: application/json."
        place = ".".join(map(str, fault["loc"][1:] or fault["loc"]))
        faults.append(f"{place}: {fault['msg'].removeprefix('Value error, ')}")
    return f"{'; '.join(faults)}."


def _describe_plainly(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    field = next(part for part in reversed(fault["loc"]) if isinstance(part, str)).replace("_", " ")
    cause = fault["msg"].removeprefix("Value error, ")
    for subject in ("String ", "Input ", "List "):  # how the validator names any value
        cause = cause.replace(subject, "it ", 1) if cause.startswith(subject) else cause
    return f"Check the {field}: {cause}."
