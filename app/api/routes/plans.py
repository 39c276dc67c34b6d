from datetime import date
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from app.api.dependencies import App, Caller
from app.db import now
from app.lessons.schemas import NewPlan, PlanView

router = APIRouter(prefix="/books/{book_id}/plan", tags=["study"])


async def _today(
    today: Annotated[date | None, Query(description="The learner's own date. By default, UTC's.")] = None,
) -> date:
    return today or now().date()


_Today = Annotated[date, Depends(_today)]


@router.put("")
def set_plan(app: App, caller: Caller, book_id: str, new: NewPlan, today: _Today) -> PlanView:
    """Say when the caller's exam is and what it covers, in place of any earlier plan for this book."""
    return app.record.set_plan(caller.id, app.shelf.get(book_id), new, today)


@router.get("")
def get_plan(app: App, caller: Caller, book_id: str, today: _Today) -> PlanView:
    """What the caller should do today, worked out afresh from their record."""
    return app.record.plan(caller.id, app.shelf.get(book_id), today)


@router.delete("", status_code=HTTPStatus.NO_CONTENT)
def delete_plan(app: App, caller: Caller, book_id: str) -> None:
    """Forget the caller's exam, if they have one. Their record stays."""
    app.record.plans.delete(caller.id, app.core.library.book(book_id).id)
