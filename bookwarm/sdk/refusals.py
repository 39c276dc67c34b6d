"""Turn a server's refusal, or its silence, into the error that names it."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import httpx

from app import errors

_BY_STATUS: dict[int, type[errors.BookwarmError]] = {
    HTTPStatus.UNAUTHORIZED: errors.UnauthenticatedError,
    HTTPStatus.FORBIDDEN: errors.ForbiddenError,
    HTTPStatus.NOT_FOUND: errors.NotFoundError,
    HTTPStatus.CONFLICT: errors.ConflictError,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: errors.TooLargeError,
    HTTPStatus.UNPROCESSABLE_ENTITY: errors.InvalidInputError,
}
_PASSING = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


class NoConnectionError(errors.BookwarmError):
    """The server could not be reached, or went away before it had answered."""


def refusal(status: int, detail: str, retry_after: str = "") -> errors.BookwarmError:
    if status in _PASSING:
        return errors.BusyError(detail, float(retry_after) if retry_after.isdecimal() else None)
    return _BY_STATUS.get(status, errors.BookwarmError)(detail)


def checked(response: httpx.Response) -> httpx.Response:
    """An async response that failed must have been read."""
    if response.is_success:
        return response
    response.read()
    try:
        detail = response.json()["detail"]
    except (KeyError, TypeError, ValueError):
        raise not_bookwarm(response) from None
    raise refusal(response.status_code, detail, response.headers.get("retry-after", ""))


def not_bookwarm(response: httpx.Response) -> errors.BookwarmError:
    return errors.BookwarmError(
        f"{response.url} answered {response.status_code}. Check that it is a Bookwarm server."
    )


def cut_off() -> NoConnectionError:
    return NoConnectionError("The server stopped before the answer was complete. Ask again.")


@contextmanager
def reaching(url: object) -> Iterator[None]:
    try:
        yield
    except (httpx.TransportError, httpx.InvalidURL) as error:
        raise NoConnectionError(
            f"Cannot reach {url}: {error}. Check that `bookwarm serve` runs there."
        ) from error
