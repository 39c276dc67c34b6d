from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Response

from app.access.uploads import Allowance
from app.accounts.schemas import NewToken, PasswordChange, TokenView, TokenWithSecret
from app.api.dependencies import Address, App, Browser, Caller
from app.privacy.schemas import NewPlace, PlaceView

router = APIRouter(tags=["account"])


@router.put("/me/password", status_code=HTTPStatus.NO_CONTENT)
def change_password(
    app: App, caller: Caller, browser: Browser, address: Address, change: PasswordChange
) -> None:
    """The caller's other sessions end."""
    with app.rates.guessing(caller.name, address, app.core.sign_in.password_mark(caller.name)):
        app.core.sign_in.change_password(caller, change.current or "", change.new, browser)


@router.get("/me/tokens")
def list_tokens(app: App, caller: Caller) -> list[TokenView]:
    """The caller's API tokens, oldest first."""
    return [TokenView.model_validate(token) for token in app.core.accounts.tokens_of(caller)]


@router.post("/me/tokens", status_code=HTTPStatus.CREATED)
def add_token(app: App, caller: Caller, new: NewToken) -> TokenWithSecret:
    """Make an API token that can do whatever the caller can."""
    token, secret = app.core.accounts.add_token(caller, new.name)
    return TokenWithSecret(**dict(TokenView.model_validate(token)), token=secret)


@router.delete("/me/tokens/{token_id}", status_code=HTTPStatus.NO_CONTENT)
def revoke_token(app: App, caller: Caller, token_id: str) -> None:
    """It stops working at once."""
    app.core.accounts.revoke_token(caller, token_id)


@router.get("/me/export")
def export_data(app: App, caller: Caller, response: Response) -> dict[str, Any]:
    """All that is kept about the caller."""
    response.headers["Content-Disposition"] = 'attachment; filename="bookwarm-export.json"'
    return app.core.personal.export(caller)


@router.delete("/me/data", status_code=HTTPStatus.NO_CONTENT)
def erase_data(app: App, caller: Caller) -> None:
    """Erase the caller's conversations, exercises, exams, notes and places. The account stays."""
    app.core.personal.erase(caller)


@router.get("/me/uploads")
def get_allowance(app: App, caller: Caller) -> Allowance:
    """Whether the caller may add books, and how much room they have."""
    return app.core.uploads.allowance(caller)


@router.get("/me/places")
def list_places(app: App, caller: Caller) -> list[PlaceView]:
    """The page that the caller last read in each book, newest first."""
    labels = app.core.personal.place_labels(caller)
    places = app.core.personal.places(caller)
    return [PlaceView(**place.model_dump(), label=labels.get(place.book_id)) for place in places]


@router.put("/books/{book_id}/place", status_code=HTTPStatus.NO_CONTENT)
def keep_place(app: App, caller: Caller, book_id: str, place: NewPlace) -> None:
    """Remember the page that the caller has read to."""
    app.core.personal.keep_place(caller, app.core.library.book(book_id), place.page, place.at)
