"""Each cell of a table stays under its own headings, however the table is merged or nested."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.library.flowing.manuscript import Paragraph
from app.library.flowing.markdown import read_markdown
from app.library.flowing.web_page import read_web_page
from app.library.rows import cells_of
from tests.library.specimens import row_of


def table(*rows, header_rows=0):
    """A row is typed as "Port v2, Catch >2", for a cell merged two down and one merged two across."""

    def cell(typed, name):
        words, across, down = re.fullmatch(r"(.*?) ?(?:>(\d+))? ?(?:v(\d+))?", typed.strip()).groups("1")
        return f"<{name} colspan={across} rowspan={down}>{words}</{name}>"

    lines = (
        "".join(cell(typed, "th" if n < header_rows else "td") for typed in row.split(","))
        for n, row in enumerate(rows)
    )
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def lines(markup, read=read_web_page):
    return [piece.text for piece in read(markup, lambda _: None).pieces if isinstance(piece, Paragraph)]


@pytest.mark.parametrize("header_rows", [0, 1])
@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Ringer >2, Bell", "Maud, Ferriby, Treble", "Osric, Pell, Tenor"),
        ("Flock, Lambs >2", "Fellside, 412, 388", "Beckfoot, 305, 297"),
        (", Lambs >2", "Fellside, 412, 388", "Beckfoot, 305, 297"),
        ("Flock, Lambs >2", "Fellside, none, none", "Beckfoot, 305, 297"),
        ("Flock, Lambs >2", "Fellside, unknown, none", "Beckfoot, 305, 297"),
        ("Size >2, Notes", "12, 14, ", "10, 11, small"),
        ("Stop, Fare >2, Miles", ", 70, 35, 16", "Sallow, 55, 25, 12"),
        ("Keeper, Lived >2", "Maud, 1843, 1927", "Osric, 1850, 1903"),
        ("Metals >2, Gases >2", "Tin, Lead, Neon, Argon", "Iron, Zinc, Radon, Xenon"),
        (">2, Tons", "North, May, 4", "South, May, 7"),
    ],
)
def test_a_merged_heading_leaves_the_first_row_of_data_alone(header, first, second, header_rows):
    found = lines(table(header, first, second, header_rows=header_rows))
    assert found[1:] == [row_of(first.split(", ")), row_of(second.split(", "))]


@pytest.mark.parametrize("header_rows", [0, 1, 2])
@pytest.mark.parametrize(
    ("tiers", "data", "header"),
    [
        (["Port v2, Catch >2", "May, June"], "Kirlom, cod, ling", "Port, Catch May, Catch June"),
        (["Port, Dose >2", ", 10, 20"], "Kirlom, 4, 5", "Port, Dose 10, Dose 20"),
        ([", Catch >2", "Port, 2019, 2020"], "Kirlom, 4, 5", "Port, Catch 2019, Catch 2020"),
        (["In >2, Out >2", "A, B, Sum, Carry"], "0, 1, 1, 0", "In A, In B, Out Sum, Out Carry"),
        (
            ["Oak >2, Ash >2", "Site, Age, Soil, Girth"],
            "Fen, 9, clay, 4",
            "Oak Site, Oak Age, Ash Soil, Ash Girth",
        ),
        (["One >2, Many >2", "m, f, m, f"], "le, la, les, les", "One m, One f, Many m, Many f"),
        (["Port, Catch, ", ", May, June"], "Kirlom, 4, 5", "Port, Catch May, Catch June"),
        (
            ["Field, , Dry, , , Wet, ", ", a, b, c, a, b, c"],
            "Long, 1, 2, 3, 4, 5, 6",
            "Field, Dry a, Dry b, Dry c, Wet a, Wet b, Wet c",
        ),
        (
            ["Port v3, Catch >3", "Cod >2, Ling v2", "May, June"],
            "Kirlom, 4, 5, 6",
            "Port, Catch Cod May, Catch Cod June, Catch Ling",
        ),
    ],
)
def test_a_heading_is_tied_to_every_column_under_it(tiers, data, header, header_rows):
    found = lines(table(*tiers, data, header_rows=header_rows))
    assert found == [row_of(header.split(", ")), row_of(data.split(", "))]


def test_a_blank_beside_a_merged_heading_makes_a_tier_only_if_its_column_has_no_other():
    rows = ["Keeper >2, Notes", "First, Last, ", "Bo, Ray, left"]
    assert lines(table(*rows))[0] == "| Keeper First | Keeper Last | Notes |"
    assert lines(table(*rows, "Al, Fox, "))[0] == "| Keeper | Keeper | Notes |"


@pytest.mark.parametrize("before", ["", "> ", "- Odds\n\n  "])
def test_markdown_keeps_what_a_row_has_beyond_its_last_column(before):
    rows = ["| Sign | Means |", "|-|-|", "| given | P(A|B), or odds |", "| and | both |"]
    found = lines(before + f"\n{before[-2:]}".join(rows), read_markdown)
    assert list(map(cells_of, found[-2:])) == [["given", "P(A|B), or odds"], ["and", "both"]]


def test_markdown_ties_a_heading_to_the_blank_cells_after_it():
    source = "| Port | Catch | |\n|-|-|-|\n| | May | June |\n| Kirlom | 4 | 5 |"
    assert lines(source, read_markdown) == ["| Port | Catch May | Catch June |", "| Kirlom | 4 | 5 |"]


def test_the_rows_marked_as_the_header_are_one_unless_all_are_marked():
    rows = ["Boat, Mass", "name, tons", "Tern, 4"]
    assert lines(table(*rows, header_rows=2)) == ["| Boat name | Mass tons |", "| Tern | 4 |"]
    assert len(lines(table(*rows, header_rows=3))) == 3


@given(st.data(), st.lists(st.integers(1, 3), min_size=1, max_size=4), st.booleans(), st.booleans())
def test_every_datum_stays_in_its_row_and_under_its_headings(data, spans, tiered, marked):
    datum = st.integers(0, 999).map(str) | st.just("")
    width = sum(spans)
    body = data.draw(st.lists(st.lists(datum, min_size=width, max_size=width), min_size=1, max_size=4))
    body = [[f"Row{n}", *row] for n, row in enumerate(body)]
    tiered = tiered and max(spans) > 1
    down = " v2" * tiered
    top = [f"Name{down}", *(f"H{n} >{span}{down * (span == 1)}" for n, span in enumerate(spans))]
    under = [f"s{k}" for span in spans if span > 1 for k in range(span)]
    header = [",".join(top), ",".join(under)][: 1 + tiered]
    wanted = [f"H{n}" + f" s{k}" * (tiered and span > 1) for n, span in enumerate(spans) for k in range(span)]
    found = lines(table(*header, *map(",".join, body), header_rows=len(header) * marked))
    assert list(map(cells_of, found)) == [["Name", *wanted], *body]


@pytest.mark.parametrize(
    ("inner", "written"),
    [
        (table("Sown, Picked", "May, August", header_rows=1), "Sown: May, Picked: August"),
        (table("Sown, May", "Picked, August"), "Sown, May; Picked, August"),
    ],
)
def test_a_table_in_a_cell_stays_in_that_cell(inner, written):
    outer = table("Bed, Crop, Notes", "West, , Stony", "South, Beans, INNER").replace("INNER", inner)
    assert lines(outer) == ["| Bed | Crop | Notes |", "| West | | Stony |", f"| South | Beans | {written} |"]


def test_a_table_in_the_first_row_flattens_only_a_page_that_is_laid_out_by_tables():
    outer = table("East, INNER", "West, Stony").replace("INNER", table("Sown, May"))
    assert lines(outer) == ["| East | Sown, May |", "| West | Stony |"]
    page = outer.replace("Stony", table("<h2>Stony</h2>"))
    assert lines(page) == ["East", "| Sown | May |", "West", "Stony"]


def test_a_table_too_long_for_its_cell_follows_the_outer_one():
    inner = table("Day, Rain", *(f"Day number {n}, {n}" for n in range(150)))
    found = lines(table("Bed, Notes", "West, INNER", "South, Stony").replace("INNER", inner))
    assert found[:5] == ["| Bed | Notes |", "| West | |", "| South | Stony |", "", "| Day | Rain |"]
    assert len(found) == 155


@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        (table("Fares >100", "Adult, Child", "4, 2"), ["Fares", "| Adult | Child |", "| 4 | 2 |"]),
        (table("A, B", "x v150, 0", *["1"] * 149), ["| A | B |", "| x | 0 |", *["| x | 1 |"] * 149]),
        ("<table><thead><tr><th rowspan=2>A<th>B<tbody><tr><td>1<td>2", ["| A | B |", "| 1 | 2 |"]),
        ("<table><tr><td>A<td>B<tr><td hidden>0<td>1<td>2", ["| A | B |", "| 1 | 2 |"]),
        ("<table><tr><td>A<td>B<tr><td style='visibility:hidden'>0<td>2", ["| A | B |", "| | 2 |"]),
        ("<table><p>Fares</p><tr><td>A<td>B<tr><form><td>1<td>2</form>", ["Fares", "| A | B |", "| 1 | 2 |"]),
        (table("<h3>For</h3>, <h3>Against</h3>", "cheap, slow"), ["| For | Against |", "| cheap | slow |"]),
    ],
)
def test_cells_are_where_a_browser_draws_them(markup, wanted):
    assert lines(markup) == wanted
