from collections.abc import Iterable, Sequence
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import Field
from sqlmodel import col, select

from app.api.dependencies import Admin, App
from app.api.schemas import CacheView, HeldView, RequestPage, RequestView
from app.errors import UnknownIdError
from app.library.tables import Book
from app.privacy.unanswered import Unanswered, unanswered
from app.runtime.helper_models import HelperStatus
from app.telemetry.filters import Filters, Period
from app.telemetry.spreadsheet import as_csv
from app.telemetry.summary import Summary
from app.telemetry.tables import PathName, RequestRecord

router = APIRouter(prefix="/telemetry", tags=["telemetry"])


class PagedFilters(Filters):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=2**31)


class PeriodOnPath(Period):
    path: PathName | None = None


@router.get("/requests")
def list_requests(app: App, _: Admin, query: Annotated[PagedFilters, Query()]) -> RequestPage:
    """One item for each question, failed and cancelled ones too, newest first."""
    records, total = app.telemetry.requests(query, query.limit, query.offset)
    return RequestPage(items=_views(app, records), total=total)


@router.get("/requests.csv", response_class=StreamingResponse, responses={200: {"content": {"text/csv": {}}}})
def export_requests(app: App, _: Admin, filters: Annotated[Filters, Query()]) -> StreamingResponse:
    """The same rows, all of them, safe to open in a spreadsheet."""
    headers = {"Content-Disposition": 'attachment; filename="bookwarm-requests.csv"'}
    names = _titles(app) | _user_names(app)
    rows = as_csv(app.telemetry.batches(filters), names)
    return StreamingResponse(rows, media_type="text/csv", headers=headers)


@router.get("/requests/{answer_id}")
def get_request(app: App, _: Admin, answer_id: str) -> RequestView:
    """One question's route and timings."""
    if record := app.telemetry.find([answer_id]).get(answer_id):
        return _views(app, [record])[0]
    raise UnknownIdError(
        f"There is no request with the id '{answer_id}'. List the requests to see their ids."
    )


@router.get("/unanswered")
def list_unanswered(app: App, _: Admin, query: Annotated[PeriodOnPath, Query()]) -> list[Unanswered]:
    """The questions that were put to a whole book and not found in it, the most asked first."""
    return unanswered(app.core.database, query, query.path)


@router.get("/titles")
def list_titles(app: App, _: Admin) -> dict[str, str]:
    """By id, for the books that have been asked or are warm."""
    return _titles(app)


@router.get("/cache")
def get_cache(app: App, _: Admin) -> CacheView:
    """What is warm now, and how much of each such book is stored."""
    held = app.held()
    titles = _titles_of(app, (each.book_id for each in held))
    books = [HeldView(**dict(each), book_title=titles.get(each.book_id)) for each in held]
    return CacheView(**dict(app.decoder.cache_use), books=books)


@router.get("/models")
def list_helper_models(app: App, _: Admin) -> list[HelperStatus]:
    """The models beside the decoder: which are missing or have failed, why, and what learners lose."""
    return app.helper_models()


@router.get("/summary")
def summarise_requests(app: App, _: Admin, filters: Annotated[Filters, Query()]) -> Summary:
    """For each path: counts, the cache hit rate, tokens reused, and first-token percentiles cold and warm."""
    return app.telemetry.summary(filters)


def _views(app: App, records: Sequence[RequestRecord]) -> list[RequestView]:
    names = _titles_of(app, (record.book_id for record in records)) | _user_names(app)
    return [RequestView.of(record, names) for record in records]


def _user_names(app: App) -> dict[str, str]:
    return {user.id: user.name for user in app.core.accounts.users()}


def _titles_of(app: App, book_ids: Iterable[str]) -> dict[str, str]:
    return {book.id: book.title for book in app.core.library.books(col(Book.id).in_(set(book_ids)))}


def _titles(app: App) -> dict[str, str]:
    asked = select(RequestRecord.id).where(RequestRecord.book_id == Book.id).exists()
    warm = col(Book.id).in_([held.book_id for held in app.held()])
    return {book.id: book.title for book in app.core.library.books(asked | warm)}
