"""One of a Word file's flows of text as HTML: its body, a text box or a note."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from html import escape

from app.library import notation
from app.library.dingbats import TICK_BOXES, in_font, sign_of
from app.library.flowing import omml
from app.library.flowing.drawingml import name_of
from app.library.flowing.manuscript import Piece
from app.library.flowing.package import RELATIONSHIPS, Element, Part
from app.library.flowing.word.elements import Children, W, contents, is_on, value
from app.library.flowing.word.fields import Fields
from app.library.flowing.word.insets import Inline, Insets, unread_mark
from app.library.flowing.word.line import BREAK, Line
from app.library.flowing.word.notes import Notes
from app.library.flowing.word.numbering import BULLET, Counter
from app.library.flowing.word.styles import (
    Formatting,
    Look,
    ParagraphStyle,
    Styles,
    formatting,
    heading_level,
    is_drop_cap,
)
from app.library.flowing.word.tables import read_table

_PARAGRAPH, _TABLE, _RUN, _TEXT, _RUN_PROPERTIES = f"{W}p", f"{W}tbl", f"{W}r", f"{W}t", f"{W}rPr"
_EQUATION, _DISPLAYED = f"{omml.NAMESPACE}oMath", f"{omml.NAMESPACE}oMathPara"
_SIGNS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}noBreakHyphen": "-"}
_PLAIN = Look()
_LOWEST_HEADING = 6
# A heading's style or level on more than this is a slip, or a way to make a paragraph bold.
_LONGEST_HEADING = 300


@dataclass
class Shared:
    """Among the stories of one file."""

    styles: Styles
    insets: Insets
    notes: dict[str, Notes]
    """By the name of the element that refers to one."""
    in_boxes: Counter
    in_notes: Counter
    spend: Callable[[int], None]
    """Is told of each paragraph's length, and may refuse the file."""
    read_import: Callable[[Part | None], list[Piece]]
    sequences: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))


