"""Word files as a whole: their tables, drawings and parts, and what real programs save."""

import io
import re
import shutil
import subprocess

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from app.errors import UnreadableBookError
from app.library.rows import cells_of, header_over
from tests.library.typesetting import png
from tests.library.word_files import (
    cell,
    control,
    drawing,
    lines_of,
    paragraph,
    part,
    row,
    run,
    table,
    text_box,
    word_file,
)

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
    for y, texts in enumerate([("Port", "Boat", "Cod"), ("Kirlom", "Tern", ""), ("", "Skua", "63")]):
        for x, text in enumerate(texts):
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


@pytest.mark.parametrize(
    ("rows", "widths", "expected"),
    [
        pytest.param([row("a", "b", "c"), row("1", gridBefore=1, gridAfter=1)], (), "a b c/ 1 ", id="late"),
        pytest.param(
            [row(cell("a", gridSpan=2), "b"), row("1", "2", gridBefore=1)],
            (7, 900, 900),
            "a b/1 2",
            id="sliver",
        ),
        pytest.param(
            [row(cell("a", gridSpan=2), "b"), row("1", cell("2", gridSpan=2))],
            (900, 400, 900),
            "a b/1 2",
            id="borders out of line",
        ),
        pytest.param(
            [row("a", "b", "c"), row(cell("1", hMerge="restart"), cell("", hMerge=True), "2")],
            (),
            "a b c/1 1 2",
            id="merged across",
        ),
        pytest.param(
            [
                row("a", "b", "c"),
                row("1", cell("2", gridSpan=2, vMerge="restart")),
                row(cell("unseen", gridSpan=2, vMerge="continue"), gridBefore=1),
                row(cell("3", vMerge=True), "4", "5"),
            ],
            (),
            "a b c/1 2 2/ 2 2/3 4 5",
            id="merged down",
        ),
        pytest.param(
            [row("a", "b"), row("x", "y", **{"del": True}), control(row(control(cell("1")), "2"))],
            (),
            "a b/1 2",
            id="deleted and wrapped",
        ),
    ],
)
def test_each_cell_is_in_the_column_where_it_is_seen(word_lines, rows, widths, expected):
    assert "/".join(" ".join(cells_of(line)) for line in word_lines(table(*rows, widths=widths))) == expected


def test_repeated_header_rows_become_one_and_take_in_no_data(word_lines):
    top = row(cell("Name", gridSpan=2), "Bell", tblHeader=True)
    rest = [row("Maud", "Ferriby", "Treble", tblHeader=0), row("Osric", "Pell", "Tenor")]
    assert word_lines(table(top, *rest))[:2] == ["| Name | Name | Bell |", "| Maud | Ferriby | Treble |"]
    second = row("First", "Last", "rung", tblHeader=True)
    assert word_lines(table(top, second, *rest))[0] == "| Name First | Name Last | Bell rung |"


def test_a_nested_table_stays_in_its_cell(word_lines):
    inner = table(row("Sown", "Picked"), row("May", "August"))
    *outer, last = word_lines(
        table(row("Bed", "Notes"), row("East", "Shaded"), row("South", cell(inner, "")))
    )
    assert outer == ["| Bed | Notes |", "| East | Shaded |"]
    assert re.fullmatch(r"\| South \| [^|]*May[^|]*August[^|]* \|", last)


def test_two_tables_with_an_empty_line_between_keep_their_own_headers(read):
    body = (
        table(row("Bed", "Crop"), row("East", "Leeks")),
        paragraph(),
        table(row("Boat", "Cod"), row("Skua", "63")),
    )
    text = read(word_file(*body), "a.docx").pages[0].text
    assert text[slice(*header_over(text, text.index("Skua")))] == "| Boat | Cod |"


def test_a_table_inside_a_paragraph_is_read(word_lines):
    assert word_lines(paragraph("Fares", table(row("a", "b")))) == ["Fares", "| a | b |"]


