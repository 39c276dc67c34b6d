from datetime import datetime

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from app.db import now


class Calibration(SQLModel, table=True):
    """The latest measurement of one model on one runtime."""

    __tablename__ = "calibrations"

    model_fingerprint: str = Field(primary_key=True)
    runtime: str = Field(primary_key=True)
    model: str
    advertised_tokens: int
    ceiling_tokens: int
    limited_by: str
    kv_bytes_per_token: int | None
    curve: list[dict[str, float]] = Field(sa_type=JSON)
    """Points of `tokens` and `cold_ms`."""
    measured_at: datetime = Field(default_factory=now)
