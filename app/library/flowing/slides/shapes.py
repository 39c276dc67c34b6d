"""What each shape of a slide says, and where it stands."""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape

from app.library.flowing.drawingml import is_on, name_of
from app.library.flowing.graphics import GRAPHICS, object_noun, read_graphic
from app.library.flowing.illustrations import Illustration, Illustrations
from app.library.flowing.manuscript import Piece, unread
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.flowing.package import RELATIONSHIPS, Element, Part
from app.library.flowing.slides.layouts import MARGINS, Layout, Lineage
from app.library.flowing.slides.reading_order import Block, Box, in_reading_order, joined
from app.library.flowing.slides.text import emphasis, table_markup, text_markup

Transform = Callable[[complex], complex]
"""From a point within a group to the same on the slide, in EMU."""

INK = unread("a pen drawing")
NOWHERE = Box(0, 1e9, 0, 1e9)
"""Of a shape whose place is not known. It is read last."""

_SHAPES = ("sp", "pic", "graphicFrame", "grpSp", "contentPart")
_PLAYED = {"videoFile": "a video", "quickTimeFile": "a video"}
_PLAYED |= {"audioFile": "a sound recording", "wavAudioFile": "a sound recording"}
_UNITS_IN_A_DEGREE = 60_000


@dataclass(frozen=True)
class Shape:
    element: Element
    role: str | None
    """The type of placeholder that it is, if it is one."""
    block: Block


@dataclass(frozen=True)
class Shapes:
    """Reads those of one slide, or of its notes."""

    part: Part
    layout: Layout
    illustrations: Illustrations

    def within(self, group: Element, place: Transform = complex) -> Iterator[Shape]:
        """Those that say anything, in the file's order. One that cannot be read leaves a mark."""
        for element in group:
            if name_of(element) not in _SHAPES or _is_hidden(element):
                continue
            if (lineage := self.layout.lineage(element)).role in MARGINS:
                continue
            try:
                block = self._block(element, lineage, place)
            except (ValueError, ArithmeticError):  # Something else stands where a number should.
                what = "a shape" if element.find(".//{*}tbl") is None else "a table"
                block = Block([unread(what)], NOWHERE)
            if block.pieces:
                yield Shape(element, lineage.role, block)

    def background(self, slide: Element) -> list[Piece]:
        return [piece for fill in slide.iterfind("{*}cSld/{*}bg") for piece in self._picture(fill)]

    def _block(self, shape: Element, lineage: Lineage, place: Transform) -> Block:
        frame = _frame(lineage)
        box = _box(frame, place)
        if name_of(shape) == "grpSp":
            members = in_reading_order([each.block for each in self.within(shape, _inside(frame, place))])
            if members and not _pair(frame, "ext"):
                box = Box.around(member.box for member in members)
            return Block(joined(members), box, members[0].emphasis if members else None)
        body = shape.find("{*}txBody")
        if body is not None and _has_words(body):
            return Block(self._read(text_markup(body, lineage.lists)), box, emphasis(body, lineage.lists))
        return Block(self._figure(shape), box)

    def _figure(self, shape: Element) -> list[Piece]:
        match name_of(shape):
            case "graphicFrame":
                return self._framed(shape)
            case "contentPart":
                return [INK]
        played = [_PLAYED[name] for name in map(name_of, shape.iterfind("*/{*}nvPr/*")) if name in _PLAYED]
        return [*map(unread, played)] or self._picture(shape)

    def _framed(self, frame: Element) -> list[Piece]:
        for inside in frame.iterfind("{*}graphic/{*}graphicData/*"):
            if name_of(inside) == "tbl":
                return self._read(table_markup(inside))
            if name_of(inside) in GRAPHICS:
                return read_graphic(inside, self.part)
        program = "".join(each.get("progId", "") for each in frame.iterfind(".//{*}oleObj"))
        return [unread(object_noun(program)), *self._picture(frame)]

    def _picture(self, shape: Element) -> list[Piece]:
        """A shape that is only filled with one, or stands for something else, counts if it can be kept."""
        fill = shape.find(".//{*}blipFill/{*}blip")
        if shape.find("*/{*}cNvPr//{*}decorative[@val='1']") is not None:
            return []
        part = None if fill is None else self.part.related(fill.get(f"{RELATIONSHIPS}embed"))
        found = self.illustrations.of(part.content) if part else None
        if found is None and name_of(shape) != "pic":
            return []
        description = "".join(each.get("descr", "") for each in shape.iterfind("*/{*}cNvPr"))
        return self._read(f'<p><img alt="{escape(description)}"></p>', found)

    def _read(self, markup: str, picture: Illustration | None = None) -> list[Piece]:
        return read_page(parse(markup), Surroundings(illustrate=lambda _: picture))


def _is_hidden(shape: Element) -> bool:
    return any(is_on(properties.get("hidden")) for properties in shape.iterfind("*/{*}cNvPr"))


def _has_words(body: Element) -> bool:
    """Other than the slide's number or the date, which LibreOffice and Google put in plain boxes."""
    return any(
        (text.text or "").strip()
        for text in body.iter("{*}t")
        if not next(text.iterancestors()).get("type", "").startswith(("slidenum", "datetime"))
    )


def _frame(lineage: Lineage) -> Element | None:
    paths = ("{*}spPr/{*}xfrm", "{*}grpSpPr/{*}xfrm", "{*}xfrm")
    return next((frame for shape in lineage.shapes for path in paths for frame in shape.iterfind(path)), None)


def _pair(frame: Element | None, name: str) -> complex:
    """A point or a size, with y as its imaginary part."""
    pair = None if frame is None else frame.find(f"{{*}}{name}")
    return 0j if pair is None else complex(*(int(pair.get(x) or pair.get(f"c{x}", "0")) for x in "xy"))


def _placed(frame: Element | None, place: Transform) -> Transform:
    """From fractions of a frame's width and height, through its flips and its rotation."""
    corner, size = _pair(frame, "off"), _pair(frame, "ext")
    settings = {} if frame is None else dict(frame.items())
    across, down = (-1 if is_on(settings.get(flip)) else 1 for flip in ("flipH", "flipV"))
    turn = cmath.rect(1, math.radians(int(settings.get("rot", 0)) / _UNITS_IN_A_DEGREE))

    def placed(point: complex) -> complex:
        from_centre = complex((point.real - 0.5) * size.real * across, (point.imag - 0.5) * size.imag * down)
        return place(corner + size / 2 + from_centre * turn)

    return placed


def _inside(frame: Element | None, place: Transform) -> Transform:
    """A group's members have coordinates of their own, which it stretches to its frame."""
    origin, size, placed = _pair(frame, "chOff"), _pair(frame, "chExt"), _placed(frame, place)
    if not (size.real and size.imag):
        return place
    return lambda at: placed(complex((at - origin).real / size.real, (at - origin).imag / size.imag))


def _box(frame: Element | None, place: Transform) -> Box:
    if frame is None:
        return NOWHERE
    corners = map(_placed(frame, place), (0, 1, 1j, 1 + 1j))
    return Box.around(Box(at.real, at.imag, at.real, at.imag) for at in corners)
