"""What stands in a Word file's text and is not written in its XML: pictures, charts and other files."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from html import escape

from app.library.flowing.drawingml import is_on, line_of, name_of
from app.library.flowing.graphics import GRAPHICS, object_noun, read_graphic
from app.library.flowing.illustrations import Illustration, Illustrations
from app.library.flowing.manuscript import Piece, unread
from app.library.flowing.package import RELATIONSHIPS, Element, Part
from app.library.flowing.word.backdrops import holds_backdrop
from app.library.flowing.word.elements import ALTERNATIVES, W, chosen

_KNOWN_GRAPHIC = re.compile(r"^$|/(?:picture|chart|chartex|diagram|lockedCanvas|wordprocessing\w+)$")
_OBJECTS = {"OLEObject", "objectEmbed", "objectLink"}
_LEAVES = {"txbxContent", "txBody", "textpath", "blip", "imagedata", "contentPart", "ink"}
_LEAVES |= {*_OBJECTS, *GRAPHICS}


@dataclass(frozen=True)
class Inline:
    """HTML that has its place within a line."""

    markup: str


class Insets:
    def __init__(self, illustrations: Illustrations) -> None:
        self.pieces: dict[str, list[Piece]] = {}
        """By the id of the element that keeps their place."""
        self.has_backdrop = False
        """Whether any drawing so far lies behind the text."""
        self._pictures: list[tuple[Part | None, bool]] = []
        """Each with whether it is the preview of an object, which leaves a mark of its own."""
        self._illustrations, self._taken = illustrations, cache(self._take)

    def illustrate(self, address: str) -> Illustration | None:
        """Pictures are decoded last, so that a file that is refused never pays for them."""
        return self._taken(*self._pictures[int(address)])

    def _take(self, part: Part | None, is_preview: bool) -> Illustration | None:
        take = self._illustrations.of if is_preview else self._illustrations.required
        return take(part.content if part else bytes)

    def place_for(self, pieces: list[Piece]) -> str:
        self.pieces[name := str(len(self.pieces))] = pieces
        return f'<div id="{name}"></div>'

    def drawn(
        self, drawing: Element, part: Part, read_box: Callable[[Element], str]
    ) -> Iterator[Inline | str]:
        """All that a drawing shows, in DrawingML or in VML. What is not `Inline` is a block of HTML."""
        self.has_backdrop = self.has_backdrop or holds_backdrop(drawing)
        has_object = any(name_of(child) in _OBJECTS for child in drawing)
        for element, floats, alt in _seen(drawing):
            match name_of(element):
                case "txbxContent":
                    yield read_box(element)
                case "blip" | "imagedata" if links := _links(element):
                    markup = f'<img src="{len(self._pictures)}" alt="{escape(alt)}">'
                    self._pictures.append((part.related(links[0]), has_object))
                    yield f"<p>{markup}</p>" if floats else Inline(markup)
                case name if name in _OBJECTS:
                    program = element.get("ProgID") or element.get(f"{W}progId", "")
                    yield Inline(unread_mark(object_noun(program)))
                case name if name in GRAPHICS:
                    yield self.place_for(read_graphic(element, part))
                case "contentPart" | "ink":
                    yield f"<p>{unread_mark('a pen drawing')}</p>"
                case "textpath":
                    yield f"<p>{escape(element.get('string', ''))}</p>"
                case "txBody":
                    yield self.place_for(_caption(element))
                case "graphicData":
                    yield f"<p>{unread_mark('a drawing')}</p>"


def unread_mark(what: str) -> str:
    return f'<span data-unread="{what}"></span>'


def _seen(element: Element, floats: bool = False, alt: str = "") -> Iterator[tuple[Element, bool, str]]:
    """Each part that is not hidden, with whether it floats beside the text, and its description."""
    style, name = element.get("style", "").replace(" ", ""), name_of(element)
    if name in _LEAVES or (name == "graphicData" and not _KNOWN_GRAPHIC.search(element.get("uri", ""))):
        yield element, floats, alt
        return
    labels = [*element.iterchildren("{*}docPr", "{*}cNvPr"), *element.iterfind("{*}nvPicPr/{*}cNvPr")]
    if "visibility:hidden" in style or any(is_on(label.get("hidden")) for label in labels):
        return
    floats = floats or name == "anchor" or "position:absolute" in style
    alt = alt or element.get("alt") or next((label.get("descr", "") for label in labels), "")
    for child in chosen(element) if element.tag == ALTERNATIVES else element:
        if len(child) or name_of(child) in _LEAVES:
            yield from _seen(child, floats, alt)


def _links(picture: Element) -> list[str]:
    return [link for name in ("embed", "id", "link", "href") if (link := picture.get(RELATIONSHIPS + name))]


def _caption(body: Element) -> list[Piece]:
    """Of a shape that was pasted from PowerPoint."""
    try:
        return [line] if (line := line_of(body)).text else []
    except ValueError:
        return [unread("a shape")]
