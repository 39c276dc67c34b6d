import io
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from app.errors import UnreadableBookError
from app.library.flowing.manuscript import Paragraph, SectionStart
from app.library.flowing.markdown import read_markdown
from app.library.flowing.paging import PAGE_CHARACTERS, paginate
from app.library.flowing.web_page import read_web_page
from tests import books
from tests.library.typesetting import NAV, epub

PROSE = books.page_text(1)
NCX = '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
CHAPTERS = ["<h1>One</h1><p>Tides.</p><h2 id='a'>Neap</h2><p>Low.</p>", "<h1>Two</h1><p>Winds.</p>"]
TAGS = [
    "b",
    "sup",
    "del",
    "pre",
    "h2",
    "ol",
    "li",
    "table",
    "tr",
    "td colspan=2",
    "math",
    "mfrac",
    "mi",
    "br",
    "button",
    "nav",
    "a href=#",
    "p hidden",
    "th rowspan=2",
    "script type=math/tex",
]
SOUP = [*(f"<{end}{tag}>" for tag in TAGS for end in ("", "/")), *"12 x*$|~\n", "\n\n", "[^1]", "Ebb. "]


def outline(document):
    return [(h.title, h.level, h.first_page, h.last_page) for h in document.outline]


def test_markdown_keeps_its_words_code_lists_and_tables(read):
    source = """\
        # Lights

        ## Tides
        A **spring** tide comes
        [twice](http://example.org) a month: a `List<int>` or Map<K> & <b>so</b> on.

        3. ebb
        4. flow
           - slack

        ```python
        # not a heading
        if tide:
            sail()
        ```

        ## Winds

        | Force | Name |
        |---|---|
        | 8 | gale |
        """
    document = read(textwrap.dedent(source).encode(), "lights.md")
    assert [page.text.split("\n") for page in document.pages] == [
        ["Lights"],
        [
            *("Tides", "A spring tide comes twice a month: a List<int> or Map<K> & <b>so</b> on."),
            *("3. ebb", "4. flow", "• slack", "# not a heading", "if tide:", "    sail()"),
        ],
        ["Winds", "| Force | Name |", "| 8 | gale |"],
    ]
    assert (document.title, outline(document)) == ("Lights", [("Tides", 1, 2, 2), ("Winds", 1, 3, 3)])


def test_front_matter_gives_the_title_and_is_not_text(read):
    document = read(b'---\ntitle: "Lights"\nlang: en\n---\nTides turn.\n', "a.md")
    assert (document.title, document.pages[0].text) == ("Lights", "Tides turn.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_plain_text_is_unwrapped_and_its_chapters_found_however_it_was_saved(read, encoding, newline):
    prose = f"“Café” is no chapter. {PROSE}"
    wrapped = textwrap.fill(prose, 70)
    titles = ["Chapter I. Tides\nChapter II. Winds", "CHAPTER I\nTides", "CHAPTER II\nWinds"]
    source = "".join(f"{title}\n\n{wrapped}\n\n" for title in titles)
    document = read(source.replace("\n", newline).encode(encoding), "lights.txt")
    assert outline(document) == [("CHAPTER I Tides", 1, 2, 2), ("CHAPTER II Winds", 1, 3, 3)]
    assert document.pages[2].text == f"CHAPTER II\nWinds\n{prose}"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Zimą droga wzdłuż urwiska bywa zamknięta, a prom nie pływa przez cały dzień."),
        ("cp1250", "Maják stojí na severu ostrova. V zimě je cesta často uzavřená a přívoz nejezdí."),
        ("cp1254", "Kışın yol sık sık kapanır ve vapur çalışmaz. Balıkçılar ağlarını kıyıda onarır."),
        ("cp1251", "Маяк стоит на севере острова, и зимой дорога бывает закрыта."),
        ("cp1252", "Le phare se dresse au nord de l'île. Où êtes-vous, mon père ?"),
        ("cp1252", "No inverno a estrada não está aberta e as embarcações não saem."),
        ("cp1252", "Fyren står på öns norra del, och färjan går inte."),
        ("cp1252", "The fee is £40 a year, and it’s due in March."),
        ("cp1252", "Add 50 µg to each litre of water, and keep it at 20 °C. The area is 4 m²."),
        ("koi8-r", "Маяк стоит на севере острова, и зимой дорога бывает закрыта."),
        ("cp932", "灯台は島の北にあり、高さは二十メートルもあります。"),
    ],
)
def test_a_windows_code_page_is_read_rightly(read, encoding, text):
    assert read(text.encode(encoding), "a.txt").pages[0].text == text


