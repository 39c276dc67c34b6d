"""What a route can ask for. Its permission is the type of its caller parameter."""

import secrets
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.access.books import manages
from app.accounts.sign_in import BrowserSession
from app.accounts.tables import Role, User
from app.assembly.services import Services
from app.classes.tables import SchoolClass
from app.errors import ForbiddenError, UnauthenticatedError
from app.library.service import no_such_book
from app.library.tables import Book

COOKIE = "bookwarm_session"
CSRF_HEADER = "X-CSRF-Token"


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


App = Annotated[Services, Depends(_services)]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def browser_session(app: App, request: Request, bearer: Bearer) -> BrowserSession | None:
    """A token takes precedence, so that a stale cookie cannot spoil a call that brings one."""
    if bearer or not (secret := request.cookies.get(COOKIE)):
        return None
    session = app.core.sign_in.resume(secret)
    offered = request.headers.get(CSRF_HEADER, "").encode()
    if request.method not in ("GET", "HEAD") and not secrets.compare_digest(
        offered, session.csrf_token.encode()
    ):
        raise ForbiddenError(f"The {CSRF_HEADER} header is missing or stale. Reload the page.").plainly(
            "This page is out of date. Load it again."
        )
    return session


Browser = Annotated[BrowserSession | None, Depends(browser_session)]


def signed_in(app: App, request: Request, bearer: Bearer, browser: Browser) -> User:
    """It also guards every route that names a book, so that a new one cannot forget to."""
    if bearer:
        user = app.core.accounts.authenticate(bearer.credentials)
    elif browser:
        user = browser.user
    else:
        raise UnauthenticatedError(
            "Sign in, or send a token as the header Authorization: Bearer TOKEN."
        ).plainly("You are signed out. Sign in again.")
    book_id = request.path_params.get("book_id")
    if book_id and user.role != Role.ADMIN and not app.core.access.knows_of(user, book_id):
        raise no_such_book(book_id)
    return user


Caller = Annotated[User, Depends(signed_in)]


async def _admin(user: Caller) -> User:
    if user.role != Role.ADMIN:
        raise ForbiddenError(
            f"Only an admin may do this, and you are a {user.role}. Use an admin's account or token."
        )
    return user


Admin = Annotated[User, Depends(_admin)]


async def _teacher(user: Caller) -> User:
    if user.role == Role.LEARNER:
        raise ForbiddenError("Only a teacher may do this, and you are a learner. Ask an admin for the role.")
    return user


Teacher = Annotated[User, Depends(_teacher)]
"""Or an admin."""


def _managed(app: App, user: Caller, book_id: str) -> Book:
    if not manages(user, book := app.core.library.book(book_id)):
        raise ForbiddenError("Only an admin or the book's owner may do this.")
    return book


def _attended(app: App, user: Caller, class_id: str) -> SchoolClass:
    return app.core.classes.attended(user, class_id)


def _taught(app: App, user: Caller, class_id: str) -> SchoolClass:
    return app.core.classes.taught(user, class_id)


ManagedBook = Annotated[Book, Depends(_managed)]
Attended = Annotated[SchoolClass, Depends(_attended)]
Taught = Annotated[SchoolClass, Depends(_taught)]


def _asker(app: App, user: Caller) -> User:
    app.rates.count_question(user)
    return user


Asker = Annotated[User, Depends(_asker)]
"""The caller of a route that makes a model work, which counts against their rate.

A question's route calls `app.admit` instead, which also records a refusal.
"""


def keep_in_cookie(session: BrowserSession, request: Request, response: Response) -> None:
    # With no expiry of its own the cookie goes when the browser closes, as it should on a shared computer.
    secure = request.url.scheme == "https"
    response.set_cookie(COOKIE, session.secret, httponly=True, samesite="strict", secure=secure)


async def _address(request: Request) -> str:
    return request.client.host if request.client else ""


Address = Annotated[str, Depends(_address)]
