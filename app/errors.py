"""Every error that a client can be told about. A message names the cause and the cure."""


class BookwarmError(Exception):
    pass


class InvalidInputError(BookwarmError):
    pass


class UnauthenticatedError(BookwarmError):
    pass


class ForbiddenError(BookwarmError):
    pass


class NotFoundError(BookwarmError):
    pass


class ConflictError(BookwarmError):
    """The request is well formed, but cannot be served as things stand."""


class TooLargeError(BookwarmError):
    pass


class UnreadableBookError(BookwarmError):
    """The fault is in the file, so trying again would not help."""


class StorageError(BookwarmError):
    pass


class DecoderError(BookwarmError):
    pass


class BusyError(BookwarmError):
    """Trying again shortly should work."""