def test_a_page_that_calls_itself_latin_1_is_read_as_browsers_read_it(read):
    page = '<meta charset="iso-8859-1"><p>It’s a café.'.encode("cp1252")
    assert read(page, "a.html").pages[0].text == "It’s a café."


def test_a_named_encoding_is_used_and_one_that_does_not_fit_is_named(read):
    assert read("Café".encode("mac-roman"), "a.txt", encoding="mac-roman").pages[0].text == "Café"
    with pytest.raises(UnreadableBookError, match="not text in the encoding utf-8"):
        read("Café".encode("cp1252"), "a.txt", encoding="utf-8")


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_stray_nul_and_terminal_colours_are_dropped(read, name):
    assert read(f"\x1b[32mEbb\x1b[0m.\0 {PROSE}".encode(), name).pages[0].text == f"Ebb. {PROSE}"


def test_a_chapter_marked_with_hashes_is_found_in_plain_text(read):
    document = read(
        f"# Title: Lights\n\n## Chapter I\n\n{PROSE}\n\n## Chapter II\n\n{PROSE}".encode(), "a.txt"
    )
    assert (document.title, [h.title for h in document.outline]) == ("Lights", ["Chapter I", "Chapter II"])


def test_form_feeds_are_page_breaks(read):
    pages = read(b"Tides.\n\fWinds.\n\f\fRocks.\n\f", "a.txt").pages
    assert [(page.label, page.text) for page in pages] == [("1", "Tides."), ("2", "Winds."), ("4", "Rocks.")]


def test_a_text_that_speaks_of_pdf_is_still_text(read):
    assert read(b"Each starts with %PDF-1.7.", "notes.txt").pages[0].text == "Each starts with %PDF-1.7."


@given(
    st.lists(
        st.builds(SectionStart, st.just("Title"), st.integers(1, 4))
        | st.builds(Paragraph, st.sampled_from(["Ebb.", PROSE, " ".join([PROSE] * 7), "x" * 6000]))
    )
)
def test_paging_loses_nothing_and_sections_lie_within_the_book(pieces):
    pages, headings = paginate(pieces, max_pages=1000, title_page=True)
    written = "".join(piece.text for piece in pieces if isinstance(piece, Paragraph))
    assert "".join("".join(page.text for page in pages).split()) == "".join(written.split())
    assert all(0 < len(page.text) < 1.1 * PAGE_CHARACTERS for page in pages)
    assert all(1 <= heading.first_page <= heading.last_page <= len(pages) for heading in headings)


@given(st.lists(st.sampled_from(SOUP), max_size=40).map("".join))
def test_any_soup_of_tags_keeps_its_marks_within_its_text(markup):
    for pieces in (read(markup, lambda _: None).pieces for read in (read_web_page, read_markdown)):
        for paragraph in (piece for piece in pieces if isinstance(piece, Paragraph)):
            assert paragraph.text.strip()
            assert all(0 <= mark.start < mark.end <= len(paragraph.text) for mark in paragraph.marks)


def test_an_epub_without_contents_gives_its_headings_and_only_its_visible_text(read):
    extra = "<script>run()</script><style/><p>灯<ruby>台<rt>だい</rt></ruby> a&amp;b<br/>c</p>"
    document = read(epub([CHAPTERS[0], CHAPTERS[1] + extra]), "a.epub")
    assert [page.text for page in document.pages] == ["One\nTides.\nNeap\nLow.", "Two\nWinds.\n灯台 a&b\nc"]
    assert (document.title, outline(document)) == (
        "Lights",
        [("One", 1, 1, 1), ("Neap", 2, 1, 1), ("Two", 1, 2, 2)],
    )


