"""An EPUB's fallbacks and page numbers, and the parts of it that cannot be read."""

import io

import pytest
from PIL import Image

from app.library.page_labels import page_label
from tests.library.typesetting import NAV, epub

XHTML = "application/xhtml+xml"


def png():
    Image.new("RGB", (200, 100), "red").save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def book(spine, members, *items):
    """Each item is its file, its type and perhaps the file of its fallback."""
    manifest = "".join(
        f'<item id="{name}" href="{name}" media-type="{kind}" fallback="{"".join(fallback)}"/>'
        for name, kind, *fallback in items
    )
    order = "".join(f'<itemref idref="{name}"/>' for name in spine)
    package = f"<package><manifest>{manifest}{NAV}</manifest><spine>{order}</spine></package>"
    files = {"nav.xhtml": "<p>", "book.opf": package} | members
    return epub([], members={f"OPS/{name}": content for name, content in files.items()})


def lines(document):
    return [line for page in document.pages for line in page.text.split("\n")]


@pytest.mark.parametrize("kind", ["application/pdf", "image/png", "image/svg+xml", "application/x-own+xml"])
def test_a_chapter_of_a_foreign_kind_is_read_from_its_fallback(read, kind):
    nav = '<nav epub:type="toc"><li><a href="a.xhtml">Tides</a></li><li><a href="b.own">Winds</a></li></nav>'
    content = book(
        ["a.xhtml", "b.own"],
        {"a.xhtml": "<p>Ebb.", "b.own": "<x>raw</x>", "b.xhtml": "<p>Gale.", "nav.xhtml": nav},
        *[("a.xhtml", XHTML), ("b.own", kind, "b.pdf"), ("b.pdf", "application/pdf", "b.xhtml")],
        ("b.xhtml", XHTML, "b.own"),
    )
    document = read(content, "a.epub")
    assert lines(document) == ["Ebb.", "Gale."]
    assert [(each.title, each.first_page) for each in document.outline] == [("Tides", 1), ("Winds", 2)]


def test_a_picture_is_read_from_its_fallback_and_one_in_the_spine_is_kept(read):
    content = book(
        ["a.xhtml", "a.png"],
        {"a.xhtml": '<p>Ebb.<p><img src="a.psd" alt="A buoy">', "a.psd": "8BPS", "a.png": png()},
        *[("a.xhtml", XHTML), ("a.psd", "image/x-psd", "a.png"), ("a.png", "image/png")],
    )
    (page,) = read(content, "a.epub").pages
    assert page.text == "Ebb.\n[picture: A buoy]\n[picture]"
    assert sum(bool(mark.picture) for mark in page.marks) == 2


@pytest.mark.parametrize(
    ("kind", "member"),
    [(XHTML, None), (XHTML, bytes(range(256))), ("application/pdf", "%PDF-")],
    ids=["missing", "not text", "foreign"],
)
def test_a_chapter_that_cannot_be_read_costs_only_itself(read, kind, member):
    members = {"a": "<p>Ebb.", "b": member, "c": "Flow."}
    content = book("abc", members, ("a", XHTML), ("b", kind), ("c", "text/plain"))
    assert lines(read(content, "a.epub")) == ["Ebb.", "[not read: a part of the book]", "Flow."]


def test_a_chapter_that_breaks_off_is_marked(read):
    whole = '<?xml version="1.0"?><html><body><p>Ebb.</p><p>Flow.</p></body></html>'
    content = book("ab", {"a": whole.partition("<p>Flow")[0], "b": whole}, ("a", XHTML), ("b", XHTML))
    assert lines(read(content, "a.epub")) == ["Ebb.", "[not read: the end of a chapter]", "Ebb.", "Flow."]


def test_a_chapter_that_cannot_be_unpacked_costs_only_itself(read):
    content = bytearray(epub(["<p>Ebb.", "<p>Slack.", "<p>Flow."]))
    content[content.index(b"OPS/c2.xhtml") + 20] ^= 0xFF
    assert lines(read(bytes(content), "a.epub")) == ["Ebb.", "[not read: a part of the book]", "Flow."]


@pytest.mark.parametrize("picture", [None, b"", png()[:60]], ids=["missing", "empty", "cut short"])
def test_a_picture_that_cannot_be_read_leaves_its_mark(read, picture):
    content = epub(['<p>Ebb.<p><img src="a.png" alt="A buoy"/>'], members={"OPS/a.png": picture})
    (page,) = read(content, "a.epub").pages
    assert page.text == "Ebb.\n[not read: a picture] [picture: A buoy]"
    assert [mark.kind for mark in page.marks] == ["unread"]


@pytest.mark.parametrize(
    "typed",
    ["42", "{42}", "[42]", "(42)", "- 42 -", "Page 42", "[Pg 42]", "p. 42", "page_42", "S. 42", "第42页"],
)
def test_a_page_number_loses_its_wrapping(typed):
    assert page_label(typed) == "42"


@pytest.mark.parametrize("label", ["xii", "A-1", "S12", "P3", "Plate 3", "12–13", "Cover", "4(a)", "Pageant"])
def test_a_label_that_is_more_than_a_number_is_kept(label):
    assert page_label(label) == label


@pytest.mark.parametrize(
    ("start", "listed"),
    [
        ('<span id="p{0}">{{{0}}}</span>', True),
        ('<span epub:type="pagebreak" title="Page {0}"/>', False),
        ('<span class="pagenum"><a id="p{0}"></a>[Pg {0}]</span>', False),
    ],
)
def test_a_page_number_labels_its_page_and_is_not_in_its_text(read, start, listed):
    body = "".join(f"<p>{start.format(n)}Ebb.</p>" for n in (41, 42, 43))
    nav = "".join(f'<a href="c1.xhtml#p{n}">[{n}]</a>' for n in (41, 42, 43) if listed)
    members = {"OPS/nav.xhtml": f'<nav epub:type="page-list">{nav}</nav>'}
    files = {"a.epub": epub([body], members=members, manifest=NAV)} | (
        {} if listed else {"a.html": body.encode()}
    )
    for name, content in files.items():
        assert [(page.label, page.text) for page in read(content, name).pages] == [
            (label, "Ebb.") for label in ("41", "42", "43")
        ]


def test_a_chapter_has_its_counters_and_loses_its_heading_links(read):
    sheet = "li {list-style: none; counter-increment: n} li:before {content: counter(n, upper-roman) ')'}"
    body = '<link rel="stylesheet" href="a.css"/><h1>Tides<a href="#t">¶</a></h1><ol><li>Ebb<li>Flow</ol>'
    assert lines(read(epub([body], members={"OPS/a.css": sheet}), "a.epub")) == [
        "Tides",
        "I) Ebb",
        "II) Flow",
    ]
