"""What is read and drawn through LibreOffice, and what it is kept from."""

import io
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pptx
import psutil
import pytest
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE
from py_landlock import LandlockNotAvailableError

from app.errors import UnreadableBookError
from app.library.reading import libreoffice
from app.library.reading.document import COVER, PICTURES
from app.library.reading.formats import detect_format
from app.settings import MEGABYTE
from tests.library.decks import BLANK, TITLE_ONLY, add_slide, saved, xml
from tests.library.typesetting import png, typeset
from tests.support import eventually

OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(600)
OPEN_DOCUMENT = "urn:oasis:names:tc:opendocument:xmlns"


@pytest.fixture
def pretender(tmp_path):
    """Makes a program that stands in for LibreOffice."""
    libreoffice.find_libreoffice("sh") or pytest.skip("This system has no Landlock")

    def pretender(script):
        (program := tmp_path / "bin" / "soffice").parent.mkdir()
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return str(program)

    return pretender


@pytest.fixture
def private(tmp_path_factory):
    """The addresses of someone else's files, on disk and on a server, and what the server was asked."""
    folder, asked = tmp_path_factory.mktemp("private"), []
    (folder / "answers.txt").write_text("The answer is B.")
    (folder / "cover.png").write_bytes(png(Image.new("RGB", (300, 200), "red")))

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield [folder.as_uri(), f"http://127.0.0.1:{server.server_port}"], asked
        server.shutdown()


def open_document(kind, body):
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    names = {"office": "office", "text": "text", "draw": "drawing", "svg": "svg-compatible"}
    declared = " ".join(f'xmlns:{prefix}="{OPEN_DOCUMENT}:{name}:1.0"' for prefix, name in names.items())
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", media_type)
        archive.writestr(
            "META-INF/manifest.xml",
            f"""<m:manifest xmlns:m="{OPEN_DOCUMENT}:manifest:1.0">
            <m:file-entry m:full-path="/" m:media-type="{media_type}"/></m:manifest>""",
        )
        archive.writestr(
            "content.xml",
            f"""<office:document-content {declared} xmlns:xlink="http://www.w3.org/1999/xlink">
            <office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>""",
        )
    return content.getvalue()


def frame(inside):
    return f'<draw:frame svg:width="9cm" svg:height="6cm">{inside}</draw:frame>'


def colours(book, folder):
    """Of the middle of each page's slide, to the nearest of eight."""
    pictures = [next(mark.picture for mark in page.marks if mark.kind == "slide") for page in book.pages]
    middles = [Image.open(io.BytesIO((folder / PICTURES / name).read_bytes())) for name in pictures]
    return [tuple(round(part / 255) for part in each.getpixel((700, 500))) for each in middles]


