from fastapi import APIRouter

from app.api.dependencies import App, Caller, Taught
from app.classes.progress_schemas import Progress

router = APIRouter(prefix="/classes", tags=["classes"])


@router.get("/{class_id}/progress")
def get_progress(app: App, caller: Caller, school_class: Taught) -> Progress:
    """Each learner's standing in each published reading, and the sections where the class is stuck."""
    return app.teaching.progress(school_class, caller)
