"""Read a PowerPoint file: a page for each slide that is shown, with its speaker's notes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import escape
from typing import Any

import pptx
from pptx.enum.shapes import MSO_SHAPE_TYPE, PP_PLACEHOLDER
from pptx.oxml.ns import qn

from app.clean_text import one_line
from app.library import notation
from app.library.flowing import omml
from app.library.flowing.illustrations import Illustrate, embedded_address
from app.library.flowing.lists import numeral
from app.library.flowing.manuscript import Manuscript, PageStart, Piece
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.reading.document import ReadRequest

_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"
_MARGINS = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_PLACEHOLDER_TITLES = ("", "powerpoint presentation")
_ROW_EMU = 200_000  # about a line


def read_slides(request: ReadRequest, illustrate: Illustrate) -> Manuscript:
    with request.path.open("rb") as file:
        presentation = pptx.Presentation(file)
    pieces: list[Piece] = []
    for number, slide in enumerate(presentation.slides, start=1):
        if slide.element.get("show") not in ("0", "false"):
            markup = "".join(_slide(slide))
            pieces += [PageStart(str(number)), *read_page(parse(markup), Surroundings(illustrate=illustrate))]
    title = one_line(presentation.core_properties.title or "")
    return Manuscript(pieces, None if title.lower() in _PLACEHOLDER_TITLES else title)


def _slide(slide: Any) -> Iterator[str]:
    # A shape with an equation is offered beside a picture of itself, and the library passes over both.
    for offer in list(slide.element.iter(f"{_ALTERNATIVES}AlternateContent")):
        for shape in list(offer[0]):
            offer.addprevious(shape)
        offer.getparent().remove(offer)
    title = slide.shapes.title
    if title is not None and title.has_text_frame:
        yield f"<h1>{' '.join(_words(paragraph) for paragraph in title.text_frame.paragraphs)}</h1>"
    yield from _shapes(shape for shape in slide.shapes if shape != title)
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None and notes.text.strip():
        yield f"<p>Speaker's notes:</p>{_text(notes)}"


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    """From the top down. The order in the file is only that in which they were added."""
    for shape in sorted(shapes, key=lambda shape: (round((shape.top or 0) / _ROW_EMU), shape.left or 0)):
        properties = shape.element.xpath("*/p:cNvPr")[0]
        if properties.get("hidden") in ("1", "true") or (
            shape.is_placeholder and shape.placeholder_format.type in _MARGINS
        ):
            continue
        if shape.has_text_frame:
            yield _text(shape.text_frame)
        elif getattr(shape, "has_table", False):
            yield _table(
                [[_cell(cell) for cell in row.cells if not cell.is_spanned] for row in shape.table.rows]
            )
        elif getattr(shape, "has_chart", False):
            yield _chart(shape.chart)
        elif shape.element.tag == qn("p:pic"):
            address = ""
            with suppress(ValueError, AttributeError):  # It is only linked to, or is a film.
                address = embedded_address(shape.image.blob)
            yield f'<p><img src="{address}" alt="{escape(properties.get("descr", ""))}"></p>'
        elif shape.shape_type == MSO_SHAPE_TYPE.GROUP:
            yield from _shapes(shape.shapes)
        else:
            yield from _diagram(shape)


def _text(frame: Any) -> str:
    counts: dict[int, int] = {}
    markup = ""
    for paragraph in frame.paragraphs:
        numbered = paragraph._p.find(f"{qn('a:pPr')}/{qn('a:buAutoNum')}")
        counts = {level: n for level, n in counts.items() if level < paragraph.level + (numbered is not None)}
        label = ""
        if numbered is not None and paragraph.text.strip():
            counts[paragraph.level] = counts.get(paragraph.level, int(numbered.get("startAt", 1)) - 1) + 1
            kind = numbered.get("type", "")
            label = numeral(counts[paragraph.level], kind) + (") " if "Paren" in kind else ". ")
        markup += f"<p>{label}{_words(paragraph)}</p>"
    return markup


def _words(paragraph: Any) -> str:
    markup = ""
    for child in paragraph._p:
        if child.tag == qn("a:br"):
            markup += "<br>"
        elif equations := list(child.iter(f"{omml.NAMESPACE}oMath")):
            markup += escape(" ".join(map(omml.written, equations)))
        elif text := child.findtext(qn("a:t")):
            markup += _styled(text, child.find(qn("a:rPr")))
    return markup


def _styled(text: str, style: Any) -> str:
    if style is None:
        return escape(text)
    fonts = {font.tag: font.get("typeface", "") for font in style}
    if notation.is_symbol_font(fonts.get(qn("a:latin"), "")):
        text = notation.from_symbol_font(text)
    elif notation.is_symbol_font(fonts.get(qn("a:sym"), "")):  # That font is only for the private codes.
        text = "".join(c if c.isascii() else notation.from_symbol_font(c) for c in text)
    rise = float(style.get("baseline", "0").rstrip("%"))
    wanted = {"sup": rise > 0, "sub": rise < 0, "del": style.get("strike", "noStrike") != "noStrike"}
    markup = escape(text)
    for tag in filter(wanted.get, wanted):
        markup = f"<{tag}>{markup}</{tag}>"
    return markup


def _cell(cell: Any) -> str:
    return f'<td rowspan="{cell.span_height}" colspan="{cell.span_width}">{_text(cell.text_frame)}</td>'


def _chart(chart: Any) -> str:
    """As the table that it was drawn from."""
    markup = _text(chart.chart_title.text_frame) if chart.has_title else ""
    for plot in chart.plots:
        columns = [("", *plot.categories), *((series.name, *series.values) for series in plot.series)]
        rows = zip(*columns, strict=False)
        markup += _table([[f"<td>{_value(value)}</td>" for value in row] for row in rows])
    return markup


def _value(value: float | str | None) -> str:
    return f"{value:.12g}" if isinstance(value, float) else escape(value or "")


def _diagram(shape: Any) -> Iterator[str]:
    """SmartArt keeps its words in a part of their own."""
    for links in shape.element.iter(f"{_DIAGRAM}relIds"):
        data = pptx.oxml.parse_xml(shape.part.related_part(links.get(qn("r:dm"))).blob)
        for paragraph in data.iter(qn("a:p")):
            yield f"<p>{escape(''.join(text.text or '' for text in paragraph.iter(qn('a:t'))))}</p>"


def _table(rows: Iterable[Iterable[str]]) -> str:
    return f"<table>{''.join('<tr>' + ''.join(row) + '</tr>' for row in rows)}</table>"
