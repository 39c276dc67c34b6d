from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query

from app.api.dependencies import Admin, App, Caller
from app.feedback.schemas import Consent, FeedbackPage, FeedbackQuery, OwnFeedback, Resolution

router = APIRouter(tags=["feedback"])


@router.put("/answers/{answer_id}/feedback", status_code=HTTPStatus.NO_CONTENT)
def share_answer(app: App, caller: Caller, answer_id: str, consent: Consent) -> None:
    """Let admins read one answer that the caller has rated down, with its question and the caller's name."""
    app.core.feedback.share(caller, answer_id, consent.comment.strip())


@router.delete("/answers/{answer_id}/feedback", status_code=HTTPStatus.NO_CONTENT)
def withdraw_answer(app: App, caller: Caller, answer_id: str) -> None:
    """Stop sharing it. The comment is erased, and the rating stays."""
    app.core.feedback.withdraw(caller, answer_id)


@router.get("/me/feedback")
def list_own_feedback(app: App, caller: Caller, answer_id: str | None = None) -> list[OwnFeedback]:
    """The answers that the caller shares, the latest first."""
    return app.core.feedback.own(caller, answer_id)


@router.get("/feedback")
def list_feedback(app: App, _: Admin, query: Annotated[FeedbackQuery, Query()]) -> FeedbackPage:
    """The unhelpful answers that people have chosen to share, the latest first."""
    return app.core.feedback.listed(query)


@router.patch("/feedback/{answer_id}", status_code=HTTPStatus.NO_CONTENT)
def resolve_feedback(app: App, _: Admin, answer_id: str, resolution: Resolution) -> None:
    """Mark a shared answer as dealt with, or open it again."""
    app.core.feedback.resolve(answer_id, resolution.resolved)