def test_an_epub_3_gives_its_contents_printed_pages_and_cover(read, tmp_path):
    nav = """<nav epub:type="toc"><ol>
        <li><a href="c1.xhtml">First</a><ol><li><a href="c1.xhtml#a">Under</a></li></ol></li>
        <li><a href="c2.xhtml">Second</a></li></ol></nav>
        <nav epub:type="page-list"><a href="c1.xhtml">ix</a>
        <a href="c1.xhtml#a">1</a><a href="c2.xhtml">2</a></nav>"""
    Image.new("RGBA", (900, 1200)).save(cover := io.BytesIO(), "PNG")
    manifest = NAV + '<item id="i" href="a%20b.png" media-type="image/png" properties="cover-image"/>'
    document = read(
        epub(CHAPTERS, members={"OPS/nav.xhtml": nav, "OPS/a b.png": cover.getvalue()}, manifest=manifest)
    )
    assert [page.label for page in document.pages] == ["ix", "1", "2"]
    assert outline(document) == [("First", 1, 1, 2), ("Under", 2, 2, 2), ("Second", 1, 3, 3)]
    with Image.open(tmp_path / "cover.jpg") as saved:
        assert saved.size == (450, 600)


def test_an_epub_2_gives_its_contents(read):
    points = "".join(
        f'<navPoint><navLabel><text>Part {n}</text></navLabel><content src="c{n}.xhtml"/></navPoint>'
        for n in (1, 2)
    )
    ncx = f'<!DOCTYPE ncx PUBLIC "-//NISO//DTD ncx 2005-1//EN" "ncx.dtd"><ncx><navMap>{points}</navMap></ncx>'
    document = read(epub(CHAPTERS, members={"OPS/toc.ncx": ncx}, manifest=NCX))
    assert outline(document) == [("Part 1", 1, 1, 1), ("Part 2", 1, 2, 2)]


def test_broken_contents_cost_a_warning(read):
    document = read(epub(CHAPTERS, members={"OPS/toc.ncx": "<ncx"}, manifest=NCX))
    assert [heading.title for heading in document.outline] == ["One", "Neap", "Two"]
    assert "table of contents" in document.warnings[0]


@pytest.mark.parametrize(
    "deep",
    [
        "".join(f"{'  ' * n}- level{n}\n" for n in range(130)),
        "".join(f"{'   ' * n}1. level{n}\n\n" for n in range(130)),
        "".join(f"{'> ' * n}level{n}\n" for n in range(130)),
        "".join(f"{'> - ' * n}level{n}\n\n" for n in range(130)),
    ],
    ids=["bullets", "numbers", "quotations", "both"],
)
def test_markdown_nested_past_the_parsers_limit_loses_nothing(read, deep):
    words = " ".join(page.text for page in read(f"{deep}\nEbb.".encode(), "a.md").pages).split()
    assert [word for word in words if word.startswith("level")] == [f"level{n}" for n in range(130)]
    assert words[-1] == "Ebb."


def test_markdown_gives_its_ticked_boxes_and_marks_a_picture_that_it_lacks(read):
    (page,) = read(b"- [x] Sweep\n- [ ] Stack\n\n![](flue.png)", "a.md").pages
    assert page.text == "☒ Sweep\n☐ Stack\n[not read: a picture]"


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        pytest.param(epub(CHAPTERS)[:-40], "a.epub", "truncated", id="truncated"),
        pytest.param(epub([" " * 3_000_000]), "a.epub", "more than the limit of 2 MB", id="zip bomb"),
        pytest.param(
            epub(CHAPTERS, members={"OPS/book.opf": '<!DOCTYPE p [<!ENTITY a "aa">]><p>&a;</p>'}),
            "a.epub",
            "not plain, well-formed XML",
            id="entities",
        ),
        pytest.param(
            epub(
                CHAPTERS, members={"META-INF/encryption.xml": '<e><CipherReference URI="OPS/c1.xhtml"/></e>'}
            ),
            "a.epub",
            "DRM",
            id="locked",
        ),
        pytest.param(epub(["<img src='a.png'/>"]), "a.epub", "no text", id="pictures"),
        pytest.param(
            epub(["x"], members={"OPS/c1.xhtml": None}), "a.epub", "none of its chapters", id="hollow"
        ),
        pytest.param(b" \n\n", "a.md", "no text", id="blank"),
        pytest.param(bytes(range(256)), "a.txt", "known encoding", id="binary"),
        pytest.param(b"\xd0\xcf\x11\xe0" + bytes(99), "a.docx", "old Office format", id="locked Word"),
        pytest.param(b"Ebb and flow. " * 20_000, "a.txt", "limit of 100 pages", id="too long"),
        pytest.param(b"Ebb and flow.", "a.docx", "not a PDF or an EPUB", id="another format"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(read, content, name, cause):
    with pytest.raises(UnreadableBookError, match=cause):
        read(content, name)