class Story:
    def __init__(self, shared: Shared, part: Part, counter: Counter) -> None:
        self._shared, self._part, self._counter = shared, part, counter
        self._fields = Fields(shared.sequences, shared.styles.list_as_headings)
        self._line = Line()
        self._anchored: list[str] = []
        """Blocks that follow the unfinished paragraph, so that they cut no sentence."""
        self._table_style: Formatting = ()
        self._beside_cells = False

    def read(self, container: Element, opening: str = "") -> str:
        if opening:
            self._line.add(f"{escape(opening)} ", _PLAIN)
        return "".join(self.blocks(contents(container)))

    def blocks(self, blocks: Iterable[Element], children: Children = iter) -> Iterator[str]:
        for block in blocks:
            if block.tag == _PARAGRAPH:
                yield self._paragraph(block)
            elif block.tag == _TABLE:
                yield self._ended() + read_table(contents(block, children), self._shared.styles, self._cell)
            elif block.tag == f"{W}altChunk":
                pieces = self._shared.read_import(self._part.related(block.get(f"{RELATIONSHIPS}id")))
                yield self._ended() + self._shared.insets.place_for(pieces)
            elif block.tag in (_RUN, _EQUATION, _DISPLAYED):  # Word shows them outside a paragraph too.
                self._inline(block, self._shared.styles.paragraph(None))
        yield self._ended()

    def _cell(self, cell: Element, table_style: Formatting, beside_cells: bool) -> str:
        outer = self._table_style, self._beside_cells
        self._table_style, self._beside_cells = table_style, beside_cells or self._beside_cells
        markup = self.read(cell)
        self._table_style, self._beside_cells = outer
        is_one_paragraph = markup.startswith("<p>") and markup.find("</p>") == len(markup) - len("</p>")
        return markup[len("<p>") : -len("</p>")] if is_one_paragraph else markup

    def _paragraph(self, paragraph: Element) -> str:
        properties = next(paragraph.iterchildren(f"{W}pPr"), None)
        own = {} if properties is None else {name_of(setting): setting for setting in properties}
        style = self._shared.styles.paragraph(value(properties, "pStyle") if "pStyle" in own else None)
        for child in contents(paragraph):
            self._inline(child, style)
        self._fields.end_paragraph()

        end = own.get("rPr")
        if end is not None and (is_on(end, "del") or is_on(end, "moveFrom")):
            return ""
        if is_drop_cap(properties) if properties is not None and "framePr" in own else style.is_drop_cap:
            self._line.level()
            return ""
        if "sectPr" in own and not self._line:
            return self._ended()
        # A hidden paragraph is counted: Word itself adds such ones, to make a list skip numbers.
        label = self._counter.next_label(style, own.get("numPr"))
        if label == BULLET and self._line.opening in ("", *TICK_BOXES):
            label = ""
        if label and not self._line.opening and self._look(style, end).hidden:
            label = ""
        level = heading_level(value(properties, "outlineLvl") or "") if "outlineLvl" in own else style.heading
        if level and self._line.length <= _LONGEST_HEADING:
            return self._ended(f"h{min(level, _LOWEST_HEADING)}", label)
        return self._ended("pre" if style.is_code and not self._beside_cells else "p", label)

    def _ended(self, tag: str = "p", label: str = "") -> str:
        """The unfinished paragraph, and what is anchored in it."""
        if not (self._line or self._anchored or label or tag == "pre"):
            return ""
        line, anchored = self._line, "".join(self._anchored)
        self._line, self._anchored = Line(), []
        self._shared.spend(line.length)
        markup = f"{escape(label)} {line.html()}" if label else line.html()
        if tag == "pre":
            markup = markup.replace(BREAK, "\n").replace("<code>", "").replace("</code>", "")
        return f"<{tag}>{markup}</{tag}>{anchored}"

    def _inline(self, element: Element, style: ParagraphStyle) -> None:
        tag = element.tag
        if tag == _RUN:
            self._run(element, style)
        elif tag == f"{W}fldSimple":
            self._fields.begin()
            self._fields.add_code(element.get(f"{W}instr", ""))
            self._fields.separate()
            for child in contents(element):
                self._inline(child, style)
            self._end_field(self._look(style, element.find(f"{_RUN}/{_RUN_PROPERTIES}")))
        elif tag == _EQUATION:
            self._equation(element, style)
        elif tag == _DISPLAYED:
            for equation in element.iter(_EQUATION):
                self._line.add(BREAK * bool(self._line), _PLAIN)
                self._equation(equation, style)
            self._line.add(BREAK, _PLAIN)
        elif tag in (_PARAGRAPH, _TABLE):  # Report generators put them here, and Word allows it.
            self._anchored += Story(self._shared, self._part, self._counter).blocks([element])
        elif tag == f"{W}subDoc":
            self._anchored.append(f"<p>{unread_mark('a linked document')}</p>")

    def _run(self, run: Element, style: ParagraphStyle) -> None:
        children = [(child.tag, child) for child in contents(run)]
        look = self._look(style, dict(children).get(_RUN_PROPERTIES))
        for tag, child in children:
            if tag == _TEXT:
                self._write(in_font(child.text or "", look.font), look)
            elif tag == _RUN_PROPERTIES:
                continue
            elif tag == f"{W}fldChar":
                self._field_character(child, look)
            elif tag == f"{W}instrText":
                self._fields.add_code(_as_code(child.text or "", look))
            elif tag in _SIGNS:
                self._write(_SIGNS[tag], look)
            elif tag == f"{W}sym":
                self._write(_symbol(child), look)
            elif not (look.hidden or self._fields.in_code):
                self._object(child, style, look)

    def _object(self, element: Element, style: ParagraphStyle, look: Look) -> None:
        on_the_line = Look(struck=look.struck)
        match name := name_of(element):
            case "br" | "cr":
                self._line.add(BREAK, on_the_line)
            case "footnoteReference" | "endnoteReference":
                self._write(self._shared.notes[name].mark(element, self._note), on_the_line)
            case "drawing" | "pict" | "object" | "contentPart":
                self._fields.shows("\ufffc")
                for drawn in self._shared.insets.drawn(element, self._part, self._text_box):
                    if isinstance(drawn, Inline):
                        self._line.add(drawn.markup, _PLAIN)
                    else:
                        self._anchored.append(drawn)
            case _:  # Ruby has runs within a run.
                self._inline(element, style)

    def _note(self, part: Part, note: Element, mark: str) -> str:
        return Story(self._shared, part, self._shared.in_notes).read(note, mark)

    def _text_box(self, content: Element) -> str:
        return Story(self._shared, self._part, self._shared.in_boxes).read(content)

    def _equation(self, equation: Element, style: ParagraphStyle) -> None:
        looks, any_hidden = [], False
        for part in list(equation.iter(f"{omml.NAMESPACE}r", f"{omml.NAMESPACE}ctrlPr")):
            look = self._look(style, part.find(f".//{_RUN_PROPERTIES}"))
            if look.hidden:
                omml.drop(part)
                any_hidden = True
            elif part.tag == f"{omml.NAMESPACE}r":
                looks.append(look)
        if looks or not any_hidden:
            self._write(omml.written(equation), Look(struck={look.struck for look in looks} == {True}))

    def _field_character(self, character: Element, look: Look) -> None:
        match character.get(f"{W}fldCharType"):
            case "begin":
                self._fields.begin(character.find(f"{W}ffData"))
            case "separate":
                self._fields.separate()
            case "end":
                self._end_field(look)

    def _end_field(self, look: Look) -> None:
        if (text := self._fields.end()) is not None:
            self._write(text, look)
        elif not look.hidden:
            self._line.add(unread_mark("a field"), _PLAIN)

    def _write(self, text: str, look: Look) -> None:
        if text and self._fields.shows(text) and not look.hidden:
            self._line.add(escape(text, quote=False), look, len(text.strip()))

    def _look(self, style: ParagraphStyle, properties: Element | None) -> Look:
        own = () if properties is None else formatting(properties)
        return self._shared.styles.look(self._table_style, style.lineage, own)


def _symbol(symbol: Element) -> str:
    try:
        return sign_of(int(symbol.get(f"{W}char", ""), 16), symbol.get(f"{W}font", ""))
    except ValueError:
        return notation.UNKNOWN


def _as_code(text: str, look: Look) -> str:
    """An EQ field shows its own code, with that code's exponents."""
    if not look.script or "\\" in text:
        return text
    script = notation.raised(text) if look.script == "sup" else notation.lowered(text)
    return script or text
