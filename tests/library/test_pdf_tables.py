"""A PDF has no cells, so those that are merged, missing or nested are worked out from its rules and tags."""

import pytest

from tests.library.specimens import CATCH, cells, grid, row_of
from tests.library.typesetting import Text, column, rule, typeset, untagged

# The header, the body, and the rows that they are read as.
TABLES = {
    "a merged heading": (
        "<tr><th>Flock<th colspan=2>Lambs<th>Ewes",
        "<tr><td>Fellside<td>412<td>388<td>260<tr><td>Beckfoot<td>305<td>297<td>190",
        [
            "| Flock | Lambs | Lambs | Ewes |",
            "| Fellside | 412 | 388 | 260 |",
            "| Beckfoot | 305 | 297 | 190 |",
        ],
    ),
    "headings over three columns": (
        "<tr><th rowspan=2>Field<th colspan=3>Dry<th colspan=3>Wet<tr>" + "<th>Oats<th>Peas<th>Rye" * 2,
        "<tr><td>Acre<td>21<td>30<td>18<td>27<td>24<td>16<tr><td>Close<td>19<td>28<td>17<td>25<td>22<td>15",
        [
            "| Field | Dry Oats | Dry Peas | Dry Rye | Wet Oats | Wet Peas | Wet Rye |",
            "| Acre | 21 | 30 | 18 | 27 | 24 | 16 |",
            "| Close | 19 | 28 | 17 | 25 | 22 | 15 |",
        ],
    ),
    "rows that start late": (
        "<tr><th>Port<th>Boat<th>Cod",
        "<tr><td>Kirlom<td>Tern<td>14<tr><td><td>Skua<td>63<tr><td><td><td>77<tr><td>Navpol<td>Auk<td>37",
        [
            "| Port | Boat | Cod |",
            "| Kirlom | Tern | 14 |",
            "| | Skua | 63 |",
            "| | | 77 |",
            "| Navpol | Auk | 37 |",
        ],
    ),
    "a cell over two rows": (
        "<tr><th>Port<th>Boat<th>Cod",
        "<tr><td rowspan=2>Kirlom<td>Tern<td>14<tr><td>Skua<td>63<tr><td>Navpol<td>Auk<td>37",
        [
            "| Port | Boat | Cod |",
            "| Kirlom | Tern | 14 |",
            "| Kirlom | Skua | 63 |",
            "| Navpol | Auk | 37 |",
        ],
    ),
}
RULES = {
    "grid": ".grid :is(td, th) {border: 1px solid}",
    "across": ".across :is(td, th) {border-bottom: 1px solid}",
    "head": ".head thead {border-bottom: 1px solid}",
    "bare": "",
}
STYLE = f"<style>{' '.join(RULES.values())}</style>"
NESTED = """<table class={}><tr><th>Crop<th>Season<th>Yield
    <tr><td>Beans<td><table><tr><td>Sown<td>May<tr><td>Picked<td>August</table><td>40
    <tr><td>Kale<td>Winter<td>12</table>"""


def rows_on(page):
    return [line for line in page.text.split("\n") if line.startswith("|")]


@pytest.fixture(scope="module")
def every_table(printed):
    tables = [
        f"{STYLE}<table class={rules}><thead>{header}</thead>{body}</table>"
        for rules in RULES
        for header, body, _ in TABLES.values()
    ]
    # Lines that recur at the top of pages would be running heads.
    return printed(
        *(f"<div style='padding-top: {90 + 9 * n}px'>{table}</div>" for n, table in enumerate(tables))
    )


@pytest.mark.parametrize("prepared", [bytes, untagged], ids=["tagged", "untagged"])
def test_cells_keep_their_rows_and_headings_whatever_the_rules(read, every_table, prepared):
    wanted = {(rules, name): rows for rules in RULES for name, (_, _, rows) in TABLES.items()}
    assert dict(zip(wanted, map(rows_on, read(prepared(every_table)).pages), strict=True)) == wanted


@pytest.mark.parametrize(("rules", "prepared"), [("grid", untagged), ("across", bytes)])
def test_a_table_in_a_cell_stays_in_it_given_a_grid_or_tags(read, printed, rules, prepared):
    (page,) = read(prepared(printed(STYLE + NESTED.format(rules)))).pages
    assert rows_on(page) == [
        "| Crop | Season | Yield |",
        "| Beans | Sown, May; Picked, August | 40 |",
        "| Kale | Winter | 12 |",
    ]


