"""From HTML to paragraphs. Nothing in it is fetched or run."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from app.library import notation, rows
from app.library.flowing import mathml
from app.library.flowing.grids import grid_of
from app.library.flowing.illustrations import Illustrate, with_captions_marked
from app.library.flowing.lists import numeral
from app.library.flowing.manuscript import PageStart, Paragraph, Piece, SectionStart
from app.library.flowing.styles import Style, Styles, is_hidden
from app.library.flowing.writing import Writing
from app.library.marks import MarkKind
from app.library.text import one_line

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "footer", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul", *_HEADINGS),
}
_UNSEEN = {"head", "title", "script", "style", "template", "rt", "rp", "desc", "datalist"}
_MARKED: dict[str, MarkKind] = {"b": "strong", "strong": "strong", "i": "emphasis", "em": "emphasis"}
_MARKED |= {"code": "code", "kbd": "code", "tt": "code", "pre": "listing"}
_MARKED |= {name: "heading" for name in _HEADINGS}  # noqa: C420
_UNDERSTOOD = ("http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML")
_NOTE = re.compile(r"(foot|end|rear)note")
_MARK = re.compile(r"[\[(]?(\d{1,3}|[a-z*†‡])[\])]?")
_SHORTEST_DESCRIPTION = 3


@dataclass(frozen=True)
class Surroundings:
    """What a page of HTML needs from the rest of its book."""

    anchors: Mapping[str, Sequence[Piece]] | None = None
    """Marks to put where the element with each id starts."""
    headings: bool = True
    """Whether they start sections."""
    page_breaks: bool = False
    """Whether those that it marks start pages."""
    sheets: Sequence[str] = ()
    illustrate: Illustrate = lambda _: None


def parse(markup: str) -> BeautifulSoup:
    """As a browser would, XHTML too."""
    return BeautifulSoup(f"<!DOCTYPE html>{markup}", "lxml")


def read_markup(
    markup: str, anchors: Mapping[str, Sequence[Piece]] | None = None, *, headings: bool = True
) -> list[Piece]:
    return read_page(parse(markup), Surroundings(anchors, headings))


def read_page(soup: BeautifulSoup, surroundings: Surroundings, part: Tag | None = None) -> list[Piece]:
    """Or only a `part` of it."""
    return with_captions_marked(_Reader(Styles(soup, surroundings.sheets), surroundings).read([part or soup]))


class _Reader:
    def __init__(self, styles: Styles, surroundings: Surroundings) -> None:
        self._styles, self._surroundings = styles, surroundings
        self._writing = Writing()
        self._verbatim = False
        self._in_heading = False

    def read(self, nodes: Iterable[PageElement]) -> list[Piece]:
        """Apart from whatever is being written around them."""
        outer, self._writing = self._writing, Writing()
        self._visit(nodes)
        self._writing.end_paragraph()
        pieces, self._writing = self._writing.pieces, outer
        return pieces

    def _visit(self, nodes: Iterable[PageElement]) -> None:
        for node in nodes:
            if isinstance(node, Tag):
                self._element(node)
            elif isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
                self._writing.add(node, verbatim=self._verbatim)

    def _element(self, tag: Tag) -> None:
        style, kinds = self._styles.of(tag), f"{tag.get('epub:type')} {tag.get('role')}"
        if tag.name in _BLOCKS:
            self._writing.end_paragraph()
        self._place(tag)
        if "pagebreak" in kinds and self._surroundings.page_breaks:
            label = tag.get("title") or tag.get("aria-label") or tag.get_text()
            self._put([PageStart(one_line(str(label)) or None)])
        # A note is hidden only until its mark is touched.
        unseen = tag.name in _UNSEEN or (is_hidden(tag, style) and not _NOTE.search(kinds))
        if unseen or _stands_in_for_mathml(tag) or ("pagebreak" in kinds and tag.name in ("span", "a")):
            self._place(*tag.find_all(True))
            return
        with ExitStack() as marks:
            if kind := _MARKED.get(tag.name):
                marks.enter_context(self._writing.marking(kind))
            if (script := _script(tag, style, kinds)) is not None:
                self._script(tag, script)
            elif tag.name in ("del", "s", "strike") or "line-through" in _decoration(style):
                self._struck(tag)
            elif notation.is_symbol_font(
                str(tag.get("face", style.get("font-family", ""))).partition(",")[0]
            ):
                self._writing.add(notation.from_symbol_font(tag.get_text()))
            else:
                self._content(tag, style)
        if tag.name in _BLOCKS:
            self._writing.end_paragraph()

    def _content(self, tag: Tag, style: Style) -> None:
        match mathml.name_of(tag):
            case "br":
                self._writing.break_line()
            case "img" | "image":
                self._picture(tag)
            case "math":
                with self._writing.marking("formula", mathml=mathml.tree(tag)):
                    self._writing.add(mathml.written(tag))
            case "span" | "div" if tag.has_attr("data-tex"):
                with self._writing.marking("formula", tex=tag["data-tex"]):
                    self._visit(tag.children)
            case "switch":
                branches = tag.find_all(True, recursive=False)
                usable = (b for b in branches if b.get("required-namespace", _UNDERSTOOD[0]) in _UNDERSTOOD)
                self._visit(list(usable)[:1])
            case "input" | "select":
                self._writing.add(_filled_in(tag))
            case "ol" | "ul":
                self._list(tag, style)
            case "table" if grid := grid_of(tag):
                self._visit(tag.find_all("caption"))
                self._table(grid)
            case "pre":
                outer, self._verbatim = self._verbatim, True
                self._visit(tag.children)
                self._verbatim = outer
            case name if name in _HEADINGS:
                self._heading(tag)
            case "figure" if tag.find("figcaption") and tag.find("img"):
                self._figure(tag)
            case _:
                self._visit(tag.children)

    def _place(self, *tags: Tag) -> None:
        if anchors := self._surroundings.anchors:
            for tag in tags:
                self._put(anchors.get(str(tag.get("id") or tag.get("name", "")), ()))

    def _put(self, marks: Sequence[Piece]) -> None:
        if any(isinstance(mark, PageStart) for mark in marks) and not self._in_heading:
            self._writing.end_paragraph()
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
        lines = [piece for piece in pieces if isinstance(piece, Paragraph)]
        self._writing.pieces += [piece for piece in pieces if not isinstance(piece, Paragraph)]
        if lines and self._surroundings.headings:
            title = one_line(" ".join(line.text for line in lines))
            self._writing.pieces.append(SectionStart(title, _HEADINGS[tag.name]))
        for line in lines:
            self._writing.break_line()
            self._writing.add_paragraph(line)

    def _script(self, tag: Tag, kind: str) -> None:
        if kind == "note" or (kind == "super" and tag.find("a", href=True)):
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

    def _list(self, tag: Tag, style: Style) -> None:
        step = -1 if tag.has_attr("reversed") else 1
        number = _number(tag, "start", len(tag.find_all("li", recursive=False)) if step < 0 else 1)
        for item in tag.children:
            if (
                isinstance(item, Tag)
                and item.name == "li"
                and not is_hidden(item, own := self._styles.of(item))
            ):
                styled = (
                    each.get(name) for each in (own, style) for name in ("list-style-type", "list-style")
                )
                kind = str(item.get("type") or next(filter(None, styled), None) or tag.get("type", ""))
                number = _number(item, "value", number)
                self._writing.end_paragraph()
                if "none" not in kind:
                    self._writing.marker = f"{numeral(number, kind)}. " if tag.name == "ol" else "• "
                number += step
            self._visit([item])
            self._writing.marker = ""

    def _table(self, grid: Sequence[Sequence[Tag | None]]) -> None:
        """A merged cell is read once, and an absent one is empty."""
        texts: dict[int, Paragraph] = {}

        def text_of(cell: Tag) -> Paragraph:
            if id(cell) not in texts:
                texts[id(cell)] = self._in_one_line([cell])
            return texts[id(cell)]

        shown = [
            row
            for row in grid
            if not any(cell and cell.parent and self._is_hidden(cell.parent) for cell in row[-1:])
        ]
        titles, body = rows.arranged([[cell or Tag(name="td") for cell in row] for row in shown])
        self._visit(titles)
        for row in body:
            self._place(
                *{
                    id(p): p
                    for place in row
                    for cell in place
                    if (p := cell.parent) and id(cell) not in texts
                }.values()
            )
            places = [[text for cell in place if (text := text_of(cell)).text] for place in row]
            if any(places):
                for place in places:
                    self._writing.add(" | ")
                    for text in place:
                        self._writing.add_paragraph(
                            Paragraph(rows.escaped(text.text)) if "|" in text.text else text
                        )
                        self._writing.add(" ")
                self._writing.add(" |")
                self._writing.end_paragraph()

    def _is_hidden(self, tag: Tag) -> bool:
        return is_hidden(tag, self._styles.of(tag))

    def _picture(self, tag: Tag) -> None:
        address = str(tag.get("src") or tag.get("xlink:href") or tag.get("href", ""))
        found, described = self._surroundings.illustrate(address), one_line(str(tag.get("alt", "")))
        if found is None and len(described) < _SHORTEST_DESCRIPTION:
            self._writing.add(described)  # a letter, such as a drop cap
        elif found is None:
            self._writing.add(notation.picture(described))
        else:
            with self._writing.marking("picture", picture=found.name):
                self._writing.add(notation.picture(described))
                for line in found.lines:
                    self._writing.add(f" {line}")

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


def _script(tag: Tag, style: Style, kinds: str) -> str | None:
    """ "note", "super" or "sub". A picture may be set high or low, and is no script for that."""
    if "noteref" in kinds or (tag.name == "a" and tag.has_attr("href") and _is_only(tag, "sup")):
        return "note"
    kind = {"sup": "super", "sub": "sub"}.get(tag.name) or style.get("vertical-align")
    return kind if kind and tag.name not in _BLOCKS and tag.get_text().strip() else None


def _is_only(tag: Tag, name: str) -> bool:
    inner = tag.find(name)
    return inner is not None and inner.get_text().strip() == tag.get_text().strip()


def _decoration(style: Style) -> str:
    return style.get("text-decoration-line", style.get("text-decoration", ""))


def _stands_in_for_mathml(tag: Tag) -> bool:
    """KaTeX and MathJax draw a formula in pieces, beside the MathML that says what it is."""
    beside = tag.parent if tag.get("aria-hidden") == "true" and tag.name != "img" else None
    return beside is not None and beside.find("math") is not None and tag.find("math") is None


def _filled_in(field: Tag) -> str:
    if field.name == "select":
        return chosen.get_text() if (chosen := field.find("option", selected=True)) else ""
    match str(field.get("type", "text")).lower():
        case "checkbox" | "radio":
            return "☒ " if field.has_attr("checked") else "☐ "
        case "hidden" | "password" | "submit" | "button" | "reset":
            return ""
    return str(field.get("value", ""))


def _number(tag: Tag, name: str, default: int) -> int:
    value = str(tag.get(name, "")).strip()[:9]
    return int(value) if value.isdecimal() else default
