from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.api.abandonment import unless_abandoned
from app.api.dependencies import App, Caller, Taught
from app.classes.progress_schemas import Progress, ProgressQuery

router = APIRouter(prefix="/classes", tags=["classes"])


@router.get("/{class_id}/progress")
async def get_progress(
    app: App,
    caller: Caller,
    school_class: Taught,
    query: Annotated[ProgressQuery, Query()],
    request: Request,
    response: Response,
) -> Progress:
    """Each learner's standing in each published reading, and the sections where the class is stuck.

    While there are more learners, the `Link` header names the next page, which does not repeat the sections.
    """
    progress = await unless_abandoned(request, app.teaching.progress.of(school_class, caller, query))
    if (offset := query.offset + query.limit) < progress.learner_count:
        response.headers["Link"] = f'<progress?limit={query.limit}&offset={offset}&sections=0>; rel="next"'
    return progress