@pytest.mark.parametrize(
    ("content", "name", "book_format"),
    [
        (OLD_OFFICE, "a.DOC", "doc"),
        (OLD_OFFICE, "a.pps", "ppt"),
        (b"{\\rtf1 Ebb}", "a.doc", "rtf"),
        (b"PK\x03\x04", "a.doc", "docx"),
        (open_document("text", ""), "a", "odt"),
        (open_document("presentation", ""), "a.pptx", "odp"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_is_told_by_its_content_before_its_name(content, name, book_format):
    assert detect_format(io.BytesIO(content), name) == book_format


def test_without_it_the_refusal_names_the_cause_and_both_cures(read):
    with pytest.raises(UnreadableBookError, match=r"with LibreOffice.*Save the file as \.pptx.*or install"):
        read(OLD_OFFICE, "a.ppt")


def test_it_is_not_used_where_it_cannot_be_confined(monkeypatch):
    def unavailable():
        raise LandlockNotAvailableError

    monkeypatch.setattr(libreoffice, "get_abi_version", unavailable)
    assert libreoffice.find_libreoffice(sys.executable) is None


def test_each_page_has_its_own_slide_past_hidden_and_empty_ones(read, soffice, private, tmp_path):
    addresses, asked = private
    deck = pptx.Presentation()
    for title, colour in [("Blue", "0000FF"), ("Hidden", "000000"), ("", "FFFF00"), ("Green", "00FF00")]:
        fill = add_slide(deck, TITLE_ONLY if title else BLANK, title).background.fill
        fill.solid()
        fill.fore_color.rgb = RGBColor.from_string(colour)
    deck.slides[1].element.set("show", "0")
    for address in addresses:
        slide = add_slide(deck, TITLE_ONLY, "Linked")
        link = slide.part.relate_to(f"{address}/cover.png", RELATIONSHIP_TYPE.IMAGE, is_external=True)
        fill = f'<a:blipFill><a:blip r:link="{link}"/><a:stretch><a:fillRect/></a:stretch></a:blipFill>'
        slide.element.cSld.insert(0, xml(f"<p:bg><p:bgPr>{fill}</p:bgPr></p:bg>"))

    book = read(saved(deck), "a.pptx", libreoffice=soffice, sandboxed=True)
    assert [page.label for page in book.pages] == ["1", "4", "5", "6"]
    blue, green, *linked = colours(book, tmp_path)
    assert (blue, green, book.warnings, (tmp_path / COVER).is_file()) == ((0, 0, 1), (0, 1, 0), [], True)
    assert ((1, 0, 0) in linked, asked) == (False, [])


def test_a_document_is_read_without_what_it_links_to(read, soffice, private):
    addresses, asked = private
    body = '<text:h text:outline-level="1">Tides</text:h><text:p>They ebb.</text:p>' + "".join(
        f"""<text:section text:name="{n}"><text:section-source xlink:href="{address}/answers.txt"
        text:filter-name="Text"/><text:p>As saved.</text:p></text:section>
        <text:p>{frame(f'<draw:object xlink:href="{address}/answers.txt"/>')}</text:p>"""
        for n, address in enumerate(addresses)
    )
    book = read(open_document("text", body), "a.odt", libreoffice=soffice)
    text = book.pages[0].text
    assert text.startswith("Tides\nThey ebb.\nAs saved.")
    assert (book.outline[0].title, "answer" in text, asked) == ("Tides", False, [])


def test_no_linked_picture_is_taken_in_even_where_the_kernel_cannot_bar_the_network(
    read, soffice, private, monkeypatch
):
    confinement = libreoffice._confinement
    monkeypatch.setattr(libreoffice, "_confinement", lambda *paths: confinement(*paths).allow_all_network())
    addresses, asked = private
    frames = [frame("<draw:text-box><text:p>Ebb.</text:p></draw:text-box>")]
    frames += [frame(f'<draw:image xlink:href="{address}/cover.png"/>') for address in addresses]
    slides = open_document("presentation", f"<draw:page>{''.join(frames)}</draw:page>")
    [page] = read(slides, "a.odp", libreoffice=soffice).pages
    assert "Ebb." in page.text
    assert ([mark.kind for mark in page.marks if mark.picture], asked) == (["slide"], [])


def test_a_file_that_it_cannot_open_is_refused_with_the_likely_causes(read, soffice):
    with pytest.raises(UnreadableBookError, match="has a password or is damaged"):
        read(open_document("text", "<"), "a.odt", libreoffice=soffice)


@pytest.mark.parametrize(
    ("script", "limit", "cause"),
    [
        ("exit 3", {}, "failed, with exit status 3"),
        ("echo no > book.pdf", {}, "drew what cannot be shown"),
        ("sleep 98.76 & wait", {"timeout_s": 0.3}, "took longer than BOOKWARM_PARSE_TIMEOUT_S"),
        ("sleep 98.76 & wait", {"memory_bytes": MEGABYTE // 10}, "needed more memory"),
    ],
)
def test_a_failure_to_draw_costs_only_the_pictures_and_leaves_nothing_running(
    read, pretender, script, limit, cause
):
    add_slide(deck := pptx.Presentation(), TITLE_ONLY, "Tides")
    book = read(saved(deck), "a.pptx", libreoffice=pretender(script), **limit)
    assert (book.pages[0].text, [mark.kind for mark in book.pages[0].marks]) == ("Tides", ["heading"])
    assert cause in book.warnings[0]
    eventually(
        lambda: all(each.info["cmdline"] != ["sleep", "98.76"] for each in psutil.process_iter(["cmdline"]))
    )


def test_no_page_is_given_a_picture_if_the_slides_do_not_match(read, pretender, tmp_path):
    program = pretender('cp "$(dirname "$0")/two.pdf" book.pdf')
    (tmp_path / "bin" / "two.pdf").write_bytes(typeset([], []))
    add_slide(deck := pptx.Presentation(), TITLE_ONLY, "Tides")
    book = read(saved(deck), "a.pptx", libreoffice=program)
    assert "drew 2 slides of 1" in book.warnings[0]
    assert not any(mark.picture for mark in book.pages[0].marks)
