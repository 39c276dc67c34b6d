"""PowerPoint files, as the programs that teachers use save them."""

import io
import zipfile

import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.util import Cm, Pt

from app.errors import UnreadableBookError
from app.library.flowing.manuscript import Paragraph
from app.library.flowing.slides.reading_order import Block, Box, in_reading_order
from tests.library.decks import (
    COMPARISON,
    CONTENT,
    OFFICE,
    SECTION,
    TITLE_ONLY,
    TITLE_SLIDE,
    add_slide,
    saved,
    xml,
)
from tests.library.typesetting import png

PICTURE = png(Image.new("RGB", (300, 200), "red"))
LONG = "is what the miller uses when the river runs low in the summer"


@pytest.fixture
def deck():
    return pptx.Presentation()


@pytest.fixture
def lines(read, deck):
    """Of the first slide."""
    return lambda content=None: read(content or saved(deck), "a.pptx").pages[0].text.split("\n")


def changed(content, change):
    """`change` gives each member's new bytes, or None to lose it."""
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(name, data)
    return result.getvalue()


def add_text(owner, text, left=1, top=1, width=7, height=2, points=None):
    box = owner.shapes.add_textbox(Cm(left), Cm(top), Cm(width), Cm(height))
    box.text_frame.text = text
    if points:
        box.text_frame.paragraphs[0].runs[0].font.size = Pt(points)
    return box


def add_paragraphs(shape, *paragraphs):
    body = shape.text_frame._txBody
    body.remove(body.p_lst[0])
    body.extend(xml(f"<a:p>{paragraph}</a:p>") for paragraph in paragraphs)


def run(text, settings="", font=""):
    return f"<a:r><a:rPr {settings}>{font}</a:rPr><a:t>{text}</a:t></a:r>"


def add_chart(slide, top=12):
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Tons", (4, 7.5))
    return slide.shapes.add_chart(XL_CHART_TYPE.LINE, Cm(1), Cm(top), Cm(9), Cm(4), data)


def add_part(owner, kind, markup):
    part = Part(PackURI(f"/ppt/{kind}.xml"), "application/xml", owner.package, etree.tostring(xml(markup)))
    return owner.relate_to(part, f"{OFFICE}/{kind}")


def frame(kind, inside):
    return f"""<p:graphicFrame><p:xfrm><a:off x="0" y="5000000"/><a:ext cx="9" cy="9"/></p:xfrm>
        <a:graphic><a:graphicData uri="{kind}">{inside}</a:graphicData></a:graphic></p:graphicFrame>"""


def offer(choice, fallback=""):
    return f"""<mc:AlternateContent><mc:Choice Requires="new">{choice}</mc:Choice>
        <mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>"""


@pytest.mark.parametrize("name", ["a.pptx", "a.ppsx", "a.PPTM"])
def test_each_shown_slide_is_a_page_with_its_notes(read, deck, name):
    first, hidden, last = (add_slide(deck, TITLE_ONLY, title) for title in ("Tides & <b>", "Draft", "Boats"))
    hidden.element.set("show", "0")
    add_text(first, "This is lowest.", top=12)
    add_text(first.shapes.add_group_shape(), "This is higher.", top=6)
    first.notes_slide.notes_text_frame.text = "Mention the moon."
    picture = last.shapes.add_picture(io.BytesIO(PICTURE), Cm(1), Cm(5), height=Cm(4))
    picture.element.nvPicPr.cNvPr.set("descr", "A buoy")
    add_chart(last)

    book = read(saved(deck), name)
    assert [(page.label, page.text.split("\n")) for page in book.pages] == [
        ("1", ["Tides & <b>", "This is higher.", "This is lowest.", "Speaker's notes:", "Mention the moon."]),
        ("3", ["Boats", "[picture: A buoy]", "| | Tons |", "| May | 4 |", "| June | 7.5 |"]),
    ]
    assert [heading.title for heading in book.outline] == ["Tides & <b>", "Boats"]
    assert [mark.kind for mark in book.pages[1].marks] == ["heading", "picture"]


