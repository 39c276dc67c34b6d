"""What a slide's shapes inherit from its layout, its master and the presentation."""

from collections.abc import Iterator
from dataclasses import dataclass

from app.library.flowing.package import Element, Part

TITLES = ("title", "ctrTitle")
MARGINS = ("dt", "ftr", "hdr", "sldNum", "sldImg")


@dataclass(frozen=True)
class Lineage:
    shapes: list[Element]
    """A shape, and then the placeholders that it fills on the layout and on the master."""
    role: str | None
    """The type of placeholder that it is, if it is one."""
    lists: list[Element]
    """The styles of its text at each level, the nearest first."""


@dataclass(frozen=True)
class Layout:
    own: Element | None = None
    master: Element | None = None
    presentation: Element | None = None

    @property
    def kind(self) -> str | None:
        return None if self.own is None else self.own.get("type")

    def lineage(self, shape: Element) -> Lineage:
        shapes, role = [shape], None
        if (placeholder := _placeholder(shape)) is not None:
            shapes += self._filled(placeholder)
            roles = (each.get("type") for each in map(_placeholder, shapes) if each is not None)
            role = next(filter(None, roles), "body")
            shapes += [each for each, its in _places(self.master) if _family(its) == _family(role)][:1]
        lists = [styles for each in shapes for styles in each.iterfind("{*}txBody/{*}lstStyle")]
        if role and self.master is not None:
            lists += self.master.iterfind(f"{{*}}txStyles/{{*}}{_family(role)}Style")
        if self.presentation is not None:
            lists += self.presentation.iterfind("{*}defaultTextStyle")
        return Lineage(shapes, role, lists)

    def _filled(self, placeholder: Element) -> list[Element]:
        """The one with its index, of its own family. LibreOffice writes no indexes."""
        kind = placeholder.get("type", "body")
        family = [shape for shape, its in _places(self.own) if _family(its) == _family(kind)]
        same = [shape for shape in family if _index(shape) == placeholder.get("idx", "0")]
        return (same or [shape for shape, its in _places(self.own) if its == kind] or family)[:1]


class Layouts:
    """Each is parsed once, however many slides use it."""

    def __init__(self, presentation: Element) -> None:
        self._presentation = presentation
        self._roots: dict[str, Element | None] = {}
        self._layouts: dict[str, Layout] = {}

    def of(self, slide: Part) -> Layout:
        if (part := slide.related_as("slideLayout")) is None:
            return Layout(presentation=self._presentation)
        if part.name not in self._layouts:
            master = part.related_as("slideMaster")
            if master and master.name not in self._roots:
                self._roots[master.name] = master.xml()
            master_root = self._roots[master.name] if master else None
            self._layouts[part.name] = Layout(part.xml(), master_root, self._presentation)
        return self._layouts[part.name]


def _placeholder(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def _index(shape: Element) -> str | None:
    return None if (placeholder := _placeholder(shape)) is None else placeholder.get("idx", "0")


def _places(root: Element | None) -> Iterator[tuple[Element, str]]:
    """Its placeholders, with their types."""
    for shape in () if root is None else root.iterfind("{*}cSld/{*}spTree//{*}sp"):
        if (placeholder := _placeholder(shape)) is not None:
            yield shape, placeholder.get("type", "body")


def _family(role: str) -> str:
    """A master has one placeholder of each."""
    return "title" if role in TITLES else role if role in MARGINS else "body"
