"""Reading places, as clients send and see them."""

from datetime import datetime

from pydantic import BaseModel, Field

from app.db import now
from app.runtime.clock import MadeAt
from app.tutor.schemas import Request


class NewPlace(Request):
    page: int
    at: MadeAt = Field(default_factory=now)


class PlaceView(BaseModel):
    book_id: str
    page: int
    label: str | None = Field(None, description="The number printed on the page.")
    updated_at: datetime
