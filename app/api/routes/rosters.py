"""Importing a class's roster, and the offers that it makes to those who have an account already."""

import asyncio
from http import HTTPStatus

from fastapi import APIRouter, Request

from app.api.dependencies import App, Caller, Taught
from app.api.forms import checked, file_in, form_of, text_in
from app.classes.roster_file import RosterFile, read_roster
from app.classes.roster_schemas import (
    Columns,
    Enrolled,
    OfferMade,
    OfferReceived,
    RosterChoices,
    RosterPreview,
)
from app.classes.schemas import ClassView

router = APIRouter()

_CHOICES = {
    "encoding": "Such as windows-1252.",
    "skip_rows": "Rows' numbers, such as 2,9. They replace those that are skipped by default.",
    "new_rows": "The numbers of rows that get a new account, though one has their name.",
}
_COLUMN = "A column's number, from 1. If any column is chosen, none is taken from the headings."
_FIELDS = _CHOICES | {f"{kind}_column": _COLUMN for kind in Columns.model_fields}
_FORM = form_of(**{name: {"type": "string", "description": about} for name, about in _FIELDS.items()})


@router.get("/offers")
def list_own_offers(app: App, caller: Caller) -> list[OfferReceived]:
    """The classes whose teachers have asked the caller to join, oldest first."""
    return app.core.roster.offers.received(caller)


@router.post("/offers/{offer_id}/accept")
def accept_offer(app: App, caller: Caller, offer_id: str) -> ClassView:
    """Join the class as a learner."""
    return app.core.classes.view(app.core.roster.offers.accept(caller, offer_id), caller)


@router.post("/offers/{offer_id}/decline", status_code=HTTPStatus.NO_CONTENT)
def decline_offer(app: App, caller: Caller, offer_id: str) -> None:
    """Stay out of the class. Its teachers see that the offer was declined."""
    app.core.roster.offers.decline(caller, offer_id)


@router.post("/{class_id}/roster/preview", openapi_extra=_FORM)
async def preview_roster(app: App, caller: Caller, school_class: Taught, request: Request) -> RosterPreview:
    """Show how a CSV file is read, and what importing it would do. Nothing changes."""
    return await asyncio.to_thread(app.core.roster.preview, school_class, caller, *await _sent(request))


@router.post("/{class_id}/roster", openapi_extra=_FORM)
async def import_roster(app: App, caller: Caller, school_class: Taught, request: Request) -> list[Enrolled]:
    """Enrol the learners of a CSV file. A newcomer gets an account and a link, and a stranger an offer."""
    return await asyncio.to_thread(app.core.roster.enrol, school_class, caller, *await _sent(request))


@router.get("/{class_id}/offers")
def list_class_offers(app: App, school_class: Taught) -> list[OfferMade]:
    """Those who have not answered, have declined or have left, by name."""
    return app.core.roster.offers.made(school_class)


@router.post("/{class_id}/offers/{offer_id}/renew", status_code=HTTPStatus.NO_CONTENT)
def renew_offer(app: App, school_class: Taught, offer_id: str) -> None:
    """Ask someone who has declined or left to join after all."""
    app.core.roster.offers.renew(school_class, offer_id)


@router.delete("/{class_id}/offers/{offer_id}", status_code=HTTPStatus.NO_CONTENT)
def withdraw_offer(app: App, school_class: Taught, offer_id: str) -> None:
    """Take an offer back, or forget one that was declined."""
    app.core.roster.offers.withdraw(school_class, offer_id)


async def _sent(request: Request) -> tuple[RosterFile, set[int]]:
    """The roster as it was asked to be read, and its `new_rows`."""
    async with request.form(max_files=1, max_fields=len(_FIELDS)) as form:
        content = await file_in(form).read()
        sent = {name: text for name in _FIELDS if (text := text_in(form, name)) is not None}
    columns = {name.removesuffix("_column"): sent.pop(name) for name in sent.keys() - _CHOICES}
    choices = checked(RosterChoices, sent | {"columns": columns or None})
    return await asyncio.to_thread(read_roster, content, choices), set(choices.new_rows)
