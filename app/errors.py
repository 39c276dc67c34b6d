"""Every error that a client can be told about. A message names the cause and the cure."""

import re
from typing import Self

SERVER_TROUBLE = "Something is wrong on the server. Try again shortly, and tell your admin if it goes on."

_ADDRESS = re.compile(r"https?://\S+")


class BookwarmError(Exception):
    plain: str | None = None
    """For someone at the page, where the message speaks of routes, fields or settings."""

    @property
    def for_operator(self) -> str:
        """For the log, the terminal and request rows, where a model server's address may be shown."""
        return str(self)

    def plainly(self, words: str) -> Self:
        self.plain = words
        return self


class InvalidInputError(BookwarmError):
    pass


class UnauthenticatedError(BookwarmError):
    pass


class ForbiddenError(BookwarmError):
    pass


class NotFoundError(BookwarmError):
    pass


class UnknownIdError(NotFoundError):
    plain = "That is no longer here. It may have been deleted. Load the page again."


class ConflictError(BookwarmError):
    """The request is well formed, but cannot be served as things stand."""


class TooLargeError(BookwarmError):
    pass


class UnreadableBookError(BookwarmError):
    """The fault is in the file, so trying again would not help."""


class StorageError(BookwarmError):
    plain = SERVER_TROUBLE


class _ServerError(BookwarmError):
    """Its message keeps no address, since learners see it and model servers often take anyone's requests."""

    def __init__(self, message: str = "") -> None:
        super().__init__(without_address(message))
        self._with_address = message

    @property
    def for_operator(self) -> str:
        return self._with_address


class DecoderError(_ServerError):
    plain = "The tutor cannot answer just now. Try again shortly, and tell your admin if it goes on."


class UnreachableError(DecoderError):
    """The fault is this server's alone, so another may do better."""


class DeclinedError(DecoderError):
    """The model, or a filter around it, will not take these words or finish its reply. A retry is no cure."""

    plain = (
        "The model's provider declined this, so the reply is unfinished and is not saved. "
        "Put it another way, or read the passage in the book."
    )


class PromptTooLongError(DecoderError):
    def __init__(self, message: str, limit_tokens: int | None) -> None:
        super().__init__(message)
        self.limit_tokens = limit_tokens
        """What the refusal says the limit is."""
        self.prompt_tokens = 0
        """The size of what was refused, as the decoder counts it."""


class BusyError(_ServerError):
    """Trying again shortly should work."""

    plain: str | None = "The tutor is busy. Try again in a moment."

    def __init__(self, message: str, retry_after_s: float | None = None) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


class TooManyRequestsError(BusyError):
    """It is the caller, and not the server, who has too much under way."""

    plain = None


def without_address(message: str) -> str:
    return _ADDRESS.sub(lambda found: "[address]" if found.start() else "The model server", message)


def missing_extra(what: str, extra: str) -> StorageError:
    return StorageError(f"{what} needs packages that are not installed. Run: pip install 'bookwarm[{extra}]'")
