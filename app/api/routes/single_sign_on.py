"""The steps of a sign-in that a browser is sent through. They answer with redirects and plain pages."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field

from app.accounts.schemas import InvitationCode
from app.accounts.sign_in import BrowserSession
from app.accounts.tokens import digest
from app.api.dependencies import COOKIE, Address, App, keep_in_cookie
from app.api.problems import problem_for
from app.errors import BookwarmError, ForbiddenError, UnauthenticatedError
from app.sso import handshakes
from app.sso.deep_links import Picker
from app.sso.entrance import Entry, Match
from app.sso.remote import refused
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


class Detour(BaseModel):
    url: str = Field(description="Where to send the browser, which must keep this reply's cookie.")


router = APIRouter(tags=["sessions"])
steps = APIRouter(route_class=_ForPeople, include_in_schema=False)

_Posted = Annotated[str, Form()]


@router.get("/sign-in")
def get_sign_in_options(app: App) -> SignInOptions:
    """The ways in that there are besides a password."""
    settings = app.core.settings
    return SignInOptions(provider=settings.oidc_name if settings.oidc_issuer else None)


@router.post("/invitations/provider")
def accept_invitation_by_provider(
    app: App, address: Address, request: Request, response: Response, invitation: InvitationCode
) -> Detour:
    """Begin to accept an invitation with the school's provider, in place of a password."""
    with app.rates.guessing("", address):
        app.core.sign_in.invited(invitation.code)
    url, state = app.oidc.begin(_address(app, request, "oidc/callback"), invitation=invitation.code)
    _keep_state(request, response, state)
    return Detour(url=url)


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
def finish_oidc(
    app: App, request: Request, state: str = "", code: str = "", error: str = "", error_description: str = ""
) -> Response:
    if not _began_here(request, state):
        raise _began_elsewhere()
    if error or not code:
        raise refused("provider", error or "no code", error_description)
    outcome = app.oidc.finish(_address(app, request, "oidc/callback"), state, code)
    return _to_match(outcome) if isinstance(outcome, Match) else _home(request, state, outcome)


@steps.api_route("/lti/login", methods=["GET", "POST"])
async def begin_lti(app: App, request: Request) -> Response:
    async with request.form(max_files=0) as form:
        fields = {name: str(value) for name, value in (request.query_params or form).items()}
    return _away(
        request, *await asyncio.to_thread(app.lti.begin, fields, _address(app, request, "lti/launch"))
    )


@steps.post("/lti/launch")
def launch_lti(
    app: App,
    request: Request,
    state: _Posted = "",
    id_token: _Posted = "",
    error: _Posted = "",
    error_description: _Posted = "",
) -> Response:
    if error:
        raise app.lti.refusal(state, error, error_description)
    outcome = app.lti.launch(state, id_token, _address(app, request, "lti/launch"))
    if isinstance(outcome, Match):
        return _to_match(outcome)
    if isinstance(outcome, Picker):
        back = urlsplit(outcome.return_url)
        return plain_page("picker.html", posts_to=f"{back.scheme}://{back.netloc}", picker=outcome)
    # A cookie does not come with another site's POST, but does with the GET that follows it.
    return RedirectResponse(f"enter?ticket={outcome}", HTTPStatus.SEE_OTHER)


@steps.get("/lti/enter")
def enter_lti(app: App, request: Request, ticket: str = "") -> Response:
    """In the platform's frame there is no cookie. The person is then shown whom they are about to become."""
    name, state = app.lti.awaiting(ticket)
    if _began_here(request, state):
        return _home(request, state, app.lti.enter(ticket))
    return plain_page("enter.html", posts_to="'self'", name=name, ticket=ticket)


@steps.post("/lti/enter")
def confirm_lti(app: App, request: Request, ticket: _Posted = "") -> Response:
    _require_own_page(app, request)
    return _home(request, "", app.lti.enter(ticket))


@steps.get("/sign-in/match")
def show_match(app: App, request: Request, ticket: str = "") -> Response:
    return _match_page(request, app.oidc.entrance.asked(ticket))


@steps.post("/sign-in/match")
def answer_match(
    app: App, request: Request, ticket: _Posted = "", link: Annotated[bool, Form()] = False
) -> Response:
    _require_own_page(app, request)
    match, own = app.oidc.entrance.asked(ticket), None
    if link:
        # Or someone could have their own launch linked, by sending the page to the account's owner.
        if not _began_here(request, match.state):
            raise _began_elsewhere()
        if not ((browser := _signed_in(app, request)) and app.oidc.entrance.may_link(match, browser)):
            return _match_page(request, match, not_signed_in=True)
        own = browser.user
    return _home(request, match.state, app.oidc.entrance.answer(match, own))


def _to_match(match: Match) -> Response:
    return RedirectResponse(f"../sign-in/match?ticket={match.ticket}", HTTPStatus.SEE_OTHER)


def _match_page(request: Request, match: Match, *, not_signed_in: bool = False) -> Response:
    here = _began_here(request, match.state)
    return plain_page(
        "match.html", posts_to="'self'", match=match, began_here=here, not_signed_in=not_signed_in
    )


def _signed_in(app: App, request: Request) -> BrowserSession | None:
    with suppress(UnauthenticatedError):
        return app.core.sign_in.resume(request.cookies.get(COOKIE, ""))
    return None


def _require_own_page(app: App, request: Request) -> None:
    here = urlsplit(_address(app, request, ""))
    if request.headers.get("origin") != f"{here.scheme}://{here.netloc}":
        raise ForbiddenError("This sign-in came from another site. Begin it again.")


def _address(app: App, request: Request, step: str) -> str:
    return f"{(app.core.settings.public_url or str(request.base_url)).rstrip('/')}/v1/{step}"


def _state_cookie(state: str) -> str:
    """Each sign-in has its own, so that two tabs do not spoil each other's."""
    return f"bookwarm_state_{digest(state)[:12]}"


def _began_here(request: Request, state: str) -> bool:
    """In this browser, and in a window of its own."""
    framed = request.headers.get("sec-fetch-dest") == "iframe"
    return request.cookies.get(_state_cookie(state)) == digest(state) and not framed


def _began_elsewhere() -> UnauthenticatedError:
    return UnauthenticatedError("This sign-in began in another browser, or has expired. Begin it again.")


def _keep_state(request: Request, response: Response, state: str) -> None:
    life_s, secure = int(handshakes.LIFE.total_seconds()), request.url.scheme == "https"
    response.set_cookie(_state_cookie(state), digest(state), life_s, httponly=True, secure=secure)


def _away(request: Request, url: str, state: str) -> Response:
    _keep_state(request, response := RedirectResponse(url, HTTPStatus.SEE_OTHER), state)
    return response


def _home(request: Request, state: str, entry: Entry) -> Response:
    """The destination follows a #, so it can only be one of this site's pages."""
    response = RedirectResponse(f"../../#/{quote(entry.destination, safe='/?=&')}", HTTPStatus.SEE_OTHER)
    response.delete_cookie(_state_cookie(state))
    keep_in_cookie(entry.session, request, response)
    return response
