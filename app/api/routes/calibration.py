from http import HTTPStatus

from fastapi import APIRouter

from app.accounts.tables import Role
from app.api.dependencies import Admin, App, Caller
from app.api.schemas import CalibrationRequest, CalibrationView
from app.calibration.runs import Run
from app.telemetry.tables import PathName

router = APIRouter(prefix="/calibration", tags=["calibration"])


@router.get("")
def get_calibration(app: App, caller: Caller, path: PathName = "whole_book") -> CalibrationView:
    """What the router knows of the decoder. `path` matters only if `refrag` has a server of its own."""
    found = app.backends.of(path).latest()
    if caller.role != Role.ADMIN:
        found = found.model_copy(update={"runtime": ""})  # it holds a model server's address
    return CalibrationView.of(found)


@router.post("")
def calibrate(
    app: App, _: Admin, request: CalibrationRequest | None = None, path: PathName = "whole_book"
) -> CalibrationView:
    """Measure again, and reply when done. It is truest on a quiet server, and may evict warm books."""
    return CalibrationView.of(app.backends.of(path).measure((request or CalibrationRequest()).depth))


@router.post("/run", status_code=HTTPStatus.ACCEPTED)
def start_run(
    app: App, _: Admin, request: CalibrationRequest | None = None, path: PathName = "whole_book"
) -> Run | None:
    """Begin to measure again, and reply at once."""
    (backend := app.backends.of(path)).start_measuring((request or CalibrationRequest()).depth)
    return backend.runs.latest()


@router.get("/run")
def get_run(app: App, _: Admin, path: PathName = "whole_book") -> Run | None:
    """How the latest measurement is going, or how it ended. Null if there has been none since the first."""
    return app.backends.of(path).runs.latest()


@router.delete("/run", status_code=HTTPStatus.NO_CONTENT)
def stop_run(app: App, _: Admin, path: PathName = "whole_book") -> None:
    """Stop the measurement that is under way, if any is. The earlier findings stand."""
    app.backends.of(path).runs.stop()
