"""The formats that teachers have: Word, PowerPoint and saved web pages."""

import io
import zipfile

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from app.errors import UnreadableBookError
from tests.library.typesetting import png

PICTURE = png(Image.new("RGB", (300, 200), "red"))
EQUATION = f"""<m:oMath {nsdecls("m")}><m:r><m:t>E=</m:t></m:r>
    <m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f><m:r><m:t>m</m:t></m:r>
    <m:sSup><m:e><m:r><m:t>v</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:oMath>"""
ROWS = ["| Port | Boat | Cod |", "| Kirlom | Tern | |", "| Kirlom | Skua | 63 |"]


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def fill(table):
    table.cell(1, 0).merge(table.cell(2, 0))
    for y, row in enumerate([("Port", "Boat", "Cod"), ("Kirlom", "Tern", ""), ("", "Skua", "63")]):
        for x, text in enumerate(row):
            if text:
                table.cell(y, x).text = text


def test_each_shown_slide_is_a_page_with_its_notes(read):
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3))
    first.shapes.title.text, hidden.shapes.title.text, last.shapes.title.text = (
        "Tides & <b>",
        "Draft",
        "Boats",
    )
    hidden.element.set("show", "0")
    first.shapes.add_textbox(Cm(1), Cm(12), Cm(9), Cm(1)).text_frame.text = "This is lowest."
    line = (
        first.shapes.add_group_shape().shapes.add_textbox(Cm(1), Cm(6), Cm(9), Cm(1)).text_frame.paragraphs[0]
    )
    line.add_run().text, (power := line.add_run()).text = "Take 10", "6"
    power.font._element.set("baseline", "30000")
    line._p.append(parse_xml(EQUATION.replace("E=", ", as E=")))
    first.notes_slide.notes_text_frame.text = "Mention the moon."
    fill(last.shapes.add_table(3, 3, Cm(1), Cm(5), Cm(9), Cm(3)).table)
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Tons", (4, 7.5))
    last.shapes.add_picture(io.BytesIO(PICTURE), Cm(1), Cm(9))._element.xpath("*/p:cNvPr")[0].set(
        "descr", "A buoy"
    )
    last.shapes.add_chart(XL_CHART_TYPE.LINE, Cm(1), Cm(14), Cm(9), Cm(4), data)

    book = read(saved(deck), "a.pptx")
    assert [(page.label, page.text.split("\n")) for page in book.pages] == [
        (
            "1",
            [
                "Tides & <b>",
                "Take 10⁶, as E=(1/2)mv²",
                "This is lowest.",
                "Speaker's notes:",
                "Mention the moon.",
            ],
        ),
        ("3", ["Boats", *ROWS, "[picture: A buoy]", "| | Tons |", "| May | 4 |", "| June | 7.5 |"]),
    ]
    assert [heading.title for heading in book.outline] == ["Tides & <b>", "Boats"]


def test_a_saved_web_page_gives_its_article_in_its_own_encoding(read):
    page = """<meta charset="iso-8859-2"><title>Latarnie</title><nav><a href="/">Home</a></nav><p>Sign in
        <main><h1>Łódź</h1><h2>Tides</h2><p>Ebb<p>Flow<script>run()</script><h2>Winds</h2><ul><li>Gale<li>Calm</ul></main>"""
    book = read(page.encode("iso-8859-2"), "a.htm")
    assert [page.text for page in book.pages] == ["Łódź\nTides\nEbb\nFlow", "Winds\n• Gale\n• Calm"]
    assert (book.title, [heading.title for heading in book.outline]) == ("Latarnie", ["Tides", "Winds"])


def test_a_page_that_never_closes_its_tags_is_read_to_the_end(read):
    assert read(b"<font>Ebb. " * 2000 + b"Flow.", "a.html").pages[-1].text.endswith("Ebb. Flow.")


def with_member(content, name, data):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(changed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for member in old.namelist():
            new.writestr(member, data if member == name else old.read(member))
    return changed.getvalue()


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        pytest.param(
            saved(docx.Document())[:-99], "a.docx", "Word file is damaged: it is truncated", id="truncated"
        ),
        pytest.param(
            with_member(saved(docx.Document()), "word/document.xml", "<w:"),
            "a.docx",
            "document.xml is not plain",
            id="broken",
        ),
        pytest.param(
            with_member(saved(docx.Document()), "word/document.xml", " " * 11_000_000),
            "a.docx",
            "limit of 10 MB",
            id="bomb",
        ),
        pytest.param(saved(docx.Document()), "a.pptx", "PowerPoint file is damaged", id="misnamed"),
        pytest.param(saved(docx.Document()), "a.docx", "no text", id="empty"),
    ],
)
def test_an_unreadable_office_file_is_refused_with_its_cause(read, content, name, cause):
    with pytest.raises(UnreadableBookError, match=cause):
        read(content, name)
