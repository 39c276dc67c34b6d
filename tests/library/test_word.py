"""Word files."""

import io

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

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


def test_a_word_file_keeps_its_headings_scripts_equations_tables_and_pictures(read):
    document = docx.Document()
    document.core_properties.title = "Lights"
    document.add_heading("Harbour notes", 0)
    document.add_heading("Tides", 1)
    line = document.add_paragraph("Take 10")
    line.add_run("6").font.superscript = True
    line.add_run(" or ")
    line.add_run("five").font.strike = True
    line.add_run(" never").font.hidden = True
    line.add_run(" m").font.name = "Symbol"
    line.add_run("g, as ")
    line._p.append(parse_xml(EQUATION))
    document.add_heading("Boats", 1)
    fill(document.add_table(3, 3))
    document.add_picture(io.BytesIO(PICTURE))
    document.add_paragraph("Figure 1. A buoy.")

    book = read(saved(document), "Notes.DOCX")
    assert [page.text.split("\n") for page in book.pages] == [
        ["Harbour notes", "Tides", "Take 10⁶ or [struck out: five] μg, as E=(1/2)mv²"],
        ["Boats", *ROWS, "[picture]", "Figure 1. A buoy."],
    ]
    assert (book.title, [(h.title, h.first_page) for h in book.outline]) == (
        "Lights",
        [("Tides", 1), ("Boats", 2)],
    )
    assert [mark.kind for mark in book.pages[1].marks] == ["heading", "picture", "picture"]


def test_a_word_list_keeps_its_letters_and_goes_on_after_a_break(read):
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{label}"/></w:lvl>'
        for n, (kind, label) in enumerate([("decimal", "%1."), ("lowerLetter", "(%2)")])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>')
    )
    list_id = numbering.add_num(90).numId
    for text, depth in [("Which?", 0), ("tar", 1), ("rope", 1), ("Think.", None), ("Why?", 0), ("cork", 1)]:
        paragraph = document.add_paragraph(text)
        if depth is not None:
            place = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            place.get_or_add_ilvl().val, place.get_or_add_numId().val = depth, list_id
    document.add_paragraph("Oak", "List Bullet")
    assert read(saved(document), "a.docx").pages[0].text.split("\n") == [
        *("1. Which?", "(a) tar", "(b) rope", "Think.", "2. Why?", "(a) cork", "• Oak")
    ]
