"""Tables keep their rows, their columns, and their empty and merged cells."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.platypus import SimpleDocTemplate, Table

from app.library.boxes import highlight
from app.library.rows import cells_of, header_over, is_row
from app.library.text import passages
from tests import books
from tests.library.specimens import CATCH, cells, grid, row_of
from tests.library.typesetting import HEIGHT, Text, column, epub, typeset

MERGED = """<table {}><tr><th colspan=4>Landings</th></tr>
    <tr><th rowspan=2>Port</th><th rowspan=2>Boat</th><th colspan=2>Catch</th></tr>
    <tr><th>May</th><th>June</th></tr>
    <tr><td rowspan=2>Kirlom</td><td>Tern</td><td>14</td><td></td></tr>
    <tr><td>Skua</td><td colspan=2>laid up</td></tr>
    <tr><td>Navpol</td><td style="width: 5em">The Great Auk of the North</td>
        <td></td><td>10<sup>3</sup></td></tr>
    </table>"""
MERGED_ROWS = [
    "Landings",
    "| Port | Boat | Catch May | Catch June |",
    "| Kirlom | Tern | 14 | |",
    "| Kirlom | Skua | laid up | laid up |",
    "| Navpol | The Great Auk of the North | | 10³ |",
]


def markup_of(rows, attributes=""):
    lines = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table {attributes}>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


@pytest.mark.parametrize(
    "rules",
    [grid(CATCH), grid(CATCH, across=[0, 1, 4]), grid(CATCH)[:5], []],
    ids=["all", "few", "across", "none"],
)
def test_a_table_is_read_whatever_rules_it_has(text_of, rules):
    text = text_of(
        Text("The catch was poor.", y=170), *rules, *cells(CATCH), Text("It mended in July.", y=290)
    )
    assert text.split("\n") == ["The catch was poor.", *map(row_of, CATCH), "It mended in July."]


@pytest.mark.parametrize("rules", [grid(CATCH), []], ids=["ruled", "bare"])
@pytest.mark.parametrize("prose", ["", books.page_text(1)], ids=["alone", "under upright prose"])
def test_a_sideways_table_is_read(text_of, rules, prose):
    def sideways(canvas):
        canvas.translate(HEIGHT, 0)
        canvas.rotate(90)
        for draw in [*rules, *cells(CATCH)]:
            canvas.saveState()
            draw(canvas)
            canvas.restoreState()

    assert text_of(*column(prose), sideways).split("\n")[-4:] == list(map(row_of, CATCH))


@pytest.mark.parametrize("name", ["a.pdf", "a.epub", "a.html", "a.md"])
def test_merged_cells_are_written_in_each_place_that_they_cover(read, request, name):
    markup = MERGED.format("border=1")
    content = {"a.epub": epub([markup]), "a.html": markup.encode(), "a.md": markup.encode()}.get(name)
    assert (
        read(content or request.getfixturevalue("printed")(markup), name).pages[0].text.split("\n")
        == MERGED_ROWS
    )


def test_tables_that_a_browser_prints_without_rules_are_read(read, printed):
    wrapped = [
        ["Boat", "Kept at", "Crew"],
        ["Tern", "the quay behind the old chapel", "4"],
        ["Skua", "sea", "6"],
    ]
    tables = [
        markup_of(CATCH),
        markup_of(CATCH, 'style="text-align: right"'),
        markup_of(wrapped, "width=260"),
    ]
    pages = read(printed(*(f"<p>{books.FILLER[n]}</p>{table}" for n, table in enumerate(tables)))).pages
    assert [page.text.split("\n")[1:] for page in pages] == [
        list(map(row_of, t)) for t in (CATCH, CATCH, wrapped)
    ]


@pytest.mark.parametrize("name", ["a.pdf", "repeated.pdf", "bare.pdf", "a.html"])
def test_a_table_over_several_pages_has_its_header_on_each(read, name):
    rows = [
        ["Island", "Height in metres", "Keepers"],
        *([books.island(n), str(20 + n), "2"] for n in range(160)),
    ]
    style = [] if name == "bare.pdf" else [("GRID", (0, 0), (-1, -1), 0.5, "black")]
    SimpleDocTemplate(pdf := io.BytesIO()).build(
        [Table(rows, 110, style=style, repeatRows=name == "repeated.pdf")]
    )
    pages = [
        page.text.split("\n")
        for page in read(markup_of(rows).encode() if "html" in name else pdf.getvalue(), name).pages
    ]
    assert len(pages) > 1
    assert {page[0] for page in pages} == {row_of(rows[0])}
    assert [row for page in pages for row in page[1:]] == list(map(row_of, rows[1:]))


def test_a_row_is_highlighted_where_it_is_drawn(read):
    (page,) = read(typeset([*grid(CATCH), *cells(CATCH)])).pages
    start = page.text.index("| Auk")
    ((x, y, width, height),) = highlight(page.boxes, start, len(page.text))
    assert [600 * x, 600 * (x + width), 800 * (y + height / 2)] == pytest.approx([76, 358, 250], abs=3)


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([[f"{n}.", f"Mend the nets on day {n}"] for n in range(1, 5)], id="a list"),
        pytest.param([["a) tar", "b) rope", "c) cork"], ["d) oak", "e) flax", "f) lead"]], id="options"),
        pytest.param([["Tides", "3"], ["Winds", "9"], ["Rocks", "17"]], id="contents"),
        pytest.param([["a + b = c", "(1)"], ["c − b = a", "(2)"], ["c − a = b", "(3)"]], id="equations"),
    ],
)
def test_what_only_lines_up_is_no_table(text_of, rows):
    assert "|" not in text_of(*cells(rows))


def test_a_table_that_lays_out_a_web_page_is_read_as_its_paragraphs(read):
    page = markup_of([["<h1>Tides</h1><p>They turn.</p>", markup_of(CATCH[:2])]])
    assert read(page.encode(), "a.html").pages[0].text.split("\n") == [
        "Tides",
        "They turn.",
        *map(row_of, CATCH[:2]),
    ]


@given(st.lists(st.text("ab| .", max_size=6).map(str.strip), min_size=1, max_size=5))
def test_a_row_gives_back_its_cells(row):
    assert is_row(row_of(row))
    assert cells_of(row_of(row)) == row


def test_passages_never_cut_a_row_and_each_can_find_the_header():
    rows = [row_of([books.island(n), f"It is tall. It has {n} lamps and a bell."]) for n in range(40)]
    text = "\n".join(["The lights are these.", "| Island | Remarks |", *rows])
    spans = passages(text)[1:]
    assert len(spans) > 1
    assert all(is_row(line) for start, end in spans for line in text[start:end].split("\n"))
    assert {text[slice(*header_over(text, start))] for start, _ in spans} == {"| Island | Remarks |"}
