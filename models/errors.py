"""Errors whose messages are fit to show to an admin."""


class ModelError(Exception):
    """A model cannot be found, loaded or run as asked."""


class DownloadError(ModelError):
    """The network or the disk is at fault, and not the model's name, so trying again may work."""
