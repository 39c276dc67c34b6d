"""Read a text file however it was saved."""

from pathlib import Path

from charset_normalizer import from_bytes

from app.errors import InvalidInputError

# A free choice among all code pages misreads short files. These are what editors and spreadsheets write.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    """With every kind of line ending as a newline."""
    try:
        match = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=0.5).best()
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror}.") from error
    if match is None or "\0" in (text := str(match)):
        raise InvalidInputError(f"{path} is not a text file. Save it as text or CSV, in UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
