"""Why some words got no verdict, as a learner is told it."""

from enum import StrEnum


class Unchecked(StrEnum):
    """Each can follow "because"."""

    OFF = "the checker is switched off on this server"
    BROKEN = "the checker is not working just now"
    LANGUAGE = "the checker reads only English"
    TOO_LONG = "there was more than the checker can read at once"
    TOO_SHORT = "the checker needs a whole sentence"


class UncheckedError(Exception):
    """Whoever catches it gives no verdict, and says why."""

    def __init__(self, because: Unchecked) -> None:
        super().__init__(because)
        self.because = because
