"""How the service asks for background work without knowing who does it."""

from collections.abc import Callable
from typing import Literal

JobName = Literal["ingest"]

RequestJob = Callable[[JobName], None]
"""Only a hint to start sooner: the work is recorded in the database, where workers also look."""
