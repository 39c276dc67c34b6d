from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from app.api.dependencies import Admin, App
from app.api.schemas import RequestPage, RequestView
from app.telemetry.service import Filters, Summary

router = APIRouter(prefix="/telemetry", tags=["telemetry"])


class PagedFilters(Filters):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=2**31)


@router.get("/requests")
def list_requests(app: App, _: Admin, query: Annotated[PagedFilters, Query()]) -> RequestPage:
    """One item for each question, failed and cancelled ones too, newest first."""
    records, total = app.telemetry.requests(query, query.limit, query.offset)
    return RequestPage(items=[RequestView.of(record) for record in records], total=total)


@router.get("/summary")
def summarise_requests(app: App, _: Admin, filters: Annotated[Filters, Query()]) -> Summary:
    """For each path: counts, the cache hit rate, and first-token percentiles cold and warm."""
    return app.telemetry.summary(filters)
