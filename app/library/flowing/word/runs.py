"""What a paragraph holds: its text, fields, equations, notes' marks and drawings."""

from collections.abc import Callable, Iterable
from html import escape

from app.library import notation
from app.library.dingbats import in_font, sign_of
from app.library.flowing import omml
from app.library.flowing.drawingml import name_of
from app.library.flowing.package import Element, Part
from app.library.flowing.word.elements import W, contents
from app.library.flowing.word.fields import Fields
from app.library.flowing.word.insets import Inline, unread_mark
from app.library.flowing.word.line import BREAK, Line
from app.library.flowing.word.numbering import Counter
from app.library.flowing.word.shared import Shared
from app.library.flowing.word.styles import Formatting, Look, ParagraphStyle, formatting

_RUN, _TEXT, _RUN_PROPERTIES = f"{W}r", f"{W}t", f"{W}rPr"
_EQUATION, _DISPLAYED = f"{omml.NAMESPACE}oMath", f"{omml.NAMESPACE}oMathPara"
_SIGNS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}noBreakHyphen": "-"}
_PLAIN = Look()

ReadApart = Callable[[Iterable[Element], Part, Counter, str], str]
"""Reads blocks as a story of their own, from their part, their lists' counter and any words to start with."""


class Runs:
    def __init__(self, shared: Shared, part: Part, counter: Counter, read_apart: ReadApart) -> None:
        self.line = Line()
        self.anchored: list[str] = []
        """Blocks that follow the unfinished paragraph, so that they cut no sentence."""
        self.fields = Fields(shared.sequences, shared.styles.list_as_headings)
        self.around: Formatting = ()
        """What they take from the table, the cell, the box and the paragraph that they are in."""
        self._shared, self._part, self._counter, self._read_apart = shared, part, counter, read_apart

    def take(self) -> tuple[Line, str]:
        """The paragraph so far, and the HTML of what is anchored in it."""
        taken = self.line, "".join(self.anchored)
        self.line, self.anchored = Line(), []
        return taken

    def add(self, element: Element, style: ParagraphStyle) -> None:
        """Anything that a paragraph may hold."""
        tag = element.tag
        if tag == _RUN:
            self._run(element, style)
        elif tag == f"{W}fldSimple":
            self.fields.begin()
            self.fields.add_code(element.get(f"{W}instr", ""))
            self.fields.separate()
            for child in contents(element):
                self.add(child, style)
            self._end_field(self.look(style, element.find(f"{_RUN}/{_RUN_PROPERTIES}")))
        elif tag == _EQUATION:
            self._equation(element, style)
        elif tag == _DISPLAYED:
            for equation in element.iter(_EQUATION):
                self.line.add(BREAK * bool(self.line), _PLAIN)
                self._equation(equation, style)
            self.line.add(BREAK, _PLAIN)
        elif tag in (f"{W}p", f"{W}tbl"):  # Report generators put them here, and Word allows it.
            self.anchored.append(self._read_apart([element], self._part, self._counter, ""))
        elif tag == f"{W}subDoc":
            self.anchored.append(f"<p>{unread_mark('a linked document')}</p>")

    def _run(self, run: Element, style: ParagraphStyle) -> None:
        children = [(child.tag, child) for child in contents(run)]
        look = self.look(style, dict(children).get(_RUN_PROPERTIES))
        for tag, child in children:
            if tag == _TEXT:
                self._write(in_font(child.text or "", look.font), look)
            elif tag == f"{W}fldChar":
                self._field_character(child, look)
            elif tag == f"{W}instrText":
                self.fields.add_code(_as_code(child.text or "", look))
            elif tag in _SIGNS:
                self._write(_SIGNS[tag], look)
            elif tag == f"{W}sym":
                self._write(_symbol(child), look)
            elif not (tag == _RUN_PROPERTIES or look.hidden or self.fields.in_code):
                self._object(child, style, look)

    def _object(self, element: Element, style: ParagraphStyle, look: Look) -> None:
        on_the_line = Look(struck=look.struck)
        match name := name_of(element):
            case "br" | "cr":
                self.line.add(BREAK, on_the_line)
            case "footnoteReference" | "endnoteReference":
                self._write(self._shared.notes[name].mark(element, self._note), on_the_line)
            case "drawing" | "pict" | "object" | "contentPart":
                self.fields.shows("\ufffc")
                for drawn in self._shared.insets.drawn(element, self._part, self._text_box):
                    if isinstance(drawn, Inline):
                        self.line.add(drawn.markup, _PLAIN)
                    else:
                        self.anchored.append(drawn)
            case _:  # Ruby has runs within a run.
                self.add(element, style)

    def _note(self, part: Part, note: Element, mark: str) -> str:
        return self._read_apart(contents(note), part, self._shared.in_notes, mark)

    def _text_box(self, content: Element) -> str:
        return self._read_apart(contents(content), self._part, self._shared.in_boxes, "")

    def _equation(self, equation: Element, style: ParagraphStyle) -> None:
        looks, any_hidden = [], False
        for part in list(equation.iter(f"{omml.NAMESPACE}r", f"{omml.NAMESPACE}ctrlPr")):
            look = self.look(style, part.find(f".//{_RUN_PROPERTIES}"))
            if look.hidden:
                omml.drop(part)
                any_hidden = True
            elif part.tag == f"{omml.NAMESPACE}r":
                looks.append(look)
        if looks or not any_hidden:
            struck, white = {look.struck for look in looks}, {look.white for look in looks}
            self._write(omml.written(equation), Look(struck=struck == {True}, white=white == {True}))

    def _field_character(self, character: Element, look: Look) -> None:
        match character.get(f"{W}fldCharType"):
            case "begin":
                self.fields.begin(character.find(f"{W}ffData"))
            case "separate":
                self.fields.separate()
            case "end":
                self._end_field(look)

    def _end_field(self, look: Look) -> None:
        if (text := self.fields.end()) is not None:
            self._write(text, look)
        elif not look.hidden:
            self.line.add(unread_mark("a field"), _PLAIN)

    def _write(self, text: str, look: Look) -> None:
        if text and self.fields.shows(text) and not look.hidden:
            self.line.add(escape(text, quote=False), look, len(text.strip()))

    def look(self, style: ParagraphStyle, properties: Element | None) -> Look:
        own = () if properties is None else formatting(properties)
        return self._shared.styles.look(self.around, style.lineage, own)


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
