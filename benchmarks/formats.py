"""What a Word file costs to read or to refuse, against the same text as HTML.

    python benchmarks/formats.py

Each file is read by the service's own child process. Its CPU time and peak memory include its start.
The Word files are laid out as Word saves them: with revision ids, and a run's font and language on every run.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import typer

from app.library.flowing.paging import PAGE_CHARACTERS
from app.library.kinds import BookFormat
from app.library.reading import child
from app.library.reading.document import ReadRequest, Report
from app.settings import MEGABYTE, Settings

MAX_PAGES = Settings.model_fields["max_pages"].default
WORDS = ("the", "a", "of", "and", "tide", "harbour", "keeper", "lamp", "boat", "storm", "carries", "slowly")
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
FONT = '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/><w:sz w:val="22"/><w:lang w:val="en-GB"/>'
NUMBERING = (
    f'<w:numbering {NAMESPACE}><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
    '<w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>'
)

Twins = Iterator[tuple[str, str]]
"""Each piece of a body, as Word's XML and as HTML."""


class Cost(NamedTuple):
    cpu_s: float
    peak_mb: float
    pages: list[str] | None
    """None if the file was refused."""


def sentence(chance: random.Random, words: int = 14) -> str:
    return " ".join(chance.choices(WORDS, k=words)).capitalize() + ". "


def run(text: str, properties: str = "") -> str:
    content = f'<w:rPr>{FONT}{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t>'
    return f'<w:r w:rsidRPr="00A1B2C3">{content}</w:r>'


def paragraph(texts: list[str], properties: str = "") -> str:
    runs = "".join(map(run, texts))
    return f'<w:p w:rsidR="00D4E5F6"><w:pPr>{properties}<w:rPr>{FONT}</w:rPr></w:pPr>{runs}</w:p>'


def prose(pages: int, cut: str = ".+") -> Twins:
    """`cut` is the pattern of one run. Editing cuts a paragraph into many."""
    chance = random.Random(1)
    for n in range(pages * PAGE_CHARACTERS // 400):
        if n % 100 == 0:
            yield paragraph([f"Lesson {n}"], '<w:pStyle w:val="Heading1"/>'), f"<h1>Lesson {n}</h1>"
        text = "".join(sentence(chance) for _ in range(5))
        yield paragraph(re.findall(cut, text)), f"<p>{text}</p>"


def converted(pages: int) -> Twins:
    """As from a PDF: each word has a spacing of its own, in both formats."""
    chance = random.Random(1)
    for _ in range(pages * PAGE_CHARACTERS // 400):
        words = [(word, chance.randrange(9)) for word in re.findall(".+? ", sentence(chance, 70))]
        runs = "".join(run(word, f'<w:spacing w:val="{twips}"/>') for word, twips in words)
        spans = "".join(f'<span style="letter-spacing:{twips / 20}pt">{word}</span>' for word, twips in words)
        yield f"<w:p>{runs}</w:p>", f"<p>{spans}</p>"


def table(rows: int) -> Twins:
    chance = random.Random(1)
    yield "<w:tbl>", "<table>"
    for n in range(rows):
        texts = [sentence(chance, 3), *(str(n * column) for column in range(1, 6))]
        cells = (
            f'<w:tc><w:tcPr><w:tcW w:w="1500" w:type="dxa"/></w:tcPr>{paragraph([t])}</w:tc>' for t in texts
        )
        yield f"<w:tr>{''.join(cells)}</w:tr>", f"<tr>{''.join(f'<td>{text}</td>' for text in texts)}</tr>"
    yield "</w:tbl>", "</table>"


def numbered(items: int) -> Twins:
    chance = random.Random(1)
    yield "", "<ol>"
    for text in (sentence(chance) for _ in range(items)):
        yield paragraph([text], '<w:numPr><w:numId w:val="1"/></w:numPr>'), f"<li>{text}</li>"
    yield "", "</ol>"


BOOKS: dict[str, Callable[[], Twins]] = {
    "10 pages": lambda: prose(10),
    "1,000 pages": lambda: prose(1000),
    "1,000 pages, a run for each sentence": lambda: prose(1000, r".+?\. "),
    "1,000 pages, a run for each word": lambda: prose(1000, ".+? "),
    "1,000 pages, each word formatted apart": lambda: converted(1000),
    "A table of 5,000 rows": lambda: table(5000),
    "A list of 20,000 items": lambda: numbered(20_000),
    "Past the page limit": lambda: prose(2 * MAX_PAGES),
}


def link(kind: str, target: str) -> str:
    return f'<Relationships><Relationship Id="a" Type="{OFFICE}/{kind}" Target="{target}"/></Relationships>'


def save(twins: Twins, word: Path, html: Path) -> None:
    with zipfile.ZipFile(word, "w", zipfile.ZIP_DEFLATED) as package, html.open("w") as page:
        package.writestr("_rels/.rels", link("officeDocument", "word/document.xml"))
        package.writestr("word/_rels/document.xml.rels", link("numbering", "numbering.xml"))
        package.writestr("word/numbering.xml", NUMBERING)
        with package.open("word/document.xml", "w") as body:
            body.write(f"<w:document {NAMESPACE}><w:body>".encode())
            for xml, markup in twins:
                body.write(xml.encode())
                page.write(markup)
            body.write(b"</w:body></w:document>")


def measure(path: Path, book_format: BookFormat) -> Cost:
    request = ReadRequest(
        path=path,
        format=book_format,
        workspace=path.parent,
        password=None,
        max_pages=MAX_PAGES,
        memory_bytes=8192 * MEGABYTE,
        timeout_s=600,
        ocr=None,
        ocr_turn_s=0,
    )
    with subprocess.Popen(
        [sys.executable, "-m", child.__name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        assert process.stdin
        assert process.stdout
        with process.stdin:
            process.stdin.write(request.model_dump_json().encode())
        output = process.stdout.read()
        *_, usage = os.wait4(process.pid, 0)
    document = Report.model_validate_json(output.splitlines()[-1]).document
    pages = [page.text for page in document.pages] if document else None
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / MEGABYTE, pages)


def main() -> None:
    print("| Text | Word | HTML | Time | Memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "a.docx"), Path(folder, "a.html")
        for name, twins in BOOKS.items():
            save(twins(), *paths)
            word, html = measure(paths[0], BookFormat.WORD), measure(paths[1], BookFormat.HTML)
            if word.pages != html.pages:
                sys.exit(f"{name}: the two formats were not read alike")
            costs = " | ".join(f"{cost.cpu_s:.1f} s, {cost.peak_mb:.0f} MB" for cost in (word, html))
            name += "" if word.pages else " (refused)"
            print(
                f"| {name} | {costs} | {word.cpu_s / html.cpu_s:.1f}× | {word.peak_mb / html.peak_mb:.1f}× |"
            )


if __name__ == "__main__":
    typer.run(main)
