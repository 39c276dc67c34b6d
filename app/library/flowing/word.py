"""Read a Word file. Mammoth turns it into HTML, once what it would lose has been put into plain words."""

import io
import re
from collections import defaultdict
from typing import Any

import docx
import mammoth
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from app.clean_text import one_line
from app.library import notation
from app.library.flowing import omml
from app.library.flowing.illustrations import Illustrate
from app.library.flowing.lists import numeral
from app.library.flowing.manuscript import Manuscript
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.reading.document import ReadRequest

_LEVEL_NUMBER = re.compile(r"%(\d)")
_ON = "not(@w:val='0' or @w:val='false')"
_PLACEHOLDER_TITLES = ("", "word document")
_DEEPEST_STYLE = 10


def read_word(request: ReadRequest, illustrate: Illustrate) -> Manuscript:
    with request.path.open("rb") as file:
        document = docx.Document(file)
    body = document.element.body
    for hidden in body.xpath(f".//w:r[w:rPr/w:vanish[{_ON}]]"):
        hidden.getparent().remove(hidden)
    for text in body.xpath(".//w:r[w:rPr/w:rFonts/@w:ascii='Symbol']/w:t"):
        text.text = notation.from_symbol_font(text.text or "")
    for twice in body.xpath(".//w:dstrike"):
        twice.tag = qn("w:strike")
    for equation in body.xpath(".//m:oMath"):
        holder = equation.getparent()
        (holder if holder.tag == qn("m:oMathPara") else equation).addprevious(_run(omml.written(equation)))
        holder.remove(equation)
    _write_out_numbers(document)
    document.save(mended := io.BytesIO())

    soup = parse(mammoth.convert_to_html(mended, include_embedded_style_map=False).value)
    for way_back in soup.select("li[id*='note-'] a[href*='note-ref-']"):
        way_back.decompose()
    for picture in soup.select("img:not([src^='data:image/png']):not([src^='data:image/jpeg']):not([alt])"):
        picture["alt"] = "a drawing or an object"
    title = one_line(document.core_properties.title or "")
    pieces = read_page(soup, Surroundings(illustrate=illustrate))
    return Manuscript(pieces, None if title.lower() in _PLACEHOLDER_TITLES else title)


def _write_out_numbers(document: Any) -> None:
    """Each numbered paragraph gets the number or the letter that Word shows, as text."""
    counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for paragraph in document.element.body.xpath(".//w:p"):
        list_id, depth = _place_in_list(paragraph, document.styles.element)
        levels = _levels(document, list_id) if list_id not in ("", "0") else {}
        if depth not in levels or (pattern := levels[depth]).kind in ("bullet", "none"):
            continue
        own = counts[list_id] = {level: count for level, count in counts[list_id].items() if level <= depth}
        own[depth] = own.get(depth, pattern.start - 1) + 1
        label = pattern.text
        for place in {int(found) - 1 for found in _LEVEL_NUMBER.findall(label)} & levels.keys():
            label = label.replace(
                f"%{place + 1}", numeral(own.get(place, levels[place].start), levels[place].kind)
            )
        paragraph.get_or_add_pPr().addnext(_run(f"{label} "))
        numbering = paragraph.pPr.get_or_add_numPr()
        numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = 0, 0


class _Level:
    def __init__(self, level: Any, start: list[str]) -> None:
        def value(name: str, default: str) -> str:
            found = level.find(qn(f"w:{name}"))
            return default if found is None else str(found.get(qn("w:val"), default))

        self.kind, self.text = value("numFmt", "decimal"), value("lvlText", "")
        self.start = int(start[0] if start else value("start", "1"))


def _levels(document: Any, list_id: str) -> dict[int, _Level]:
    numbering, own = document.part.numbering_part.element, f"w:num[@w:numId={int(list_id)}]"
    levels = numbering.xpath(f"w:abstractNum[@w:abstractNumId=../{own}/w:abstractNumId/@w:val]/w:lvl")
    depths = [int(level.get(qn("w:ilvl"))) for level in levels]
    return {
        depth: _Level(level, numbering.xpath(f"{own}/w:lvlOverride[@w:ilvl={depth}]/w:startOverride/@w:val"))
        for depth, level in zip(depths, levels, strict=True)
    }


def _place_in_list(paragraph: Any, styles: Any) -> tuple[str, int]:
    """The list's id and the depth in it, each from the paragraph or from the nearest style that gives it."""
    sources, style = [paragraph], styles.get_by_id(paragraph.style or "")
    while style is not None and len(sources) < _DEEPEST_STYLE:
        sources.append(style)
        style = style.base_style
    list_id, depth = (
        next((value for source in sources for value in source.xpath(f"w:pPr/w:numPr/w:{name}/@w:val")), "")
        for name in ("numId", "ilvl")
    )
    return list_id, int(depth or 0)


def _run(text: str) -> Any:
    run: Any = OxmlElement("w:r")
    run.text = text
    return run
