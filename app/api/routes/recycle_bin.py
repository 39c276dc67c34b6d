from http import HTTPStatus

from fastapi import APIRouter

from app.api.dependencies import App, Caller
from app.bin.listing import Binned

router = APIRouter(prefix="/bin", tags=["bin"])


@router.get("")
def list_bin(app: App, caller: Caller) -> list[Binned]:
    """What the caller may restore, the latest deleted first."""
    return app.core.bin.of(caller)


@router.post("/{entry_id}/restore")
def restore(app: App, caller: Caller, entry_id: str) -> Binned:
    """Bring something back, with all that went with it."""
    return app.core.bin.restore(caller, entry_id)


@router.delete("/{entry_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_for_good(app: App, caller: Caller, entry_id: str) -> None:
    """Remove one thing from the bin, with all that went with it. This cannot be undone."""
    app.core.bin.purge(caller, entry_id)


@router.delete("", status_code=HTTPStatus.NO_CONTENT)
def empty_bin(app: App, caller: Caller) -> None:
    """Remove for good all that the caller deleted. What others deleted stays."""
    app.core.bin.empty(caller)
