"""Times that clients report, by which saves that arrive out of order are put back in order."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, Field

from app.db import now

_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)


def _in_the_past(at: datetime) -> datetime:
    """A save from the future would shut out every other until its time came."""
    return max(_EARLIEST, min(at, now())).astimezone(UTC)


MadeAt = Annotated[
    AwareDatetime,
    AfterValidator(_in_the_past),
    Field(
        description="When the learner did this, by the server's clock. By default, now. "
        "If something later has been saved, that stays."
    ),
]