def test_the_outline_has_dividers_above_slides_and_the_title_slide_names_the_book(read, deck):
    add_slide(deck, TITLE_SLIDE, "Harbour notes", "Year 8")
    add_slide(deck, SECTION, "Tides", "Week 1")
    add_slide(deck, CONTENT, "Ebb", "It falls.")
    add_slide(deck, CONTENT, "Ebb", "It falls further.")
    add_slide(deck, TITLE_ONLY, "Boats")
    add_text(blank := add_slide(deck), "It has oars.", top=8)
    add_text(blank, "The skiff", points=40)
    add_text(add_slide(deck), "It has no sail.")
    book = read(saved(deck), "a.pptx")
    assert book.title == "Harbour notes"
    assert [(each.title, each.level, each.first_page, each.last_page) for each in book.outline] == [
        *(("Tides", 1, 2, 4), ("Ebb", 2, 3, 4), ("Boats", 1, 5, 7), ("The skiff", 2, 6, 7))
    ]


@pytest.mark.parametrize(
    ("stored", "title"),
    [
        ("Slide 1", "Tides"),
        ("Présentation PowerPoint", "Tides"),
        ("PowerPoint-Präsentation", "Tides"),
        ("Unit 1", "Unit 1"),
    ],
)
def test_a_title_that_powerpoint_filled_in_is_not_the_books(read, deck, stored, title):
    add_slide(deck, TITLE_SLIDE, "Tides"), add_slide(deck, CONTENT, "Ebb")
    deck.core_properties.title = stored
    assert read(saved(deck), "a.pptx").title == title


def test_a_title_slide_is_known_by_its_empty_subtitle_as_libreoffice_saves_it(read, deck):
    add_slide(deck, CONTENT, "Tides").placeholders[1].element.ph.set("type", "subTitle")
    add_slide(deck, CONTENT, "Ebb", "It falls.")
    book = read(saved(deck), "a.pptx")
    assert (book.title, [each.title for each in book.outline]) == ("Tides", ["Ebb"])


def test_the_comparison_layout_is_read_by_columns_in_whatever_order_it_is_stored(deck, lines):
    slide = add_slide(deck, COMPARISON, "Wheels", "Overshot", "High fall", "Undershot", "Flat river")
    for n in (4, 1, 3, 2):
        slide.shapes._spTree.append(slide.placeholders[n].element)
    assert lines() == ["Wheels", "Overshot", "• High fall", "Undershot", "• Flat river"]


