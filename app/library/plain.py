"""Read a text file as editors and spreadsheets save it: Unicode of any kind, or a Windows code page."""

from pathlib import Path

import chardet

from app.errors import InvalidInputError

# Those that people's programs save in. Among all that it knows, "£40" would be taken for Mac or DOS text.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
)


def read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror}.") from error
    if (text := decode(content)) is None or "\0" in text:
        raise InvalidInputError(f"{path} is not a text file in a known encoding. Save it as UTF-8.")
    return text


def decode(content: bytes, encoding: str | None = None) -> str | None:
    """With every kind of line ending as a newline. None if it is not text, or not in that encoding."""
    encoding = (
        encoding
        or chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    )
    try:
        text = content.decode(encoding) if encoding else None
    except UnicodeError:
        return None
    return text and text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def is_encoding(name: str) -> bool:
    """Of text, by any of the names that Python has for it."""
    try:
        b"a".decode(name, "ignore")
    except (LookupError, ValueError):
        return False
    return True