def test_a_text_box_is_read_once_after_its_paragraph_unless_it_is_hidden(word_lines):
    old = '<w:pict><v:shape style="visibility: hidden"><v:textpath string="Key"/></v:shape></w:pict>'
    hidden = text_box(paragraph("Key"), label='hidden="1"') + run(old)
    art = run(old.replace("hidden", "visible").replace("Key", "Sale"))
    assert word_lines(paragraph("Ot", text_box(paragraph("Aside")), hidden, art, "ters")) == [
        "Otters",
        "Aside",
        "Sale",
    ]


def test_charts_and_smartart_are_read_from_their_parts(word_lines):
    def points(name, text):
        return f'<c:{name}><c:numLit><c:pt idx="0"><c:v>{text}</c:v></c:pt></c:numLit></c:{name}>'

    series = f"<c:ser><c:tx><c:v>Honey</c:v></c:tx>{points('cat', 1990)}{points('val', 83)}</c:ser>"
    node = '<dgm:pt modelId="1"><dgm:t><a:p><a:r><a:t>Scour</a:t></a:r></a:p></dgm:t></dgm:pt>'
    linked = {
        "c": part(
            "c:chartSpace", f"<c:chart><c:plotArea><c:barChart>{series}</c:barChart></c:plotArea></c:chart>"
        ),
        "d": part("dgm:dataModel", f"<dgm:ptLst>{node}</dgm:ptLst>"),
    }
    drawn = run(drawing('<c:chart r:id="c"/>') + drawing('<dgm:relIds r:dm="d"/>'))
    assert word_lines(paragraph(drawn), paragraph("End"), linked=linked) == [
        *("| | Honey |", "| 1990 | 83 |", "Scour", "End")
    ]


def test_a_floating_picture_cuts_no_word(word_lines):
    picture = run(drawing('<a:blip r:embed="p.png"/>', "anchor", 'descr="A &quot;buoy&quot;"'))
    assert word_lines(paragraph("Ot", picture, "ters"), linked={"p.png": PICTURE}) == [
        *("Otters", '[picture: A "buoy"]')
    ]


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (run(drawing('<c:chart r:id="broken"/>')), "a chart"),
        (run(drawing('<dgm:relIds r:dm="gone"/>')), "a diagram"),
        (run(drawing('<a:blip r:embed="gone"/>')), "a picture"),
        (run(drawing('<a:blip r:embed="a.wmf"/>')), "a picture"),
        (run(drawing("<later:model/>").replace("Data>", 'Data uri="urn:later">', 1)), "a drawing"),
        (run(drawing("<w14:contentPart/>")), "a pen drawing"),
        (
            run(
                '<w:object><v:shape><v:imagedata r:id="a.wmf"/></v:shape>'
                '<o:OLEObject ProgID="Equation.3"/></w:object>'
            ),
            "an equation",
        ),
        (run('<w:object><w:objectEmbed w:progId="Excel.Sheet.12"/></w:object>'), "an embedded object"),
        ('<w:subDoc r:id="gone"/>', "a linked document"),
    ],
)
def test_a_part_that_cannot_be_read_leaves_its_mark_and_costs_nothing_else(read, content, what):
    body = [paragraph("Before"), paragraph(content), paragraph("After")]
    book = read(word_file(*body, linked={"broken": "<c", "gone": None, "a.wmf": b"."}), "a.docx")
    assert lines_of(book) == ["Before", f"[not read: {what}]", "After"]
    assert [mark.kind for mark in book.pages[0].marks] == ["unread"]


def test_damaged_numbering_is_marked_and_a_link_to_nothing_is_passed_over(word_lines):
    assert word_lines(paragraph("Ebb"), numbering="<", linked={"footer.xml": None}) == [
        *("[not read: the lists' numbers]", "Ebb")
    ]


