"""The text that stands between a compressed book's vectors, so that a decoder can say where a thing is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Skeleton:
    """Formats that take a printed page number and a title. A token of theirs costs as much as a vector."""

    page: str
    heading: str
