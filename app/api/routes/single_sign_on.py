"""The steps of a sign-in that a browser is sent through. They answer with redirects and plain pages."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field

from app.accounts.sign_in import BrowserSession
from app.accounts.tokens import digest
from app.api.dependencies import COOKIE, App, keep_in_cookie
from app.api.problems import problem_for
from app.errors import BookwarmError, ForbiddenError, UnauthenticatedError
from app.sso import handshakes
from app.sso.deep_links import Picker
from app.web.serving import plain_page


class _ForPeople(APIRoute):
    """A refusal is shown as a page, since no script is there to read a problem document."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

        async def handled(request: Request) -> Response:
            try:
                return await handle(request)
            except BookwarmError as error:
                problem = problem_for(error)
                return plain_page("refused.html", problem.status, detail=problem.detail)

        return handled


class SignInOptions(BaseModel):
    provider: str | None = Field(description="What to call the OpenID Connect provider, if there is one.")


router = APIRouter(tags=["sessions"])
steps = APIRouter(route_class=_ForPeople, include_in_schema=False)

_Posted = Annotated[str, Form()]


@router.get("/sign-in")
def get_sign_in_options(app: App) -> SignInOptions:
    """The ways in that there are besides a password."""
    settings = app.core.settings
    return SignInOptions(provider=settings.oidc_name if settings.oidc_issuer else None)


@router.get("/lti/keys")
def get_public_keys(app: App) -> dict[str, Any]:
    """The key set with which a learning platform checks Bookwarm's deep links."""
    return app.lti.deep_links.public_keys()


@steps.get("/oidc/login")
def begin_oidc(
    app: App, request: Request, to: Annotated[str, Query(max_length=500)] = "", link: bool = False
) -> Response:
    # Another site's link brings no session cookie, so it cannot have an account linked.
    linking = app.core.sign_in.resume(request.cookies.get(COOKIE, "")).user.id if link else None
    return _away(request, *app.oidc.begin(_address(app, request, "oidc/callback"), to, linking))


@steps.get("/oidc/callback")
def finish_oidc(app: App, request: Request, state: str = "", code: str = "", error: str = "") -> Response:
    if not _began_here(request, state):
        raise UnauthenticatedError("This sign-in began in another browser, or has expired. Begin it again.")
    if error or not code:
        raise UnauthenticatedError(
            "Your school's sign-in service did not let you in. Try again, or ask your admin."
        )
    return _home(request, state, *app.oidc.finish(_address(app, request, "oidc/callback"), state, code))


@steps.api_route("/lti/login", methods=["GET", "POST"])
async def begin_lti(app: App, request: Request) -> Response:
    async with request.form(max_files=0) as form:
        fields = {name: str(value) for name, value in (request.query_params or form).items()}
    return _away(
        request, *await asyncio.to_thread(app.lti.begin, fields, _address(app, request, "lti/launch"))
    )


@steps.post("/lti/launch")
def launch_lti(app: App, request: Request, state: _Posted = "", id_token: _Posted = "") -> Response:
    outcome = app.lti.launch(state, id_token, _address(app, request, "lti/launch"))
    if isinstance(outcome, Picker):
        back = urlsplit(outcome.return_url)
        return plain_page("picker.html", posts_to=f"{back.scheme}://{back.netloc}", picker=outcome)
    # A cookie does not come with another site's POST, but does with the GET that follows it.
    return RedirectResponse(f"enter?ticket={outcome}", HTTPStatus.SEE_OTHER)


@steps.get("/lti/enter")
def enter_lti(app: App, request: Request, ticket: str = "") -> Response:
    """In the platform's frame there is no cookie. The person is then shown whom they are about to become."""
    name, state = app.lti.awaiting(ticket)
    if _began_here(request, state) and request.headers.get("sec-fetch-dest") != "iframe":
        return _home(request, state, *app.lti.enter(ticket))
    return plain_page("enter.html", posts_to="'self'", name=name, ticket=ticket)


@steps.post("/lti/enter")
def confirm_lti(app: App, request: Request, ticket: _Posted = "") -> Response:
    here = urlsplit(_address(app, request, ""))
    if request.headers.get("origin") != f"{here.scheme}://{here.netloc}":
        raise ForbiddenError("This sign-in came from another site. Open Bookwarm from your course again.")
    return _home(request, "", *app.lti.enter(ticket))


def _address(app: App, request: Request, step: str) -> str:
    return f"{(app.core.settings.public_url or str(request.base_url)).rstrip('/')}/v1/{step}"


def _state_cookie(state: str) -> str:
    """Each sign-in has its own, so that two tabs do not spoil each other's."""
    return f"bookwarm_state_{digest(state)[:12]}"


def _began_here(request: Request, state: str) -> bool:
    return request.cookies.get(_state_cookie(state)) == digest(state)


def _away(request: Request, url: str, state: str) -> Response:
    response = RedirectResponse(url, HTTPStatus.SEE_OTHER)
    life_s, secure = int(handshakes.LIFE.total_seconds()), request.url.scheme == "https"
    response.set_cookie(_state_cookie(state), digest(state), life_s, httponly=True, secure=secure)
    return response


def _home(request: Request, state: str, session: BrowserSession, destination: str) -> Response:
    """The destination follows a #, so it can only be one of this site's pages."""
    response = RedirectResponse(f"../../#/{quote(destination, safe='/?=&')}", HTTPStatus.SEE_OTHER)
    response.delete_cookie(_state_cookie(state))
    keep_in_cookie(session, request, response)
    return response
