"""What stands in a Word file's text and is not written in its XML: pictures, charts and other files."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from html import escape

from app.library import notation
from app.library.flowing.charts import read_chart
from app.library.flowing.drawingml import line_of
from app.library.flowing.illustrations import Illustration, Illustrations
from app.library.flowing.manuscript import Piece, unread
from app.library.flowing.package import RELATIONSHIPS, Element, Part
from app.library.flowing.smartart import read_smartart
from app.library.flowing.word.elements import ALTERNATIVES, chosen

_VECTOR_PICTURES = (".emf", ".wmf", ".emz", ".wmz", ".svg", ".eps", ".pdf", ".pct", ".pict")
_EQUATION_EDITORS = ("equation", "mathtype", "dsequations", "libreoffice.math", "opendocument.math")


@dataclass(frozen=True)
class Inline:
    """HTML that has its place within a line."""

    markup: str


class Insets:
    def __init__(self, illustrations: Illustrations) -> None:
        self.pieces: dict[str, list[Piece]] = {}
        """By the id of the element that keeps their place."""
        self._pictures: list[Part] = []
        self._illustration = cache(lambda part: illustrations.of(part.content))

    def illustrate(self, address: str) -> Illustration | None:
        """Pictures are opened last, so that a file that is refused never pays for them."""
        return self._illustration(self._pictures[int(address)])

    def place_for(self, pieces: list[Piece]) -> str:
        self.pieces[name := str(len(self.pieces))] = pieces
        return f'<div id="{name}"></div>'

    def drawn(
        self,
        drawing: Element,
        part: Part,
        read_box: Callable[[Element], str],
        floats: bool = False,
        alt: str = "",
    ) -> Iterator[Inline | str]:
        """All that a drawing shows, in DrawingML or in VML. What is not `Inline` is a block of HTML."""
        style = drawing.get("style", "").replace(" ", "")
        labels = [*drawing.iterchildren("{*}docPr", "{*}cNvPr"), *drawing.iterfind("{*}nvPicPr/{*}cNvPr")]
        if "visibility:hidden" in style or any(label.get("hidden") in ("1", "true") for label in labels):
            return
        if (embedded := drawing.find("{*}OLEObject")) is not None and _is_unread(embedded):
            is_equation = embedded.get("ProgID", "").lower().startswith(_EQUATION_EDITORS)
            yield Inline(unread_mark("an equation" if is_equation else "an embedded object"))
            return
        name = drawing.tag.rpartition("}")[2]
        floats = floats or name == "anchor" or "position:absolute" in style
        alt = alt or drawing.get("alt") or next((label.get("descr", "") for label in labels), "")
        match name:
            case "txbxContent":
                yield read_box(drawing)
            case "blip" | "imagedata" if links := _links(drawing, "embed", "id", "link", "href"):
                markup = self._picture(part.related(links[0]), alt)
                yield f"<p>{markup}</p>" if floats else Inline(markup)
            case "chart":
                yield self._read(read_chart, part.related(drawing.get(f"{RELATIONSHIPS}id")), "a chart")
            case "relIds":
                yield self._read(read_smartart, part.related(drawing.get(f"{RELATIONSHIPS}dm")), "a diagram")
            case "contentPart" | "ink":
                yield f"<p>{unread_mark('handwriting')}</p>"
            case "textpath":
                yield f"<p>{escape(drawing.get('string', ''))}</p>"
            case "txBody":
                yield self.place_for([line] if (line := line_of(drawing)).text else [])
            case _:
                for child in chosen(drawing) if drawing.tag == ALTERNATIVES else drawing:
                    if len(child) or child.attrib:
                        yield from self.drawn(child, part, read_box, floats, alt)

    def _picture(self, part: Part | None, alt: str) -> str:
        if part is None or part.name.lower().endswith(_VECTOR_PICTURES):
            described = escape(notation.picture(alt)) if alt.strip() else ""
            return f"{described} {unread_mark('a drawing' if part else 'a picture')}".lstrip()
        self._pictures.append(part)
        return f'<img src="{len(self._pictures) - 1}" alt="{escape(alt)}">'

    def _read(self, read: Callable[[Element], list[Piece]], part: Part | None, what: str) -> str:
        root = part.xml() if part else None
        try:
            return self.place_for([unread(what)] if root is None else read(root))
        except (ValueError, LookupError, ArithmeticError):
            return self.place_for([unread(what)])


def unread_mark(what: str) -> str:
    return f'<span data-unread="{what}"></span>'


def _is_unread(embedded: Element) -> bool:
    """A picture that was pasted as an object is no more than its preview."""
    return not embedded.get("ProgID", "").startswith(("PBrush", "Paint.", "Static"))


def _links(element: Element, *names: str) -> list[str]:
    return [link for name in names if (link := element.get(RELATIONSHIPS + name))]
