from datetime import datetime

from pydantic import BaseModel, Field

from app.tutor.schemas import Citation, Covered, Request, Route


class Consent(Request):
    comment: str = Field("", max_length=1000, description="What was wrong with the answer.")


class Resolution(Request):
    resolved: bool


class FeedbackQuery(BaseModel):
    resolved: bool | None = None
    book_id: str | None = None
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=2**31)


class OwnFeedback(BaseModel):
    id: str = Field(description="The answer's.")
    book_id: str
    book_title: str
    question: str
    comment: str
    shared_at: datetime
    resolved_at: datetime | None = Field(description="When an admin marked it as dealt with.")


class FeedbackView(OwnFeedback):
    """All that is shared. The learner is told of each field before they agree."""

    user_name: str
    selection: str | None = Field(description="The book's words that the question was about.")
    answer: str
    citations: list[Citation]
    scope: Covered | None
    route: Route | None


class FeedbackPage(BaseModel):
    items: list[FeedbackView]
    total: int