ARRANGEMENTS = {
    "headed columns between a lead and a close": [
        ("Compare these", 1, 1, 23, 1),
        *(("Mill", 1, 3, 11, 1), (f"A mill {LONG}", 1, 4, 11, 3), (f"It also {LONG}", 1, 8, 11, 3)),
        *(("Pond", 13, 3, 11, 1), (f"A pond {LONG}", 13, 4, 11, 3), (f"That too {LONG}", 13, 8, 11, 3)),
        ("Which is best?", 1, 14, 23, 1),
    ],
    "two rows of cards": [
        each
        for n in range(5)
        for left, top in [(1 + 8 * (n % 3), 1 + 8 * (n // 3))]
        for each in ((f"Card {n}", left, top, 7, 1), (f"Card {n} {LONG}", left, top + 1.2, 7, 5))
    ],
    "terms beside their meanings": [
        each
        for n in range(4)
        for each in ((f"Term {n}", 1, 1 + 4 * n, 4, 1), (f"{n} {LONG}", 9, 1 + 4 * n, 14, 3))
    ],
    "a table of boxes": [(f"Cell {n}", 1 + 5 * (n % 3), 1 + 2 * (n // 3), 5, 2) for n in range(9)],
    "frames that overlap": [
        *(("Mill", 1, 3, 12, 1.5), (f"A mill {LONG}", 1, 4.2, 12, 9)),
        *(("Pond", 12, 3.2, 12, 1.5), (f"A pond {LONG}", 12, 4.4, 12, 9)),
    ],
    "a column that starts higher": [
        *((f"A mill {LONG}", 1, 5, 11, 9), ("Pond", 13, 3, 11, 1), (f"A pond {LONG}", 13, 5, 11, 9))
    ],
    "a centred lead": [("Lead", 10, 1, 5, 1), *((f"{n} {LONG}", 1 + 8 * n, 4, 7, 9) for n in range(3))],
    "labels on a larger shape": [(LONG, 1, 1, 20, 15), ("Sluice", 3, 3, 3, 1), ("Race", 9, 9, 3, 1)],
    "from the right": [("שמש", 13, 3, 11, 9), ("ירח", 1, 3, 11, 9)],
}


@pytest.mark.parametrize("boxes", ARRANGEMENTS.values(), ids=ARRANGEMENTS)
@pytest.mark.parametrize("stored", [lambda box: (-box[2], -box[1]), lambda box: box[1:3]], ids=["up", "down"])
def test_shapes_are_read_as_they_are_arranged(deck, lines, boxes, stored):
    slide = add_slide(deck)
    for box in sorted(boxes, key=stored):
        add_text(slide, *box)
    assert lines() == [text for text, *_ in boxes]


@pytest.mark.parametrize("places", [[(0, 0), (1, 0), (0, 1), (1, 1)], [(0, 0), (0, 1), (1, 0), (1, 1)]])
def test_a_grid_of_like_cells_is_read_the_way_that_it_was_made(deck, lines, places):
    slide = add_slide(deck)
    for letter, (x, y) in zip("ABCD", places, strict=True):
        add_text(slide, letter, 1 + 9 * x, 1 + 4 * y)
    assert lines() == list("ABCD")


@given(st.lists(st.tuples(*[st.integers(0, 12)] * 4, st.sampled_from(["a", LONG, None])), max_size=14))
def test_any_arrangement_gives_each_shape_once(shapes):
    blocks = [
        Block(
            [Paragraph(f"{n}{text}")], Box(*(Cm(at) for at in (x, y, x + w, y + h))), text and (18.0, False)
        )
        for n, (x, y, w, h, text) in enumerate(shapes)
    ]
    assert sorted(block.text for block in in_reading_order(blocks)) == sorted(block.text for block in blocks)


@pytest.mark.parametrize("turned", [{"flipH": "1"}, {"rot": "10800000"}])
def test_a_group_is_read_where_and_how_it_is_shown(deck, lines, turned):
    slide = add_slide(deck)
    add_text(slide, "Below", top=9)
    group = slide.shapes.add_group_shape()
    add_text(group, "Right", 100, 100), add_text(group, "Left", 110, 100)
    group.left = group.top = Cm(1)
    group.element.grpSpPr.xfrm.attrib.update(turned)
    assert lines() == ["Left", "Right", "Below"]


def numbered(kind, level=0, start=1):
    return f'<a:pPr lvl="{level}"><a:buAutoNum type="{kind}" startAt="{start}"/></a:pPr>'


def test_a_list_is_numbered_as_powerpoint_numbers_it(deck, lines):
    third, lettered = numbered("arabicPeriod", start=3), numbered("alphaLcParenBoth", level=1)
    add_paragraphs(
        add_text(add_slide(deck), ""),
        *(third + run("Moor"), lettered + run("bow"), lettered + run("stern"), third, third + run("Unload")),
        *(lettered + run("cod"), numbered("romanUcParenR") + run("Rest"), run("Then:"), third + run("Wash")),
    )
    assert lines() == [
        "3. Moor",
        "(a) bow",
        "(b) stern",
        "4. Unload",
        "(a) cod",
        "I) Rest",
        "Then:",
        "3. Wash",
    ]


@pytest.mark.parametrize("owner", ["shape", "layout", "master's placeholder", "master"])
def test_numbers_and_the_style_of_text_are_inherited(deck, lines, owner):
    slide = add_slide(deck, CONTENT, "Birds", "Wren\nRook\nOr none")
    layout, master = slide.slide_layout, slide.slide_layout.slide_master
    holder = {"shape": slide, "layout": layout, "master's placeholder": master}.get(owner)
    styles = (
        list(holder.placeholders)[1].element.find(".//{*}lstStyle")
        if holder
        else master.element.find(".//{*}bodyStyle")
    )
    styles[:] = [
        xml('<a:lvl1pPr><a:buAutoNum type="alphaUcPeriod"/><a:defRPr strike="sngStrike"/></a:lvl1pPr>')
    ]
    wren, _, last = slide.placeholders[1].text_frame.paragraphs
    last._p.get_or_add_pPr().append(xml("<a:buNone/>"))
    for paragraph in (wren, last):
        paragraph.runs[0].font._element.set("strike", "noStrike")
    assert lines() == ["Birds", "A. Wren", "B. [struck out: Rook]", "Or none"]


def test_scripts_signs_fields_and_code_are_read_as_they_look(deck, lines):
    up, code = 'baseline="30000"', '<a:latin typeface="Consolas"/>'
    number = '<a:fld type="slidenum"><a:t>‹#›</a:t></a:fld>'
    slide = add_slide(deck)
    add_paragraphs(
        add_text(slide, ""),
        run("2") + run("n", up) + run("+1", up) + run(" m", font='<a:latin typeface="Symbol"/>') + run("g"),
        run("Slide ") + number + run(" \uf0e0 end", font='<a:sym typeface="Wingdings"/>'),
        run("if ebb:", font=code),
        run("    wait()", font=code),
    )
    add_paragraphs(add_text(slide, "", top=17), number)
    deck.element.set("firstSlideNum", "7")
    assert lines() == ["2^(n+1) μg", "Slide 7 → end", "if ebb:", "    wait()"]


def test_what_a_slide_does_not_show_is_left_out(deck, lines):
    slide = add_slide(deck)
    add_text(slide, "Shown")
    add_text(slide, "Hidden", top=4).element.nvSpPr.cNvPr.set("hidden", "1")
    add_text(slide, "A scrap", left=40)
    flying = add_text(slide, "Flies in", top=30)
    slide.element.append(xml(f'<p:timing><p:spTgt spid="{flying.shape_id}"/></p:timing>'))
    assert lines() == ["Shown", "Flies in"]


def test_a_merged_cell_is_in_each_place_and_two_tables_stay_two(deck, lines):
    slide = add_slide(deck)
    table = slide.shapes.add_table(4, 3, Cm(1), Cm(1), Cm(9), Cm(4)).table
    for first, last in [((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))]:
        table.cell(*first).merge(table.cell(*last))
    texts = [*("Port", "Catch", ""), *("", "Cod", "Eel"), *("Kirlom", "4", ""), *("", "6", "7")]
    for cell, text in zip(table.iter_cells(), texts, strict=True):
        cell.text = text
    add_chart(slide)
    assert lines()[:5] == [
        *("| Port | Catch Cod | Catch Eel |", "| Kirlom | 4 | |", "| Kirlom | 6 | 7 |", "", "| | Tons |")
    ]


def test_an_equation_is_read_and_not_the_picture_that_stands_in_for_it(deck, lines):
    slide = add_slide(deck)
    square = "<m:sSup><m:e><m:r><m:t>v</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
    add_paragraphs(shape := add_text(slide, ""), run("Take ") + f"<new:m><m:oMath>{square}</m:oMath></new:m>")
    picture = slide.shapes.add_picture(io.BytesIO(PICTURE), 0, 0)
    slide.shapes._spTree.append(offered := xml(offer("")))
    offered[0].append(shape.element), offered[1].append(picture.element)
    assert lines() == ["Take v²"]


VIDEO = "<p:pic><p:nvPicPr><p:nvPr><a:videoFile r:link='gone'/></p:nvPr></p:nvPicPr></p:pic>"


@pytest.mark.parametrize(
    ("shapes", "mark"),
    [
        ([offer("<p:contentPart r:id='ink'/>", "<p:pic/>")] * 3, "a pen drawing"),
        ([frame("/ole", offer("", "<p:oleObj progId='Equation.3'/>"))], "an equation"),
        ([frame("/ole", "<p:oleObj progId='Excel.Sheet.12'/>")], "an embedded object"),
        ([frame("/chart", "<new:chart r:id='gone'/>")], "a chart"),
        ([frame("/diagram", "<new:relIds r:dm='gone'/>")], "a diagram"),
        ([frame("/table", "<a:tbl><a:tr><a:tc gridSpan='many'/></a:tr></a:tbl>")], "a table"),
        ([VIDEO], "a video"),
    ],
)
def test_what_cannot_be_read_costs_only_itself_and_leaves_a_mark(read, deck, shapes, mark):
    add_slide(deck, TITLE_ONLY, "Tides").shapes._spTree.extend(map(xml, shapes))
    [page] = read(saved(deck), "a.pptx").pages
    assert page.text == f"Tides\n[not read: {mark}]"
    assert [each.kind for each in page.marks] == ["heading", "unread"]


@pytest.mark.parametrize("left", [None, b"<broken"], ids=["missing", "broken"])
def test_the_loss_of_any_one_part_spares_the_other_slide(read, deck, left):
    first = add_slide(deck, TITLE_ONLY, "Tides")
    first.notes_slide.notes_text_frame.text = "Moon"
    first.shapes.add_picture(io.BytesIO(PICTURE), 0, 0), add_chart(first)
    add_slide(deck, CONTENT, "Boats", "Skiff")
    needed = ("_rels/.rels", "presentation.xml", "presentation.xml.rels", "slide2.xml")
    texts = {}
    for lost in zipfile.ZipFile(io.BytesIO(content := saved(deck))).namelist():
        if not lost.endswith(needed) and ("Layout" not in lost or "Layout2" in lost):
            damaged = changed(content, lambda name, data, lost=lost: left if name == lost else data)
            pages = read(damaged, "a.pptx").pages
            assert "Skiff" in pages[1].text, lost
            texts[lost] = pages[0].text
    assert texts["ppt/slides/slide1.xml"] == "[not read: a slide]"
    assert all("[not read: a chart]" in texts[name] for name in texts if name.startswith("ppt/charts/chart"))


def test_strict_open_xml_reads_the_same(deck, lines):
    add_chart(add_slide(deck, CONTENT, "Tides", "Ebb"))

    def strict(_, data):
        for area in (b"drawingml", b"presentationml", b"officeDocument"):
            data = data.replace(
                b"%b/%b/2006/" % (OFFICE.encode(), area), b"http://purl.oclc.org/ooxml/%b/" % area
            )
        return data

    assert lines(changed(saved(deck), strict)) == [
        "Tides",
        "• Ebb",
        "| | Tons |",
        "| May | 4 |",
        "| June | 7.5 |",
    ]


def test_smartart_is_read_with_the_equations_in_it(deck, lines):
    slide = add_slide(deck)
    point = '<new:pt modelId="1"><new:t><a:p>{}</a:p></new:t></new:pt>'
    offered = offer(point.format("<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>"), point.format(run("flat")))
    link = add_part(
        slide.part, "diagramData", f"<new:dataModel><new:ptLst>{offered}</new:ptLst></new:dataModel>"
    )
    slide.shapes._spTree.append(xml(frame("/diagram", f"<new:relIds r:dm='{link}'/>")))
    assert lines() == ["x=1"]


def test_a_text_box_in_a_chart_follows_its_table(deck, lines):
    chart = add_chart(add_slide(deck)).chart.part
    box = f"<new:userShapes><new:txBody><a:p>{run('Source: the harbour')}</a:p></new:txBody></new:userShapes>"
    part = Part(
        PackURI("/ppt/drawings/drawing1.xml"), "application/xml", chart.package, etree.tostring(xml(box))
    )
    chart.relate_to(part, f"{OFFICE}/chartUserShapes")
    assert lines()[-2:] == ["| June | 7.5 |", "Source: the harbour"]


def test_a_title_keeps_its_number_and_is_one_line(deck, lines):
    title = add_slide(deck, TITLE_ONLY).shapes.title
    add_paragraphs(title, numbered("arabicPeriod", start=4) + run("Tides") + "<a:br/>" + run("and winds"))
    assert lines() == ["4. Tides and winds"]


def test_a_slide_that_is_only_a_background_keeps_that_picture(read, deck):
    for slide in (add_slide(deck), add_slide(deck, TITLE_ONLY, "Tides")):
        _, link = slide.part.get_or_add_image_part(io.BytesIO(PICTURE))
        fill = f'<a:blipFill><a:blip r:embed="{link}"/></a:blipFill>'
        slide.element.cSld.insert(0, xml(f"<p:bg><p:bgPr>{fill}</p:bgPr></p:bg>"))
    assert [page.text for page in read(saved(deck), "a.pptx").pages] == ["[picture]", "Tides"]


def test_a_deck_past_the_page_limit_is_refused(read, deck):
    for _ in range(4):
        add_slide(deck, TITLE_ONLY, "Tides")
    with pytest.raises(UnreadableBookError, match="limit of 3 pages"):
        read(saved(deck), "a.pptx", max_pages=3)


def test_a_deck_of_which_nothing_can_be_read_is_refused(read, deck):
    add_slide(deck).shapes._spTree.append(xml(VIDEO))
    with pytest.raises(UnreadableBookError, match="no text that can be read"):
        read(saved(deck), "a.pptx")
