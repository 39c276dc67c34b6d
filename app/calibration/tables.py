from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from app.db import new_id, now


class Calibration(SQLModel, table=True):
    """The latest measurement of one model on one runtime."""

    __tablename__ = "calibrations"

    model_fingerprint: str = Field(primary_key=True)
    runtime: str = Field(primary_key=True)
    findings: dict[str, Any] = Field(sa_type=JSON)


class CalibrationRun(SQLModel, table=True):
    """The latest attempt to measure one runtime."""

    __tablename__ = "calibration_runs"

    runtime: str = Field(primary_key=True)
    id: str = Field(default_factory=new_id)
    depth: str
    state: str = "running"
    step: str = ""
    progress: float = 0.0
    error: str | None = None
    started_at: datetime = Field(default_factory=now)
    seen_at: datetime = Field(default_factory=now)
    """When its server last showed that it is still at work."""
