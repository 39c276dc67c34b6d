from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel


class Calibration(SQLModel, table=True):
    """The latest measurement of one model on one runtime."""

    __tablename__ = "calibrations"

    model_fingerprint: str = Field(primary_key=True)
    runtime: str = Field(primary_key=True)
    findings: dict[str, Any] = Field(sa_type=JSON)
