"""From HTML to paragraphs. Nothing in it is fetched or run."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement

from app.clean_text import one_line
from app.library import dingbats, notation, rows
from app.library.flowing import elements, list_markers, mathml
from app.library.flowing.elements import HEADINGS
from app.library.flowing.grids import LONGEST_CELL, Grid, grid_of
from app.library.flowing.illustrations import Illustrate, with_captions_marked, write_picture
from app.library.flowing.manuscript import PageStart, Paragraph, Piece, SectionStart, unread
from app.library.flowing.signposts import without_signpost
from app.library.flowing.styles import Styles, is_removed
from app.library.flowing.writing import Writing
from app.library.marks import MarkKind
from app.library.page_labels import page_label

_MARKED: dict[str, MarkKind] = {"b": "strong", "strong": "strong", "i": "emphasis", "em": "emphasis"}
_MARKED |= {"code": "code", "kbd": "code", "tt": "code", "pre": "listing"}
_MARKED |= {name: "heading" for name in HEADINGS}  # noqa: C420
_MARK = re.compile(r"[\[(]?(\d{1,3}|[a-z*†‡])[\])]?")
_METADATA = {"title", "meta", "link", "base", "style", "script", "noscript", "template", "xml"}


@dataclass(frozen=True)
class Surroundings:
    """What a page of HTML needs from the rest of its book."""

    illustrate: Illustrate
    anchors: Mapping[str, Sequence[Piece]] | None = None
    """Marks to put where the element with each id starts."""
    headings: bool = True
    """Whether they start sections."""
    page_breaks: bool = False
    """Whether those that it marks start pages."""


def parse(markup: str) -> BeautifulSoup:
    """As a browser would, XHTML too."""
    soup = BeautifulSoup(f"<!DOCTYPE html>{markup}", "lxml")
    # Where `<body>` is left out, lxml does not know that the newer elements begin it.
    if head := soup.html and soup.html.find("head", recursive=False):
        head.insert_after(*(tag for tag in head.find_all(True, recursive=False) if tag.name not in _METADATA))
    return soup


def read_page(soup: BeautifulSoup, surroundings: Surroundings, styles: Styles | None = None) -> list[Piece]:
    """The paragraphs and marks of a page of HTML. `styles` are its own, unless they are given."""
    return with_captions_marked(_Reader(styles or Styles(soup), surroundings).read([soup]))


class _Reader:
    def __init__(self, styles: Styles, surroundings: Surroundings) -> None:
        self._styles, self._surroundings = styles, surroundings
        self._writing = Writing()
        self._verbatim = False
        self._in_heading = False
        self._in_item = False
        self._set_aside: list[Tag] | None = None
        """Within a table's cell: the tables that are too long for it, and will follow the outer one."""

    def read(self, nodes: Iterable[PageElement]) -> list[Piece]:
        """Apart from whatever is being written around them."""
        outer, self._writing = self._writing, Writing()
        self._visit(nodes)
        self._writing.end_item()
        self._writing.end_paragraph()
        pieces, self._writing = self._writing.pieces, outer
        return pieces

    def _visit(self, nodes: Iterable[PageElement]) -> None:
        for node in nodes:
            if isinstance(node, Tag):
                self._element(node)
            elif elements.is_text(node):
                self._writing.add(node, verbatim=self._verbatim)

    def _element(self, tag: Tag) -> None:
        style = self._styles.of(tag)
        if is_block := elements.is_block(tag, style):
            self._writing.end_paragraph()
        self._place(tag)
        if elements.is_page_break(tag) and self._surroundings.page_breaks:
            label = tag.get("title") or tag.get("aria-label") or tag.get_text()
            self._put([PageStart(page_label(str(label)))])
        if elements.is_unseen(tag, style):
            self._place(*tag.find_all(True))
            return
        if box := elements.box_of(tag):
            self._writing.add_box(box, begins_item=is_block or self._in_item)
        with ExitStack() as marks:
            if kind := _MARKED.get(tag.name):
                marks.enter_context(self._writing.marking(kind))
            if script := elements.script_of(tag, style):
                self._script(tag, script)
            elif elements.is_struck(tag, style):
                self._struck(tag)
            elif dingbats.has_signs(font := elements.font_of(tag, style)):
                self._writing.add(dingbats.in_font(tag.get_text().replace("\xa0", " "), font))
            else:
                self._content(tag)
        if is_block:
            self._writing.end_paragraph()
        elif "min-width" in style:  # as a list's number has, where it is typed
            self._writing.add(" ")

    def _content(self, tag: Tag) -> None:
        match mathml.name_of(tag):
            case "br":
                self._writing.break_line()
            case "img" | "image":
                write_picture(tag, self._surroundings.illustrate, self._writing)
            case "math":
                with self._writing.marking("formula", mathml=mathml.tree(tag)):
                    self._writing.add(mathml.written(tag))
            case "span" | "div" if tag.has_attr("data-tex"):
                with self._writing.marking("formula", tex=tag["data-tex"]):
                    self._visit(tag.children)
            case "span" if tag.has_attr("data-unread"):
                self._writing.add_paragraph(unread(one_line(str(tag["data-unread"]))))
            case "iframe" | "video" | "audio" | "embed" | "object" | "canvas" if what := elements.embedded_in(
                tag
            ):
                self._writing.add_paragraph(unread(what))
            case "switch":
                self._visit(elements.branch_of(tag))
            case "input" | "select":
                self._writing.add(elements.filled_in(tag))
            case "ol" | "ul":
                self._list(tag)
            case "table" if grid := grid_of(tag, self._takes_room):
                self._table(tag, grid)
            case "pre":
                outer, self._verbatim = self._verbatim, True
                self._visit(tag.children)
                self._verbatim = outer
            case name if name in HEADINGS:
                self._heading(tag)
            case "figure" if tag.find("figcaption") and tag.find("img"):
                self._figure(tag)
            case _:
                self._visit(tag.children)

    def _takes_room(self, tag: Tag) -> bool:
        """A cell that is only invisible still has its column."""
        style = self._styles.of(tag)
        return not (is_removed(tag, style) if tag.name in ("td", "th") else elements.is_unseen(tag, style))

    def _place(self, *tags: Tag) -> None:
        if anchors := self._surroundings.anchors:
            for tag in tags:
                self._put(anchors.get(str(tag.get("id") or tag.get("name", "")), ()))

    def _put(self, marks: Sequence[Piece]) -> None:
        if any(isinstance(mark, PageStart) for mark in marks) and not self._in_heading:
            self._writing.end_paragraph()
        if marks and isinstance(marks[0], Paragraph) and rows.is_row(marks[0].text):
            self._writing.start_table()
        self._writing.pieces += marks

    def _in_one_line(self, nodes: Iterable[PageElement]) -> Paragraph:
        line = Writing()
        for piece in self.read(nodes):
            if isinstance(piece, Paragraph):
                line.add(" ")
                line.add_paragraph(replace(piece, text=piece.text.replace("\n", " ")))
            else:
                self._writing.pieces.append(piece)
        line.end_paragraph()
        return next((piece for piece in line.pieces if isinstance(piece, Paragraph)), Paragraph(""))

    def _heading(self, tag: Tag) -> None:
        self._in_heading = True
        pieces = self.read(tag.children)
        self._in_heading = False
        lines = [without_signpost(piece) for piece in pieces if isinstance(piece, Paragraph)]
        self._writing.pieces += [piece for piece in pieces if not isinstance(piece, Paragraph)]
        if lines and self._surroundings.headings and self._set_aside is None:
            title = one_line(" ".join(line.text for line in lines))
            self._writing.pieces.append(SectionStart(title, HEADINGS[tag.name]))
        for line in lines:
            self._writing.break_line()
            self._writing.add_paragraph(line)

    def _script(self, tag: Tag, kind: str) -> None:
        if kind == "note":
            words = one_line(tag.get_text())
            self._place(*tag.find_all(True))
            self._writing.add(notation.note_mark(words) if _MARK.fullmatch(words) else words)
            return
        words, before = self._in_one_line(tag.children).text, self._writing.tail
        script = notation.raised(words) if kind == "super" else notation.lowered(words)
        after = tag.next_sibling.get_text()[:20] if tag.next_sibling else ""
        if number := notation.RAISED_NUMBER.match(before + script + after, len(before)):
            script = notation.as_note_or_power(number) + script[len(number[0]) :]
        self._writing.add(notation.run_together(script, after[:1]).removesuffix(after[:1]))
        self._writing.add(" " * tag.get_text().endswith(" "))

    def _struck(self, tag: Tag) -> None:
        words = tag.get_text()
        self._writing.add(" " * words[:1].isspace())
        for n, piece in enumerate(self.read(tag.children)):
            if isinstance(piece, Paragraph):
                if n:
                    self._writing.end_paragraph()
                self._writing.add(notation.struck(piece.text))
            else:
                self._put([piece])
        self._writing.add(" " * words[-1:].isspace())

    def _list(self, tag: Tag) -> None:
        outer, self._in_item = self._in_item, True
        for item, marker in list_markers.marked(tag, self._styles):
            if marker:
                self._writing.start_item(marker)
            self._visit([item])
            if isinstance(item, Tag):
                self._writing.end_item()
        self._in_item = outer

    def _table(self, table: Tag, grid: Grid) -> None:
        outer = self._set_aside
        if outer is not None and len(one_line(table.get_text())) > LONGEST_CELL:
            outer.append(table)
            return
        titles, body = grid.arranged(self._cell)
        self._writing.add_marker()
        self._visit([*grid.outside, *titles])
        self._writing.end_paragraph()
        if outer is not None:
            self._writing.add_inner_table(list(body), headed=grid.header_rows > 0)
            return
        self._set_aside = []
        self._writing.start_table()
        for row in body:
            self._writing.add_row(row)
        set_aside, self._set_aside = self._set_aside, None
        self._visit(set_aside)

    def _cell(self, cell: Tag) -> Paragraph:
        if self._surroundings.anchors and cell.parent and cell.find_previous_sibling() is None:
            self._place(cell.parent)
        return self._in_one_line([cell])

    def _figure(self, tag: Tag) -> None:
        caption = tag.find("figcaption")
        drawn = self.read(child for child in tag.children if child is not caption)
        self._writing.pieces += drawn
        names = [
            m.picture for piece in drawn if isinstance(piece, Paragraph) for m in piece.marks if m.picture
        ]
        with ExitStack() as marks:
            if names:
                marks.enter_context(self._writing.marking("picture", picture=names[0]))
            self._visit(child for child in tag.children if child is caption)