def test_short_rules_tie_a_papers_headings_to_their_columns(read, latex):
    body = r"""\section{Yields} They were these.\par \begin{tabular}{lrrrr} \toprule
        & \multicolumn{2}{c}{Dry year} & \multicolumn{2}{l}{Wet} \\ \cmidrule(lr){2-3} \cmidrule(lr){4-5}
        Field & Oats & Rye & Oats & Rye \\ \midrule
        Acre & 21.5 & 3 & 27.1 & 16 \\ & 19.8 & 17 & & 15 \\ Close & 2 & 3 & 4 & 5 \\ \bottomrule
        \end{tabular} \section{Repairs} None was needed."""
    (page,) = read(latex(body, preamble=r"\usepackage{booktabs}")).pages
    assert rows_on(page) == [
        "| Field | Dry year Oats | Dry year Rye | Wet Oats | Wet Rye |",
        "| Acre | 21.5 | 3 | 27.1 | 16 |",
        "| | 19.8 | 17 | | 15 |",
        "| Close | 2 | 3 | 4 | 5 |",
    ]


@pytest.mark.parametrize(
    "after",
    [
        pytest.param([Text("3", 76, 280, 14), Text("Repairs", 100, 280, 14)], id="a numbered heading"),
        pytest.param([Text("Table 1: Fish", 166, 272)], id="a caption"),
    ],
)
def test_what_follows_a_table_closely_is_no_row(read, after):
    (page,) = read(typeset([rule(72, 205, 432, 205), *cells(CATCH), *after])).pages
    assert page.text.split("\n") == [*map(row_of, CATCH), " ".join(text.text for text in after)]


def test_cells_that_all_but_touch_are_parted_where_no_space_is_drawn(text_of):
    rows = [["Low Moss", "236", "229"], ["Low Mead", "412", "388"], ["Low Mere", "305", "297"]]
    drawn = [
        Text(text, x, 200 + 16 * n)
        for n, row in enumerate(rows)
        for text, x in zip(row, (72, 127, 149), strict=True)
    ]
    assert text_of(*drawn).split("\n") == list(map(row_of, rows))


def test_a_lone_heading_that_is_centred_over_columns_is_theirs(text_of):
    rows = text_of(Text("Fish", 258, 184), *cells(CATCH)).split("\n")
    assert rows == ["| Boat | Fish Cod | Fish Hake | Fish Sole |", *map(row_of, CATCH[1:])]


def test_a_last_row_with_one_cell_is_a_row_if_it_keeps_step(text_of):
    rows = [*CATCH, ["Gull", "", "", ""]]
    assert text_of(rule(72, 205, 432, 205), *cells(rows)).split("\n") == list(map(row_of, rows))


def test_a_line_between_two_tables_parts_them(text_of):
    crews = [["Boat", "Skipper", "Mate", "Boy"], ["Tern", "Ash", "Elm", "Yew"], ["Skua", "Oak", "Fir", "Box"]]
    first, second = [rule(72, 205, 432, 205), *cells(CATCH)], [rule(72, 295, 432, 295), *cells(crews, 290)]
    lines = text_of(*first, Text("Crews", 76, 272), *second).split("\n")
    assert lines == [*map(row_of, CATCH), "Crews", *map(row_of, crews)]


def test_a_cell_that_fills_its_column_does_not_swallow_the_next(text_of):
    rows = [*CATCH[:2], ["The Great Auk II", "37", "4", "58"], ["Gull", "5", "6", "7"]]
    assert text_of(rule(72, 205, 432, 205), *cells(rows)).split("\n") == list(map(row_of, rows))


def test_a_wide_space_in_a_cell_that_wraps_starts_no_row(text_of):
    meaning = column(["The tide as it falls away from the land, which it does for", "six hours."], 166, 200)
    drawn = [Text("Ebb", 76, 200), *meaning, Text("Then it turns and comes in", 230, 214)]
    assert "|" not in text_of(*drawn)


def test_a_row_that_a_page_break_cuts_is_whole_on_its_first_page(read):
    before = [["Boat", "Kept at", "Crew"], ["Skua", "Sea", "6"], ["Tern", "The quay by", "4"]]
    after = [["", "the chapel", ""], ["Auk", "The basin", "2"]]
    pages = read(typeset([*grid(before, 700), *cells(before, 700)], [*grid(after), *cells(after)])).pages
    assert list(map(rows_on, pages)) == [
        ["| Boat | Kept at | Crew |", "| Skua | Sea | 6 |", "| Tern | The quay by the chapel | 4 |"],
        ["| Boat | Kept at | Crew |", "| Auk | The basin | 2 |"],
    ]
