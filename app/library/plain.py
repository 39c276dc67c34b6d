"""Turn the bytes of a text file into text. Unless someone names the encoding, chardet does."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import chardet
import webencodings
from bs4.dammit import EncodingDetector
from chardet import EncodingEra

from app.errors import InvalidInputError

# Those that programs still save in. Among all that chardet knows, "£40" would be Mac or DOS text.
_IN_USE = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO
_detect = partial(chardet.detect, encoding_era=_IN_USE, prefer_superset=True)
_SURE = 0.8  # as chardet is of sound Unicode, and of a declaration that fits


class Decoded(NamedTuple):
    text: str
    """With every kind of line ending as a newline."""
    encoding: str


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    if encoding and not is_encoding(encoding):
        raise InvalidInputError("The encoding is not a known one. Give a name such as utf-8 or windows-1250.")
    encoding = encoding or _detect(content, max_bytes=len(content) + 1)["encoding"]
    if not encoding:
        raise InvalidInputError("This is not a text file in a known encoding. Save it as UTF-8.")
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise InvalidInputError(
            f"The file is not text in the encoding {encoding}. Save it as UTF-8."
        ) from error
    return _decoded(text, encoding)


def decode_page(content: bytes, encoding: str | None = None) -> Decoded:
    """HTML. As in a browser, it may declare its encoding anywhere, and a stray byte costs only itself.

    A page that was saved again in another encoding still declares the old one, which is then not believed.
    """
    if encoding:
        return decode(content, encoding)
    found = _detect(content, max_bytes=len(content) + 1)
    label = EncodingDetector.find_declared_encoding(content, is_html=True, search_entire_document=True)
    if label and found["confidence"] < _SURE and (declared := webencodings.lookup(label)):
        text, used = webencodings.decode(content, declared)
        beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
        if label in text.lower() and 2 * text.count("\ufffd") < beyond_ascii:
            return _decoded(text, used.name)
    return decode(content, found["encoding"])


def _decoded(text: str, encoding: str) -> Decoded:
    return Decoded(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding)


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes()).text
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror}.") from error
    except InvalidInputError as error:
        raise InvalidInputError(f"{path}: {error}") from error


def is_encoding(name: str) -> bool:
    """Of text, by any of the names that Python has for it."""
    try:
        b"a".decode(name, "ignore")
    except (LookupError, ValueError):
        return False
    return True
