from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from sqlmodel import select

from app.api.dependencies import App, Caller
from app.errors import DecoderError, StorageError
from app.library.tables import Book
from app.runtime.outages import DISK_FULL
from app.runtime.status import Status

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def alive() -> dict[str, str]:
    """200 while the process serves requests."""
    return {"status": "alive"}


@router.get("/readyz")
def ready(app: App) -> dict[str, str]:
    """200 while the database and the decoder can answer, and the disk has room."""
    with app.core.database.session() as session:
        session.exec(select(Book.id).limit(1)).first()
    if app.core.disk.is_full:
        raise StorageError(DISK_FULL)
    if not app.decoder.alive:
        raise DecoderError("The decoder has stopped or cannot be reached. The log has the cause.")
    return {"status": "ready"}


@router.get("/v1/status")
def get_status(app: App, _: Caller) -> Status:
    """Whether questions can be answered yet. Until then, all that needs no model is served."""
    return app.status.without_addresses()


@router.get("/metrics", response_class=Response)
def metrics(app: App) -> Response:
    """Prometheus text."""
    return Response(app.metrics.render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
