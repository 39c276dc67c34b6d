"""An EPUB's or an Office document's zip file, opened with suspicion, and never unpacked to disk."""

import posixpath
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError
from zipfile import BadZipFile, ZipFile, ZipInfo

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from app.errors import UnreadableBookError
from app.settings import MEGABYTE

_DAMAGED = "The {noun} is damaged: {cause}. Download or export it again, and upload that."
_LARGEST_PICTURE = 30 * MEGABYTE
_CHUNK_BYTES = 1 << 16
_UTF_8_NAME = 1 << 11


class DamagedError(UnreadableBookError):
    """Unlike a limit that is passed, it may concern only one member."""


class Archive:
    def __init__(self, file: Path | BytesIO, budget_bytes: int, noun: str = "EPUB") -> None:
        """`budget_bytes` is the most that may be read from it in all."""
        self._noun = noun
        try:
            self._zip = ZipFile(file)
        except (BadZipFile, NotImplementedError, ValueError) as error:
            raise self.damaged("it is truncated, or is not a zip file") from error
        self._budget_bytes = self._left_bytes = budget_bytes
        self._members = {_key(name): member for member in self._zip.infolist() for name in _names(member)}
        self.names = self._zip.namelist()

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._members

    def require_room(self, names: list[str]) -> None:
        """Refuse by the declared sizes, beyond which nothing is ever read."""
        if sum(self._members[_key(name)].file_size for name in names if name in self) > self._left_bytes:
            raise UnreadableBookError(
                f"The {self._noun}'s text unpacks to more than the limit of "
                f"{self._budget_bytes / MEGABYTE:.0f} MB. Split it, or raise BOOKWARM_MAX_PAGES."
            )

    def read(self, name: str) -> bytes:
        return b"".join(self.chunks(name))

    def chunks(self, name: str) -> Iterator[bytes]:
        self.require_room([name])
        self._left_bytes -= self._member(name).file_size
        return self._unpacked(name)

    def read_picture(self, name: str) -> bytes:
        """It is not kept, and so is not counted against the budget."""
        if self._member(name).file_size > _LARGEST_PICTURE:
            raise self.damaged(f"{name} is too large")
        return b"".join(self._unpacked(name))

    def xml(self, name: str) -> Element:
        try:
            root: Element = fromstring(self.read(name).lstrip())
        except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
            raise self.damaged(f"{name} is not plain, well-formed XML") from error
        return root

    @contextmanager
    def inner(self, content: bytes) -> Iterator["Archive"]:
        """A zip file that was read from this one, and that draws on its budget."""
        with closing(Archive(BytesIO(content), self._budget_bytes, self._noun)) as inner:
            inner._left_bytes = self._left_bytes
            try:
                yield inner
            finally:
                self._left_bytes = inner._left_bytes

    def damaged(self, cause: str) -> DamagedError:
        return DamagedError(_DAMAGED.format(noun=self._noun, cause=cause))

    def close(self) -> None:
        self._zip.close()

    def _member(self, name: str) -> ZipInfo:
        if name not in self:
            raise self.damaged(f"{name} is missing")
        return self._members[_key(name)]

    def _unpacked(self, name: str) -> Iterator[bytes]:
        try:
            with self._zip.open(self._member(name)) as file:
                while chunk := file.read(_CHUNK_BYTES):
                    yield chunk
        except (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError) as error:
            raise self.damaged(f"{name} cannot be unpacked") from error


def damaged(cause: str) -> UnreadableBookError:
    return UnreadableBookError(_DAMAGED.format(noun="EPUB", cause=cause))


def resolve(base: str, href: str) -> tuple[str, str]:
    """The member and the anchor that a link in the member `base` names."""
    path, _, anchor = href.partition("#")
    name = posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(path))) if path else base
    return name, unquote(anchor)


def _names(member: ZipInfo) -> list[str]:
    """Many tools write a name as UTF-8 and do not say so. It is then read as DOS text."""
    if member.flag_bits & _UTF_8_NAME:
        return [member.filename]
    return [member.filename, member.filename.encode("cp437", "replace").decode("utf-8", "replace")]


def _key(name: str) -> str:
    """A Mac writes accents apart from their letters, and Windows its own slashes."""
    return unicodedata.normalize("NFC", name).replace("\\", "/").casefold()
