"""Whether the tutor can answer yet, and if not, why and for how long."""

from typing import Literal

from pydantic import BaseModel, Field

from app.errors import BusyError, without_address

_RETRY_AFTER_S = (5, 60)


class Status(BaseModel):
    state: Literal["downloading", "waiting", "loading", "ready"] = Field(
        description="`waiting` is for something to be mended: a model's server, the network or the disk."
    )
    message: str = Field(description="In words for anyone.")
    cause: str | None = Field(None, description="What it is waiting for, and the cure.")
    progress: float | None = Field(None, description="The share of the download that is done.")
    seconds_left: float | None = Field(None, description="An estimate of the time until it is ready.")
    absent_because: str | None = Field(
        None, description="Set if it is ready but has no language model, and answers in the book's sentences."
    )

    @property
    def in_full(self) -> str:
        """For the operator, who may see a model server's address."""
        return f"{self.message} {self.cause}" if self.cause else self.message

    def without_addresses(self) -> "Status":
        return self.model_copy(update={"cause": self.cause and without_address(self.cause)})

    def refusal(self) -> BusyError:
        """For a request that needs a model. A long wait is asked about again sooner, as it is a guess."""
        soonest, latest = _RETRY_AFTER_S
        retry_after_s = min(max(self.seconds_left or 0, soonest), latest)
        return BusyError(self.without_addresses().in_full, retry_after_s).plainly(self.message)