WEB_ARCHIVE = b"""MIME-Version: 1.0
Content-Type: multipart/related; boundary="b"

--b
Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: quoted-printable

<p>Caf=C3=A9</p>
--b--
"""


@pytest.mark.parametrize(
    ("inserted", "expected"),
    [
        pytest.param(b"<style>p {display: none}</style><ol><li>Tea</ol>", "1. Tea", id="html"),
        pytest.param(WEB_ARCHIVE, "Café", id="mht"),
        pytest.param(b"Tea", "Tea", id="text"),
        pytest.param(word_file(paragraph("Tea")), "Tea", id="docx"),
        pytest.param(word_file(paragraph("Tea"))[:-30], "[not read: an inserted file]", id="damaged"),
        pytest.param(rb"{\rtf1 Tea}", "[not read: an inserted file]", id="rtf"),
    ],
)
def test_an_inserted_file_is_read_in_its_place(word_lines, inserted, expected):
    body = [paragraph("Before"), '<w:altChunk r:id="a.dat"/>', paragraph("After")]
    assert word_lines(*body, linked={"a.dat": inserted}) == ["Before", expected, "After"]


def test_an_inserted_file_counts_against_the_limit_each_time(read):
    inner = word_file(paragraph("Tea"), " " * 400_000)
    with pytest.raises(UnreadableBookError, match="limit of 1 MB"):
        read(word_file('<w:altChunk r:id="a"/>' * 3, linked={"a": inner}), "a.docx", max_pages=10)


def test_strict_open_xml_is_read_with_its_styles(word_lines):
    def strict(xml):
        return re.sub(r"schemas.openxmlformats.org/(?!markup)(\w+)/2006", r"purl.oclc.org/ooxml/\1", xml)

    styles = '<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>'
    assert word_lines(paragraph("10", run("9", rStyle="Up")), styles=styles, change=strict) == ["10⁹"]


@pytest.mark.parametrize("wrap", [str, control, lambda body: table(*[row(cell(body))] * 3)])
def test_a_file_past_the_page_limit_is_refused_before_its_end_is_parsed(read, wrap):
    with pytest.raises(UnreadableBookError, match="limit of 10 pages"):
        read(word_file(wrap(paragraph("Ebb and flow. " * 20) * 500), "<broken"), "a.docx", max_pages=10)


LESSON = """# Tides

Take 10^6^ of H~2~O, ~~never~~ $\\frac{a}{b}$.[^1]

1. Moor.

   Then wait.

   a) Bow
   b) Stern
2. Rest.

Again:

1. Cast off.

## Boats

| Boat | Cod |
|---|---|
| Tern | |
| Skua | 63 |

[^1]: At noon.
"""


@pytest.mark.parametrize("through_libreoffice", [False, True])
def test_what_pandoc_and_libreoffice_save_is_read_alike(read, tmp_path, through_libreoffice):
    pandoc = shutil.which("pandoc") or pytest.skip("pandoc is not installed")
    subprocess.run([pandoc, "-o", (path := tmp_path / "a.docx")], input=LESSON.encode(), check=True)
    if through_libreoffice:
        soffice = shutil.which("soffice") or pytest.skip("LibreOffice is not installed")
        options = [f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--convert-to", "docx"]
        subprocess.run([soffice, *options, "--outdir", tmp_path / "b", path], check=True, capture_output=True)
        path = tmp_path / "b" / "a.docx"
    book = read(path.read_bytes(), "c.docx")
    assert lines_of(book) == [
        *("Tides", "Take 10⁶ of H₂O, [struck out: never] a/b.[1]", "[1] At noon.", "1. Moor.", "Then wait."),
        *("a) Bow", "b) Stern", "2. Rest.", "Again:", "1. Cast off.", "Boats"),
        *("| Boat | Cod |", "| Tern | |", "| Skua | 63 |"),
    ]
    assert [(heading.title, heading.level) for heading in book.outline] == [("Tides", 1), ("Boats", 2)]
