"""What a calibration found. It is stored, served and printed as it is."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from app.calibration.cost import PrefillCost
from app.db import now

Depth = Literal["quick", "standard", "full"]


class CurvePoint(BaseModel):
    tokens: int
    cold_ms: float = Field(description="To the first token, behind a prefix never seen before.")
    warm_ms: float = Field(description="Behind the same prefix, with another question.")
    cached_tokens: int | None = Field(description="Of the warm question.")


class Recall(BaseModel):
    tokens: int
    found: dict[str, float] = Field(
        description="The share of planted facts found, by their place in the text."
    )


class Capacity(BaseModel):
    context_tokens: int
    tried: int
    stayed_warm: int


class Crowd(BaseModel):
    learners: int
    median_ms: float
    worst_ms: float
    refused: int


class Survey(BaseModel):
    """What only a full calibration measures."""

    usable_tokens: int | None = Field(
        description="The longest text in which planted facts were found. Null if not even in the shortest."
    )
    recall: list[Recall]
    capacity: Capacity
    crowds: list[Crowd] = Field(description="First-token times of learners who ask one warm book at once.")
    measured_at: datetime = Field(default_factory=now)


class Findings(BaseModel):
    model: str
    model_fingerprint: str
    runtime: str
    depth: Depth
    advertised_tokens: int | None = Field(description="The model's window, as the decoder gives it.")
    claimed_tokens: int | None = Field(description="The limit that the decoder or the settings give.")
    ceiling_tokens: int = Field(description="The longest prompt and reply that it really takes whole.")
    limited_by: str
    truncates: bool | None = Field(description="Whether it cuts a long prompt silently. Null if not known.")
    ceiling_requests: int
    refuses_embeddings: str | None
    charges: bool
    kv_bytes_per_token: int | None
    doubling_tokens: int | None = Field(
        None, description="The prefix behind which a token takes twice the arithmetic, by the model's shape."
    )
    curve: list[CurvePoint]
    keeps_books: bool | None = Field(
        None,
        description="Whether a cached text outlasts the short prompts that sort and mark each message. "
        "Null if that was not measured.",
    )
    survey: Survey | None = None
    measured_at: datetime = Field(default_factory=now)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cost(self) -> PrefillCost:
        """Fitted to the cold curve, in seconds."""
        curve = [(point.tokens, max(point.cold_ms, 0.01) / 1000) for point in self.curve]
        return PrefillCost.fit(curve, self.doubling_tokens) if curve else PrefillCost(0.0)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def slowdown(self) -> float:
        """How many times as long a token takes to read behind a prefix that reaches the ceiling."""
        return round(self.cost.slowdown(self.ceiling_tokens), 1) if self.curve else 1.0
