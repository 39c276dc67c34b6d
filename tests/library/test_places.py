"""Pages and sections are where a reader would look for them, however the file records them."""

import unicodedata

import pytest

from app.library.pdf.bookmarks import mended
from app.library.reading.document import PageText
from app.library.reading.outline import Opening
from app.library.text import printed_numbers
from tests import books
from tests.library.specimens import facing
from tests.library.typesetting import NAV, Text, epub, typeset

TITLES = ["Tides", "Winds", "Rocks"]


def test_a_spread_is_read_page_by_page_and_bears_both_numbers(read):
    pages = read(typeset(*map(facing, (8, 10, 12)), size=(800, 500))).pages
    assert [page.label for page in pages] == ["8–9", "10–11", "12–13"]
    assert pages[1].text.split("\n") == [books.page_text(10), books.page_text(11)]


def test_slides_in_two_columns_are_no_spreads(read):
    slides = [[*facing(n, numbered=False), Text(str(n), 740, 470)] for n in (1, 2, 3, 4)]
    assert [page.label for page in read(typeset(*slides, size=(800, 500))).pages] == list("1234")


def test_a_label_names_two_pages_only_if_they_face_each_other():
    assert [printed_numbers(label)[1:] for label in ("8–9", "8-9", "3-7", "A-1")] == [
        ["8", "9"],
        ["8", "9"],
        [],
        [],
    ]


@pytest.mark.parametrize(
    "targets", [(1, 1, 1), (1, 2, 3), (4, 4, 4)], ids=["piled", "all early", "at the end"]
)
def test_bookmarks_that_miss_their_headings_are_moved_to_them(read, targets):
    pages = ["A book of the sea.", *(f"{title}\n{books.page_text(n)}" for n, title in enumerate(TITLES))]
    content = books.pdf(
        pages, outline=[(title, 1, page) for title, page in zip(TITLES, targets, strict=True)]
    )
    assert [(h.title, h.first_page) for h in read(content).outline] == list(
        zip(TITLES, (2, 3, 4), strict=True)
    )


@pytest.mark.parametrize(
    ("bookmark", "heading", "title"),
    [
        ("The Basis ofInheritance", "The Basis of\nInheritance", "The Basis of Inheritance"),
        ("Tides,Winds andrain", "Tides,\nWinds and\nrain", "Tides, Winds and rain"),
        ("JavaScript", "JavaScript\nIt is not a Java Script.", "JavaScript"),
        ("HARVEST", "H A R V E S T", "HARVEST"),
        ("Sea Shore", "SeaShore", "Sea Shore"),
    ],
)
def test_a_bookmark_gets_back_the_spaces_that_it_lost_where_its_heading_wraps(read, bookmark, heading, title):
    pages = [f"{heading}\n{books.page_text(1)}", f"Rocks\n{books.page_text(2)}"]
    content = books.pdf(pages, outline=[(bookmark, 1, 1), ("Rocks", 1, 2)])
    assert [h.title for h in read(content).outline] == [title, "Rocks"]


def test_no_space_is_put_into_a_script_that_wraps_without_one():
    marks = [Opening("システムの初期化", 1, 1), Opening("ネットワーク", 1, 2)]
    pages = [PageText(label="1", text="システムの\n初期化"), PageText(label="2", text="ネットワーク")]
    assert mended(marks, pages) == marks


@pytest.mark.parametrize("name", ["a.pdf", "a.txt"])
@pytest.mark.parametrize("chapters", [False, True])
def test_numbered_sections_are_the_chapters_unless_there_are_others(read, name, chapters):
    titles = ["Chapter 1: Sea", "Section 1: Tides", "Section 2: Winds", "Chapter 2: Land", "Section 3: Rocks"]
    titles = [title for title in titles if chapters or title.startswith("Section")]
    pages = [f"{title}\n\n{books.page_text(n)}" for n, title in enumerate(titles)]
    document = read(books.pdf(pages) if name == "a.pdf" else "\n\n".join(pages).encode(), name)
    assert [(h.title, h.level) for h in document.outline] == [
        (t, 1 + (chapters and t[0] == "S")) for t in titles
    ]


def test_printed_pages_start_where_their_fragment_identifiers_point(read):
    places = {"7": "/6/2[c1]!/4", "8": "/6/2!/4/4[p]/1:5", "9": "/6/2!/4/4/1:10", "10": "/6/4!/4/2,/3:1,/3:4"}
    links = "".join(f'<a href="book.opf#epubcfi({place})">{label}</a>' for label, place in places.items())
    chapters = ["<h1>Tides</h1><p id='p'>Ebb. Flow. Slack.</p>", "<p>A <i>calm</i> came.</p>"]
    content = epub(
        chapters, members={"OPS/nav.xhtml": f'<nav epub:type="page-list">{links}</nav>'}, manifest=NAV
    )
    assert [(page.label, page.text) for page in read(content, "a.epub").pages] == [
        *(("7", "Tides\nEbb."), ("8", "Flow."), ("9", "Slack.\nA calm"), ("10", "came."))
    ]


def test_page_breaks_in_the_text_serve_where_there_is_no_list_of_them(read):
    marked = '<p><span epub:type="pagebreak" title="7"/>Ebb. <span role="doc-pagebreak">8</span>Flow.</p>'
    assert [(p.label, p.text) for p in read(epub([marked]), "a.epub").pages] == [
        ("7", "Ebb."),
        ("8", "Flow."),
    ]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_member_is_found_though_its_name_is_not_flagged_as_utf_8(read, form):
    name = unicodedata.normalize(form, "marée").encode()
    item = '<item id="a" href="mar%C3%A9e.xhtml" media-type="application/xhtml+xml"/>'
    package = f"<package><manifest>{item}</manifest>"
    members = {"OPS/book.opf": f'{package}<spine><itemref idref="a"/></spine></package>'}
    content = epub([], members=members | {f"OPS/{'#' * len(name)}.xhtml": "<p>Ebb.</p>"})
    document = read(content.replace(b"#" * len(name), name), "a.epub")
    assert (document.pages[0].text, document.warnings) == ("Ebb.", [])
