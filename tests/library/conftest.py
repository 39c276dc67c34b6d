import io
import shutil
import subprocess

import pytest

from app.library.pdf.tesseract import find_engine
from app.library.reading import child
from app.library.reading.document import ReadRequest
from app.library.reading.formats import detect_format
from app.library.reading.sandbox import read_book
from app.settings import MEGABYTE
from tests.library.typesetting import typeset
from tests.library.word_files import lines_of, word_file


@pytest.fixture
def read(tmp_path):
    """Reads a file in this process unless `sandboxed`, and without OCR unless an engine is given."""

    def read(content, name="book.pdf", *, sandboxed=False, **changes):
        (path := tmp_path / name).write_bytes(content)
        usual = {
            "format": detect_format(io.BytesIO(content), name),
            "password": None,
            "max_pages": 100,
            "memory_bytes": 1024 * MEGABYTE,
            "timeout_s": 100,
            "ocr": None,
            "ocr_turn_s": 100,
        }
        request = ReadRequest(path=path, workspace=tmp_path, **usual | changes)
        return (read_book if sandboxed else child.read)(request, lambda _: None)

    return read


@pytest.fixture
def text_of(read):
    return lambda *drawn, **changes: read(typeset(list(drawn)), **changes).pages[0].text


@pytest.fixture(scope="session")
def printed(tmp_path_factory):
    """Has a real browser print pages of HTML as one PDF."""
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")

    def printed(*pages):
        folder = tmp_path_factory.mktemp("printed")
        sheets = "".join(f'<div style="break-after: page">{page}</div>' for page in pages)
        style = "body {font: 11pt 'DejaVu Serif'} table {border-collapse: collapse} td, th {padding: 4px 9px}"
        (folder / "a.html").write_text(
            f"<!DOCTYPE html><meta charset=utf-8><style>{style}</style>{sheets}", "utf-8"
        )
        options = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            "--no-pdf-header-footer",
        ]
        options += [f"--user-data-dir={folder}/profile", f"--print-to-pdf={folder}/a.pdf"]
        subprocess.run([chromium, *options, folder / "a.html"], check=True, capture_output=True, timeout=120)
        return (folder / "a.pdf").read_bytes()

    return printed


@pytest.fixture
def latex(tmp_path):
    """Has LaTeX set a document as a PDF."""
    program = shutil.which("pdflatex") or pytest.skip("pdflatex is not installed")

    def latex(body, kind="{article}", preamble=""):
        source = rf"\documentclass{kind} {preamble} \begin{{document}} {body} \end{{document}}"
        (tmp_path / "paper.tex").write_text(source, "utf-8")
        command = [program, "-interaction=nonstopmode", "paper.tex"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
        return (tmp_path / "paper.pdf").read_bytes()

    return latex


@pytest.fixture(scope="session")
def tesseract():
    return find_engine("tesseract", "eng") or pytest.skip("Tesseract is not installed")


@pytest.fixture
def word_lines(read):
    return lambda *body, **parts: lines_of(read(word_file(*body, **parts), "a.docx"))
