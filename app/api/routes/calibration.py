from fastapi import APIRouter

from app.api.dependencies import Admin, App, Caller
from app.api.schemas import CalibrationView

router = APIRouter(prefix="/calibration", tags=["calibration"])


@router.get("")
def get_calibration(app: App, _: Caller) -> CalibrationView:
    """The ceiling and the cold prefill curve that the router uses."""
    return CalibrationView.model_validate(app.calibrator.current)


@router.post("")
def calibrate(app: App, _: Admin) -> CalibrationView:
    """Measure again. This takes several seconds, and is truest on a quiet server."""
    return CalibrationView.model_validate(app.calibrator.measure())
