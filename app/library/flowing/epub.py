"""Read an EPUB. A chapter or a picture that cannot be read costs only itself."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from bs4 import BeautifulSoup
from PIL import Image

from app.clean_text import one_line
from app.errors import InvalidInputError, UnreadableBookError
from app.library.flowing import cfi
from app.library.flowing.archive import Archive, DamagedError, damaged, resolve
from app.library.flowing.illustrations import Illustration, Illustrations, UnreadablePictureError
from app.library.flowing.manuscript import Manuscript, PageStart, Piece, SectionStart, unread
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.flowing.navigation import Target, from_nav, from_ncx
from app.library.flowing.styles import Styles
from app.library.flowing.typed import read_typed
from app.library.flowing.web_page import as_seen
from app.library.page_labels import page_label
from app.library.plain import decode, decode_page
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
    fallback: str | None
    """The id of the item that stands in for it."""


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
                item.get("fallback"),
            )
            for item in package.iterfind(".//{*}manifest/{*}item")
        }
        spine = [items.get(entry.get("idref")) for entry in package.iterfind(".//{*}spine/{*}itemref")]
        forms = {item.member: list(_with_fallbacks(item, items)) for item in items.values()}
        members = list(dict.fromkeys(item.member for item in spine if item))
        texts = [form.member for member in members for form in forms[member] if "ml" in form.media_type]
        archive.require_room(texts)
        _refuse_drm(archive, members + texts)

        warnings = []
        try:
            targets = _targets(archive, list(items.values()))
        except UnreadableBookError:
            targets = []
            warnings.append("The file's table of contents could not be read, so its headings were used.")
        targets = [_in_its_member(target, spine) for target in targets]
        pieces = _Chapters(archive, members, forms, targets, illustrations).read()

        named = package.find(".//{*}meta[@name='cover']")
        covers = [item for item in items.values() if "cover-image" in item.properties]
        if cover := next(iter(covers), None if named is None else items.get(named.get("content"))):
            _keep_cover(archive, cover.member, request.workspace)
    return Manuscript(pieces, one_line(package.findtext(".//{*}title", "")) or None, warnings)


def _with_fallbacks(item: _Item | None, items: Mapping[str | None, _Item]) -> Iterator[_Item]:
    met = set()
    while item and item.member not in met:
        yield item
        met.add(item.member)
        item = items.get(item.fallback) if item.fallback else None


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
        forms: Mapping[str, Sequence[_Item]],
        targets: Sequence[Target],
        illustrations: Illustrations,
    ) -> None:
        """`forms` are each member's own item, and then its fallbacks."""
        self._archive, self._members, self._forms = archive, members, forms
        self._illustrations = illustrations
        in_spine = {form.member: member for member in members for form in forms[member][1:]}
        in_spine |= {member: member for member in members}
        targets = [t._replace(member=in_spine[t.member]) for t in targets if t.member in in_spine]
        self._listed = sum(isinstance(target.mark, SectionStart) for target in targets) > 1
        self._paged = any(isinstance(target.mark, PageStart) for target in targets)
        self._marks: defaultdict[str, defaultdict[str, list[Piece]]] = defaultdict(lambda: defaultdict(list))
        for member, anchor, mark in sorted(
            targets, key=lambda target: not isinstance(target.mark, PageStart)
        ):
            if self._listed or isinstance(mark, PageStart):
                self._marks[member][anchor].append(mark)
        self._sheet = cache(self._read_sheet)

    def read(self) -> list[Piece]:
        pieces: list[Piece] = []
        lost = 0
        for member in self._members:
            marks = self._marks[member]
            pieces += marks.pop("", [])
            # Its text serves better than a picture of it, whichever comes first.
            for form in sorted(self._forms[member], key=lambda form: "html" not in form.media_type):
                with suppress(DamagedError, InvalidInputError):
                    pieces += self._chapter(form, marks)
                    break
            else:
                pieces += [*(mark for own in marks.values() for mark in own), unread("a part of the book")]
                lost += 1
        if lost and lost == len(self._members):
            raise damaged("none of its chapters can be read")
        return pieces

    def _chapter(self, item: _Item, marks: defaultdict[str, list[Piece]]) -> list[Piece]:
        member = item.member
        if item.media_type == "text/plain":
            return read_typed(decode(self._archive.read(member)).text.replace("\f", "\n\n")).pieces
        if "ml" in item.media_type or member.lower().endswith(("htm", "html")):
            content = self._archive.read(member)
            markup = decode_page(content).text if content else ""
        elif item.media_type.startswith("image/"):
            markup = '<img src="">'  # An empty address names the member itself.
        else:
            raise self._archive.damaged(f"{member} is not text")
        soup = parse(markup)
        cfi.plant(soup, marks)
        _hide_page_numbers(soup, marks)
        links = soup.select("link[rel=stylesheet i][href]")
        styles = Styles(soup, [self._sheet(resolve(member, str(link["href"]))[0]) for link in links])
        as_seen(soup, styles)
        around = Surroundings(partial(self._picture, member), marks, not self._listed, not self._paged)
        is_cut_short = markup.startswith("<?xml") and "<html" in markup and "</html" not in markup
        return read_page(soup, around, styles) + [unread("the end of a chapter")] * is_cut_short

    def _read_sheet(self, member: str) -> str:
        try:
            return self._archive.read(member).decode(errors="replace")
        except DamagedError:
            return ""

    def _picture(self, member: str, address: str) -> Illustration | None:
        if address.startswith(("data:", "http:", "https:")):
            return self._illustrations.embedded(address)
        named = resolve(member, address)[0]
        for form in [item.member for item in self._forms.get(named, ())] or [named]:
            with suppress(UnreadablePictureError):
                return self._illustrations.required(partial(self._archive.read_picture, form))
        raise UnreadablePictureError


def _hide_page_numbers(soup: BeautifulSoup, marks: Mapping[str, Sequence[Piece]]) -> None:
    """Where the list of pages leads, the page's number may be written into the text."""
    for tag in soup.find_all(["a", "span"], id=True):
        labels = [mark.label for mark in marks.get(str(tag["id"]), ()) if isinstance(mark, PageStart)]
        if labels and page_label(tag.get_text()) in labels:
            tag.clear()


def _keep_cover(archive: Archive, member: str, workspace: Path) -> None:
    """A book is no less readable for a cover that is not."""
    with suppress(UnreadableBookError, OSError, ValueError, Image.DecompressionBombError):
        save_cover(
            Image.open(io.BytesIO(archive.read_picture(member)), formats=["JPEG", "PNG", "GIF", "WEBP"]),
            workspace,
        )
