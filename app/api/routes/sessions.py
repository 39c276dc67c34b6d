from contextlib import suppress
from http import HTTPStatus

from fastapi import APIRouter, Request, Response

from app.accounts.schemas import Acceptance, Credentials, InvitationCode, Invitee, SessionView
from app.accounts.sign_in import BrowserSession
from app.api.dependencies import COOKIE, Address, App, Bearer, Browser, browser_session, keep_in_cookie
from app.classes.schemas import ClassPreview, JoinCode, SignUp
from app.errors import ForbiddenError, UnauthenticatedError

router = APIRouter(tags=["sessions"])


@router.post("/session")
def sign_in(
    app: App, address: Address, request: Request, response: Response, credentials: Credentials
) -> SessionView:
    """Begin a browser session, held in a cookie."""
    with app.rates.guessing(credentials.name, address, app.core.sign_in.password_mark(credentials.name)):
        if credentials.token is None:
            session = app.core.sign_in.with_password(credentials.name, credentials.password)
        else:
            session = app.core.sign_in.with_token(credentials.token.strip())
    return _begun(session, request, response)


@router.get("/session")
def get_session(browser: Browser) -> SessionView:
    """Whose the cookie is."""
    if browser is None:
        raise UnauthenticatedError("There is no browser session. Sign in.")
    return SessionView.model_validate(browser)


@router.delete("/session", status_code=HTTPStatus.NO_CONTENT)
def sign_out(app: App, request: Request, response: Response, bearer: Bearer) -> None:
    """End the cookie's session, unless it has ended already."""
    with suppress(UnauthenticatedError):
        if (browser := browser_session(app, request, bearer)) is None:
            return
        app.core.sign_in.end(browser)
    response.delete_cookie(COOKIE)


@router.post("/invitations/preview")
def preview_invitation(app: App, address: Address, invitation: InvitationCode) -> Invitee:
    """Whom an invitation is for. This does not use it up."""
    with app.rates.guessing("", address):
        user = app.core.sign_in.invited(invitation.code)
    return Invitee(name=user.name, tokens=len(app.core.accounts.tokens_of(user)))


@router.post("/invitations/accept")
def accept_invitation(
    app: App, address: Address, request: Request, response: Response, acceptance: Acceptance
) -> SessionView:
    """Choose a password, and be signed in."""
    with app.rates.guessing("", address):
        session = app.core.sign_in.accept(
            acceptance.code, acceptance.password, end_tokens=acceptance.end_tokens
        )
    return _begun(session, request, response)


@router.post("/classes/preview")
def preview_class(app: App, address: Address, link: JoinCode) -> ClassPreview:
    """Which class a link leads to, and what its teachers will see."""
    with app.rates.guessing("", address):
        school_class = app.core.classes.behind(link.code)
    return ClassPreview(
        name=school_class.name,
        teachers=app.core.classes.teacher_names(school_class),
        may_sign_up=app.core.settings.sign_up == "by_class_link",
    )


@router.post("/classes/sign-up", status_code=HTTPStatus.CREATED)
def sign_up(app: App, address: Address, request: Request, response: Response, new: SignUp) -> SessionView:
    """Make a learner's account with a class's link, join the class, and be signed in."""
    if app.core.settings.sign_up == "off":
        raise ForbiddenError("Accounts are not made by link here. Ask your teacher for an invitation.")
    with app.rates.guessing("", address):
        session = app.core.roster.sign_up(app.core.classes.behind(new.code), new.name, new.password)
    return _begun(session, request, response)


def _begun(session: BrowserSession, request: Request, response: Response) -> SessionView:
    keep_in_cookie(session, request, response)
    return SessionView.model_validate(session)
