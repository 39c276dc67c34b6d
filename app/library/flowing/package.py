"""The parts of an Office file, and the links between them. A missing or broken part is simply absent."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from lxml import etree

from app.clean_text import one_line
from app.library.flowing.archive import Archive, DamagedError, resolve

Element = etree._Element

RELATIONSHIPS = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_STRICT = re.compile(r"http://purl\.oclc\.org/ooxml/(\w+)/")
# Office fills these in by itself, in its user's language.
_PLACEHOLDER_TITLE = re.compile(
    r"word document|presentation|no slide title|powerpoint[ -]?\w+|\w+ (?:\w+ )?powerpoint"
    r"|(?:slide|folie|dia|diapositiv[aeo]|slajd|snímek|слайд|幻灯片|スライド|슬라이드) 1",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Part:
    archive: Archive
    name: str = ""
    """Without one it is the package itself, whose links lead to the main part."""

    def xml(self) -> Element | None:
        """With Strict Open XML's names as the usual ones. None if it is damaged."""
        try:
            return Stream(self).whole()
        except DamagedError:
            return None

    def content(self) -> bytes:
        """Of a picture. Raises `DamagedError` if it is damaged or too large."""
        return self.archive.read_picture(self.name)

    def related(self, link_id: str | None) -> "Part | None":
        """None if the link dangles, or leads out of the file."""
        return self._links[link_id][1] if link_id in self._links else None

    def related_as(self, kind: str) -> "Part | None":
        """The first whose link's type ends in `kind`, such as "styles" or "slideLayout"."""
        return next(self.all_related_as(kind), None)

    def all_related_as(self, kind: str) -> Iterator["Part"]:
        return (part for own, part in self._links.values() if own == kind)

    @cached_property
    def _links(self) -> dict[str, tuple[str, "Part"]]:
        folder, file = posixpath.split(self.name)
        listed = Part(self.archive, posixpath.join(folder, "_rels", f"{file}.rels")).xml()
        links = {}
        for link in () if listed is None else listed:
            target = link.get("Target", "").replace("\\", "/")
            # A name with a space in it is stored with the space or with its escape.
            for written in (target, target.replace("%", "%25")):
                name = resolve(self.name, written)[0].lstrip("/")
                if link.get("TargetMode") != "External" and name != self.name and name in self.archive:
                    kind = link.get("Type", "").rpartition("/")[2]
                    links[link.get("Id", "")] = (kind, Part(self.archive, name))
        return links


class Stream:
    """A part's XML, parsed only as far as it is asked for. Damage raises `DamagedError`."""

    def __init__(self, part: Part, shorten: Callable[[bytes], bytes] = bytes) -> None:
        """`shorten` may rewrite each chunk, which begins and ends anywhere, before it is parsed."""
        self._part, self._chunks, self._ended = part, map(shorten, part.archive.chunks(part.name)), False
        self._parser = etree.XMLPullParser(
            ["start"], resolve_entities=False, remove_comments=True, remove_pis=True
        )
        self._root: Element | None = None
        self._strict = False
        while self._root is None:
            self._feed()
        self.root: Element = self._root
        if self.root.getroottree().docinfo.internalDTD is not None:
            raise self._damaged()

    def whole(self) -> Element:
        while not self._ended:
            self._feed()
        return self.root

    def children(self, parent: Element, unfinished: Collection[str]) -> Iterator[Element]:
        """Each is emptied once the next is asked for, so that a long part is never all in memory.

        One whose tag is among `unfinished` comes before its own children do: ask for those in turn.
        """
        while not len(parent) and self._is_open(parent):
            self._feed()
        child = next(iter(parent), None)
        while child is not None:
            while child.tag not in unfinished and self._is_open(child):
                self._feed()
            yield child
            while self._is_open(child):
                self._feed()
            done, child = child, child.getnext()
            done.clear()
            if child is not None:
                parent.remove(done)

    def _is_open(self, element: Element) -> bool:
        """The parser has left an element once anything follows it."""
        if self._ended or element.getnext() is not None:
            return False
        return (parent := element.getparent()) is None or self._is_open(parent)

    def _feed(self) -> None:
        try:
            if chunk := next(self._chunks, None):
                self._parser.feed(chunk if self._root is not None else chunk.lstrip())
            else:
                self._ended = True
                self._parser.close()
        except etree.XMLSyntaxError as error:
            raise self._damaged() from error
        for _, element in self._parser.read_events():
            if self._root is None:
                self._root, self._strict = element, any(map(_STRICT.match, element.nsmap.values()))
            if self._strict:
                _rename(element)

    def _damaged(self) -> DamagedError:
        return self._part.archive.damaged(f"{self._part.name} is not plain, well-formed XML")


def main_part(archive: Archive) -> Part:
    """The document or the presentation."""
    if part := Part(archive).related_as("officeDocument"):
        return part
    raise archive.damaged("its main part is missing")


def title_of(archive: Archive) -> str | None:
    part = Part(archive).related_as("core-properties")
    properties = part.xml() if part else None
    title = "" if properties is None else one_line(properties.findtext("{*}title", ""))
    return title if title and not _PLACEHOLDER_TITLE.fullmatch(title) else None


def _rename(element: Element) -> None:
    element.tag = _transitional(str(element.tag))
    for name in element.attrib:
        if (usual := _transitional(name)) != name:
            element.set(usual, element.attrib.pop(name))
    if uri := element.get("uri"):
        element.set("uri", _transitional(uri))


@lru_cache(maxsize=1024)
def _transitional(name: str) -> str:
    return _STRICT.sub(r"http://schemas.openxmlformats.org/\1/2006/", name)
