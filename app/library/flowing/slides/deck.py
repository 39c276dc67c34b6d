"""Read a PowerPoint file: a page for each slide that is shown, with its speaker's notes."""

from collections.abc import Iterator
from dataclasses import dataclass

from app.clean_text import one_line
from app.library.flowing.archive import Archive
from app.library.flowing.drawingml import name_of, resolve_alternatives
from app.library.flowing.illustrations import Illustrations, with_captions_marked
from app.library.flowing.manuscript import Manuscript, PageStart, Paragraph, Piece, SectionStart, unread
from app.library.flowing.package import RELATIONSHIPS, Element, main_part, title_of
from app.library.flowing.paging import too_long
from app.library.flowing.slides.layouts import TITLES, Layout, Layouts
from app.library.flowing.slides.reading_order import in_reading_order, joined
from app.library.flowing.slides.shapes import INK, NOWHERE, Shape, Shapes
from app.library.marks import Mark
from app.library.reading.outline import LONGEST_TITLE

_SMALLEST_TITLE_POINTS = 24
_LONGEST_SUBTITLE = 200  # characters


@dataclass(frozen=True)
class _Slide:
    pieces: list[Piece]
    title: str | None = None
    names_deck: bool = False
    """Whether it would, if it came first."""
    divides: bool = False
    """Whether it only announces the slides that follow."""


def read_slides(archive: Archive, illustrations: Illustrations, max_pages: int) -> Manuscript:
    deck = main_part(archive)
    if (root := deck.xml()) is None or name_of(root) != "presentation":
        raise archive.damaged("its list of slides cannot be read")
    layouts, slides = Layouts(root), dict[int, _Slide]()
    for number, link in enumerate(root.iterfind("{*}sldIdLst/{*}sldId"), int(root.get("firstSlideNum", 1))):
        part = deck.related(link.get(f"{RELATIONSHIPS}id"))
        if part is None or (slide := part.xml()) is None:
            slides[number] = _Slide([unread("a slide")])
        elif slide.get("show") not in ("0", "false"):
            for field in slide.iterfind(".//{*}fld[@type='slidenum']/{*}t"):
                field.text = str(number)
            slides[number] = _slide(slide, root, Shapes(part, layouts.of(part), illustrations))
        if len(slides) > max_pages:
            raise too_long(max_pages)
    return _manuscript(slides, title_of(archive))


def _manuscript(slides: dict[int, _Slide], title: str | None) -> Manuscript:
    """A slide that repeats the last one's title goes on with its section."""
    pieces: list[Piece] = []
    section = None
    for place, (number, slide) in enumerate(slides.items()):
        pieces.append(PageStart(str(number)))
        if place == 0 and slide.names_deck and len(slides) > 1:
            title = title or slide.title
        elif slide.title:
            previous, section = section, SectionStart(slide.title, 1 if slide.divides else 2)
            pieces += [section] * (section != previous)
        pieces += slide.pieces
    return Manuscript(pieces, title)


def _slide(root: Element, presentation: Element, reader: Shapes) -> _Slide:
    shapes = [shape for shape in _shapes(root, reader) if _is_in_view(shape, root, presentation)]
    heading = next((shape for shape in shapes if shape.role in TITLES and shape.block.emphasis), None)
    heading = heading or _untagged_title(shapes)
    blocks = [shape.block for shape in shapes if shape is not heading]
    body = joined(in_reading_order([block for block in blocks if block.pieces != [INK]]))
    title = one_line(heading.block.text).removeprefix("• ") if heading else ""
    pieces = [
        *[Paragraph(title, (Mark(kind="heading", start=0, end=len(title)),))] * bool(title),
        *(() if shapes else reader.background(root)),  # A slide that was saved as a picture may be only that.
        *with_captions_marked([piece for piece in body if piece != INK]),
        *[INK] * any(INK in block.pieces for block in blocks),  # Each stroke is a shape.
        *_notes(reader),
    ]
    roles = {placeholder.get("type") for placeholder in root.iter("{*}ph")}  # An empty one tells too.
    is_title_slide = "ctrTitle" in roles or reader.layout.kind == "title"
    is_brief = sum(len(block.text) for block in blocks) <= _LONGEST_SUBTITLE
    # LibreOffice keeps no kinds of layout, so there a divider is known by having nothing but its title.
    drawn = {each for each in root.iter("{*}sp", "{*}cxnSp") if each.find("*/{*}nvPr/{*}ph") is None}
    is_bare = heading is not None and not blocks and drawn <= {heading.element}
    return _Slide(
        pieces,
        title or None,
        names_deck=is_brief and (is_title_slide or "subTitle" in roles),
        divides=is_bare or (is_brief and (is_title_slide or reader.layout.kind == "secHead")),
    )


def _shapes(root: Element, reader: Shapes) -> list[Shape]:
    resolve_alternatives(root)
    return [shape for tree in root.iterfind("{*}cSld/{*}spTree") for shape in reader.within(tree)]


def _is_in_view(shape: Shape, slide: Element, presentation: Element) -> bool:
    """What lies beside a slide is a scrap, unless it flies in, or is a title put there for screen readers."""
    size, box = presentation.find("{*}sldSz"), shape.block.box
    if size is None or shape.role or box is NOWHERE:
        return True
    width, height = int(size.get("cx", 0)), int(size.get("cy", 0))
    if min(box.right, box.bottom) >= 0 and box.left < width and box.top < height:
        return True
    animated = {target.get("spid") for target in slide.iter("{*}spTgt")}
    return any(properties.get("id") in animated for properties in shape.element.iter("{*}cNvPr"))


def _untagged_title(shapes: list[Shape]) -> Shape | None:
    """On a blank layout it is a text box: the highest one, in large type that no other matches."""
    texts = [(shape, shape.block.emphasis[0]) for shape in shapes if shape.block.emphasis]
    if not texts:
        return None
    (first, points), *others = sorted(texts, key=lambda text: text[0].block.box.top)
    is_largest = points >= _SMALLEST_TITLE_POINTS and all(points > other for _, other in others)
    is_short = len(first.block.pieces) == 1 and len(first.block.text) <= LONGEST_TITLE
    return first if is_largest and is_short else None


def _notes(slide: Shapes) -> Iterator[Piece]:
    if (part := slide.part.related_as("notesSlide")) is None:
        return
    if (root := part.xml()) is None:
        yield unread("the speaker's notes")
    elif shapes := _shapes(root, Shapes(part, Layout(), slide.illustrations)):
        yield Paragraph("Speaker's notes:")
        yield from joined(shape.block for shape in shapes)
