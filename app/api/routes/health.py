import secrets

from fastapi import APIRouter, Depends, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from sqlmodel import select

from app.accounts.tables import Role
from app.api.dependencies import App, Bearer, Caller, browser_session, signed_in
from app.errors import DecoderError, ForbiddenError, StorageError, UnauthenticatedError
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


def _scraper_or_admin(app: App, request: Request, bearer: Bearer) -> None:
    """The scraper's token needs no database, so that metrics outlast an outage."""
    token = app.core.settings.metrics_token
    if (
        token
        and bearer
        and secrets.compare_digest(bearer.credentials.encode(), token.get_secret_value().encode())
    ):
        return
    cure = "Send BOOKWARM_METRICS_TOKEN, or an admin's token, as the header Authorization: Bearer TOKEN."
    try:
        user = signed_in(app, request, bearer, browser_session(app, request, bearer))
    except UnauthenticatedError as error:
        raise UnauthenticatedError(f"Metrics need a token. {cure}") from error
    if user.role != Role.ADMIN:
        raise ForbiddenError(f"A {user.role} may not read metrics. {cure}")


@router.get("/metrics", response_class=Response, dependencies=[Depends(_scraper_or_admin)])
def metrics(app: App) -> Response:
    """Prometheus text, for an admin or the bearer of `BOOKWARM_METRICS_TOKEN`."""
    return Response(app.metrics.render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
