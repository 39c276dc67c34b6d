import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from bs4 import UnicodeDammit
from PIL import Image

from app.clean_text import one_line
from app.errors import UnreadableBookError
from app.library.flowing import cfi
from app.library.flowing.archive import Archive, damaged, resolve
from app.library.flowing.illustrations import Illustration, Illustrations
from app.library.flowing.manuscript import Manuscript, PageStart, Piece, SectionStart
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.flowing.navigation import Target, from_nav, from_ncx
from app.library.reading.cover import save_cover
from app.library.reading.document import ReadRequest

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_NCX = "application/x-dtbncx+xml"
BYTES_FOR_EACH_PAGE = 20_000
"""A page's text with the most markup that a publisher's tools put round it."""


@dataclass(frozen=True)
class _Item:
    member: str
    media_type: str
    properties: list[str]


def read_epub(request: ReadRequest, illustrations: Illustrations) -> Manuscript:
    with closing(Archive(request.path, request.max_pages * BYTES_FOR_EACH_PAGE)) as archive:
        root_file = archive.xml(_CONTAINER).find(".//{*}rootfile")
        if root_file is None:
            raise damaged("it names no package")
        name = root_file.get("full-path", "")
        package = archive.xml(name)
        items = {
            item.get("id"): _Item(
                resolve(name, item.get("href", ""))[0],
                item.get("media-type", ""),
                item.get("properties", "").split(),
            )
            for item in package.iterfind(".//{*}manifest/{*}item")
        }
        spine = [items.get(entry.get("idref")) for entry in package.iterfind(".//{*}spine/{*}itemref")]
        members = list(dict.fromkeys(item.member for item in spine if item and "ml" in item.media_type))
        archive.require_room(members)
        _refuse_drm(archive, members)

        warnings = []
        try:
            targets = _targets(archive, list(items.values()))
        except UnreadableBookError:
            targets = []
            warnings.append("The file's table of contents could not be read, so its headings were used.")
        if missing := [member for member in members if member not in archive]:
            warnings.append(
                f"The file lacks {', '.join(missing[:5])}. Upload a fresh copy to include all of it."
            )
        targets = [_in_its_member(target, spine) for target in targets]
        held = [member for member in members if member in archive]
        pieces = _Chapters(archive, held, targets, illustrations).read()

        named = package.find(".//{*}meta[@name='cover']")
        covers = [item for item in items.values() if "cover-image" in item.properties]
        if cover := next(iter(covers), None if named is None else items.get(named.get("content"))):
            _keep_cover(archive, cover.member, request.workspace)
    return Manuscript(pieces, one_line(package.findtext(".//{*}title", "")) or None, warnings)


def _refuse_drm(archive: Archive, members: Sequence[str]) -> None:
    """Fonts are often listed as encrypted in a book that anyone may read."""
    if _ENCRYPTION in archive:
        references = archive.xml(_ENCRYPTION).iterfind(".//{*}CipherReference")
        if {resolve("", reference.get("URI", ""))[0] for reference in references}.intersection(members):
            raise UnreadableBookError("The EPUB is locked by DRM. Upload an unprotected copy.")


def _targets(archive: Archive, items: Sequence[_Item]) -> list[Target]:
    navs = [target for item in items if "nav" in item.properties for target in from_nav(archive, item.member)]
    return navs or [
        target for item in items if item.media_type == _NCX for target in from_ncx(archive, item.member)
    ]


def _in_its_member(target: Target, spine: Sequence[_Item | None]) -> Target:
    """A canonical fragment identifier starts from the package, and names its member by place in the spine."""
    place = cfi.spine_place(target.anchor)
    item = spine[place] if place is not None and 0 <= place < len(spine) else None
    return target._replace(member=item.member) if item else target


class _Chapters:
    """The table of contents gives the sections if it has several, and else the headings do."""

    def __init__(
        self,
        archive: Archive,
        members: Sequence[str],
        targets: Sequence[Target],
        illustrations: Illustrations,
    ) -> None:
        self._archive, self._members, self._illustrations = archive, members, illustrations
        self._listed = sum(isinstance(t.mark, SectionStart) and t.member in members for t in targets) > 1
        self._paged = any(isinstance(target.mark, PageStart) for target in targets)
        self._marks: defaultdict[str, defaultdict[str, list[Piece]]] = defaultdict(lambda: defaultdict(list))
        for member, anchor, mark in sorted(
            targets, key=lambda target: not isinstance(target.mark, PageStart)
        ):
            if self._listed or isinstance(mark, PageStart):
                self._marks[member][anchor].append(mark)
        self._sheet = cache(
            lambda name: archive.read(name).decode(errors="replace") if name in archive else ""
        )

    def read(self) -> list[Piece]:
        pieces: list[Piece] = []
        for member in self._members:
            content, marks = self._archive.read(member), self._marks[member]
            soup = parse(UnicodeDammit(content, user_encodings=["utf-8"], is_html=True).unicode_markup or "")
            cfi.plant(soup, marks)
            links = soup.select("link[rel=stylesheet i][href]")
            sheets = [self._sheet(resolve(member, str(link["href"]))[0]) for link in links]
            around = Surroundings(
                partial(self._picture, member), marks, not self._listed, not self._paged, sheets
            )
            pieces += marks.pop("", []) + read_page(soup, around)
        return pieces

    def _picture(self, member: str, address: str) -> Illustration | None:
        read = partial(self._archive.read_picture, resolve(member, address)[0])
        return self._illustrations.embedded(address) or self._illustrations.of(read)


def _keep_cover(archive: Archive, member: str, workspace: Path) -> None:
    """A book is no less readable for a cover that is not."""
    with suppress(UnreadableBookError, OSError, ValueError, Image.DecompressionBombError):
        save_cover(
            Image.open(io.BytesIO(archive.read_picture(member)), formats=["JPEG", "PNG", "GIF", "WEBP"]),
            workspace,
        )
