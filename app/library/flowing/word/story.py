"""One of a Word file's flows of text as HTML: its body, a text box or a note."""

from collections.abc import Iterable, Iterator
from html import escape

from app.library.dingbats import TICK_BOXES
from app.library.flowing.drawingml import name_of
from app.library.flowing.package import RELATIONSHIPS, Element, Part
from app.library.flowing.word.backdrops import is_shaded
from app.library.flowing.word.elements import Children, W, contents, is_on, value
from app.library.flowing.word.line import BREAK
from app.library.flowing.word.numbering import BULLET, Counter
from app.library.flowing.word.runs import Runs
from app.library.flowing.word.shared import Shared
from app.library.flowing.word.styles import (
    SHADED,
    Formatting,
    Look,
    ParagraphStyle,
    heading_level,
    is_drop_cap,
)
from app.library.flowing.word.tables import read_table

_PARAGRAPH, _TABLE = f"{W}p", f"{W}tbl"
_LOWEST_HEADING = 6
# A heading's style or level on more than this is a slip, or a way to make a paragraph bold.
_LONGEST_HEADING = 300


class Story:
    def __init__(self, shared: Shared, part: Part, counter: Counter, opening: str = "") -> None:
        self._shared, self._part, self._counter = shared, part, counter
        self._runs = Runs(shared, part, counter, self._apart)
        self._beside_cells = False
        if opening:
            self._runs.line.add(f"{escape(opening)} ", Look())

    def blocks(self, blocks: Iterable[Element], children: Children = iter) -> Iterator[str]:
        for block in blocks:
            if block.tag == _PARAGRAPH:
                yield self._paragraph(block)
            elif block.tag == _TABLE:
                yield self._ended() + read_table(contents(block, children), self._shared.styles, self._cell)
            elif block.tag == f"{W}altChunk":
                pieces = self._shared.read_import(self._part.related(block.get(f"{RELATIONSHIPS}id")))
                yield self._ended() + self._shared.insets.place_for(pieces)
            else:  # Word shows a run or an equation outside a paragraph too.
                self._runs.add(block, self._shared.styles.paragraph(None))
        yield self._ended()

    def _apart(self, blocks: Iterable[Element], part: Part, counter: Counter, opening: str) -> str:
        story = Story(self._shared, part, counter, opening)
        story._runs.around = SHADED  # A box may have any fill.
        return "".join(story.blocks(blocks))

    def _cell(self, cell: Element, table_style: Formatting, beside_cells: bool) -> str:
        outer = self._runs.around, self._beside_cells
        self._runs.around = table_style + SHADED * (SHADED[0] in self._runs.around)
        self._beside_cells |= beside_cells
        markup = "".join(self.blocks(contents(cell)))
        self._runs.around, self._beside_cells = outer
        is_one_paragraph = markup.startswith("<p>") and markup.find("</p>") == len(markup) - len("</p>")
        return markup[len("<p>") : -len("</p>")] if is_one_paragraph else markup

    def _paragraph(self, paragraph: Element) -> str:
        properties = next(paragraph.iterchildren(f"{W}pPr"), None)
        own = {} if properties is None else {name_of(setting): setting for setting in properties}
        style = self._shared.styles.paragraph(value(properties, "pStyle") if "pStyle" in own else None)
        around = self._runs.around
        self._runs.around += SHADED * is_shaded(own.get("shd"))
        for child in contents(paragraph):
            self._runs.add(child, style)
        self._runs.around = around
        self._runs.fields.end_paragraph()

        end = own.get("rPr")  # Without its end, a paragraph runs on into the next. So does a drop cap.
        if end is not None and (is_on(end, "del") or is_on(end, "moveFrom")):
            return ""
        if style.is_drop_cap or is_drop_cap(own.get("framePr")):
            self._runs.line.level()
            return ""
        if "sectPr" in own and not self._runs.line:
            return self._ended()
        label = self._label(style, own.get("numPr"), end)
        level = heading_level(value(properties, "outlineLvl") or "") if "outlineLvl" in own else style.heading
        if level and self._runs.line.length <= _LONGEST_HEADING:
            return self._ended(f"h{min(level, _LOWEST_HEADING)}", label)
        return self._ended("pre" if style.is_code and not self._beside_cells else "p", label)

    def _label(self, style: ParagraphStyle, place: Element | None, end: Element | None) -> str:
        """A hidden paragraph is counted: Word itself adds such ones, to make a list skip numbers."""
        if not (label := self._counter.next_label(style, place)):
            return ""
        opening = self._runs.line.opening
        is_idle = label == BULLET and (not opening or opening in TICK_BOXES)
        return "" if is_idle or (not opening and self._runs.look(style, end).hidden) else label

    def _ended(self, tag: str = "p", label: str = "") -> str:
        """The unfinished paragraph, and what is anchored in it."""
        line, anchored = self._runs.take()
        if not (line or label or tag == "pre"):
            return anchored
        self._shared.spend(line.length)
        markup = f"{escape(label)} {line.html()}" if label else line.html()
        if tag == "pre":
            markup = markup.replace(BREAK, "\n").replace("<code>", "").replace("</code>", "")
        return f"<{tag}>{markup}</{tag}>{anchored}"
