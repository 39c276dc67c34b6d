"""The formats that teachers have: Word, PowerPoint and saved web pages."""

import io
import zipfile

import docx
import pytest

from app.errors import UnreadableBookError
from tests.library.word_files import paragraph, run, word_file


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def test_a_saved_web_page_gives_its_article_in_its_own_encoding(read):
    page = """<meta charset="iso-8859-2"><title>Latarnie</title><nav><a href="/">Home</a></nav><p>Sign in
        <main><h1>Łódź</h1><h2>Tides</h2><p>Ebb<p>Flow<script>run()</script><h2>Winds</h2><ul><li>Gale<li>Calm</ul></main>"""
    book = read(page.encode("iso-8859-2"), "a.htm")
    assert [page.text for page in book.pages] == ["Łódź\nTides\nEbb\nFlow", "Winds\n• Gale\n• Calm"]
    assert book.title == "Latarnie"
    assert [heading.title for heading in book.outline] == ["Łódź", "Tides", "Winds"]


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
        pytest.param(word_file(paragraph(run("<w:contentPart/>"))), "a.docx", "cannot: a pen", id="drawn"),
    ],
)
def test_an_unreadable_office_file_is_refused_with_its_cause(read, content, name, cause):
    with pytest.raises(UnreadableBookError, match=cause):
        read(content, name)
